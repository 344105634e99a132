clproof_module(base
  SOURCES child.cpp error.cpp input_file.cpp output_file.cpp patterns.cpp temporary_folder.cpp
          text.cpp timing.cpp version.cpp)
set_source_files_properties(version.cpp PROPERTIES
                            COMPILE_DEFINITIONS CLPROOF_VERSION="${PROJECT_VERSION}")
