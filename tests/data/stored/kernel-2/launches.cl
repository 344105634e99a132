kernel void pack(read_only image2d_t in, sampler_t edge, global const int* unused,
                 global float* rows, global uchar* bytes) {
  const int x = get_global_id(0) - 1, y = get_global_id(1);
  const float value = read_imagef(in, edge, (int2)(x + 1, y)).x;
  rows[4 * y + x] = value;
  ((global float*)bytes)[2 * y + x] = unused == 0 ? 2 * value : 0;
}

kernel void append(int add, global const int* from, global int* count, global int* list) {
  list[atomic_inc(count)] = from[3 - get_global_id(0)] + add;
}
