clproof_module(common
  SOURCES arguments.cpp console.cpp device_flags.cpp process.cpp scene_flags.cpp
  USES locations
  LINKS CLI11::CLI11)
