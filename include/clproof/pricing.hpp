#pragma once

#include <clproof/api.hpp>
#include <clproof/device.hpp>
#include <clproof/program.hpp>
#include <clproof/scheduler.hpp>
#include <clproof/timing.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clproof {

enum class OptionType : std::int8_t { put = -1, call = 1 };
enum class ExerciseStyle : std::int8_t { european, american };

/// An array that owns its values, and is about to be destroyed.
template <class Array, class T>
concept TemporaryArray = std::convertible_to<Array, std::span<const T>> &&
                         std::ranges::range<Array> && !std::ranges::borrowed_range<Array> &&
                         std::constructible_from<std::remove_const_t<Array>, Array>;

/// One value for each option, or one for all. It refers to an array and does not copy it, but it
/// keeps a temporary one alive.
template <class T>
class Column {
 public:
  Column(T value) : value_(value) {}

  template <std::convertible_to<std::span<const T>> Array>
  Column(const Array& values) : values_(values), scalar_(false) {}

  template <TemporaryArray<T> Array>
  Column(Array&& temporary) : scalar_(false) {  // NOLINT(bugprone-forwarding-reference-overload)
    const auto kept = std::make_shared<const Array>(std::forward<Array>(temporary));
    values_ = *kept;
    owner_ = kept;
  }

  bool is_scalar() const { return scalar_; }
  std::span<const T> values() const { return values_; }
  T operator[](std::size_t row) const { return scalar_ ? value_ : values_[row]; }

 private:
  T value_{};
  std::span<const T> values_;
  bool scalar_ = true;
  std::shared_ptr<const void> owner_;
};

/// Time is in years; rates are fractions a year, continuously compounded.
struct Options {
  Column<OptionType> type = OptionType::call;
  Column<double> spot = std::numeric_limits<double>::quiet_NaN();
  Column<double> strike = std::numeric_limits<double>::quiet_NaN();
  Column<double> time = std::numeric_limits<double>::quiet_NaN();
  Column<double> rate = 0.0;
  Column<double> dividend = 0.0;
  /// Black-76: `spot` holds forward prices, and `dividend` is not used.
  bool on_forward = false;
  Column<ExerciseStyle> style = ExerciseStyle::european;
};

/// Why a row has no result. New values are only ever added at the end.
enum class Status : std::uint8_t {
  ok,
  out_of_range,
  bad_type,
  bad_spot,
  bad_strike,
  bad_time,
  bad_rate,
  bad_dividend,
  bad_vol,
  expired,
  no_quote,
  below_intrinsic,
  above_upper_bound,
  undetermined,
  bad_style,
  two_boundaries,
  unsupported,
};
CLPROOF_API std::string_view name_of(Status status);

/// Where results go. Only spans that are not empty are computed. A bad row gets NaN.
/// Theta and charm are per year that passes; the other Greeks are per 1.0 of their input.
struct Valuation {
  std::span<double> price{};
  std::span<double> call{};  ///< The price as a call, whatever the option's own type.
  std::span<double> put{};
  std::span<double> delta{};
  std::span<double> gamma{};
  std::span<double> vega{};
  std::span<double> theta{};
  std::span<double> rho{};
  std::span<double> dividend_rho{};
  std::span<double> vanna{};
  std::span<double> volga{};
  std::span<double> charm{};
  std::span<Status> status{};
};

struct ImpliedVols {
  std::span<double> vol{};
  std::span<Status> status{};
};

/// European and American options under Black-Scholes-Merton, in double precision. Calls from
/// several threads take turns. All arrays of one call must be equally long, or it throws
/// InputError. A device that computes wrong results in a program's self-test, with every workaround
/// too, throws Error.
class CLPROOF_API Pricer {
 public:
  /// A call with any American option takes one of the last three.
  enum class Job { price, greeks, implied_vol, american_price, american_greeks, american_vol };

  /// Throws UnavailableError if a device lacks fp64.
  explicit Pricer(const std::vector<Device>& devices = choose_fp64_devices(),
                  BuildOptions options = {});
  Pricer(Pricer&& other) noexcept;
  Pricer& operator=(Pricer&& other) noexcept;
  ~Pricer();

  DeviceTime price(const Options& options, const Column<double>& vol, const Valuation& results,
                   const Control& control = {});

  DeviceTime implied_vol(const Options& options, const Column<double>& quote,
                         const ImpliedVols& results, const Control& control = {});

  /// Uninitialised memory for `size` numbers, which the first device reaches at its link's full
  /// speed. It may outlive the pricer.
  std::shared_ptr<double[]> pinned_array(std::size_t size);

  /// Builds a job's programs now, not at first use, and gives the first device's.
  Program prepare(Job job);

  /// A line for each program that failed its self-test as it was, and runs with a workaround.
  std::vector<std::string> workarounds() const;

 private:
  struct CLPROOF_PRIVATE State;
  std::unique_ptr<State> state_;
};

}  // namespace clproof
