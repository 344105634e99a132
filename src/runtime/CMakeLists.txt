clproof_module(runtime
  SOURCES background_pipeline.cpp buffer.cpp choice.cpp compiler_options.cpp context.cpp device.cpp
          drivers.cpp event_clock.cpp features.cpp folder_aliases.cpp group_size.cpp identity.cpp
          includes.cpp kernel.cpp no_current_headers.cpp
          pacing.cpp pinned.cpp pipeline.cpp pocl_cache.cpp program.cpp program_cache.cpp
          program_file.cpp properties.cpp queue.cpp scheduler.cpp signature.cpp specialise.cpp
          spinning_team.cpp staged_transfer.cpp
  EMBEDS vectors.cl
  USES base
  LINKS PkgConfig::xxhash ${CMAKE_DL_LIBS})
