// The start and the end of an instrumented kernel.

#define CLP_PARAMETERS                                                                        \
  global const clp_launch *restrict clp_the_launch,                                           \
      global const clp_argument *restrict clp_arguments, global clp_summary *clp_the_summary, \
      global clp_example *clp_examples, global uchar *clp_global_sink,                        \
      global uint *restrict clp_global_shadow, CLP_LOCAL_SHADOW uint *restrict clp_local_shadow

#define CLP_SINK(name, bytes) uchar name[2 * bytes] __attribute__((aligned(CLP_SINK_ALIGNMENT)))

#define CLP_BEGIN                                                      \
  local uint clp_votes[2 * clp_vote_words];                            \
  local CLP_SINK(clp_local_sink, CLP_LOCAL_SINK_BYTES);                \
  CLP_SINK(clp_private_sink, CLP_PRIVATE_SINK_BYTES) = {0};            \
  clp_object clp_known[CLP_KNOWN];                                     \
  clp_stored clp_stored_pointers[CLP_MAX_STORED];                      \
  clp_span clp_spans[CLP_MAX_SPANS];                                   \
  clp_state clp_the_state = {.launch = clp_the_launch,                 \
                             .summary = clp_the_summary,               \
                             .examples = clp_examples,                 \
                             .first_cell = clp_the_launch->first_cell, \
                             .cells = clp_the_launch->cells,           \
                             .global_shadow = clp_global_shadow,       \
                             .local_shadow = clp_local_shadow,         \
                             .votes = clp_votes,                       \
                             .global_sink = clp_global_sink,           \
                             .local_sink = clp_local_sink,             \
                             .private_sink = clp_private_sink,         \
                             .known = clp_known,                       \
                             .stored = clp_stored_pointers,            \
                             .spans = clp_spans};                      \
  CLP_STATE = &clp_the_state;                                          \
  const ulong clp_stack = 0;                                           \
  clp_begin(clp)

CLP_INLINE void clp_begin(CLP_STATE) {
  // Many checks of an index into local memory then fold away.
  const size_t x = get_local_id(0), y = get_local_id(1), z = get_local_id(2);
  const uint width = clp_local_size(0), height = clp_local_size(1), depth = clp_local_size(2);
  __builtin_assume(x < width);
  __builtin_assume(y < height);
  __builtin_assume(z < depth);
  clp->group_size = width * height * depth;
  clp->group = clp_own_group(clp);
  clp->member = ((uint)z * height + (uint)y) * width + (uint)x;
  clp->item = clp->group * clp->group_size + clp->member;
#if CLP_REPORTS
  if (clp->item == 0) {
    for (uint d = 0; d < 3; ++d) clp->summary->local_size[d] = get_local_size(d);
  }
#endif
#if CLP_COOPERATES
  const uint words = clp->launch->local_words;
  if (CLP_IN_PARTS) clp->local_shadow += get_group_id(0) * words;
  for (uint at = clp->member; at < words; at += clp->group_size) clp->local_shadow[at] = 0;
  if (clp->member == 0) {
    for (uint at = 0; at < 2 * clp_vote_words; ++at) clp->votes[at] = 0;
    for (uint at = 0; at < CLP_LOCAL_SINK_BYTES; ++at) clp->local_sink[at] = 0;
  }
  barrier(CLP_FENCES);
#endif
}

CLP_INLINE void clp_end(CLP_STATE) {
  const uint kinds = clp->failed_kinds | (clp->bad_accesses != 0) << clp_out_of_bounds;
  volatile global uint* all_kinds = &clp->summary->failed_kinds;
  if (!CLP_REPORTS && kinds != 0 && (kinds & ~*all_kinds) != 0) atomic_or(all_kinds, kinds);
  // Sub-groups may have room for up to twice the work-group.
  const ulong epochs = max(clp->local_sub_epoch, clp->global_sub_epoch);
  const ulong owners = (clp->group_size + 1) * (1 + CLP_HAS_SUB_GROUP_BARRIERS);
  if (epochs != 0 && (epochs + 1) * owners > 1 << (32 - clp_mark_bits))
    clp->summary->ran_out_of_epochs = 1;
}
