// The checks of one access to memory.

constant uchar clp_constant_sink[CLP_SINK_BYTES] __attribute__((aligned(CLP_SINK_ALIGNMENT))) = {0};

CLP_INLINE bool clp_index(CLP_STATE, ulong where, uint object, ulong index, ulong length) {
  clp_fault(clp, where, clp_out_of_bounds, index >= length, object, index, length);
  return index < length;
}

// Visits one cell, and gives what it held as a private shadow would. `origin` is 0 unless an
// uninitialised value is written.
CLP_INLINE uint clp_visit(CLP_STATE, ulong where, clp_object object, ulong offset, uint how,
                          uint space, uint grain, bool is_valid, uint origin,
                          private const uchar* value) {
  const bool defines = (how & (clp_reads | clp_writes)) == clp_writes && origin == 0;
  if (space == clp_private) {
    if ((how & clp_may_be_lost) && (how & clp_writes))
      clp->wrote_blindly |= object.id == clp_unknown_id;
    if (!(object.flags & clp_has_shadow) || !is_valid) return 0;
   private
    ushort* cell = object.private_shadow + (uint)offset / grain;
    const uint state = (how & clp_may_be_lost) && clp->wrote_blindly ? 0 : *cell;
    if (defines || origin != 0) *cell = origin;
    return state;
  }
  if (space == clp_constant) return 0;
  const bool is_local = space == clp_local;
  const bool starts_defined = !is_local && (object.flags & clp_starts_defined);
  if (!is_valid && (how & clp_may_race)) return 0;
  uint word = is_valid ? 0 : clp_is_defined;
  if (how & clp_may_race) {
    const bool sets = defines || (starts_defined && (how & clp_writes) && origin == 0);
    word = clp_share(clp, where, object, offset, how, is_local, grain, sets ? clp_is_defined : 0,
                     origin ? clp_is_defined : 0, value);
  } else if (how & clp_is_mutable) {
    word = clp_peek(clp, object, offset, is_local, grain, is_valid);
  }
  const bool is_defined =
      ((word & clp_is_defined) != 0) | (starts_defined & !(word & clp_was_written));
  return is_defined ? 0 : CLP_UNWRITTEN;
}

// Gives whether the access may be made. `start` is its pointer's offset in the object, which must
// have the `alignment`. `*taint` is that of what is written, and gains that of what is read.
// The arguments from `bytes` to `lanes` are a Shape.
CLP_LARGE bool clp_access(CLP_STATE, ulong where, clp_object object, ulong start, ulong offset,
                          uint alignment, bool is_valid, uint how, uint space, uint grain,
                          uint bytes, uint unit, uint lane_bytes, uint lanes, private uint* taint,
                          private const uchar* value) {
  offset += start;
  const bool is_outside =
      !(how & clp_is_inside) & ((object.bytes < bytes) | (offset > object.bytes - bytes));
  const bool is_misaligned = (start & (alignment - 1)) != 0;
  clp_fault(clp, where, clp_out_of_bounds, is_valid & is_outside, object.id, offset, object.bytes);
  is_valid &= !is_outside;
  clp_fault(clp, where, clp_misaligned, is_valid & is_misaligned, object.id, start, object.bytes);
  is_valid &= !is_misaligned;
  // to_global may give a pointer to any space.
  if (CLP_HAS_GENERIC && space != clp_constant) space = object.flags & clp_space_mask;

  const uint step = unit < grain ? unit : grain;
  uint defined = 0;
  uint missing = 0;
  uint origin = 0;
  for (uint at = 0; at < bytes; at += step) {
    const uint covered = lanes & ((1u << (step + lane_bytes - 1) / lane_bytes) - 1)
                                     << at / lane_bytes;
    if (covered == 0) continue;
    const uint written = (how & clp_writes) && (*taint & covered) ? clp_origin(*taint) : 0;
    const uint state = clp_visit(clp, where, object, offset + at, how, space, grain, is_valid,
                                 written, how & clp_shows_value ? value + at : value);
    defined |= state == 0 ? covered : 0;
    missing |= state == 0 ? 0 : covered;
    origin = origin ? origin : state;
  }
  // A struct's lane may hold padding, so it is uninitialised only if all of it is.
  const uint undefined = !(how & clp_reads)       ? 0
                         : how & clp_is_of_struct ? lanes & ~defined
                                                  : missing;
  if (undefined != 0) {
    clp_fault(clp, where, clp_undefined_read, origin == CLP_UNWRITTEN, object.id,
              offset + (31 - clz(undefined & -undefined)) * lane_bytes, object.bytes);
  }
  const uint found = clp_taint(undefined, origin == CLP_UNWRITTEN ? clp_site(where) : origin);
  *taint = clp_either(*taint, bytes == lane_bytes ? clp_spread(found) : found);
#if CLP_REPORTS
  const bool is_output = space == clp_global && !(object.flags & clp_is_scratch);
  if (is_valid && ((how & clp_is_atomic) || ((how & clp_writes) && is_output)))
    clp_use(clp, where, clp_only(*taint, lanes));
  // Garbage would make later findings differ from run to run.
  if (!(how & clp_writes) && defined == 0) return false;
#endif
  return is_valid;
}
