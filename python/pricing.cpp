#include "pricing.hpp"

#include "engines.hpp"
#include "observer.hpp"
#include "options/pricing/option.hpp"

#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

namespace nb = nanobind;

namespace clproof::options {
namespace {

template <class T>
using Input = std::variant<T, NumpyArray<const T>>;

template <class T, class Stored>
Column<T> column_of(const Input<Stored>& input) {
  if (const auto* array = std::get_if<1>(&input))
    return std::span(reinterpret_cast<const T*>(array->data()), array->size());
  return static_cast<T>(std::get<0>(input));
}

// `numbers` are spot, strike, time, rate, dividend, and the vols, or the quotes if the one result
// is "implied_vol".
void value(Pricer& pricer, const Input<std::int8_t>& type, const Input<std::int8_t>& style,
           const std::vector<Input<double>>& numbers, bool on_forward,
           const std::map<std::string, NumpyArray<double>>& results,
           const std::optional<NumpyArray<std::uint8_t>>& status) {
  const Options options{column_of<OptionType>(type),
                        column_of<double>(numbers.at(0)),
                        column_of<double>(numbers.at(1)),
                        column_of<double>(numbers.at(2)),
                        column_of<double>(numbers.at(3)),
                        column_of<double>(numbers.at(4)),
                        on_forward,
                        column_of<ExerciseStyle>(style)};
  const Column<double> last = column_of<double>(numbers.at(5));
  const auto result = [&](std::string_view name) {
    const auto found = results.find(std::string(name));
    return found == results.end() ? std::span<double>() : span_of<double>(found->second);
  };
  std::span<Status> statuses;
  if (status) statuses = {reinterpret_cast<Status*>(status->data()), status->size()};
  Valuation valuation{.price = result("price"), .status = statuses};
  for (const Greek& greek : greeks) valuation.*greek.results = result(greek.name);
  const std::span<double> vols = result("implied_vol");

  const std::size_t many_rows = all_european(options.style) ? 1U << 20U : 1U << 12U;
  interruptibly(results.begin()->second.size() > many_rows, [&](const Control& control) {
    results.contains("implied_vol") ? pricer.implied_vol(options, last, {vols, statuses}, control)
                                    : pricer.price(options, last, valuation, control);
  });
}

}  // namespace

void define_pricing(nb::module_& module) {
  define_type_columns(module);
  nb::dict divisors;
  for (const Greek& greek : greeks) divisors[nb::cast(greek.name)] = greek.desk_divisor;
  module.attr("desk_divisors") = divisors;
  define_books(module);
  nb::class_<Pricer>(module, "Pricer")
      .def_static("on", immortal<Pricer>, nb::rv_policy::reference)
      .def("value", value, nb::arg(), nb::arg(), nb::arg().noconvert(), nb::arg(),
           nb::arg().noconvert(), nb::arg().noconvert().none());
}

}  // namespace clproof::options
