/* This keeps a toolkit's header of the same name from being read instead. */
#error "warpc does not support HIP's floats of 8 bits yet"
