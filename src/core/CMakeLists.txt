clproof_module(core LINKS fmt::fmt nlohmann_json::nlohmann_json PkgConfig::xxhash
                          tomlplusplus::tomlplusplus ${CMAKE_DL_LIBS})
set_source_files_properties(base/version.cpp PROPERTIES
                            COMPILE_DEFINITIONS CLPROOF_VERSION="${PROJECT_VERSION}")
