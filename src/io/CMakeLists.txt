clproof_module(io
  SOURCES csv_reader.cpp csv_writer.cpp npy.cpp png.cpp typed_date.cpp typed_number.cpp
  USES base
  LINKS ${CSV_LIBRARY} date::date PkgConfig::spng)
# A false alarm from inside the date library's parser.
target_compile_options(clproof_io PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
