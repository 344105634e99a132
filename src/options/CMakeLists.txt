clproof_product(options LINKS date::date FastFloat::fast_float PkgConfig::isal ZLIB::ZLIB)
# A false alarm from inside the date library's parser.
target_compile_options(clproof_options PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
