clproof_module(kernel_tuner
  SOURCES gaussian_process.cpp journal.cpp search.cpp tuner.cpp worker.cpp worker_pool.cpp
  USES base benchmarks checks io isolation kernel_files measure plan runtime)
