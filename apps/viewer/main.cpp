#include <clproof/error.hpp>
#include "common/report.hpp"
#include "pictures/scene_flags.hpp"
#include "pictures/scene_text.hpp"
#include "viewer.hpp"

namespace clproof {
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

  AskedScene asked = scene_flags.asked(flags.quiet);
  if (!flags.dump.empty()) {
    Renderer renderer({asked.choose_devices(flags).front()}, flags.build);
    asked.scene.precision = asked.forced_precision;
    return dump_program("view", flags, renderer.prepare(asked.scene));
  }
  Report report("view", flags);
  Viewer viewer(asked, flags, paths);
  report.add_devices(viewer.devices());
  const Exit code = viewer.run();
  report.json["last_view"] = command_for(viewer.scene());
  return report.finish(code);
}

}  // namespace
}  // namespace clproof

int main(int argc, char** argv) { return clproof::run_process(argc, argv, clproof::run_viewer); }
