clproof_module(report USES core harness ${products} LINKS resolv)
