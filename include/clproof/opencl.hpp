#pragma once

// clproof itself calls only OpenCL 1.2. A program may ask for a later version first.
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
