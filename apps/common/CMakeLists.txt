clproof_module(common USES core harness LINKS CLI11::CLI11)
