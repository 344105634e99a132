#pragma once

#include <nanobind/nanobind.h>

namespace clproof::soak {

void define_soak(nanobind::module_& module);

}  // namespace clproof::soak
