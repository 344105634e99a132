#pragma once

#include <clproof/api.hpp>
#include <clproof/compare.hpp>
#include <clproof/device.hpp>
#include <clproof/kernel.hpp>
#include <clproof/scheduler.hpp>
#include <clproof/timing.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace clproof {

/// Undefined behaviour that the sanitizer found. docs/kernels/sanitizer.md defines each kind.
struct KernelFinding {
  /// Such as "out-of-bounds" or "race".
  std::string kind{};
  /// Either "error" or "note".
  std::string severity{};
  std::string file{};
  std::size_t line = 0;
  /// The global id of one work-item that did it.
  std::vector<std::size_t> work_item{};
  std::string message{};
  /// The line of a race's other access, or of the other end of an uninitialised value's way.
  std::optional<std::size_t> other_line{};
  /// The lines that the command prints, with the source's text and the calls that led there.
  std::string report{};
};

struct KernelResult {
  /// One of "pass", "fail", "crash", "timeout", "error", "flaky", "skip" or "invalid".
  std::string status{};
  /// What went wrong, or what the outputs were compared with.
  std::string detail{};
  /// The time of one run, from `bench` and `tune`.
  Samples time{};
  /// Each parameter's value, from `tune`.
  std::map<std::string, std::string> parameters{};
  /// These come from `check`, and from `tune` for its winner and for those that it tried as that.
  std::vector<KernelFinding> findings{};
  bool sanitized = false;
  /// What kept the sanitizer from it.
  std::string obstacle{};
  /// For a failure among those: "kernel", "driver" or "unknown", and the evidence or what would
  /// settle it.
  std::string blame{};
  std::string blame_reason{};

  bool passed() const { return status == "pass"; }
};

/// How to run a KernelTest. A call ignores the options that are only for other calls.
struct KernelOptions {
  /// The default is the best device.
  std::optional<Device> device{};
  /// Values that some parameters must take, such as a KernelResult's `parameters`.
  std::map<std::string, std::string> settings{};
  /// Seconds for one launch.
  std::optional<double> timeout{};
  /// Where to compute the outputs that have no expected values.
  std::optional<Device> reference_device{};
  /// Options for the compiler, before the kernel's own.
  std::string compiler_flags{};
  /// Whether `bench` and `tune` empty the device's caches before each timed run.
  bool cold_cache = false;
  /// Limits on `tune`: about this many seconds, and this many candidates.
  std::optional<double> budget{};
  std::optional<std::size_t> evaluations{};
  /// The most worker processes at once.
  std::optional<std::size_t> jobs{};
  /// A journal in which `check` or `tune` keeps results. Those that it already has are reused.
  std::filesystem::path resume{};
  /// The seed of the random inputs of `check`.
  std::optional<std::uint64_t> seed{};
  /// Whether `check` sanitizes the kernel, and `tune` its winner.
  bool sanitize = true;
  /// Whether a note fails, and so does a kernel that could not be sanitized.
  bool strict = false;
};

/// One combination of the parameters' values, as a constraint gets it. Asking for a parameter that
/// does not exist, or as a type that it does not have, throws InputError.
class CLPROOF_API ParameterValues {
 public:
  explicit ParameterValues(const std::map<std::string, std::string>& values) : values_(&values) {}

  std::int64_t operator[](const std::string& name) const;
  double number(const std::string& name) const;
  const std::string& text(const std::string& name) const;

 private:
  const std::map<std::string, std::string>* values_;
};

/// A kernel with its launch, its arguments and what it should compute. The keys are those of
/// docs/kernels/kernel-files.md. It runs in worker processes, so a kernel that crashes or hangs is
/// only a result.
class CLPROOF_API KernelTest {
 public:
  /// A number, or text: an expression in the parameters and the scalar arguments.
  struct Value {
    template <class T>
    requires std::is_arithmetic_v<T> Value(T number) {
      if constexpr (std::is_same_v<T, bool>) {
        held = number;
      } else if constexpr (std::is_floating_point_v<T>) {
        held = static_cast<double>(number);
      } else if (number > 0 && static_cast<std::uint64_t>(number) > INT64_MAX) {
        held = std::to_string(number);
      } else {
        held = static_cast<std::int64_t>(number);
      }
    }
    Value(const char* text) : held(std::string(text)) {}
    Value(std::string text) : held(std::move(text)) {}

    std::variant<std::int64_t, double, bool, std::string> held;
  };

  /// A list in braces, or any range of numbers or of strings.
  struct Values {
    Values() = default;
    Values(std::initializer_list<Value> list) : items(list) {}
    template <std::ranges::input_range Range>
    requires(!std::is_convertible_v<Range, std::string_view>) Values(Range&& range) {
      for (const std::ranges::range_value_t<Range>& item : range) items.emplace_back(item);
    }

    std::vector<Value> items;
  };

  KernelTest(const std::string& source, const std::string& kernel, const Values& global,
             const Values& local = {});
  KernelTest(KernelTest&& other) noexcept;
  KernelTest& operator=(KernelTest&& other) noexcept;
  ~KernelTest();

  /// Sets any key of a kernel file, such as "arguments.n", "arguments.tile.size", "flops" or
  /// "options".
  KernelTest& set(const std::string& key, const Value& value);
  /// Sets one that holds a list, such as "parameters.TILE" or "constraints".
  KernelTest& set(const std::string& key, const Values& list);
  KernelTest& set(const std::string& key, std::initializer_list<Value> list) {
    return set(key, Values(list));
  }

  /// Adds a launch after those so far. Each argument takes the entry of its own name, unless
  /// `arguments` gives it a value or the name of another entry.
  KernelTest& then(const std::string& kernel, const Values& global, const Values& local = {},
                   const std::map<std::string, Value>& arguments = {}, const Values& offset = {});

  /// Gives a scalar argument its value.
  KernelTest& argument(const std::string& name, const Value& value) {
    return set("arguments." + name, value);
  }
  /// Adds a macro whose values `tune` searches. The first is its default.
  KernelTest& parameter(const std::string& name, const Values& values) {
    return set("parameters." + name, values);
  }
  /// Leaves out the combinations for which the function is false. It is called in this process.
  KernelTest& constraint(std::function<bool(const ParameterValues&)> allows);

  /// Gives a buffer its initial values, which are copied. Halves are given by their bits, as
  /// cl_half.
  template <std::ranges::contiguous_range Array>
  KernelTest& input(const std::string& name, const Array& values) {
    return add_array(name, type_of<Array>(), std::as_bytes(std::span(values)), nullptr);
  }

  /// Gives the values that a buffer should end with. Doubles may judge floats.
  template <std::ranges::contiguous_range Array>
  KernelTest& expect(const std::string& name, const Array& values,
                     const Tolerance& tolerance = {}) {
    return add_array(name, type_of<Array>(), std::as_bytes(std::span(values)), &tolerance);
  }

  // These throw InputError for a mistake, such as an argument of the wrong type. Their progress is
  // in thousandths.
  KernelResult check(const KernelOptions& options = {}, const Control& control = {}) const;
  KernelResult bench(const KernelOptions& options = {}, const Control& control = {}) const;
  /// Every candidate that was tried. Those that passed come first, the fastest at the front. After
  /// a stop it gives those so far, and throws Cancelled only if there are none.
  std::vector<KernelResult> tune(const KernelOptions& options = {},
                                 const Control& control = {}) const;

  /// Writes a kernel file and its data into a folder, and gives the file's path. A file cannot hold
  /// a constraint that is a function.
  std::filesystem::path save(const std::filesystem::path& folder) const;

 private:
  template <class Array>
  static HostType type_of() {
    return HostType::of<std::ranges::range_value_t<Array>>(HostType::Role::buffer);
  }
  KernelTest& add_array(const std::string& name, HostType type, std::span<const std::byte> bytes,
                        const Tolerance* tolerance);

  struct CLPROOF_PRIVATE State;
  std::unique_ptr<State> state_;
};

}  // namespace clproof
