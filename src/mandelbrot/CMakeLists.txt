clproof_product(mandelbrot LINKS OpenEXR::OpenEXR PkgConfig::isal PkgConfig::mpfr PkgConfig::spng ZLIB::ZLIB)
# Its products are exact, so fusing them changes nothing but the speed.
set_source_files_properties(rendering/digit_products.cpp PROPERTIES
                            COMPILE_OPTIONS "-O2;-ffp-contract=fast" SKIP_UNITY_BUILD_INCLUSION ON)
