#pragma once

#include <clproof/pricing.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace clproof::options {

/// The host arrays of one call, in the order of the kernel's arguments (see columns.cl).
struct Columns {
  struct Input {
    std::span<const std::byte> bytes;  ///< A scalar has none.
    double scalar = 0;
  };

  Pricer::Job job = Pricer::Job::price;
  std::size_t rows = 0;
  bool on_forward = false;
  std::vector<Input> inputs;
  std::vector<std::span<std::byte>> outputs;  ///< An unwanted one is empty.
};

// These throw InputError unless the arrays are equally long.
Columns columns_of(const Options& options, const Column<double>& vol, const Valuation& results);
Columns columns_of(const Options& options, const Column<double>& quote, const ImpliedVols& results);

}  // namespace clproof::options
