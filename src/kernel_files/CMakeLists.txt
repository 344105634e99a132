clproof_module(kernel_files
  SOURCES binding.cpp bounds.cpp cache_flusher.cpp calculator.cpp cases.cpp compile.cpp
          expression.cpp fingerprint.cpp kernel_file.cpp kernel_run.cpp number.cpp reference.cpp
          request.cpp rounding.cpp scratch_use.cpp source.cpp space.cpp timing.cpp toml_table.cpp
          vacuous.cpp values.cpp
  USES base benchmarks checks io isolation measure npy plan runtime
  LINKS PkgConfig::mpfr tomlplusplus::tomlplusplus)
