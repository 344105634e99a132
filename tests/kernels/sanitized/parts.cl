// Its shadows fit neither in local memory nor beside its buffers. Each marked line has one fault.
kernel void k(int n, global uchar* y, local uchar* tile) {
  const int l = get_local_id(1) * 8 + get_local_id(0);
  const int g = get_global_id(1) * get_global_size(0) + get_global_id(0);
  const bool is_last =
      get_group_id(0) + get_group_id(1) == get_num_groups(0) + get_num_groups(1) - 2;
  tile[l] = 1;
  y[g] = 1;
  if (is_last) y[g] = tile[l ^ 1];         // race with 7
  if (l == 0) y[n - 1] = get_group_id(1);  // race with 10
}
