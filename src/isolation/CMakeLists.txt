clproof_module(isolation
  SOURCES channel.cpp fault.cpp held_output.cpp isolated_worker.cpp server.cpp
  USES base runtime
  LINKS nlohmann_json::nlohmann_json)
