clproof_module(runtime
  SOURCES buffer.cpp choice.cpp context.cpp staged_transfer.cpp device.cpp kernel.cpp pacing.cpp pinned.cpp
          pipeline.cpp program.cpp program_file.cpp properties.cpp queue.cpp scheduler.cpp
          specialise.cpp
  EMBEDS vectors.cl
  USES base
  LINKS PkgConfig::xxhash)
