#include <clproof/queue.hpp>
#include "benchmarks/scenes.hpp"
#include "mandelbrot/geometry.hpp"
#include "peers.cl.hpp"
#include "peers/peers.hpp"
#include "runtime/specialise.hpp"

#include <fmt/core.h>

namespace clproof {
namespace {

Trial opencl_mandelbrot(const Rig& rig, Place place, std::size_t width) {
  Scene scene = benchmark_scene(rig, place, Precision::float64);
  scene.fma = true;
  scene.view.width = std::max(scene.view.width / 4, 1U) * 4;
  const Shares<double> shares = Geometry(scene.view).shares<double>();
  const Buffer<double> columns(rig.context, shares.columns);
  const Buffer<double> rows(rig.context, std::span(shares.rows).last(scene.view.height));
  const Buffer<cl_uint> counts(rig.context, std::size_t{scene.view.width} * scene.view.height);
  Kernel kernel(Program(rig.context, specialise(true, {{"WIDTH", width}}, {peers_cl}), rig.build),
                "mandelbrot");

  Queue queue(rig.context);
  const auto verify = [=, &rig]() mutable -> std::optional<std::string> {
    if (queue.read(counts) == Renderer({rig.context.device()}, rig.build).render(scene).counts)
      return std::nullopt;
    return "its counts differ from clproof's";
  };
  std::vector<Trial> trials;
  for (const std::size_t group : {64, 128, 256}) {
    const auto run = [=]() mutable {
      return queue
          .launch(kernel, kernel.padded_range({counts.size() / width}, group), counts, columns,
                  rows, scene.view.width, static_cast<cl_uint>(counts.size()),
                  *scene.max_iterations)
          .seconds();
    };
    trials.push_back(
        {static_cast<double>(counts.size()) * (place == Place::inside ? *scene.max_iterations : 1),
         run, verify});
  }
  return quickest_of(trials);
}

}  // namespace

std::vector<Benchmark> mandelbrot_peers() {
  std::vector<Benchmark> peers;
  for (const std::size_t width : {1, 4}) {
    for (const auto& [name, place] :
         {std::pair("inside", Place::inside), std::pair("home", Place::home),
          std::pair("seahorse", Place::seahorse)}) {
      peers.push_back(
          {fmt::format("{}/{}", width == 1 ? "textbook" : "original", name),
           place == Place::inside ? "iterations" : "pixels", Benchmark::Needs::fp64,
           [width, at = place](Rig& rig) { return opencl_mandelbrot(rig, at, width); }});
    }
  }
  return peers;
}

}  // namespace clproof
