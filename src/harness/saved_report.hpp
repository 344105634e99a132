#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>
#include <functional>
#include <string_view>

namespace clproof {

/// Reads what `clproof COMMAND --json` printed, without its lists of samples, and passes that to
/// `take`. Throws InputError, naming the file, if it is no such report or lacks what `take` reads.
/// An InputError from `take` must continue a sentence that starts with the file's name.
void read_saved_report(const std::filesystem::path& path, std::string_view command,
                       const std::function<void(const nlohmann::json&)>& take);

}  // namespace clproof
