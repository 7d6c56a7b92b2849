/* Opens a library, calls it and closes it, as many times as it is told. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    for (long i = argc > 2 ? strtol(argv[2], NULL, 10) : 1; i > 0; i--) {
        void *library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
        if (!library)
            return fprintf(stderr, "%s\n", dlerror());
        int (*add)(int, int) = (int (*)(int, int))dlsym(library, "demo_add");
        if (add(20, 22) != 42 || dlsym(library, "demo_absent"))
            return 1;
        dlclose(library);
    }
    return 0;
}
