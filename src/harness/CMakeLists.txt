clproof_module(harness USES core driver mandelbrot options EMBEDS ${PROJECT_SOURCE_DIR}/examples/known-failures.txt)
