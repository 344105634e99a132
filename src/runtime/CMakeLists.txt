clproof_module(runtime
  SOURCES buffer.cpp choice.cpp context.cpp device.cpp kernel.cpp pipeline.cpp program.cpp
          program_file.cpp properties.cpp queue.cpp scheduler.cpp specialise.cpp
  KERNELS vectors.cl
  USES base
  LINKS PkgConfig::xxhash)
