/* Makes as many short calls to zlib as its argument says, and prints their checksum. */
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

int main(int argc, char **argv)
{
    static const unsigned char bytes[16] = "0123456789abcde";
    unsigned long sum = 0;
    for (long i = argc > 1 ? strtol(argv[1], NULL, 10) : 0; i > 0; i--)
        sum = crc32(sum, bytes, sizeof bytes);
    printf("%lu\n", sum);
    return 0;
}
