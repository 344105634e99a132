clproof_module(pictures USES core harness mandelbrot common)
