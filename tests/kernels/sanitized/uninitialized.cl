// Each marked line has one fault, and no other line has any.
typedef struct {
  char tag;
  int value, extra;
} Pair;
typedef struct {
  short small;
  long big;
  int last;
  Pair pair;
} Mixed;
Mixed same(Mixed mixed) { return mixed; }

int twice(int value) { return 2 * value; }
void maybe_set(int* p, int when) {
  if (when) *p = 1;
}
Pair half_made(int value) {
  Pair pair;
  pair.tag = 1;
  pair.value = value;
  return pair;
}
int sign_of(int value);
kernel void k(int n, global const int* x, global int* y, global int* t, local int* tile) {
  const int g = get_global_id(0), l = get_local_id(0);
  uint s = y[g];  // uninitialized, used on 28
  y[g] = s;
  int a, b, c, d, own[4];
  if (g != 3) a = b = c = 1;
  y[g] = twice(a + 1);  // uninitialized
  if (b > 0) y[g] = 1;  // uninitialized
  y[g] = x[c];          // uninitialized
  maybe_set(&d, g);
  y[g] = d;  // uninitialized
  for (int i = 0; i < 3; ++i) own[i] = g;
  y[g] = own[l % 4];  // uninitialized
  int4 v;
  v.xyz = g;
  const int4 turned = v.wzyx + 1;
  y[g] = turned.w;
  y[g] = turned.x;  // uninitialized
  const Pair pair = half_made(g);
  y[g] = pair.value;
  y[g] = pair.extra;  // uninitialized
  if (l < 60) tile[l] = g;
  barrier(CLK_LOCAL_MEM_FENCE);
  y[g] = tile[63 - l];  // uninitialized
  atomic_add(t, 1);     // uninitialized
  uint word;
  *(uchar*)&word = 1;
  y[g] = word;  // uninitialized
  switch (g) {
    case 0:;
      const int skipped = g;
    default:
      y[g] = skipped;  // uninitialized
  }
  y[g] = sign_of(g);  // uninitialized
  const int itself = itself + 1;
  y[g] = itself;  // uninitialized
  int first, second, third, fourth;
  const Mixed narrow = {first, 1, 1}, wide = {.big = second, 1}, nested = {1, 1, 1, pair};
  y[g] = narrow.big + wide.small + wide.last + nested.pair.value + same(nested).pair.value;
  y[g] = narrow.small;                      // uninitialized
  y[g] = same(wide).big;                    // uninitialized
  const int flat[2][2] = {1, 2, third, 4};  // uninitialized
  const Pair named = {.extra = fourth, .value = 1};
  y[g] = named.value;
  y[g] = named.extra;  // uninitialized
}

int sign_of(int value) {
  if (value > 0) return 1;
}
