#pragma once

#include "common/arguments.hpp"
#include "common/device_flags.hpp"
#include "mandelbrot/locations/scene_settings.hpp"

#include <string>
#include <vector>

namespace clproof::mandelbrot {

/// The flags that describe a Mandelbrot picture. They override a LOCATION.
class SceneFlags {
 public:
  void declare(Arguments& arguments);

  /// Reads the location, and warns of what the user might not expect. Throws InputError.
  RequestedScene request(bool quiet) const;

 private:
  void declare_view(Arguments& arguments);
  void declare_arithmetic(Arguments& arguments);
  void declare_colour(Arguments& arguments);
  template <class Member, class Value>
  void set(Member Scene::*member, const Value& value);
  template <class Member>
  void set(Member View::*member, const Member& value);

  SceneSettings settings_;
};

/// The devices for a scene. A precision that only a PNG chose gives way if they cannot do it.
/// `any_depth` is for a view that will be zoomed.
std::vector<Device> devices_for(RequestedScene& request, const DeviceFlags& flags,
                                bool any_depth = false);

/// A shell command that renders a scene.
std::string command_for(const Scene& scene);

}  // namespace clproof::mandelbrot
