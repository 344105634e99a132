clproof_module(common
  SOURCES arguments.cpp check_settings.cpp command_files.cpp console.cpp device_flags.cpp
          measurements.cpp picture_files.cpp process.cpp report.cpp scene_flags.cpp scene_text.cpp
          signals.cpp soak_command.cpp soak_summary.cpp
  USES base benchmarks checks io isolation locations mandelbrot measure pictures plan runtime soak
  LINKS CLI11::CLI11)
