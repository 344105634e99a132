#pragma once

#include <CL/cl_icd.h>

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

// How the recorder comes between a program and its drivers.

namespace clproof::recorder {

/// The functions that this thread's call goes on to: the next layer's, or the driver's own.
inline thread_local const cl_icd_dispatch* below = nullptr;

/// Sets a thread's variable for as long as it lasts.
template <class T>
class Scoped {
 public:
  Scoped(T& variable, T value) : variable_(variable), before_(std::exchange(variable, value)) {}
  Scoped(const Scoped&) = delete;
  Scoped& operator=(const Scoped&) = delete;
  ~Scoped() { variable_ = before_; }

 private:
  T& variable_;
  T before_;
};

/// A table of functions in which some are being replaced.
class Interception {
 public:
  /// The table is the layer's, or else a driver's own, of which only so many bytes exist.
  Interception(cl_icd_dispatch& table, std::size_t bytes, bool is_layer)
      : table_(table), bytes_(bytes), is_layer_(is_layer) {}

  /// The hook has no state. It gets the function below, and then that function's arguments.
  template <auto Function, class Hook>
  void add(Hook /*hook*/) {
    auto& entry = table_.*Function;
    if (reinterpret_cast<char*>(&entry) >= reinterpret_cast<char*>(&table_) + bytes_ ||
        entry == nullptr)
      return;
    if (is_layer_) {
      entry = [](auto object, auto... rest) {
        const Scoped next(below, next_layer);
        const Scoped inside(is_in_layer, true);
        return Hook()(below->*Function, object, rest...);
      };
      return;
    }
    entry = [](auto object, auto... rest) {
      const cl_icd_dispatch* driver = driver_of(object);
      // A loader may use both ways.
      if (is_in_layer) return (driver->*Function)(object, rest...);
      const Scoped next(below, driver);
      return Hook()(below->*Function, object, rest...);
    };
  }

  static inline const cl_icd_dispatch* next_layer = nullptr;
  /// The functions of an object's driver, as they were before any was replaced.
  static const cl_icd_dispatch* driver_of(const void* object);

 private:
  static inline thread_local bool is_in_layer = false;

  cl_icd_dispatch& table_;
  std::size_t bytes_;
  bool is_layer_;
};

// Each adds the hooks of one file.
void intercept_programs(Interception& calls);
void intercept_memory(Interception& calls);
void intercept_queues(Interception& calls);
void intercept_kernels(Interception& calls);

// Each of these calls a clGet...Info function, and gives zero or nothing if that fails.

template <class T, class Getter, class... Subject>
T ask(Getter get, Subject... subject) {
  T value{};
  get(subject..., sizeof(T), static_cast<void*>(&value),
      nullptr);  // NOLINT(bugprone-sizeof-expression)
  return value;
}

template <class T, class Getter, class... Subject>
std::vector<T> ask_list(Getter get, Subject... subject) {
  std::size_t bytes = 0;
  get(subject..., 0, nullptr, &bytes);
  std::vector<T> values(bytes / sizeof(T));  // NOLINT(bugprone-sizeof-expression)
  if (bytes > 0) get(subject..., bytes, static_cast<void*>(values.data()), nullptr);
  return values;
}

template <class Getter, class... Subject>
std::string ask_text(Getter get, Subject... subject) {
  std::vector<char> text = ask_list<char>(get, subject...);
  text.push_back('\0');
  return text.data();
}

}  // namespace clproof::recorder
