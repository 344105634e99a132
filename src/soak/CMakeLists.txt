clproof_module(soak
  SOURCES baseline.cpp compute_loads.cpp device_soak.cpp finding.cpp loads.cpp memory_load.cpp
          outcome.cpp prometheus.cpp rates.cpp record.cpp references.cpp worker.cpp
  EMBEDS kernels/chains.cl kernels/local.cl kernels/patterns.cl
  USES base io isolation measure runtime)
