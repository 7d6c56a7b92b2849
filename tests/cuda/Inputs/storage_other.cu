__managed__ int total = 1000;

static __global__ void add(int amount)
{
    total += amount;
}

void add_elsewhere(int amount)
{
    add<<<1, 1>>>(amount);
}
