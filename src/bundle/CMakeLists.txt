add_library(wc_bundle STATIC bundle.c manifest.c)
set_target_properties(wc_bundle PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
