clproof_module(io
  SOURCES csv_reader.cpp csv_writer.cpp npy.cpp png.cpp typed_date.cpp typed_number.cpp
  USES base
  LINKS ${CSV_LIBRARY} date::date PkgConfig::spng)
