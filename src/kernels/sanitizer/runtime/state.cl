// What each work-item of an instrumented kernel carries, and who it is.

// Checks are cheap only once their constant arguments have been folded.
#define CLP_INLINE static inline __attribute__((always_inline))
#define CLP_COLD static __attribute__((noinline))
// A compact build compiles several times as fast, and runs several times as slowly.
#if CLP_IS_COMPACT
#define CLP_LARGE CLP_COLD
#else
#define CLP_LARGE CLP_INLINE
#endif

// A local shadow that does not fit in local memory is in global memory, so the launch is in parts.
#if CLP_IN_PARTS
#define CLP_LOCAL_SHADOW global
#else
#define CLP_LOCAL_SHADOW local
#endif

// One byte may have different numbers in a named address space and in the generic one.
#if CLP_HAS_GENERIC
#define CLP_ADDRESS(pointer) ((ulong)(size_t)(const volatile void*)(pointer))
#else
#define CLP_ADDRESS(pointer) ((ulong)(size_t)(pointer))
#endif

// The variable or buffer that a pointer was made from.
typedef struct {
  ulong base, bytes, first_cell;
 private
  ushort* private_shadow;
  uint id, flags;
} clp_object;

// A pointer that was stored in memory.
typedef struct {
  ulong address;
  clp_object object;
} clp_stored;

#define CLP_MAX_SPANS 8

// One side of an asynchronous copy.
typedef struct {
  clp_object object;
  ulong where, start, count, stride;
  uint bytes, how, grain;
} clp_span;

typedef struct {
  global const clp_launch* launch;
  global clp_summary* summary;
  global clp_example* examples;
  ulong first_cell, cells;
  global uint* global_shadow;
  CLP_LOCAL_SHADOW uint* local_shadow;
  volatile local uint* votes;
  // A bad access goes to a sink: a read to its first half, which is zeros, and a write to the
  // other.
  global uchar* global_sink;
  local uchar* local_sink;
 private
  uchar* private_sink;
  // Arrays are kept outside, because an index into this struct would keep it all out of registers.
 private
  clp_object* known;
 private
  clp_stored* stored;
 private
  clp_span* spans;
  uint known_count, stored_count, span_count;
  clp_object result_object;
  uint result_taint;
  // Work-items are numbered group by group. PoCL would inline any check that asked for these
  // itself.
  uint item, group, member, group_size;
  // Not 0 while the work-item only follows the others from barrier to barrier.
  uint parked;
  uint turn, last_barrier;
  // The barriers so far that fenced each address space, without and with the sub-group's own.
  uint local_epoch, global_epoch, local_sub_epoch, global_sub_epoch;
  // Whether it has written private memory through a pointer whose object is lost.
  uint wrote_blindly;
  uint bad_accesses;
  uint has_acquired, failed_kinds;
} clp_state;

#define CLP_STATE \
 private          \
  clp_state* clp

// Intel's vectoriser for CPUs crashes on some of this code, and gets some of it wrong. But its
// vectors are its sub-groups, so a kernel that uses those must keep them.
#if CLP_ON_CPU && defined(cl_intel_vec_len_hint) && !CLP_USES_SUB_GROUPS
#define CLP_WIDTH __attribute__((intel_vec_len_hint(1)))
#else
#define CLP_WIDTH
#endif

// With the attribute, a compiler leaves enough registers for that many work-items.
#ifdef CLP_LOCAL_SIZE
#define CLP_ATTRIBUTES CLP_WIDTH __attribute__((reqd_work_group_size(CLP_LOCAL_SIZE)))
CLP_INLINE uint clp_local_size(uint d) {
  const uint sizes[] = {CLP_LOCAL_SIZE};
  return sizes[d];
}
#else
#define CLP_ATTRIBUTES CLP_WIDTH
#define clp_local_size(d) (uint) get_local_size(d)
#endif

#if CLP_IN_PARTS
// A part is one row of work-groups, each of which pretends to be in its place in the whole.
CLP_INLINE uint clp_own_group(CLP_STATE) { return clp->launch->first_group + get_group_id(0); }

CLP_INLINE size_t clp_get_num_groups(CLP_STATE, uint d) {
  return d < 3 ? clp->launch->groups[d] : 1;
}

CLP_INLINE size_t clp_get_global_offset(CLP_STATE, uint d) {
  return d < 3 ? clp->launch->offset[d] : 0;
}

CLP_INLINE size_t clp_get_group_id(CLP_STATE, uint d) {
  uint rest = clp->group;
  if (d > 0) rest /= clp->launch->groups[0];
  if (d > 1) rest /= clp->launch->groups[1];
  return rest % clp_get_num_groups(clp, d);
}

CLP_INLINE size_t clp_get_global_size(CLP_STATE, uint d) {
  return clp_get_num_groups(clp, d) * get_local_size(d);
}

CLP_INLINE size_t clp_position(CLP_STATE, uint d) {
  return clp_get_group_id(clp, d) * get_local_size(d) + get_local_id(d);
}

CLP_INLINE size_t clp_get_global_id(CLP_STATE, uint d) {
  return clp_get_global_offset(clp, d) + clp_position(clp, d);
}

CLP_INLINE size_t clp_get_global_linear_id(CLP_STATE) {
  const size_t row = clp_position(clp, 2) * clp_get_global_size(clp, 1) + clp_position(clp, 1);
  return row * clp_get_global_size(clp, 0) + clp_position(clp, 0);
}
#else
CLP_INLINE uint clp_own_group(CLP_STATE) {
  return (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) +
         get_group_id(0);
}

#define clp_get_num_groups(clp, d) get_num_groups(d)
#define clp_get_global_offset(clp, d) get_global_offset(d)
#define clp_get_group_id(clp, d) get_group_id(d)
#define clp_get_global_size(clp, d) get_global_size(d)
#define clp_get_global_id(clp, d) get_global_id(d)
#define clp_get_global_linear_id(clp) get_global_linear_id()
#endif
