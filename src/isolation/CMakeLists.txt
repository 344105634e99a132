clproof_module(isolation
  SOURCES channel.cpp child.cpp fault.cpp isolated_worker.cpp server.cpp
  USES base runtime
  LINKS nlohmann_json::nlohmann_json)
