clproof_module(page
  SOURCES case_grid.cpp gallery.cpp page.cpp roofline.cpp
  EMBEDS page.css
  USES base benchmarks checks mandelbrot measure pictures
  LINKS resolv)
