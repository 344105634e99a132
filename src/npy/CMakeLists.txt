clproof_module(npy SOURCES npy.cpp USES base)
