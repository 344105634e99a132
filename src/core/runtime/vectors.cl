// Types that let one kernel serve every vector width. Needs DOUBLE (0 or 1) and WIDTH.

#if DOUBLE
#define REAL double
#else
#define REAL float
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define INLINE static inline __attribute__((always_inline))

// MASK is what comparing two reals gives. True is 1 in a scalar but -1 in a vector, so masks are
// only ever combined with &, | and !, and consumed by ?: and ANY.
#if WIDTH == 1
#define VECTOR(name) name
#define MASK int
#define LOAD(pointer) (*(pointer))
#define STORE(value, pointer) (*(pointer) = (value))
#define ANY(mask) (mask)
#else
#define VECTOR(name) JOIN(name, WIDTH)
#if DOUBLE
#define MASK long
#else
#define MASK int
#endif
#define LOAD(pointer) VECTOR(vload)(0, pointer)
#define STORE(value, pointer) VECTOR(vstore)(value, 0, pointer)
// PoCL's any() tests one lane at a time. These make a single test.
#if defined(__x86_64__) && __clang_major__ >= 14
#define ANY(mask) (__builtin_reduce_or(mask) < 0)
#else
// A union, because the result of an as_type that changes the number of elements is
// implementation-defined.
#if WIDTH == 16
#define ANY(mask) any_byte(convert_char8((mask).lo | (mask).hi))
#define BYTES char8
#else
#define ANY(mask) any_byte(VECTOR(convert_char)(mask))
#define BYTES VECTOR(char)
#endif
INLINE bool any_byte(BYTES bytes) {
  const union {
    BYTES lanes;
#if WIDTH == 2
    ushort all;
#elif WIDTH == 4
    uint all;
#else
    ulong all;
#endif
  } both = {bytes};
  return both.all != 0;
}
#endif
#endif

// A CPU's own prefetcher loses track of many arrays. The standard prefetch() may do nothing.
#if WIDTH >= 8 && defined(__clang__) && defined(__x86_64__)
#define FETCH_AHEAD(pointer)                                      \
  for (uint byte = 0; byte < WIDTH * sizeof *pointer; byte += 64) \
  __builtin_prefetch((global const char*)((pointer) + 128) + byte)
#else
#define FETCH_AHEAD(pointer)
#endif

typedef REAL real;
typedef VECTOR(REAL) reals;
typedef VECTOR(MASK) masks;

// fmin and fmax spend instructions on NaNs. These give `b` if either is one.
INLINE reals lesser(reals a, reals b) { return a < b ? a : b; }
INLINE reals greater(reals a, reals b) { return a > b ? a : b; }
