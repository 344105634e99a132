// How faults are told to the host. The fast build only notes their kinds, which needs no
// branch. The reporting build keeps an example for each site and kind.

CLP_INLINE uint clp_site(ulong where) { return where & ((1 << clp_site_bits) - 1); }

// Calls are the digits of a number. A deep stack loses the outermost.
CLP_INLINE ulong clp_call(ulong stack, uint call) {
  return ((stack >> clp_site_bits) % CLP_STACK_LIMIT * CLP_CALLS + call) << clp_site_bits;
}

#if CLP_REPORTS
// A search keeps whichever example comes first, in case the chosen one does not happen again.
// It gives whether it kept this one.
CLP_COLD bool clp_record(volatile global clp_example* example, bool searches, uint rank, uint item,
                         ulong where, uint last_barrier, uint object, ulong a, ulong b) {
  if (searches && rank < example->rank) atomic_min(&example->rank, rank);
  if (example->is_taken) return false;
  if (searches ? atomic_xchg(&example->is_taken, 1) != 0 : rank != example->rank) return false;
  example->is_taken = 1;
  example->where = where;
  example->values[0] = a;
  example->values[1] = b;
  example->item = item;
  example->object = object;
  example->last_barrier = last_barrier;
  return true;
}

// Three passes find the lowest moment, one field at a time.
CLP_COLD void clp_lower(volatile global clp_moment* lowest, uint pass, uint cell, uint group,
                        uint epoch) {
  if (pass == clp_search_pass && cell < lowest->cell) atomic_min(&lowest->cell, cell);
  if (cell != lowest->cell) return;
  if (pass == clp_example_pass && group < lowest->group) atomic_min(&lowest->group, group);
  if (group != lowest->group) return;
  if (pass == clp_origin_pass && epoch < lowest->epoch) atomic_min(&lowest->epoch, epoch);
}

CLP_COLD void clp_watch(global const clp_launch* launch, global clp_example* examples, uint cell,
                        uint group, uint epoch, uint item, ulong where, uint last_barrier,
                        uint object, ulong offset, ulong bytes, uint sub_group, uint sub_epoch) {
  for (uint watch = 0; watch < launch->watches; ++watch) {
    global const clp_moment* moment = launch->watched + watch;
    if (moment->cell != cell) continue;
    if (moment->group != 0 && (moment->group != group || moment->epoch != epoch)) continue;
    for (uint highest = 0; highest < 2; ++highest) {
      global clp_example* example =
          examples + CLP_SITES * (clp_fault_kinds + 2 * watch) + 2 * clp_site(where) + highest;
      if (clp_record(example, launch->pass == clp_watch_pass, highest ? ~item : item, item, where,
                     last_barrier, object, offset, bytes)) {
        example->sub_group = sub_group;
        example->sub_epoch = sub_epoch;
      }
    }
  }
}

CLP_INLINE global clp_example* clp_example_of(CLP_STATE, ulong where, uint kind) {
  return clp->examples + clp_site(where) * clp_fault_kinds + kind;
}
#endif

CLP_INLINE void clp_fault(CLP_STATE, ulong where, uint kind, bool happened, uint object, ulong a,
                          ulong b) {
#if CLP_REPORTS
  if (happened) {
    clp->bad_accesses += kind == clp_out_of_bounds;
    clp_record(clp_example_of(clp, where, kind), clp->launch->pass == clp_search_pass, clp->item,
               clp->item, where, clp->last_barrier, object, a, b);
  }
#else
  if (kind == clp_out_of_bounds) {
    clp->bad_accesses |= happened;
  } else if (kind != clp_undefined_read) {
    clp->failed_kinds |= (uint)happened << kind;
  }
#endif
}

// A search that has run off its array finds only zeros, and might never end.
CLP_INLINE bool clp_may_loop(CLP_STATE) { return clp->bad_accesses < (CLP_REPORTS ? 1000 : 1); }

// A taint says which lanes of a value are uninitialised, in its low half. A scalar sets all of
// them, so that it spoils any vector that it meets. The high half is the site that first read it.
#define CLP_ALL_LANES 0xffffu

CLP_INLINE uint clp_lanes(uint taint) { return taint & CLP_ALL_LANES; }

CLP_INLINE uint clp_origin(uint taint) { return taint >> 16; }

CLP_INLINE uint clp_taint(uint lanes, uint origin) { return lanes ? lanes | origin << 16 : 0; }

CLP_INLINE uint clp_either(uint a, uint b) { return clp_lanes(a) ? a | clp_lanes(b) : b; }

CLP_INLINE uint clp_spread(uint taint) { return clp_lanes(taint) ? taint | CLP_ALL_LANES : 0; }

CLP_INLINE uint clp_only(uint taint, uint lanes) {
  return clp_taint(taint & lanes, clp_origin(taint));
}

CLP_INLINE uint clp_read_at(uint taint, uint site) {
  return clp_origin(taint) ? taint : clp_taint(clp_lanes(taint), site);
}

// A swizzle is a list of lanes, four bits each.
CLP_INLINE uint clp_gather(uint taint, ulong swizzle, uint count) {
  uint lanes = 0;
  for (uint i = 0; i < count; ++i) lanes |= (taint >> (swizzle >> 4 * i & 15) & 1) << i;
  const uint result = clp_taint(lanes, clp_origin(taint));
  return count == 1 ? clp_spread(result) : result;
}

CLP_INLINE uint clp_scatter(uint taint, ulong swizzle, uint count) {
  uint lanes = 0;
  for (uint i = 0; i < count; ++i) lanes |= (taint >> i & 1) << (swizzle >> 4 * i & 15);
  return clp_taint(lanes, clp_origin(taint));
}

// Loading an uninitialised value is harmless, so only the reporting build can judge it.
CLP_INLINE void clp_doubt(CLP_STATE, uint taint) {
  clp->failed_kinds |= (uint)(clp_lanes(taint) != 0) << clp_undefined_read;
}

CLP_INLINE void clp_use(CLP_STATE, ulong where, uint taint) {
  clp_fault(clp, where, clp_undefined_use, clp_lanes(taint) != 0, 0, clp_origin(taint), 0);
}
