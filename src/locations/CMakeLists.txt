clproof_module(locations
  SOURCES fraktaler.cpp kalles.cpp location.cpp scene_json.cpp
  USES base io mandelbrot
  LINKS nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
