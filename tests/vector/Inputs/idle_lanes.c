/* An idle lane neither loads nor stores. Each array starts or ends at a page that faults, and only
 * a condition keeps threads off it. */
// CHECK: {{^}}0 wrong
// CHECK-NEXT: one element too many: fails
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <warpc.h>

struct arrays {
    unsigned char *bytes;
    int *words, *pairs, *backwards, *empty;
};

WARPC_KERNEL void add_up(int n, struct arrays a)
{
    int i = (int)warpc_global_id(0) - 3;
    if (i < 0 || i >= n)
        return;
    int sum = a.bytes[i] + a.words[i] + a.pairs[2L * i] + a.backwards[n - 1 - i];
    if (sum < 0)
        sum = *a.empty;
    a.bytes[i] = sum;
    a.words[i] = a.pairs[2L * i] = a.backwards[n - 1 - i] = sum;
}

/* On the CPU a kernel may use the host's memory. */
static void *beside_guard(size_t size_bytes, int at_end)
{
    size_t page_bytes = getpagesize();
    char *pages = mmap(NULL, 3 * page_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + page_bytes, page_bytes, PROT_READ | PROT_WRITE))
        abort();
    return pages + page_bytes + (at_end ? page_bytes - size_bytes : 0);
}

static struct arrays new_arrays(size_t n, int at_end)
{
    return (struct arrays){beside_guard(n, at_end), beside_guard(n * sizeof(int), at_end),
                           beside_guard((2 * n - 1) * sizeof(int), at_end),
                           beside_guard(n * sizeof(int), at_end), beside_guard(0, 1)};
}

static int fails(int n, struct arrays a)
{
    return warpc_launch(add_up, WARPC_CONFIG(.grid = {1}, .block = {128}), n, a) || warpc_sync();
}

static int count_wrong(int n, int at_end)
{
    struct arrays a = new_arrays(n, at_end);
    for (int i = 0; i < n; i++)
        a.bytes[i] = a.words[i] = i;
    int wrong = fails(n, a);
    for (int i = 0; i < n; i++)
        wrong += a.bytes[i] != 2 * i || a.words[i] != 2 * i || a.pairs[2L * i] != 2 * i ||
                 a.backwards[n - 1 - i] != 2 * i;
    return wrong;
}

int main(void)
{
    int wrong = 0;
    for (int n = 1; n <= 100; n++)
        wrong += count_wrong(n, 0) + count_wrong(n, 1);
    printf("%d wrong\n", wrong);
    printf("one element too many: %s\n", fails(41, new_arrays(40, 1)) ? "fails" : "passes");
    return 0;
}
