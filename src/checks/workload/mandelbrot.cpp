#include "checks/workload/workloads.hpp"

#include "mandelbrot/iterator.hpp"
#include "mandelbrot/reference.hpp"
#include "mandelbrot/verify.hpp"

namespace clproof {
namespace {

// Each of these adds the arguments for a picture of one sample, and gives its right count.

template <class Real>
std::uint32_t add_direct(Experiment& experiment, const Scene& scene, std::size_t column,
                         std::size_t row) {
  constexpr cl_uint widest = 16;
  const AxisTerms<Real> terms = Geometry(scene.view).axis_terms<Real>();
  const std::array<Real, 2> c{terms.columns[column], terms.rows[scene.view.height + row]};
  experiment.add_buffer<Real>(2 * widest);
  experiment.add_value(widest);
  experiment.add_buffer<Real>(c.size(), c);
  for (const cl_uint value : {0U, 0U, *scene.max_iterations, 0U}) experiment.add_value(value);
  for (int list = 0; list < 5; ++list) experiment.add_buffer<Real>(0);
  return replay(terms, column, row, scene).count;
}

std::uint32_t add_deep(Experiment& experiment, const Scene& scene, double column, double row) {
  const Geometry geometry(scene.view);
  ReferenceOrbit orbit(geometry);
  orbit.extend(geometry, *scene.max_iterations, {});
  const Perturbation points = std::get<Perturbation>(sample_grid(scene, &orbit).points);
  experiment.add_buffer(points.orbit.size(), points.orbit);
  experiment.add_buffer<BlaStep>(points.bla_table.size(), points.bla_table);
  experiment.add_value(static_cast<cl_int>(points.orbit.size() - 1));
  for (const auto& offset :
       {points.corner + column * points.across + row * points.down, points.across, points.down}) {
    experiment.add_value(offset);
  }
  experiment.add_value(points.exponent);
  experiment.add_value(cl_uint{0});
  experiment.add_buffer<cl_ulong>(128);
  experiment.add_buffer<cl_uchar>(1);
  experiment.add_value(cl_int{0});
  experiment.add_value(cl_int{1 << 30});
  experiment.add_buffer<cl_uint>(1);
  return iterate_exactly(geometry.point(column, row), *scene.max_iterations, 2048).count;
}

}  // namespace

std::function<Verdict()> build_mandelbrot(const Scene& scene, const Bench& bench) {
  const auto renderer =
      std::make_shared<Renderer>(std::vector{bench.context.device()}, bench.build);
  renderer->prepare(scene);
  return [renderer, scene] {
    PictureVerifier verifier(scene, renderer->devices());
    renderer->render(scene, [&](const Band& band) { verifier.check(band); });
    return verifier.finish();
  };
}

Experiment reproduce_mandelbrot(const Scene& scene, std::size_t pixel, const DeviceInfo& device) {
  const Arithmetic arithmetic{scene.precision, *scene.fma, !scene.brute_force};
  Experiment experiment{
      .source = mandelbrot_source(arithmetic, mandelbrot_tuning(device, arithmetic)),
      .kernel = "iterate",
      .range = {{1, 1}, {1, 1}}};
  experiment.add_buffer<cl_uint>(1);
  experiment.add_buffer<cl_float>(1);
  for (const cl_uint value : {1U, 1U, *scene.max_iterations, 0U}) experiment.add_value(value);
  const std::size_t column = pixel % scene.view.width;
  const std::size_t row = pixel / scene.view.width;
  std::uint32_t count = 0;
  if (scene.precision == Precision::float32)
    count = add_direct<float>(experiment, scene, column, row);
  if (scene.precision == Precision::float64)
    count = add_direct<double>(experiment, scene, column, row);
  if (scene.precision == Precision::deep) {
    count = add_deep(experiment, scene, static_cast<double>(column), static_cast<double>(row));
  }
  experiment.requirements = {{0, 4, 0, count, count}};
  return experiment;
}

}  // namespace clproof
