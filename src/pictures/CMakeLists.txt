clproof_module(pictures
  SOURCES film.cpp picture_job.cpp png_writer.cpp
  USES base io locations mandelbrot measure npy runtime)
