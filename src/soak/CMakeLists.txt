clproof_product(soak)
