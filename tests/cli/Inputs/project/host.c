/* The project's own compiler still builds its other files. */
#if defined(__WARPC__) && !defined(__clang_analyzer__)
#error "warpc compiled a file that it was not given"
#endif

int host_only;
