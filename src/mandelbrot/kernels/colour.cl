// Turns counts into pixels, and adds them up.

typedef struct {
  uint logarithmic, start, period;
} colour_scale;

INLINE uint palette_entry(uint count, float detail, colour_scale scale) {
  // Whole numbers first: a float cannot hold a large count and a fraction.
  const uint distance = abs_diff(count, scale.start);
  const uint whole = scale.logarithmic ? distance : distance % scale.period;
  float place = ((count < scale.start ? -(float)whole : (float)whole) + detail) / scale.period;
  if (scale.logarithmic) place = place < 0 ? -log2_one(1 - place) : log2_one(1 + place);
  // The offset is whole cycles that keep the number positive, so that truncation rounds down.
  return (uint)((place + 64) * PALETTE_SIZE + 0.5f) % PALETTE_SIZE;
}

// `palette` is in sRGB and `light` in linear light; `encoding` maps sqrt(light) to sRGB.
kernel void colour(global uchar* restrict rgb, global const uint* counts,
                   global const float* details, uint width, uint side, uint cap, uint logarithmic,
                   uint start, uint period, global const uint* palette, global const float4* light,
                   global const uchar* encoding) {
  if (get_global_id(0) >= width) return;
  const uint pixel = get_global_id(1) * width + get_global_id(0);
  const colour_scale scale = {logarithmic, start, period};
  rgb += 3 * (size_t)pixel;
  if (side == 1) {
    const uint count = counts[pixel];
    const uint packed = count == cap ? 0 : palette[palette_entry(count, details[pixel], scale)];
    rgb[0] = packed;
    rgb[1] = packed >> 8;
    rgb[2] = packed >> 16;
    return;
  }
  const uint corner = (get_global_id(1) * width * side + get_global_id(0)) * side;
  float4 sum = 0;
  for (uint row = 0; row < side; ++row) {
    for (uint column = 0; column < side; ++column) {
      const uint sample = corner + row * width * side + column;
      if (counts[sample] != cap)
        sum += light[palette_entry(counts[sample], details[sample], scale)];
    }
  }
  const int4 level = convert_int4(sqrt(sum) * ((PALETTE_SIZE - 1.0f) / side) + 0.5f);
  rgb[0] = encoding[level.x];
  rgb[1] = encoding[level.y];
  rgb[2] = encoding[level.z];
}

// For each run of TOTAL_RUN samples: their iterations, and how many ran all the way to the cap.
kernel void total(global float* totals, global const uint* counts, global const float* details,
                  uint samples, uint cap) {
  const uint first = get_global_id(0) * TOTAL_RUN;
  if (first >= samples) return;
  float iterations = 0;
  float undecided = 0;
  for (uint sample = first; sample < min(first + TOTAL_RUN, samples); ++sample) {
    iterations += counts[sample] == cap ? details[sample] : (float)counts[sample];
    undecided += counts[sample] == cap && details[sample] == (float)cap;
  }
  totals[2 * get_global_id(0)] = iterations;
  totals[2 * get_global_id(0) + 1] = undecided;
}
