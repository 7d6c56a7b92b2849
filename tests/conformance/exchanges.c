/* A thread that exchanges a value with memory under a condition gets the value that was there. */
#include "check.h"

enum { COUNT = 1000 };

static bool exchanges(size_t i)
{
    return i % 7 < 3 || i / 64 % 3 == 1;
}

/* The cells lie `spacing` apart, and `chosen` hides the condition from the compiler. */
#define TEST_EXCHANGE(name, type, spacing)                                                    \
    WARPC_KERNEL static void name##_kernel(const int *chosen, type cells[], type values[])    \
    {                                                                                         \
        const size_t i = warpc_global_id(0);                                                  \
        if (i >= COUNT)                                                                       \
            return;                                                                           \
        type own = values[i];                                                                 \
        if (chosen[i]) {                                                                      \
            const type old = cells[i * (spacing)];                                            \
            cells[i * (spacing)] = own;                                                       \
            own = old;                                                                        \
        }                                                                                     \
        values[i] = own;                                                                      \
    }                                                                                         \
    TEST(name)                                                                                \
    {                                                                                         \
        int chosen[COUNT];                                                                    \
        type cells[COUNT * (spacing)] = {0}, values[COUNT];                                   \
        for (size_t i = 0; i < COUNT; i++) {                                                  \
            chosen[i] = exchanges(i);                                                         \
            cells[i * (spacing)] = (type)(64 + (i % 50));                                     \
            values[i] = (type)(i % 50);                                                       \
        }                                                                                     \
        __typeof__(type) *on_cells = to_device(cells, sizeof cells),                          \
                         *on_values = to_device(values, sizeof values);                       \
        LAUNCH(name##_kernel, warpc_cover(COUNT), to_device(chosen, sizeof chosen), on_cells, \
               on_values);                                                                    \
        on_cells = to_host(on_cells, sizeof cells);                                           \
        on_values = to_host(on_values, sizeof values);                                        \
        CHECK_EACH(i, COUNT, on_values[i], (exchanges(i) ? 64 : 0) + (i % 50));               \
        CHECK_EACH(i, COUNT, on_cells[i * (spacing)], (exchanges(i) ? 0 : 64) + (i % 50));    \
    }

TEST_EXCHANGE(bytes, uint8_t, 1)
TEST_EXCHANGE(shorts, int16_t, 1)
TEST_EXCHANGE(floats, float, 1)
TEST_EXCHANGE(doubles, double, 1)
TEST_EXCHANGE(every_other_word, uint32_t, 2)
TEST_EXCHANGE(words_far_apart, uint32_t, 9)
