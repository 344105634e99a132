clproof_product(driver LINKS PkgConfig::mpfr)
