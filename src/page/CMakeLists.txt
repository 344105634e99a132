clproof_module(page
  SOURCES case_grid.cpp gallery.cpp page.cpp roofline.cpp
  EMBEDS page.css
  USES base benchmarks checks isolation mandelbrot measure pictures plan runtime
  LINKS resolv)
