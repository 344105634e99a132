#pragma once

#include <clproof/scheduler.hpp>
#include <clproof/table.hpp>
#include "core/base/output_file.hpp"
#include "options/books/valuer.hpp"

#include <cstdint>

namespace clproof::options {

/// Values `count` seeded options in batches, writes them all to `output` if there is one, and
/// gives the first few.
Table value_samples(std::uint64_t count, std::uint64_t seed, Valuer& valuer, const ByteSink& output,
                    const Control& control, StageTimes& stages);

}  // namespace clproof::options
