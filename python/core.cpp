// The compiled half of the Python package. Its Python half shapes and checks the arguments.

#include <clproof/clproof.hpp>
#include "books.hpp"
#include "engines.hpp"
#include "gil.hpp"
#include "mandelbrot.hpp"
#include "options/pricing/option.hpp"
#include "text.hpp"
#include "type_column.hpp"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

namespace nb = nanobind;

namespace clproof {
namespace {

template <class T>
using Input = std::variant<T, NumpyArray<const T>>;

Column<double> column_of(const Input<double>& input) {
  if (const auto* array = std::get_if<1>(&input)) return std::span(array->data(), array->size());
  return std::get<0>(input);
}

template <class Code>
Column<Code> codes_of(const Input<std::int8_t>& input) {
  if (const auto* array = std::get_if<1>(&input)) {
    return std::span(reinterpret_cast<const Code*>(array->data()), array->size());
  }
  return static_cast<Code>(std::get<0>(input));
}

// `numbers` are spot, strike, time, rate, dividend, and the vols, or the quotes if the one result
// is "implied_vol".
void value(Pricer& pricer, const Input<std::int8_t>& type, const Input<std::int8_t>& style,
           const std::vector<Input<double>>& numbers, bool on_forward,
           const std::map<std::string, NumpyArray<double>>& results,
           const std::optional<NumpyArray<std::uint8_t>>& status) {
  const Options options{codes_of<OptionType>(type),
                        column_of(numbers.at(0)),
                        column_of(numbers.at(1)),
                        column_of(numbers.at(2)),
                        column_of(numbers.at(3)),
                        column_of(numbers.at(4)),
                        on_forward,
                        codes_of<ExerciseStyle>(style)};
  const Column<double> last = column_of(numbers.at(5));
  const auto result = [&](std::string_view name) {
    const auto found = results.find(std::string(name));
    return found == results.end() ? std::span<double>() : span_of<double>(found->second);
  };
  const std::span statuses(reinterpret_cast<Status*>(span_of(status).data()),
                           span_of(status).size());
  Valuation valuation{.price = result("price"), .status = statuses};
  for (const Greek& greek : greeks) valuation.*greek.results = result(greek.name);
  const std::span<double> vols = result("implied_vol");

  const std::size_t many_rows = all_european(options.style) ? 1U << 20U : 1U << 12U;
  interruptibly(results.begin()->second.size() > many_rows, [&](const Control& control) {
    results.contains("implied_vol") ? pricer.implied_vol(options, last, {vols, statuses}, control)
                                    : pricer.price(options, last, valuation, control);
  });
}

nb::list describe_devices(bool all, bool fp64) {
  std::vector<Device> devices;
  {
    const WithoutGil released;
    const DeviceChoice choice{all ? DeviceChoice::Kind::all : DeviceChoice::Kind::best};
    devices = fp64 ? choose_fp64_devices(choice) : choose_devices(choice);
  }
  nb::list described;
  for (const Device& device : devices) {
    const DeviceInfo& info = device.info();
    const auto bytes = [](const std::string& text) { return nb::bytes(text.data(), text.size()); };
    described.append(nb::make_tuple(
        info.platform_index, info.index, name_of(info.type), bytes(info.name),
        bytes(info.driver_version), info.compute_units, info.global_memory_bytes, info.fp64,
        bytes(info.host), bytes(info.platform_version), info.pci_address, info.uuid));
  }
  return described;
}

void define_module(nb::module_& module) {
  const nb::exception<Error> error(module, "Error", PyExc_RuntimeError);
  const nb::exception<UnavailableError> unavailable(module, "UnavailableError", error);
  const nb::exception<InputError> input(module, "InputError",
                                        nb::make_tuple(error, nb::handle(PyExc_ValueError)));
  // A message may quote a file in any encoding. The latest translator is tried first.
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* type) {
        try {
          std::rethrow_exception(thrown);
        } catch (const InputError& refusal) {
          PyErr_SetObject(static_cast<PyObject*>(type), python_text(refusal.what()).ptr());
        }
      },
      input.ptr());
  nb::set_leak_warnings(false);

  module.attr("version") = version();
  define_type_columns(module);
  nb::dict divisors;
  for (const Greek& greek : greeks) divisors[nb::cast(greek.name)] = greek.desk_divisor;
  module.attr("desk_divisors") = divisors;
  define_books(module);
  define_mandelbrot(module);
  module.def("devices", describe_devices);
  nb::class_<Pricer>(module, "Pricer")
      .def_static("on", immortal<Pricer>, nb::rv_policy::reference)
      .def("value", value, nb::arg(), nb::arg(), nb::arg().noconvert(), nb::arg(),
           nb::arg().noconvert(), nb::arg().noconvert().none());
}

}  // namespace
}  // namespace clproof

NB_MODULE(_core, module) { clproof::define_module(module); }  // NOLINT: nanobind's own code
