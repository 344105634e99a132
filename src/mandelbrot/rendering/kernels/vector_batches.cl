// `run_batches` for work-items of vectors, as on a CPU. It takes samples through whole batches of a
// slice, or to their exact escape. Storing z at every mark, as a trail, costs less than keeping
// each lane's last.

#define TRAIL_MARKS 32

typedef union {
  points all;
  real lanes[PARTS][WIDTH];
} stored_points;

// The marks are apart from the rest, which can then stay in registers.
typedef struct {
  stored_points (*marks)[CHAINS];
  masks passed[CHAINS];  // The marks after the first at which a lane was inside.
  points z[CHAINS];      // z at the last mark.
} trail;

// Lays `marks` marks, `stride` steps apart, unless all lanes escape first. Gives whether any is
// left. In OpenCL C 2.0, `t` would be generic unless marked, and an array argument is private.
INLINE bool lay_trail(private trail* t, chain chains[CHAINS], masks running[CHAINS],
                      const constants* c, int stride, int marks) {
  FOR_EACH_CHAIN (k) {
    COPY_POINTS(t->marks[0][k].all, chains[k].z);
    COPY_POINTS(t->z[k], chains[k].z);
    t->z[k].x = running[k] ? chains[k].z.x : (reals)(INFINITY);  // It stays outside.
    t->passed[k] = 0;
  }
#pragma unroll 1
  for (int mark = 1; mark <= marks; ++mark) {
    advance_all(t->z, c, stride);
    masks any_inside = 0;
    FOR_EACH_CHAIN (k) {
      COPY_POINTS(t->marks[mark][k].all, t->z[k]);
      const masks inside = is_inside(t->z[k]);
      t->passed[k] -= inside;
      any_inside |= inside;
    }
    if (!ANY(any_inside)) return false;
  }
  return true;
}

// Moves each lane of chain k to its own mark.
INLINE void go_to_marks(chain chains[CHAINS], int k, const trail* t, masks marks, int stride) {
  MASK mark[WIDTH];
  real parts[PARTS][WIDTH];
  STORE(marks, mark);
#pragma unroll
  for (int lane = 0; lane < WIDTH; ++lane) {
#pragma unroll
    for (int part = 0; part < PARTS; ++part)
      parts[part][lane] = t->marks[mark[lane]][k].lanes[part][lane];
  }
  chains[k].z.x = LOAD(parts[0]);
  chains[k].z.y = LOAD(parts[1]);
#if DISTANCES
  chains[k].z.dx = LOAD(parts[2]);
  chains[k].z.dy = LOAD(parts[3]);
#endif
  chains[k].steps += marks * stride;
}

// Takes the running lanes one stride on, or to the very step at which they escape.
INLINE bool run_stride(chain chains[CHAINS], masks running[CHAINS], const constants* c) {
  stored_points stored[STRIDE + 1][CHAINS];
  trail t;
  t.marks = stored;
  const bool going = lay_trail(&t, chains, running, c, 1, STRIDE);
  FOR_EACH_CHAIN (k) {
    const masks escaped = running[k] & (t.passed[k] < STRIDE);
    go_to_marks(chains, k, &t, t.passed[k] - escaped, 1);
    chains[k].open &= ~escaped;
    running[k] &= ~escaped;
  }
  return going;
}

// Leaves each running lane at the last mark at which it was inside, and stops it if it escaped
// after that or is interior. An orbit that repeats bit for bit repeats for ever. A short cycle
// shows within one trail, and a long one against an anchor whose age doubles (Brent's cycle
// detection).
INLINE void run_marks(chain chains[CHAINS], masks running[CHAINS], const constants* c, int total) {
  points anchor[CHAINS];
  FOR_EACH_CHAIN (k) anchor[k] = chains[k].z;
  for (int done = 0, next_anchor = 0; done < total; done += TRAIL_MARKS) {
    stored_points stored[TRAIL_MARKS + 1][CHAINS];
    trail t;
    t.marks = stored;
    const int marks = min(total - done, TRAIL_MARKS);
    const bool going = lay_trail(&t, chains, running, c, STRIDE, marks);
    FOR_EACH_CHAIN (k) {
      go_to_marks(chains, k, &t, t.passed[k], STRIDE);
      running[k] = is_inside(t.z[k]);
    }
    if (!going) return;
    if (!SHORTCUTS) continue;
    FOR_EACH_CHAIN (k) {
      masks cycled = 0;
      for (int mark = marks; mark >= MARKS; mark -= MARKS) {
        cycled |= is_same(t.marks[mark][k].all, anchor[k]) |
                  is_same(t.marks[mark - MARKS][k].all, t.z[k]);
      }
      chains[k].interior |= running[k] & cycled;
      running[k] &= ~cycled;
    }
    if (done < next_anchor) continue;
    FOR_EACH_CHAIN (k) {
      anchor[k].x = t.z[k].x;
      anchor[k].y = t.z[k].y;
    }
    next_anchor = 2 * done;
  }
}

INLINE void run_batches(chain chains[CHAINS], int slice, bool wide_view) {
  constants c;
  masks running[CHAINS];
  masks escaping[CHAINS];
  int marks = slice / STRIDE;
  if (!start_batches(chains, running, &c)) return;
  // Most of a wide view escapes at once. Elsewhere, looking for that costs 5%.
  if (wide_view && marks > 0) {
    if (!run_stride(chains, running, &c)) return;
    --marks;
  }
  FOR_EACH_CHAIN (k) escaping[k] = running[k];
  run_marks(chains, running, &c, marks);
  masks any_escaping = 0;
  FOR_EACH_CHAIN (k) any_escaping |= escaping[k] &= ~(running[k] | chains[k].interior);
  if (ANY(any_escaping)) run_stride(chains, escaping, &c);
}
