#include "kernels/command.hpp"

#include <clproof/error.hpp>
#include "core/base/child.hpp"
#include "core/base/input_file.hpp"
#include "core/base/text.hpp"

#include <dlfcn.h>

#include <thread>

namespace clproof {
namespace {

constexpr std::size_t largest_report_mib = 1024;

// An installation has it in its own folder of programs, and a build in bin.
std::filesystem::path clproof_program() {
  Dl_info library{};
  dladdr(&largest_report_mib, &library);
  const auto folder = std::filesystem::weakly_canonical(library.dli_fname).parent_path();
  for (const char* programs : {"bin", CLPROOF_PROGRAMS_FROM_LIBRARY}) {
    if (auto path = folder / programs / "clproof"; exists(path)) return path;
  }
  throw UnavailableError("KernelTest needs the clproof command, which is not installed with " +
                         quote(library.dli_fname));
}

}  // namespace

nlohmann::json run_on_kernel_file(const std::string& command, const std::filesystem::path& file,
                                  const std::vector<std::string>& flags) {
  std::vector<std::string> words{clproof_program(), command, file, "--json", "--quiet"};
  words.insert(words.end(), flags.begin(), flags.end());
  const Child::Outputs outputs{file.parent_path() / "report.json",
                               file.parent_path() / "errors.txt"};
  Child child(words, outputs);
  while (!child.has_ended()) std::this_thread::sleep_for(std::chrono::milliseconds(5));
  const Child::Ending ending = child.end();
  auto report =
      nlohmann::json::parse(read_file(outputs.output, largest_report_mib), nullptr, false);
  if (!report.is_discarded()) return report;

  const std::vector<std::string> lines = split(read_file(outputs.errors, largest_report_mib), "\n");
  std::string message = lines.empty() ? ending.text : lines.back();
  // The caller has never seen the file, so its name and lines would mean nothing.
  replace_all(message, "clproof: ", "");
  replace_all(message, quote(file.string()) + ": ", "");
  if (const std::string place = quote(file.string()) + ", line "; message.starts_with(place))
    message.erase(0, message.find(' ', place.size()) + 1);
  constexpr int bad_input = 2;
  constexpr int unavailable = 3;
  if (ending.code == bad_input) throw InputError(message);
  if (ending.code == unavailable) throw UnavailableError(message);
  throw Error(message);
}

}  // namespace clproof
