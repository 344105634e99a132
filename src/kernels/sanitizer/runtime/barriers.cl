// Barriers that cannot hang. A work-item that would skip one is parked instead, and still goes with
// the others to every barrier, where a vote shows whether some are parked and some are not.

#if CLP_IN_PARTS || CLP_BY_GROUP
#define CLP_FENCES (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#else
#define CLP_FENCES CLK_LOCAL_MEM_FENCE
#endif

// Votes alternate between two sets of these, so that one barrier serves each.
enum { clp_parked_vote, clp_active_vote, clp_acquired_vote, clp_arguments_vote, clp_vote_words };

CLP_INLINE volatile local uint* clp_ballot(CLP_STATE, uint turn) {
  return clp->votes + turn % 2 * clp_vote_words;
}

// Gives whether any work-item is not parked.
CLP_INLINE bool clp_anyone(CLP_STATE) {
  volatile local uint* ballot = clp_ballot(clp, ++clp->turn);
  ballot[clp->parked ? clp_parked_vote : clp_active_vote] = clp->turn;
  if (CLP_ACQUIRES && clp->has_acquired) ballot[clp_acquired_vote] = clp->turn;
  barrier(CLP_FENCES);
  return ballot[clp_active_vote] == clp->turn;
}

// For a function that all work-items must reach, or none.
CLP_INLINE bool clp_converge(CLP_STATE, ulong where, bool may_diverge) {
  // Votes also spread the news that a work-item has acquired.
  if (!may_diverge && !CLP_ACQUIRES) {
    barrier(CLP_FENCES);
    return !clp->parked;
  }
  const bool anyone = clp_anyone(clp);
  const bool some_are_parked = clp_ballot(clp, clp->turn)[clp_parked_vote] == clp->turn;
  clp_fault(clp, where, clp_divergence, some_are_parked & !clp->parked, 0, 0, 0);
  return anyone;
}

// A copy may still be at work until it is waited for, so each new epoch gets its marks again.
CLP_LARGE void clp_revisit_copies(CLP_STATE, bool are_done) {
  for (uint index = 0; index < min(clp->span_count, (uint)CLP_MAX_SPANS); ++index) {
    const clp_span span = clp->spans[index];
    const bool is_local = (span.object.flags & clp_space_mask) == clp_local;
    for (ulong i = clp->member; i < span.count; i += clp->group_size) {
      for (uint byte = 0; byte < span.bytes; byte += min(span.grain, span.bytes)) {
        const ulong offset = span.start + i * span.stride + byte;
        ulong at;
        if (!are_done) {
          clp_share(clp, span.where, span.object, offset, span.how & ~clp_shows_value, is_local,
                    span.grain, 0, 0, 0);
        } else if (clp_locate(clp, is_local, span.object.first_cell + offset / span.grain, &at)) {
          if (is_local) clp->local_shadow[at] &= clp_is_defined;
          if (!is_local) clp->global_shadow[at + 1] = 0;
        }
      }
    }
  }
}

CLP_INLINE void clp_sub_group_fence(CLP_STATE, cl_mem_fence_flags flags) {
  clp->local_sub_epoch += (flags & CLK_LOCAL_MEM_FENCE) != 0;
  clp->global_sub_epoch += (flags & CLK_GLOBAL_MEM_FENCE) != 0;
}

CLP_INLINE void clp_fence(CLP_STATE, cl_mem_fence_flags flags) {
  clp->local_epoch += (flags & CLK_LOCAL_MEM_FENCE) != 0;
  clp->global_epoch += (flags & CLK_GLOBAL_MEM_FENCE) != 0;
  clp_sub_group_fence(clp, flags);
}

CLP_INLINE void clp_barrier(CLP_STATE, ulong where, bool may_diverge, cl_mem_fence_flags flags) {
  const bool anyone = clp_converge(clp, where, may_diverge);
  clp_fence(clp, anyone ? flags : 0);
  clp->last_barrier = anyone ? clp_site(where) : clp->last_barrier;
  if (CLP_ACQUIRES && anyone && clp_ballot(clp, clp->turn)[clp_acquired_vote] == clp->turn)
    clp->has_acquired = true;
  if (CLP_HAS_COPIES) clp_revisit_copies(clp, false);
}

// Its arguments must be the same in all work-items. Each then makes its own share of the copy.
CLP_INLINE void clp_start_copy(CLP_STATE, ulong where, uint arguments) {
  if (clp->member == 0) clp_ballot(clp, clp->turn + 1)[clp_arguments_vote] = arguments;
  clp_converge(clp, where, true);
  const bool differs = clp_ballot(clp, clp->turn)[clp_arguments_vote] != arguments;
  clp_fault(clp, where, clp_divergence, differs & !clp->parked, 0, 1, 0);
}

CLP_INLINE void clp_add_span(CLP_STATE, clp_span span) {
  if (clp->parked || !(span.how & clp_may_race) || span.start + span.bytes < span.start ||
      span.start + span.bytes > span.object.bytes)
    return;
  if (span.stride != 0)
    span.count = min(span.count, (span.object.bytes - span.start - span.bytes) / span.stride + 1);
  if (clp->span_count < CLP_MAX_SPANS) clp->spans[clp->span_count] = span;
  ++clp->span_count;
}

// Any wait is taken to end every copy. It orders no other access, unless copies were too many to
// keep.
CLP_INLINE void clp_wait(CLP_STATE, ulong where, bool may_diverge) {
  if (clp_converge(clp, where, may_diverge)) {
    clp_revisit_copies(clp, true);
    if (clp->span_count > CLP_MAX_SPANS) clp_fence(clp, CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    clp->span_count = 0;
  }
  barrier(CLP_FENCES);
}
