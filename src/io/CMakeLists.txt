clproof_module(io
  SOURCES csv_reader.cpp csv_writer.cpp json_lines.cpp png.cpp toml_file.cpp typed_date.cpp
          typed_number.cpp
  USES base
  LINKS ${CSV_LIBRARY} date::date nlohmann_json::nlohmann_json PkgConfig::spng
        tomlplusplus::tomlplusplus)
# A false alarm from inside the date library's parser.
target_compile_options(clproof_io PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
