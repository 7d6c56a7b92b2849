/* Makes as many short calls to zlib as its argument says. Prints their checksum, and its own
 * peak memory in kilobytes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* Not getrusage(), whose figure includes the parent's from before exec(). */
static long peak_kilobytes(void)
{
    char line[256];
    long kilobytes = 0;
    FILE *status = fopen("/proc/self/status", "r");
    while (status && !kilobytes && fgets(line, sizeof line, status))
        if (!strncmp(line, "VmHWM:", 6))
            kilobytes = strtol(line + 6, NULL, 10);
    if (status)
        fclose(status);
    return kilobytes;
}

int main(int argc, char **argv)
{
    static const unsigned char bytes[16] = "0123456789abcde";
    unsigned long sum = 0;
    for (long i = argc > 1 ? strtol(argv[1], NULL, 10) : 0; i > 0; i--)
        sum = crc32(sum, bytes, sizeof bytes);
    printf("%lu %ld\n", sum, peak_kilobytes());
    return 0;
}
