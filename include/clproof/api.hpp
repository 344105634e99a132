#pragma once

// The shared library exports what is marked CLPROOF_API, and nothing else.
#define CLPROOF_API __attribute__((visibility("default")))
#define CLPROOF_PRIVATE __attribute__((visibility("hidden")))
