// Each marked line has one fault, and no other line has any.
#define AT(p, i) (p)[i]
typedef struct {
  int count;
  int items[3];
  int after;
} List;
typedef struct {
  global const int* data;
  int length;
} View;
constant int table[4] = {1, 2, 3, 4};

int last_of(global const int* p, int n) {
  return p[n];  // out-of-bounds, called from 34
}
global int* row_of(global int* p, int row) { return p + 64 * row; }
void push(List* list, int value) {
  list->items[list->count++] = value;  // out-of-bounds
}
int sum_of(const int values[4], int n) {
  int sum = 0;
  for (int i = 0; i < n; ++i) sum += values[i];  // out-of-bounds
  return sum;
}
int* gone(int value);
kernel void k(int n, global const int* x, global int* y, global int* t, local int* tile) {
  local int grid[8][8];
  const int g = get_global_id(0), l = get_local_id(0);
  const int four = n / 32;
  int own[4] = {g, g, g, g};
  uint s = x[g - 1];  // out-of-bounds
  s += table[l % 5];  // out-of-bounds
  s += last_of(x, n);
  s += sum_of(own, four + 1);
  s += AT(x, g + 1);  // out-of-bounds
  tile[l + 1] = g;    // out-of-bounds
  grid[l / 8][l % 8] = g;
  barrier(CLK_LOCAL_MEM_FENCE);
  s += grid[0][l % 9];              // out-of-bounds
  if (g == 0) row_of(t, 2)[0] = 1;  // out-of-bounds
  // This lands exactly in another buffer.
  if (g == 0) t[y - t] = 1;  // out-of-bounds
  global const int* walker = g % 2 ? x : x + 1;
  walker += n - 2;
  s += *++walker;  // out-of-bounds
  List list = {0};
  for (int i = 0; i < four; ++i) push(&list, i);
  const View view = {x, n}, copy = view;
  s += copy.data[copy.length];                   // out-of-bounds
  s += *(global const int*)((size_t)x + 4 * n);  // out-of-bounds
  s += vload4(0, x + g).w;                       // out-of-bounds
  vstore2((int2)(g), 0, own + four - 1);         // out-of-bounds
  if (g == 0) atomic_inc(t + n);                 // out-of-bounds
  float whole[1];
  s += fract(0.5f * g, whole + g % 2);  // out-of-bounds
  int4 lanes = (int4)(g);
  s += lanes[l % 5];  // out-of-bounds
  global const int* none = g == 5 ? 0 : x;
  s += *none;                       // out-of-bounds
  s += *gone(g);                    // out-of-bounds
  atomic_inc(&grid[0][8 + g % 2]);  // out-of-bounds
  int found = g;
  while (x[found] < 2) ++found;           // out-of-bounds
  s += ((global const int2*)(x + 1))->y;  // misaligned
  s += *(int*)((char*)own + 2);           // misaligned
  s += n / (g - 7);                       // division-by-zero
  s += ((uint2)(9) % (uint2)(1, g)).y;    // division-by-zero
  s ^= INT_MAX - 100 + g;                 // signed-overflow
  s ^= (long)g * LONG_MAX >> 40;          // signed-overflow
  int low = INT_MIN + g;
  low--;  // signed-overflow
  y[g] = s ^ low;
}

int* gone(int value) {
  int kept[1] = {value};
  return kept;
}
