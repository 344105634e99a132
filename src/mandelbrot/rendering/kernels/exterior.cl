// Takes a sample that has escaped on to a large radius, where its distance estimate has settled.

// d <- z d + one. With 2 z and 1, that is a step of d = dz/dc.
INLINE void advance_derivative(reals* dx, reals* dy, reals x, reals y, reals one) {
  const reals next_dx = MULTIPLY_ADD(x, *dx, MULTIPLY_ADD(-y, *dy, one));
  *dy = MULTIPLY_ADD(x, *dy, y * *dx);
  *dx = next_dx;
}

// The derivative is dz/dc times `one`, which keeps it in range.
typedef struct {
  reals x, y, dx, dy, cx, cy, one;
  floats steps;
} escape;

// The angle in turns, within 3e-4.
INLINE floats phase_of(floats x, floats y) {
  const floats t = (fabs(y) - fabs(x)) / (fabs(y) + fabs(x));
  const floats first = 0.125f + t * (0.15841f + t * t * (t * t * 0.01263f - 0.04595f));
  const floats upper = x < 0 ? 0.5f - first : first;
  const floats turns = y < 0 ? 1 - upper : upper;
  return ((turns < 0) | (turns >= 1)) ? 0.0f : turns;
}

// `axes` has the steps of c, over `one`, for a pixel to the right and a pixel down. Lanes that are
// present but not `escaped` get zeros.
INLINE void store_exterior(escape* e, masks escaped, float4 axes, global float4* exterior,
                           const uint* indices, const MASK* present) {
  for (int step = 0; step < MAX_STEPS_PAST_ESCAPE; ++step) {
    const masks near = escaped & (MULTIPLY_ADD(e->x, e->x, e->y * e->y) < SMOOTH_NORM);
    if (!ANY(near)) break;
    reals dx = e->dx;
    reals dy = e->dy;
    advance_derivative(&dx, &dy, e->x + e->x, e->y + e->y, e->one);
    const reals x = MULTIPLY_ADD(e->x, e->x, MULTIPLY_ADD(-e->y, e->y, e->cx));
    e->y = near ? MULTIPLY_ADD(e->x + e->x, e->y, e->cy) : e->y;
    e->x = near ? x : e->x;
    e->dx = near ? dx : e->dx;
    e->dy = near ? dy : e->dy;
    e->steps = VECTOR(convert_int)(near) ? e->steps + 1 : e->steps;
  }
  const floats x = TO_FLOATS(e->x);
  const floats y = TO_FLOATS(e->y);
  const floats dx = TO_FLOATS(e->dx);
  const floats dy = TO_FLOATS(e->dy);
  const floats norm = x * x + y * y;
  const floats log_norm = log2_lanes(norm > 2 ? norm : 2.0f);

  // The slope of ln |z| across the picture is the real part of d / z times each axis.
  const floats wx = dx * (x / norm) + dy * (y / norm);
  const floats wy = dy * (x / norm) - dx * (y / norm);
  floats right = wx * axes.x - wy * axes.y;
  floats down = wx * axes.z - wy * axes.w;
  // Far past what can be seen, and where the derivative overflowed, the estimate stops changing.
  const floats steepness = fabs(right) + fabs(down);
  const VECTOR(int) usual = (steepness > 1e-15f) & (steepness < 1e15f);
  right = usual ? right : steepness <= 1e-15f ? (floats)(1e-15f) : (floats)(1e15f);
  down = usual ? down : 0.0f;
  const floats scale = log_norm * (M_LN2_F / 2) / (right * right + down * down);

  const VECTOR(int) kept = VECTOR(convert_int)(escaped);
  float parts[4][WIDTH];
  STORE(kept ? e->steps + 1 - log2_lanes(log_norm) : 0.0f, parts[0]);
  STORE(kept ? phase_of(x, y) : 0.0f, parts[1]);
  STORE(kept ? right * scale : 0.0f, parts[2]);
  STORE(kept ? down * scale : 0.0f, parts[3]);
#pragma unroll 1
  for (int lane = 0; lane < WIDTH; ++lane) {
    if (!present[lane]) continue;
    exterior[indices[lane]] =
        (float4)(parts[0][lane], parts[1][lane], parts[2][lane], parts[3][lane]);
  }
}
