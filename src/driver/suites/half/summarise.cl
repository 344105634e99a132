// Every half and midpoint is a multiple of RUN in a float's bits, so all of a run's floats but its
// first have one result. For each run, this gives the first result, the second, and the first of
// the rest that differs from the second, if any does. That leaves the host little to fetch and
// compare.

#define RESULT(k) results[(k) / WIDTH * PITCH + (k) % WIDTH]

ushort without_payload(ushort bits) { return (bits & 0x7fff) > 0x7c00 ? 0x7e00 : bits; }

kernel void summarise(global const ushort* halves, global ushort* summary, global uint* places,
                      uint units) {
  if (get_global_id(1) >= units) return;
  const uint run = get_global_id(1) * 3 + get_global_id(0);
  global const ushort* results = halves + get_global_id(1) * (3 * RUN / WIDTH * PITCH);
  const uint first = get_global_id(0) * RUN;
  const ushort second = RESULT(first + 1);
  ushort16 differences = 1;
  if (WIDTH == PITCH) {
    differences = vload16(0, results + first + 1) ^ second;
    for (uint k = 1; k < RUN / 16; ++k) differences |= vload16(k, results + first) ^ second;
  }
  uint place = 1;
  const uint end = any(differences != (ushort16)(0)) ? RUN : 0;
  for (uint k = 2; k < end && place == 1; ++k) {
    if (without_payload(RESULT(first + k)) != without_payload(second)) place = k;
  }
  summary[3 * run] = RESULT(first);
  summary[3 * run + 1] = second;
  summary[3 * run + 2] = RESULT(first + place);
  places[run] = place;
}
