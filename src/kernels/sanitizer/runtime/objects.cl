// Which object a pointer came from. A pointer in a variable has its object in another variable. One
// in memory is looked up by its value, and failing that by the address that it is used at.

#define CLP_MAX_STORED 16
// What a private shadow holds for a cell that was never written. Otherwise it holds 0, or the
// origin of the uninitialised value that was copied there.
#define CLP_UNWRITTEN 0xffff

CLP_INLINE clp_object clp_new_object(ulong base, ulong bytes, ulong first_cell,
                                     private ushort* private_shadow, uint id, uint flags) {
  return (clp_object){base, bytes, first_cell, private_shadow, id, flags};
}

CLP_INLINE clp_object clp_no_object(uint id) {
  return clp_new_object(0, 0, 0, 0, id, clp_starts_defined);
}

CLP_LARGE void clp_fill(private ushort* shadow, uint cells, ushort state) {
  for (uint cell = 0; cell < cells; ++cell) shadow[cell] = state;
}

// Gives a new private variable the taint of its first value.
CLP_LARGE void clp_initialise(private ushort* shadow, uint cells, uint grain, uint lane_bytes,
                              uint taint) {
  for (uint cell = 0; cell < cells; ++cell)
    shadow[cell] = taint >> cell * grain / lane_bytes & 1 ? clp_origin(taint) : 0;
}

CLP_INLINE void clp_know(CLP_STATE, clp_object object) { clp->known[clp->known_count++] = object; }

CLP_LARGE void clp_remember(CLP_STATE, ulong address, clp_object object) {
  for (uint i = 0; i < min(clp->stored_count, (uint)CLP_MAX_STORED); ++i) {
   private
    clp_stored* stored = clp->stored + i;
    if (stored->address != address) continue;
    // The end of one object may be the start of another.
    stored->object = stored->object.id == object.id ? object : clp_no_object(clp_unknown_id);
    return;
  }
  clp->stored[clp->stored_count++ % CLP_MAX_STORED] = (clp_stored){address, object};
}

CLP_LARGE clp_object clp_recall(CLP_STATE, ulong address) {
  for (uint i = 0; i < min(clp->stored_count, (uint)CLP_MAX_STORED); ++i) {
    if (clp->stored[i].address == address) return clp->stored[i].object;
  }
  return clp_no_object(clp_unknown_id);
}

// Gives the index of the object that holds an address, or else `count`. NVIDIA's compiler never
// finishes if this is inlined.
CLP_COLD uint clp_search(private const clp_object* known, uint count, ulong address, uint space) {
  for (uint i = 0; i < count; ++i) {
    const bool is_in_space = space == clp_generic || space == (known[i].flags & clp_space_mask);
    if (is_in_space && address - known[i].base < known[i].bytes) return i;
  }
  return count;
}

// Only global and local objects are all known, so an address in another space goes unchecked.
CLP_INLINE clp_object clp_find(CLP_STATE, clp_object object, ulong address, uint how, uint space) {
  if (!(how & clp_may_be_lost) || object.id != clp_unknown_id) return object;
  const uint index = clp_search(clp->known, clp->known_count, address, space);
  if (index < clp->known_count) return clp->known[index];
  if (space != clp_global && space != clp_local) object.bytes = ULONG_MAX;
  return object;
}
