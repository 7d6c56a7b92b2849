add_library(wc_format STATIC format.c local.c text.c)
