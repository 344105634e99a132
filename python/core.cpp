// The compiled half of the Python package. Its Python half shapes and checks the arguments.

#include <clproof/clproof.hpp>
#include "books.hpp"
#include "gil.hpp"
#include "mandelbrot/locations/location.hpp"
#include "mandelbrot/rendering/limits.hpp"
#include "mandelbrot/rendering/palettes.hpp"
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
using Array = nb::ndarray<T, nb::c_contig, nb::device::cpu>;
template <class T>
using Input = std::variant<T, Array<const T>>;
using Indices = std::vector<std::pair<std::size_t, std::size_t>>;

template <class T>
std::span<T> span_of(const std::optional<Array<T>>& array) {
  return array ? std::span(array->data(), array->size()) : std::span<T>();
}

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

std::vector<Device> devices_at(const Indices& indices) {
  const WithoutGil released;
  std::vector<Device> devices;
  for (const auto& [platform, device] : indices) {
    devices.push_back(choose_devices({.platform = platform, .device = device}).front());
  }
  return devices;
}

// `numbers` are spot, strike, time, rate, dividend, and the vols, or the quotes if the one result
// is "implied_vol".
void value(Pricer& pricer, const Input<std::int8_t>& type, const Input<std::int8_t>& style,
           const std::vector<Input<double>>& numbers, bool on_forward,
           const std::map<std::string, Array<double>>& results,
           const std::optional<Array<std::uint8_t>>& status) {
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

Scene draw(Renderer& renderer, const Scene& scene, const Array<std::uint32_t>& counts,
           const Array<std::uint8_t>& rgb, const std::optional<Array<float>>& distances) {
  Scene resolved;
  interruptibly(true, [&](const Control& control) {
    resolved = renderer.resolve(scene, control);
    const std::size_t pixels = std::size_t{scene.view.width} * scene.view.height;
    if (rgb.size() != 3 * pixels || counts.size() != pixels * scene.antialias * scene.antialias ||
        (distances && distances->size() != counts.size())) {
      throw InputError("the arrays do not fit the picture");
    }
    std::uint32_t* next_count = counts.data();
    std::uint8_t* next_level = rgb.data();
    float* next_distance = span_of(distances).data();
    const auto keep = [&](const Band& band) {
      next_count = std::copy(band.counts.begin(), band.counts.end(), next_count);
      next_level = std::copy(band.rgb.begin(), band.rgb.end(), next_level);
      next_distance = std::transform(band.exterior.begin(), band.exterior.end(), next_distance,
                                     std::mem_fn(&Exterior::distance));
    };
    renderer.render(resolved, keep, {.exterior = distances.has_value()}, control);
  });
  return resolved;
}

Scene scene_of(const std::string& x, const std::string& y, const std::string& size,
               std::uint32_t width, std::uint32_t height, double rotation,
               std::optional<std::uint32_t> cap, std::string_view precision,
               std::optional<bool> fma, std::uint32_t antialias, const std::string& palette,
               std::string_view shading) {
  Scene scene{
      .view =
          {.x = x, .y = y, .size = size, .width = width, .height = height, .rotation = rotation},
      .max_iterations = cap,
      .fma = fma,
      .antialias = antialias};
  choose_palette(scene, palette);
  scene.shading = shading_named(shading);
  scene.precision = precision_named(precision);
  validate(scene);
  scene.colour_scale = usual_scale_of(scene);
  return scene;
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

// Never freed: releasing a driver's objects at exit, or in a forked child, can hang.
template <class Engine>
Engine* immortal(const Indices& indices) {
  const std::vector<Device> devices = devices_at(indices);
  const WithoutGil released;
  return new Engine(devices);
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
  module.def("devices", describe_devices);
  nb::class_<Pricer>(module, "Pricer")
      .def_static("on", immortal<Pricer>, nb::rv_policy::reference)
      .def("value", value, nb::arg(), nb::arg(), nb::arg().noconvert(), nb::arg(),
           nb::arg().noconvert(), nb::arg().noconvert().none());
  nb::class_<Renderer>(module, "Renderer")
      .def_static("on", immortal<Renderer>, nb::rv_policy::reference)
      .def("draw", draw, nb::arg(), nb::arg().noconvert(), nb::arg().noconvert(),
           nb::arg().noconvert().none());
  nb::class_<Scene>(module, "Scene")
      .def_static("of", scene_of, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
                  nb::arg().none(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg())
      .def_ro("max_iterations", &Scene::max_iterations)
      .def_prop_ro("uses_fp64", [](const Scene& scene) { return uses_fp64(scene); })
      .def_prop_ro("is_resolved",
                   [](const Scene& scene) {
                     return resolves(precision_for(scene), Geometry(scene.view, scene.antialias));
                   })
      .def_prop_ro("precision", [](const Scene& scene) { return name_of(scene.precision); });
}

}  // namespace
}  // namespace clproof

NB_MODULE(_core, module) { clproof::define_module(module); }  // NOLINT: nanobind's own code
