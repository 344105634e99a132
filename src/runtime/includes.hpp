#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace clproof {

/// A kernel's source or header, of up to 64 MiB.
std::string read_source_file(const std::filesystem::path& path);

/// Makes a compiler's messages name this file and line for what follows.
std::string line_marker(const std::filesystem::path& path, std::size_t line);

/// `text`, which starts at `first_line` of `path`, with each header that lies beside it or in
/// `folders` in place of its #include. Unlike -I, that works with any folder's name, and lets
/// caches and reproducers see the headers. With no such header, the text is unchanged.
std::string with_headers(const std::string& text, const std::filesystem::path& path,
                         std::size_t first_line = 1,
                         const std::vector<std::filesystem::path>& folders = {});

}  // namespace clproof
