#pragma once

#include <clproof/buffer.hpp>
#include <clproof/compare.hpp>
#include <clproof/context.hpp>
#include <clproof/device.hpp>
#include <clproof/error.hpp>
#include <clproof/fill.hpp>
#include <clproof/kernel.hpp>
#include <clproof/kernel_test.hpp>
#include <clproof/mandelbrot.hpp>
#include <clproof/pricing.hpp>
#include <clproof/program.hpp>
#include <clproof/queue.hpp>
#include <clproof/scheduler.hpp>
#include <clproof/table.hpp>
#include <clproof/timing.hpp>
#include <clproof/version.hpp>
