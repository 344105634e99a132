#include <clproof/kernel_test.hpp>

#include "core/base/lists.hpp"
#include "core/base/temporary_folder.hpp"
#include "core/formats/npy.hpp"
#include "core/runtime/signature.hpp"
#include "kernels/calls.hpp"
#include "kernels/kernel_files.hpp"

#include <cmath>

namespace clproof {

struct KernelTest::State {
  std::string kernel;
  kernels::KernelKeys keys;
  /// Workers read the arrays from files, so the only copy is kept there.
  std::optional<TemporaryFolder> array_folder;
};

namespace {

// Puts a value in the table under a dotted key.
template <class T>
void put(kernels::KernelKeys& keys, const std::string& key, T&& value) {
  constexpr std::size_t max_depth = 4;
  const std::vector<std::string> parts = split(key, ".");
  if (parts.empty() || parts.size() > max_depth)
    throw InputError(quote(key) + " is not a key of a kernel file");
  toml::table* table = &keys.table;
  for (std::size_t depth = 0; depth + 1 < parts.size(); ++depth) {
    table = table->emplace<toml::table>(parts[depth]).first->second.as_table();
    if (table == nullptr)
      throw InputError(
          fmt::format("cannot set {}, because {} has a value", quote(key), quote(parts[depth])));
  }
  table->insert_or_assign(parts.back(), std::forward<T>(value));
  keys.key_names.erase(key);
}

toml::array toml_list_of(const KernelTest::Values& list) {
  toml::array items;
  for (const KernelTest::Value& value : list.items)
    std::visit([&](const auto& held) { items.push_back(held); }, value.held);
  return items;
}

kernels::KernelKeys from_current_folder(kernels::KernelKeys keys) {
  keys.folder = std::filesystem::current_path();
  return keys;
}

Observer observer_of(const Control& control) {
  Observer observer{control.stop};
  if (!control.progress) return observer;
  observer.on_progress = [&control](const Progress& progress) {
    constexpr std::uint64_t total = 1000;
    control.progress(std::llround(progress.fraction * total), total);
  };
  return observer;
}

std::string status_text(ResultStatus status) { return std::string(name_of(status)); }

// `judged` is a CaseResult or a Candidate.
KernelResult with_findings(KernelResult result, const auto& judged) {
  if (const std::optional<Sanitization>& found = judged.sanitization) {
    result.findings = transformed(found->findings, kernels::public_form);
    result.sanitized = found->is_complete();
    if (found->has_obstacle()) result.obstacle = found->obstacle;
  }
  if (const std::optional<Blame>& blame = judged.blame) {
    result.blame = name_of(blame->party);
    result.blame_reason = blame->reason;
  }
  return result;
}

}  // namespace

std::int64_t ParameterValues::operator[](const std::string& name) const {
  if (const auto whole = parse_number<std::int64_t>(text(name))) return *whole;
  throw InputError(
      fmt::format("the parameter {} is {}, which is not an integer", name, text(name)));
}

double ParameterValues::number(const std::string& name) const {
  if (const auto real = parse_number<double>(text(name))) return *real;
  throw InputError(fmt::format("the parameter {} is {}, which is not a number", name, text(name)));
}

const std::string& ParameterValues::text(const std::string& name) const {
  const auto found = values_->find(name);
  if (found == values_->end()) throw InputError("the kernel has no parameter " + quote(name));
  return found->second;
}

KernelTest::KernelTest(const std::string& source, const std::string& kernel, const Values& global,
                       const Values& local)
    : state_(std::make_unique<State>()) {
  if (!is_identifier(kernel)) throw InputError(quote(kernel) + " is not a kernel's name");
  state_->kernel = kernel;
  set("version", 2).set("kernel", kernel).set("code", source).set("global", global);
  if (!local.items.empty()) set("local", local);
}

KernelTest::KernelTest(KernelTest&& other) noexcept = default;
KernelTest& KernelTest::operator=(KernelTest&& other) noexcept = default;
KernelTest::~KernelTest() = default;

KernelTest& KernelTest::set(const std::string& key, const Value& value) {
  std::visit([&](const auto& held) { put(state_->keys, key, held); }, value.held);
  return *this;
}

KernelTest& KernelTest::set(const std::string& key, const Values& list) {
  put(state_->keys, key, toml_list_of(list));
  return *this;
}

KernelTest& KernelTest::then(const std::string& kernel, const Values& global, const Values& local,
                             const std::map<std::string, Value>& arguments, const Values& offset) {
  kernels::KernelKeys launch;
  put(launch, "kernel", kernel);
  put(launch, "global", toml_list_of(global));
  if (!local.items.empty()) put(launch, "local", toml_list_of(local));
  if (!offset.items.empty()) put(launch, "offset", toml_list_of(offset));
  for (const auto& each : arguments)
    std::visit([&](const auto& held) { put(launch, "arguments." + each.first, held); },
               each.second.held);
  toml::array* later = state_->keys.table.emplace<toml::array>("then").first->second.as_array();
  if (later == nullptr) throw InputError("cannot add a launch, because 'then' has a value");
  later->push_back(std::move(launch.table));
  return *this;
}

KernelTest& KernelTest::constraint(std::function<bool(const ParameterValues&)> allows) {
  state_->keys.constraint_functions.emplace_back(
      [allows = std::move(allows)](const Macros& macros) {
        return allows(ParameterValues(macros));
      });
  return *this;
}

KernelTest& KernelTest::add_array(const std::string& name, HostType type,
                                  std::span<const std::byte> bytes, const Tolerance* tolerance) {
  if (!is_identifier(name)) throw InputError(quote(name) + " is not an argument's name");
  const bool is_input = tolerance == nullptr;
  if (!state_->array_folder) state_->keys.array_folder = state_->array_folder.emplace().path();
  const std::filesystem::path path =
      state_->keys.array_folder /
      fmt::format("{}.{}{}.npy", state_->kernel, name, is_input ? "" : ".expected");
  write_npy(path, type.number == HostType::Number::none ? ScalarType::uint8 : scalar_type_of(type),
            bytes);
  const auto set_field = [&](const char* field, const Value& value) {
    const std::string key = fmt::format("arguments.{}.{}", name, field);
    set(key, value);
    state_->keys.key_names[key] = fmt::format("{}(\"{}\")", is_input ? "input" : "expect", name);
  };
  set_field(is_input ? "file" : "expect", path.string());
  if (is_input) return *this;
  set_field("absolute", tolerance->absolute);
  set_field("relative", tolerance->relative);
  set_field("ulps", tolerance->ulps);
  return *this;
}

std::filesystem::path KernelTest::save(const std::filesystem::path& folder) const {
  return kernels::write_kernel_file(from_current_folder(state_->keys), folder);
}

KernelResult KernelTest::check(const KernelOptions& options, const Control& control) const {
  const CaseResult result =
      kernels::check_kernel(from_current_folder(state_->keys), {options}, observer_of(control));
  return with_findings({status_text(result.status), result.detail}, result);
}

KernelResult KernelTest::bench(const KernelOptions& options, const Control& control) const {
  const Measurement result =
      kernels::bench_kernel(from_current_folder(state_->keys), {options}, {}, observer_of(control));
  return {status_text(result.status), result.detail, result.passed() ? result.samples : Samples()};
}

std::vector<KernelResult> KernelTest::tune(const KernelOptions& options,
                                           const Control& control) const {
  const TuneResults run =
      kernels::tune_kernel(from_current_folder(state_->keys), {options}, observer_of(control));
  if (run.candidates.empty() && run.interrupted) throw Cancelled();
  if (run.candidates.empty()) return {{status_text(run.status), run.detail}};
  std::vector<KernelResult> results;
  for (const std::size_t index : run.ranking()) {
    const Candidate& passed = run.candidates[index];
    results.push_back(with_findings(
        {status_text(passed.status), run.detail, passed.samples, passed.macros}, passed));
  }
  for (const Candidate& each : run.candidates) {
    if (!each.passed())
      results.push_back(
          with_findings({status_text(each.status), each.detail, {}, each.macros}, each));
  }
  return results;
}

}  // namespace clproof
