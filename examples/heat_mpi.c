/* Spreads heat across a plate that is divided among MPI processes, each with a device of its own.
 *
 *     warpc cc -O2 examples/heat_mpi.c $(pkg-config --cflags --libs ompi-c) -lm -o heat
 *     mpirun -n 2 ./heat [STEPS [SIZE]]
 *
 * A rank holds a band of rows, and a halo row on each side that its neighbours refresh every step.
 * Rank 0 checks the result against the whole plate in plain C.
 * lint-flags: -isystem /usr/lib/x86_64-linux-gnu/openmpi/include */
#include "example.h"

#include <math.h>
#include <mpi.h>

/* The plate has `size` rows and columns, and round them a frame whose temperature is fixed. */
static double initial_temperature(int x, int y, int size)
{
    if (y == 0)
        return 100;
    return hypot(x - size / 3.0, y - size / 2.0) < size / 5.0 ? 500 : 20;
}

/* Rows `first` to `first + rows + 1` of the framed plate. The caller frees them. */
static double *initial_band(int first, int rows, int size)
{
    double *band = host_alloc(sizeof(double) * (rows + 2) * (size + 2));
    for (int y = 0; y < rows + 2; y++)
        for (int x = 0; x < size + 2; x++)
            band[y * (size + 2) + x] = initial_temperature(x, first + y, size);
    return band;
}

static double next_temperature(const double *cell, int pitch)
{
    return *cell + 0.2 * (cell[-1] + cell[1] + cell[-pitch] + cell[pitch] - 4 * *cell);
}

WARPC_KERNEL static void conduct(const double *old, double *new, int rows, int size)
{
    const int x = (int)warpc_global_id(0) + 1, y = (int)warpc_global_id(1) + 1, pitch = size + 2;
    if (x <= size && y <= rows)
        new[y * pitch + x] = next_temperature(&old[y * pitch + x], pitch);
}

/* Sends one row to `to` and takes another from `from`, by way of the host. */
static void pass_row(const double *outgoing, int to, double *incoming, int from, double *staging,
                     int pitch)
{
    must(warpc_copy(staging, outgoing, sizeof(double) * pitch));
    MPI_Sendrecv_replace(staging, pitch, MPI_DOUBLE, to, 0, from, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
    if (from != MPI_PROC_NULL)
        must(warpc_copy(incoming, staging, sizeof(double) * pitch));
}

static void solve_band(double *band, int rows, int size, int steps, int above, int below)
{
    const int pitch = size + 2;
    const size_t bytes = sizeof(double) * (rows + 2) * pitch;
    double *states[2] = {device_alloc(band, bytes), device_alloc(band, bytes)};
    double *staging = host_alloc(sizeof(double) * pitch);
    for (int step = 0; step < steps; step++) {
        double *new = states[1 - step % 2];
        must(warpc_launch(conduct, WARPC_CONFIG(.threads = {size, rows}), states[step % 2], new,
                          rows, size));
        pass_row(new + pitch, above, new + (rows + 1) * pitch, below, staging, pitch);
        pass_row(new + rows * pitch, below, new, above, staging, pitch);
    }
    must(warpc_copy(band, states[steps % 2], bytes));
    free(staging);
    warpc_free(states[1]);
    warpc_free(states[0]);
}

static int count_differences(const double *plate, int size, int steps)
{
    const int pitch = size + 2;
    double *states[2] = {initial_band(0, size, size), initial_band(0, size, size)};
    for (int step = 0; step < steps; step++)
        for (int y = 1; y <= size; y++)
            for (int x = 1; x <= size; x++)
                states[1 - step % 2][y * pitch + x] =
                    next_temperature(&states[step % 2][y * pitch + x], pitch);
    int differences = 0;
    for (int i = 0; i < size * pitch; i++)
        differences += !(fabs(plate[i] - states[steps % 2][pitch + i]) < 1e-9);
    free(states[1]);
    free(states[0]);
    return differences;
}

/* The ranks of one machine take its GPUs in turn, unless WARPC_ON names a device. */
static void choose_device(void)
{
    MPI_Comm machine;
    int local_rank;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &local_rank);
    MPI_Comm_free(&machine);
    if (getenv("WARPC_ON"))
        return;
    const int gpus = warpc_device_count() - 1;
    if (gpus > 0)
        must(warpc_select_device(warpc_device_at(local_rank % gpus)->id));
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const int steps = (int)count_argument(argc, argv, 1, 500, 100000000);
    const int size = (int)count_argument(argc, argv, 2, 501, 20000), pitch = size + 2;
    if (size < ranks)
        die("heat", "there are more ranks than rows");
    choose_device();

    int *counts = host_alloc(sizeof(int) * ranks), *offsets = host_alloc(sizeof(int) * ranks);
    for (int r = 0; r < ranks; r++) {
        offsets[r] = r * size / ranks * pitch;
        counts[r] = (r + 1) * size / ranks * pitch - offsets[r];
    }
    const int first = offsets[rank] / pitch, rows = counts[rank] / pitch;
    printf("rank %d: rows %d to %d on %s\n", rank, first + 1, first + rows, warpc_device_name());
    double *band = initial_band(first, rows, size);
    solve_band(band, rows, size, steps, rank > 0 ? rank - 1 : MPI_PROC_NULL,
               rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL);

    double *plate = rank == 0 ? host_alloc(sizeof(double) * size * pitch) : NULL;
    MPI_Gatherv(band + pitch, counts[rank], MPI_DOUBLE, plate, counts, offsets, MPI_DOUBLE, 0,
                MPI_COMM_WORLD);
    int differences = 0;
    if (plate) {
        differences = count_differences(plate, size, steps);
        printf("after %d steps, %d of %dx%d cells differ from plain C\n", steps, differences, size,
               size);
    }
    free(plate);
    free(band);
    free(offsets);
    free(counts);
    MPI_Finalize();
    return differences != 0;
}
