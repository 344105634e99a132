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
  float position =
      (from_start + (detail - scale.start_fraction)) / (scale.period + scale.period_fraction);
  if (scale.logarithmic)
    position = scale.cycles * (position < 0 ? -log2_one(1 - position) : log2_one(1 + position));
  // The offset is whole cycles that keep the number positive, so that truncation rounds down.
  return (uint)((position + 64) * PALETTE_SIZE + 0.5f) % PALETTE_SIZE;
}

// docs/mandelbrot/colour.md gives the formulas. `shading` has a filament's width, the reach of the
// slopes, and the direction of the light. A width or a reach of 0 turns that off.
INLINE float4 shaded(float4 light, float2 away, float4 shading) {
  const float distance = sqrt(away.x * away.x + away.y * away.y);
  const float facing = (away.x * shading.z + away.y * shading.w) / (distance + SLOPE_ONSET);
  const float lit = facing * shading.y / (shading.y + distance);
  const float shadow = 1 + SHADOW * min(lit, 0.0f);
  const float highlight = HIGHLIGHT * max(lit, 0.0f) * max(lit, 0.0f);
  const float filament = (distance + FILAMENT * shading.x) / (distance + shading.x);
  return (light * (shadow * shadow - highlight) + highlight) * filament;
}

// `palette` is in sRGB and `light` in linear light; `encoding` maps sqrt(light) to sRGB.
kernel void colour(global uchar* restrict rgb, global const uint* counts,
                   global const float* details, uint width, uint side, uint max_iterations,
                   uint logarithmic, uint start, uint period, global const uint* palette,
                   global const float4* light, global const uchar* encoding, float4 fine_scale,
                   global const float4* exterior, float4 shading) {
  if (get_global_id(0) >= width) return;
  const uint pixel = get_global_id(1) * width + get_global_id(0);
  const colour_scale scale = {logarithmic, start, period, fine_scale.x, fine_scale.y, fine_scale.z};
  const bool shades = DISTANCES && shading.x + shading.y > 0;
  rgb += 3 * (size_t)pixel;
  if (side == 1 && !shades) {
    const uint count = counts[pixel];
    const uint packed =
        count == max_iterations ? 0 : palette[palette_entry(count, details[pixel], scale)];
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
      if (counts[sample] == max_iterations) continue;
      const float4 own = light[palette_entry(counts[sample], details[sample], scale)];
      sum += shades ? shaded(own, exterior[sample].zw, shading) : own;
    }
  }
  const int4 level = convert_int4(sqrt(sum) * ((PALETTE_SIZE - 1.0f) / side) + 0.5f);
  rgb[0] = encoding[level.x];
  rgb[1] = encoding[level.y];
  rgb[2] = encoding[level.z];
}

// For each run of SAMPLES_PER_TOTAL samples: their iterations, and how many ran all the way to the
// iteration limit.
kernel void total(global float* totals, global const uint* counts, global const float* details,
                  uint samples, uint max_iterations) {
  const uint first = get_global_id(0) * SAMPLES_PER_TOTAL;
  if (first >= samples) return;
  float iterations = 0;
  float undecided = 0;
  for (uint sample = first; sample < min(first + SAMPLES_PER_TOTAL, samples); ++sample) {
    iterations += counts[sample] == max_iterations ? details[sample] : (float)counts[sample];
    undecided += counts[sample] == max_iterations && details[sample] == (float)max_iterations;
  }
  totals[2 * get_global_id(0)] = iterations;
  totals[2 * get_global_id(0) + 1] = undecided;
}
