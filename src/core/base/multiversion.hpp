#pragma once

/// Compiles a function, and all that it calls, a second time for CPUs with this feature. GCC
/// exports such a function whatever its visibility, so keep it in an unnamed namespace.
#if defined(__x86_64__) && !defined(__clang__)
#define CLPROOF_ALSO_WITH(feature) __attribute__((target_clones(feature, "default"), flatten))
#else
#define CLPROOF_ALSO_WITH(feature)
#endif
