/* This keeps a toolkit's header of the same name from being read instead. */
#error "warpc does not support floats of fewer than 8 bits yet"
