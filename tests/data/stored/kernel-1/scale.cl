kernel void scale(float factor, global const float* x, global float* y) {
  const size_t first = get_global_id(0) * WIDTH;
  for (size_t i = first; i < first + WIDTH; ++i) y[i] = factor * x[i];
}
