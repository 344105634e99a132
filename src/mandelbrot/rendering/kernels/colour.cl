// Turns counts into pixels, and adds them up.

typedef struct {
  uint logarithmic, start, period;
  float start_fraction, period_fraction, cycles;
} colour_scale;

INLINE uint palette_entry(uint count, float detail, colour_scale scale) {
  // Whole numbers first: a float cannot hold a large count and a fraction.
  const uint distance = abs_diff(count, scale.start);
  const uint whole = scale.logarithmic ? distance : distance % scale.period;
  const float from_start = count < scale.start ? -(float)whole : (float)whole;
  float place =
      (from_start + (detail - scale.start_fraction)) / (scale.period + scale.period_fraction);
  if (scale.logarithmic)
    place = scale.cycles * (place < 0 ? -log2_one(1 - place) : log2_one(1 + place));
  // The offset is whole cycles that keep the number positive, so that truncation rounds down.
  return (uint)((place + 64) * PALETTE_SIZE + 0.5f) % PALETTE_SIZE;
}

// docs/mandelbrot/colour.md gives the formulas. `shading` has a filament's width, the reach of the slopes, and
// the direction of the light. A width or a reach of 0 turns that off.
INLINE float4 shaded(float4 light, float2 away, float4 shading) {
  const float distance = sqrt(away.x * away.x + away.y * away.y);
  const float facing = (away.x * shading.z + away.y * shading.w) / (distance + SLOPE_ONSET);
  const float lit = facing * shading.y / (shading.y + distance);
  const float shadow = 1 + SHADOW * min(lit, 0.0f);
  const float gleam = GLEAM * max(lit, 0.0f) * max(lit, 0.0f);
  const float filament = (distance + FILAMENT * shading.x) / (distance + shading.x);
  return (light * (shadow * shadow - gleam) + gleam) * filament;
}

// `palette` is in sRGB and `light` in linear light; `encoding` maps sqrt(light) to sRGB.
kernel void colour(global uchar* restrict rgb, global const uint* counts,
                   global const float* details, uint width, uint side, uint cap, uint logarithmic,
                   uint start, uint period, global const uint* palette, global const float4* light,
                   global const uchar* encoding, float4 fine_scale, global const float4* exterior,
                   float4 shading) {
  if (get_global_id(0) >= width) return;
  const uint pixel = get_global_id(1) * width + get_global_id(0);
  const colour_scale scale = {logarithmic, start, period, fine_scale.x, fine_scale.y, fine_scale.z};
  const bool shades = DISTANCES && shading.x + shading.y > 0;
  rgb += 3 * (size_t)pixel;
  if (side == 1 && !shades) {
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
      if (counts[sample] == cap) continue;
      const float4 own = light[palette_entry(counts[sample], details[sample], scale)];
      sum += shades ? shaded(own, exterior[sample].zw, shading) : own;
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
