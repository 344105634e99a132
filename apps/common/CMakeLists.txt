clproof_module(common
  SOURCES arguments.cpp check_settings.cpp console.cpp device_flags.cpp
          measurements.cpp picture_files.cpp
          process.cpp report.cpp
          scene_flags.cpp
  USES base benchmarks checks locations mandelbrot measure pictures runtime
  LINKS CLI11::CLI11)
