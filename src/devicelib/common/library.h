/* A function that kernels may call is named warpc.lib.NAME, which the front end looks for. */
#ifndef WC_DEVICELIB_LIBRARY_H
#define WC_DEVICELIB_LIBRARY_H

#define WC_DEFINE(result, name, ...)                            \
    result lib_##name(__VA_ARGS__) __asm__("warpc.lib." #name); \
    __attribute__((always_inline)) result lib_##name(__VA_ARGS__)

#endif
