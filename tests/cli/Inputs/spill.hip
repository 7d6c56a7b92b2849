// A kernel for clang's HIP and CUDA modes that needs a stack, without any vendor's headers.
extern "C" __attribute__((global)) void pick(short index, double *out)
{
    __attribute__((shared)) volatile float row[100];
    volatile double table[50];
    for (int i = 0; i < 50; i++)
        table[i] = out[i];
    row[index] = 1;
    *out = table[index] + row[index + 1];
}
