#include <clproof/error.hpp>
#include "common/report.hpp"
#include "pictures/scene_flags.hpp"
#include "viewer.hpp"

namespace clproof::viewer {
namespace {

Exit run_viewer(std::vector<std::string> words) {
  Arguments arguments("clproof view",
                      "Explore the Mandelbrot set in a window; s saves the files named here");
  PicturePaths paths;
  SceneFlags scene_flags;
  DeviceFlags flags;
  paths.declare(arguments, "mandelbrot-1.png and so on");
  scene_flags.declare(arguments);
  flags.declare(arguments, DeviceFlags::all_offered);
  if (!arguments.parse(std::move(words))) return Exit::done;

  RequestedScene start = scene_flags.request(flags.quiet);
  if (!flags.dump.empty()) {
    RenderEngine renderer({devices_for(start, flags).front()}, flags.build);
    start.scene.precision = start.forced_precision;
    return dump_program("view", flags, renderer.prepare(renderer.resolve(start.scene)));
  }
  Report report("view", flags);
  Viewer viewer(start, flags, paths);
  report.add_devices(viewer.devices());
  const Exit code = viewer.run();
  report.json["last_view"] = command_for(viewer.scene());
  return report.finish(code);
}

}  // namespace
}  // namespace clproof::viewer

int main(int argc, char** argv) {
  return clproof::run_process(argc, argv, clproof::viewer::run_viewer);
}
