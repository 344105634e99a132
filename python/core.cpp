// The compiled half of the Python package. Its Python half shapes and checks the arguments.

#include <clproof/clproof.hpp>
#include "checking.hpp"
#include "devices.hpp"
#include "mandelbrot.hpp"
#include "observer.hpp"
#include "pricing.hpp"
#include "soak.hpp"
#include "text.hpp"

#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

namespace nb = nanobind;

namespace clproof {
namespace {

nb::list describe_devices(bool all, bool fp64) {
  std::vector<Device> devices;
  {
    const WithoutGil released;
    const DeviceChoice choice{all ? DeviceChoice::Kind::all : DeviceChoice::Kind::best};
    devices = fp64 ? choose_fp64_devices(choice) : choose_devices(choice);
  }
  nb::list described;
  for (const Device& device : devices) described.append(device_fields(device.info()));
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
        } catch (const OutputError& refusal) {
          PyErr_SetObject(static_cast<PyObject*>(type), python_text(refusal.what()).ptr());
        }
      },
      input.ptr());
  nb::set_leak_warnings(false);

  module.attr("version") = version();
  soak::define_soak(module);
  options::define_pricing(module);
  define_mandelbrot(module);
  kernels::define_checking(module);
  module.def("devices", describe_devices);
}

}  // namespace
}  // namespace clproof

NB_MODULE(_core, module) { clproof::define_module(module); }  // NOLINT: nanobind's own code
