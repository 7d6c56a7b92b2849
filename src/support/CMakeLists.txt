add_library(wc_support STATIC cuda_toolkit.c files.c outputs.c process.c scratch.c status.c)
target_link_libraries(wc_support PUBLIC PkgConfig::GLIB)
