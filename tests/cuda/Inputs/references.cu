/* Textures and surfaces that are variables, as CUDA had them before version 12. */
#include <stdio.h>

texture<float> line;
static texture<uchar2, cudaTextureType2D, cudaReadModeNormalizedFloat> picture;
texture<int, 2> rows;
surface<void, cudaSurfaceType2D> canvas;
static texture<int> unread;

template <class T> __device__ T second(texture<T> of)
{
    return tex1Dfetch(of, 1);
}

__global__ void fetch(float *out)
{
    *out = second(line) + tex1Dfetch(line, 1000);
}

__global__ void paint()
{
    surf2Dwrite(make_uchar2(0, 255 * threadIdx.x), canvas, 2 * threadIdx.x, 0);
}

__global__ void look(float *out)
{
    out[0] = tex2D(picture, 0.5f, 0.5f).y;
    out[1] = tex2D(picture, 1.75f, 0.5f).y;
    out[2] = tex2D(rows, 1, 1) + tex2Dgather(rows, 1, 1).z;
}

int main()
{
    float *numbers, *out;
    int *table;
    size_t offset;
    cudaMallocManaged(&numbers, 256 * sizeof *numbers);
    cudaMallocManaged(&table, 16 * sizeof *table);
    cudaMallocManaged(&out, 8 * sizeof *out);
    for (int i = 0; i < 256; i++)
        numbers[i] = i, table[i % 16] = i % 16 * 10;

    /* A kernel keeps the binding that it was launched with. */
    cudaBindTexture(NULL, line, numbers);
    fetch<<<1, 1>>>(out);
    cudaBindTexture(&offset, &line, numbers + 129, &line.channelDesc, 16);
    fetch<<<1, 1>>>(out + 1);
    cudaUnbindTexture(line);

    cudaArray *array;
    cudaMallocArray(&array, &picture.channelDesc, 2, 1, cudaArraySurfaceLoadStore);
    cudaBindSurfaceToArray(canvas, array);
    paint<<<1, 2>>>();
    picture.normalized = true;
    picture.filterMode = cudaFilterModeLinear;
    picture.addressMode[0] = cudaAddressModeWrap;
    cudaBindTextureToArray(picture, array);
    cudaBindTexture2D(NULL, rows, table, 8, 2, 32);
    cudaBindTexture(NULL, unread, table, 64);
    look<<<1, 1>>>(out + 2);
    cudaDeviceSynchronize();
    printf("%g %g %zu %.3f %g %g %s\n", out[0], out[1], offset, out[2], out[3], out[4],
           cudaGetErrorName(cudaGetLastError()));
    puts(cudaGetErrorName(cudaBindTexture(NULL, line, numbers + 1)));
    puts(cudaGetErrorName(cudaGetTextureAlignmentOffset(&offset, line)));
}
