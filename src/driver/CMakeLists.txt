clproof_module(driver USES core harness mandelbrot LINKS PkgConfig::mpfr)
