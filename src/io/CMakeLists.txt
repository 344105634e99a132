clproof_module(io
  SOURCES csv_parser.cpp csv_reader.cpp csv_writer.cpp gzip_input.cpp gzip_output.cpp json_lines.cpp
          junit_xml.cpp png_encoder.cpp png_reader.cpp time_zone.cpp toml_file.cpp typed_date.cpp
          typed_number.cpp
  USES base runtime
  LINKS ${CSV_LIBRARY} date::date FastFloat::fast_float nlohmann_json::nlohmann_json PkgConfig::isal
        PkgConfig::spng tomlplusplus::tomlplusplus ZLIB::ZLIB)
# A false alarm from inside the date library's parser.
target_compile_options(clproof_io PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
