#include <clproof/queue.hpp>
#include <clproof/timing.hpp>
#include "core/runtime/specialise.hpp"
#include "mandelbrot/catalogue.hpp"
#include "peers.cl.hpp"
#include "peers/peers.hpp"

#include <fmt/core.h>

namespace clproof {
namespace {

using mandelbrot::BenchmarkView;

Trial opencl_mandelbrot(const BenchmarkContext& bench, BenchmarkView view, std::size_t width,
                        bool to_host) {
  mandelbrot::ResolvedScene scene = benchmark_scene(bench, view, Precision::float64);
  scene.fma = true;
  scene.view.width = std::max(scene.view.width / 4, 1U) * 4;
  const auto terms = scene.geometry().axis_terms<double>();
  const Buffer<double> columns(bench.context, terms.columns);
  const Buffer<double> rows(bench.context, std::span(terms.rows).last(scene.view.height));
  const Buffer<cl_uint> counts(bench.context, std::size_t{scene.view.width} * scene.view.height);
  Kernel kernel(
      Program(bench.context, specialise(true, {{"WIDTH", width}}, {peers_cl}), bench.build),
      "mandelbrot");

  Queue queue(bench.context);
  const auto verify = [=, &bench]() mutable {
    return Verdict::of(
        queue.read(counts) ==
            Renderer({bench.context.device()}, bench.build).render(scene.as_scene()).counts,
        "its counts differ from clproof's");
  };
  const auto on_host = std::make_shared<std::vector<cl_uint>>(counts.size());
  std::vector<Trial> trials;
  for (const std::size_t group : {64, 128, 256}) {
    const auto run = [=]() mutable {
      const Stopwatch stopwatch;
      const Event launch = queue.launch(kernel, kernel.padded_range({counts.size() / width}, group),
                                        counts, columns, rows, scene.view.width,
                                        static_cast<cl_uint>(counts.size()), scene.max_iterations);
      if (!to_host) return launch.seconds();
      queue.read(counts, *on_host);
      return stopwatch.seconds();
    };
    trials.push_back({static_cast<double>(counts.size()) *
                          (view == BenchmarkView::inside ? scene.max_iterations : 1),
                      run, verify});
  }
  return quickest_of(trials);
}

}  // namespace

std::vector<Benchmark> mandelbrot_peers() {
  std::vector<Benchmark> peers;
  for (const std::size_t width : {1, 4}) {
    for (const auto& [name, view] :
         {std::pair("inside", BenchmarkView::inside), std::pair("home", BenchmarkView::home),
          std::pair("seahorse", BenchmarkView::seahorse)}) {
      peers.push_back({fmt::format("{}/{}", width == 1 ? "textbook" : "original", name),
                       view == BenchmarkView::inside ? "iterations" : "pixels",
                       Requirements{.fp64 = true}, [width, at = view](BenchmarkContext& bench) {
                         return opencl_mandelbrot(bench, at, width, false);
                       }});
      if (width == 1 || view == BenchmarkView::inside) continue;
      peers.push_back({peers.back().name + "/host", "pixels", Requirements{.fp64 = true},
                       [width, at = view](BenchmarkContext& bench) {
                         return opencl_mandelbrot(bench, at, width, true);
                       }});
    }
  }
  return peers;
}

}  // namespace clproof
