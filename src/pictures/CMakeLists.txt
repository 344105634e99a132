clproof_module(pictures
  SOURCES exr_writer.cpp film.cpp picture_job.cpp png_writer.cpp
  USES base io locations mandelbrot measure npy runtime
  LINKS OpenEXR::OpenEXR)
