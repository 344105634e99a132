#pragma once

#include <clproof/error.hpp>
#include <clproof/kernel.hpp>
#include "kernel_files/kernel_file.hpp"

#include <map>
#include <memory>
#include <string>

namespace mu {
class Parser;
}

namespace clproof {

/// The parameters' values give a size or a launch that cannot be. Other values may do.
class InvalidCandidate : public InputError {
 public:
  InvalidCandidate(const Place& place, const std::string& why)
      : InputError(place.prefix() + why), reason(place.key + ": " + why) {}

  /// Without the file's name.
  std::string reason;
};

/// Evaluates a kernel file's formulas, in doubles. Their names are the numeric parameters and the
/// scalar arguments. A formula that is malformed throws InputError. The file must outlive this.
class Calculator {
 public:
  explicit Calculator(const KernelFile& file);
  Calculator(const Calculator&) = delete;
  Calculator& operator=(const Calculator&) = delete;
  ~Calculator();

  void set(const Macros& macros);
  /// Null for a parameter whose values are not all numbers.
  double* variable(const std::string& parameter);
  /// Evaluates the arguments again, after a change through `variable`.
  void update();

  long double value(const Formula& formula);
  /// A whole number of 1 or more, or else InvalidCandidate.
  std::size_t count(const Formula& formula);
  /// Throws InvalidCandidate unless the work-groups divide the work-items and suit the device.
  Range range(const KernelCall& call, const DeviceInfo& device);

 private:
  mu::Parser& parser_for(const Formula& formula);

  std::map<std::string, double> variables_;
  /// Arguments that are expressions, in the file's order.
  std::vector<std::pair<double*, const Formula*>> derived_;
  std::map<const Formula*, std::unique_ptr<mu::Parser>> parsers_;
};

}  // namespace clproof
