// What both ways of iterating share. Each leaves two numbers for a sample: its count, and a detail.
// The detail of a sample that escaped is what makes its count smooth; that of one at the iteration
// limit is the number of iterations that it really went through. If `sharp_details` is not null, it
// gets the detail for a palette that takes no extra steps, so that the band can be given any
// palette later.

typedef VECTOR(float) floats;
typedef VECTOR(uint) uints;
#define TO_MASKS(x) JOIN(convert_, VECTOR(MASK))(x)

// docs/mandelbrot/mandelbrot.md states these roundings, and reference.cpp replays them.
#if FUSED
#define MULTIPLY_ADD(a, b, c) fma(a, b, c)
#else
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#endif

#define TO_FLOATS(x) VECTOR(convert_float)(x)

// log2 within 3e-6, for positive normal numbers: the atanh series about the nearest power of two.
#define DEFINE_LOG2(name, type, integers)                                             \
  INLINE type name(type x) {                                                          \
    const integers exponent = (JOIN(as_, integers)(x) - as_int(M_SQRT1_2_F)) >> 23;   \
    const type mantissa = JOIN(as_, type)(JOIN(as_, integers)(x) - (exponent << 23)); \
    const type s = (mantissa - 1) / (mantissa + 1);                                   \
    const type series = (s * s * 0.2f + 1.0f / 3) * (s * s) + 1;                      \
    return 2 * M_LOG2E_F * s * series + JOIN(convert_, type)(exponent);               \
  }
DEFINE_LOG2(log2_lanes, VECTOR(float), VECTOR(int))
DEFINE_LOG2(log2_one, float, int)

// Iterating a little past the escape, to a large radius, removes the seams between counts.
INLINE floats smoothing(floats x, floats y, floats cx, floats cy, uint extra_steps) {
  if (extra_steps == UNSMOOTHED) return 0;
  floats steps = 1;
  floats norm = x * x + y * y;
  for (uint step = 0; step < extra_steps; ++step) {
    const VECTOR(int) small = norm < SMOOTH_NORM;
    const floats next_x = x * x - y * y + cx;
    y = small ? 2 * x * y + cy : y;
    x = small ? next_x : x;
    steps = small ? steps + 1 : steps;
    norm = x * x + y * y;
  }
  return steps - log2_lanes(log2_lanes(norm > 2 ? norm : 2.0f));
}
#define SMOOTHING(x, y, cx, cy, extra_steps) \
  smoothing(TO_FLOATS(x), TO_FLOATS(y), TO_FLOATS(cx), TO_FLOATS(cy), extra_steps)

// Writes each present lane to its own index.
INLINE void scatter(floats values, global float* to, const uint* indices, const MASK* present) {
  float each[WIDTH];
  STORE(values, each);
#pragma unroll 1
  for (int lane = 0; lane < WIDTH; ++lane) {
    if (present[lane]) to[indices[lane]] = each[lane];
  }
}

// Launches are two-dimensional so that a GPU's warps cover compact tiles, which diverge least.
INLINE uint linear_work_item(void) {
  const uint group = get_group_id(1) * get_num_groups(0) + get_group_id(0);
  return (group * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}

INLINE masks lane_numbers(void) {
  const MASK numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return LOAD(numbers);
}
