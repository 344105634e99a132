// `run_batches` for work-items of one lane, as on a GPU. It takes samples through whole batches of
// a slice, or to their exact escape.

// Leaves each running sample at the last mark at which it was inside, and stops it if it escaped
// after that or is interior. An orbit that repeats bit for bit repeats for ever, so each is
// compared with an anchor whose age doubles (Brent's cycle detection).
INLINE void run_marks(chain chains[CHAINS], masks running[CHAINS], const constants* c, int slice) {
  points z[CHAINS];
  points anchor[CHAINS];
  FOR_EACH_CHAIN (k) z[k] = anchor[k] = chains[k].z;
  int done = 0;
  for (int next_anchor = 0; done + BATCH <= slice; done += BATCH) {
#pragma unroll
    for (int mark = 0; mark < MARKS; ++mark) {
      points before[CHAINS];
      masks stopping[CHAINS];
      masks cycled[CHAINS];
      masks any_stopping = 0;
      FOR_EACH_CHAIN (k) before[k] = z[k];
      advance_all(z, c, STRIDE);
      FOR_EACH_CHAIN (k) {
        cycled[k] = SHORTCUTS && mark == MARKS - 1 ? is_same(z[k], anchor[k]) : 0;
        any_stopping |= stopping[k] = running[k] & (!is_inside(z[k]) | cycled[k]);
      }
      if (!any_stopping) continue;
      masks any_running = 0;
      FOR_EACH_CHAIN (k) {
        chains[k].z = choose(stopping[k], before[k], chains[k].z);
        chains[k].steps = stopping[k] ? done + mark * STRIDE : chains[k].steps;
        chains[k].interior |= stopping[k] & cycled[k];
        any_running |= running[k] &= !stopping[k];
      }
      if (!any_running) return;
    }
    if (!SHORTCUTS || done < next_anchor) continue;
    FOR_EACH_CHAIN (k) anchor[k] = z[k];
    next_anchor = 2 * done;
  }
  FOR_EACH_CHAIN (k) {
    chains[k].z = choose(running[k], z[k], chains[k].z);
    chains[k].steps = running[k] ? done : chains[k].steps;
  }
}

// From the mark before each lane's escape, a binary search finds the very step.
INLINE void find_escapes(chain chains[CHAINS], masks escaping[CHAINS], const constants* c) {
  points z[CHAINS];
#pragma unroll
  for (int leap = STRIDE / 2; leap > 0; leap /= 2) {
    FOR_EACH_CHAIN (k) z[k] = chains[k].z;
    advance_all(z, c, leap);
    FOR_EACH_CHAIN (k) {
      const masks taken = escaping[k] & is_inside(z[k]);
      chains[k].z = choose(taken, z[k], chains[k].z);
      chains[k].steps += taken ? (masks)(leap) : (masks)(0);
    }
  }
  FOR_EACH_CHAIN (k) {
    const points next = next_point(chains[k].z, c->cx[k], c->half_cy[k]);
    chains[k].z = choose(escaping[k], next, chains[k].z);
    chains[k].steps += escaping[k] & 1;
    chains[k].open &= !escaping[k];
  }
}

INLINE void run_batches(chain chains[CHAINS], int slice, bool wide_view) {
  constants c;
  masks running[CHAINS];
  masks escaping[CHAINS];
  if (!start_batches(chains, running, &c)) return;
  FOR_EACH_CHAIN (k) escaping[k] = running[k];
  run_marks(chains, running, &c, slice);
  masks any_escaping = 0;
  FOR_EACH_CHAIN (k) any_escaping |= escaping[k] &= !running[k] & !chains[k].interior;
  if (any_escaping) find_escapes(chains, escaping, &c);
}
