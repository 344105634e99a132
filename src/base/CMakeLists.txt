clproof_module(base
  SOURCES child.cpp error.cpp file_identity.cpp input_file.cpp json_text.cpp memory_limit.cpp
          output_file.cpp patterns.cpp temporary_folder.cpp text.cpp timing.cpp version.cpp
  LINKS nlohmann_json::nlohmann_json)
set_source_files_properties(version.cpp PROPERTIES
                            COMPILE_DEFINITIONS CLPROOF_VERSION="${PROJECT_VERSION}")
