#include "harness/plan/printer.hpp"

#include "core/base/input_file.hpp"
#include "core/base/output_file.hpp"
#include "core/base/temporary_folder.hpp"
#include "core/base/text.hpp"
#include "core/runtime/includes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

namespace clproof {
namespace {

namespace fs = std::filesystem;

fs::path common_folder(const std::vector<fs::path>& folders) {
  fs::path common = folders.at(0);
  for (const fs::path& folder : folders) {
    while (std::mismatch(common.begin(), common.end(), folder.begin(), folder.end()).first !=
           common.end())
      common = common.parent_path();
  }
  return common;
}

// Links, and names that leave the folders, may not mean the same among the copies.
bool finds_the_same(const Headers& originals, const std::string& source, CompilerOptions options,
                    const ReproducerFiles& copies) {
  const TemporaryFolder scratch;
  for (fs::path& folder : options.folders) folder = scratch.path() / folder;
  for (const auto& [name, contents] : copies) write_files(scratch.path(), {{name, contents}});
  return headers_of(source, options).digest == originals.digest;
}

}  // namespace

void write_files(const fs::path& folder, const ReproducerFiles& files) {
  std::deque<OutputFile> outputs;
  for (const auto& [name, contents] : files) {
    make_folder((folder / name).parent_path());
    outputs.emplace_back(folder / name).write(contents);
    outputs.back().flush();
  }
  for (OutputFile& output : outputs) output.commit();
}

TestPlan with_header_copies(const TestPlan& plan, ReproducerFiles& files) {
  CompilerOptions options;
  options.add(plan.options);
  const Headers headers = headers_of(plan.source, options);
  if (headers.files.empty() || !headers.is_complete) return plan;

  std::erase_if(options.folders, [](const fs::path& folder) { return !is_directory(folder); });
  for (fs::path& folder : options.folders) folder = canonical(folder);
  std::vector<fs::path> folders = options.folders;
  for (const fs::path& header : headers.files) folders.push_back(header.parent_path());
  const fs::path root = common_folder(folders);
  // PoCL 3 cannot search a folder whose name needs quotes.
  const auto copy_of = [&](const fs::path& folder) {
    std::string name = ("headers" / folder.lexically_relative(root) / "").lexically_normal();
    std::replace_if(
        name.begin(), name.end(), [](char c) { return c == ' ' || c == '\''; }, '_');
    return fs::path(name);
  };

  TestPlan copied = plan;
  ReproducerFiles copies;
  for (fs::path& folder : options.folders) folder = copy_of(folder);
  options.folders.emplace_back(".");
  for (const fs::path& header : headers.files) {
    const std::string name = copy_of(header.parent_path()) / header.filename();
    copies[name] = read_file(header, max_source_mib);
    replace_all(copied.source, fmt::format("#include \"{}\"", header.string()),
                fmt::format("#include \"{}\"", name));
  }
  if (!finds_the_same(headers, copied.source, options, copies)) return plan;
  copied.options = options.text();
  files.merge(copies);
  return copied;
}

}  // namespace clproof
