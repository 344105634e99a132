#pragma once

/// Under ASan, which is also unoptimised, the longest tests take a sample. The other build runs
/// all.
#ifdef __SANITIZE_ADDRESS__
inline constexpr bool sanitized = true;
#else
inline constexpr bool sanitized = false;
#endif
