#include <clproof/kernel_test.hpp>

#include <clproof/error.hpp>
#include "core/base/temporary_folder.hpp"
#include "core/base/text.hpp"
#include "core/formats/npy.hpp"
#include "core/runtime/includes.hpp"
#include "core/runtime/signature.hpp"
#include "kernels/command.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

namespace clproof {

struct KernelTest::State {
  template <class T>
  void put(const std::string& key, T&& value) {
    const std::vector<std::string> parts = split(key, ".");
    constexpr std::size_t deepest = 4;
    if (parts.empty() || parts.size() > deepest)
      throw InputError(quote(key) + " is not a key of a kernel file");
    toml::table* inner = &table;
    for (std::size_t depth = 0; depth + 1 < parts.size(); ++depth) {
      inner = inner->emplace<toml::table>(parts[depth]).first->second.as_table();
      if (inner == nullptr)
        throw InputError(
            fmt::format("cannot set {}, because {} has a value", quote(key), quote(parts[depth])));
    }
    inner->insert_or_assign(parts.back(), std::forward<T>(value));
  }

  std::string kernel;
  std::string source;
  toml::table table;
  /// By file name.
  std::map<std::string, NpyArray> arrays;
};

namespace {

KernelResult result_of(const nlohmann::json& json, bool timed) {
  KernelResult result{json.at("status"), json.value("detail", json.value("rejected", ""))};
  if (timed && result.passed())
    result.time = {json.at("seconds"), json.at("spread"), json.at("samples")};
  const nlohmann::json settings = json.value("settings", nlohmann::json::object());
  for (const auto& [name, value] : settings.items())
    result.parameters[name] = value.is_string() ? value.get<std::string>() : value.dump();
  return result;
}

nlohmann::json report_on(const KernelTest& test, const std::string& command,
                         const KernelTest::Flags& flags) {
  const TemporaryFolder folder;
  return run_on_kernel_file(command, test.save(folder.path()), flags);
}

}  // namespace

KernelTest::KernelTest(const std::string& source, const std::string& kernel, Values global,
                       Values local)
    : state_(std::make_unique<State>(State{kernel, source})) {
  if (!is_identifier(kernel)) throw InputError(quote(kernel) + " is not a kernel's name");
  set("version", 1).set("kernel", kernel).set("source", kernel + ".cl").set("global", global);
  if (local.size() > 0) set("local", local);
}

KernelTest::KernelTest(KernelTest&& other) noexcept = default;
KernelTest& KernelTest::operator=(KernelTest&& other) noexcept = default;
KernelTest::~KernelTest() = default;

KernelTest& KernelTest::set(const std::string& key, const Value& value) {
  std::visit([&](const auto& held) { state_->put(key, held); }, value.held);
  return *this;
}

KernelTest& KernelTest::set(const std::string& key, Values list) {
  toml::array items;
  for (const Value& value : list)
    std::visit([&](const auto& held) { items.push_back(held); }, value.held);
  state_->put(key, std::move(items));
  return *this;
}

KernelTest& KernelTest::add_array(const std::string& argument, const char* key, HostType type,
                                  std::span<const std::byte> bytes, const Tolerance* tolerance) {
  if (!is_identifier(argument)) throw InputError(quote(argument) + " is not an argument's name");
  const std::string file =
      fmt::format("{}.{}{}.npy", state_->kernel, argument, tolerance == nullptr ? "" : ".expected");
  state_->arrays[file] = {
      .type = type.number == HostType::Number::none ? ScalarType::uint8 : scalar_type_of(type),
      .bytes = {bytes.begin(), bytes.end()}};
  const std::string prefix = "arguments." + argument + '.';
  if (tolerance != nullptr)
    set(prefix + "absolute", tolerance->absolute)
        .set(prefix + "relative", tolerance->relative)
        .set(prefix + "ulps", tolerance->ulps);
  return set(prefix + key, file);
}

std::filesystem::path KernelTest::save(const std::filesystem::path& folder) const {
  make_folder(folder);
  write_file(folder / (state_->kernel + ".cl"), state_->source);
  for (const auto& [name, array] : state_->arrays)
    write_npy(folder / name, array.type.value(), array.bytes);
  // The caller's paths start from the current folder, and a kernel file's from its own.
  toml::table table = state_->table;
  if (may_include_headers(state_->source)) {
    CompilerOptions options;
    std::string given = table["options"].value_or("");
    if (const toml::array* items = table["options"].as_array()) {
      for (const toml::node& item : *items) given += item.value_or(std::string()) + ' ';
    }
    options.add(given + " -I .");
    table.insert_or_assign("options", options.text());
  }
  std::ostringstream text;
  text << table << '\n';
  std::filesystem::path path = folder / (state_->kernel + ".toml");
  write_file(path, text.str());
  return path;
}

KernelResult KernelTest::check(const Flags& flags) const {
  return result_of(report_on(*this, "check", flags).at("cases").at(0), false);
}

KernelResult KernelTest::bench(const Flags& flags) const {
  return result_of(report_on(*this, "bench", flags).at("benchmarks").back(), true);
}

std::vector<KernelResult> KernelTest::tune(const Flags& flags) const {
  const nlohmann::json tuning = report_on(*this, "tune", flags).at("workloads").at(0);
  std::vector<KernelResult> results;
  for (const nlohmann::json& candidate : tuning.value("candidates", nlohmann::json::array())) {
    if (results.emplace_back(result_of(candidate, true)).passed())
      results.back().detail = tuning.value("detail", "");
  }
  if (results.empty()) results.push_back(result_of(tuning, false));
  std::stable_sort(results.begin(), results.end(),
                   [](const KernelResult& a, const KernelResult& b) {
                     return a.passed() && (!b.passed() || a.time.median < b.time.median);
                   });
  return results;
}

}  // namespace clproof
