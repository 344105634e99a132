clproof_module(locations
  SOURCES film.cpp fraktaler.cpp kalles.cpp location.cpp picture_job.cpp scene_json.cpp
  USES io mandelbrot
  LINKS nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
