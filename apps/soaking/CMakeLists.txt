clproof_module(soaking USES core harness soak report common)
