clproof_module(harness USES core EMBEDS ${PROJECT_SOURCE_DIR}/examples/known-failures.txt)
