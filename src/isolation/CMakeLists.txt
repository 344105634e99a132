clproof_module(isolation
  SOURCES channel.cpp fault.cpp isolated_worker.cpp server.cpp
  USES base runtime
  LINKS nlohmann_json::nlohmann_json)
