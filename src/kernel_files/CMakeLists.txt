clproof_module(kernel_files
  SOURCES binding.cpp bounds.cpp cache_flusher.cpp calculator.cpp cases.cpp compile.cpp
          kernel_file.cpp kernel_run.cpp reference.cpp request.cpp space.cpp timing.cpp
          toml_table.cpp values.cpp
  USES base benchmarks checks io isolation measure npy plan runtime
  LINKS PkgConfig::muparser tomlplusplus::tomlplusplus)
