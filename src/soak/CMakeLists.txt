clproof_module(soak USES core harness)
