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
#define ANY(mask) any(mask)
#endif

typedef REAL real;
typedef VECTOR(REAL) reals;
typedef VECTOR(MASK) masks;

// fmin and fmax spend instructions on NaNs. These give `b` if either is one.
INLINE reals lesser(reals a, reals b) { return a < b ? a : b; }
INLINE reals greater(reals a, reals b) { return a > b ? a : b; }
