clproof_module(locations
  SOURCES fraktaler.cpp kalles.cpp kalles_settings.cpp location.cpp palette_file.cpp rust_fractal.cpp
          scene_json.cpp toml_settings.cpp
  USES base io mandelbrot
  LINKS nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
