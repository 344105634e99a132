clproof_module(common USES core harness soak LINKS CLI11::CLI11)
