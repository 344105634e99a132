add_executable(clproof_cli)
clproof_sources(clproof_cli)
set_target_properties(clproof_cli PROPERTIES OUTPUT_NAME clproof)
clproof_uses(clproof_cli core harness ${products} report common pictures soaking)
