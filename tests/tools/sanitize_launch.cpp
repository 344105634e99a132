// Sanitizes a launch that tests/faults/recording.cpp recorded. A kernel file could not hold it,
// because it has null buffers and no expected values. It prints the findings and any obstacle, and
// exits 1 if there are some.

#include "core/base/input_file.hpp"
#include "core/runtime/includes.hpp"
#include "kernels/sanitizer/sanitizer.hpp"

#include <iostream>
#include <iterator>
#include <sstream>

namespace clproof {
namespace {

constexpr std::size_t max_record_mib = 256;

TestPlan recorded_plan(const std::filesystem::path& folder, const kernels::KernelCode& code) {
  TestPlan plan{.source = line_marker(code.path, 1) + code.text};
  Launch& launch = plan.launches.emplace_back();
  std::istringstream lines(read_file(folder / "launch.txt", max_record_mib));
  std::getline(std::getline(lines, launch.kernel), plan.options);
  for (Extent* extent : {&launch.range.global, &launch.range.local, &launch.range.offset}) {
    std::string line;
    std::getline(lines, line);
    std::istringstream sizes(line);
    extent->assign(std::istream_iterator<std::size_t>(sizes), {});
  }
  std::map<std::string, Argument> arguments;
  for (std::string kind, file; lines >> kind >> file;) {
    const std::string text = read_file(folder / file, max_record_mib);
    const Array bytes = std::vector<std::uint8_t>(text.begin(), text.end());
    PlanBuffer buffer = PlanBuffer::input(file, bytes);
    // The host pads its buffers, so a launch need not write all of one.
    buffer.use = PlanBuffer::Use::scratch;
    if (kind == "unset") buffer.initial = {};
    if (!arguments.contains(file))
      arguments[file] = kind == "value" ? Argument{.value = bytes} : plan.add(buffer);
    launch.arguments.push_back(arguments[file]);
  }
  return plan;
}

bool is_clean(const std::string& program, const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / "kernel.cl";
  const kernels::KernelCode code{read_file(path, max_record_mib), path};
  TestContext context(Context(), "", 0,
                      {.phase = [](Phase) {},
                       .plan = [](const TestPlan&) {},
                       .stage = [](JobStage, const std::string&) {}});
  const Sanitization found =
      kernels::sanitize(recorded_plan(folder, code), code, context, {program, "worker"});
  for (const std::string& line : lines_of(found.findings)) std::cout << line << '\n';
  std::cout << found.obstacle;
  return found.is_complete() && found.findings.empty();
}

}  // namespace
}  // namespace clproof

int main(int count, char** words) try {
  if (count != 3) throw std::invalid_argument("usage: sanitize_launch CLPROOF RECORD");
  return clproof::is_clean(words[1], words[2]) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
