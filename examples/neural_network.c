/* Trains a small neural network to tell three spiral arms apart, once with kernels and once in
 * plain C, and tries both on points that neither has seen.
 *
 *     warpc run -O2 examples/neural_network.c -- [STEPS]
 *
 * The network has one hidden layer of tanh units and a softmax output. Each step is gradient
 * descent with momentum over all the samples. */
#include "example.h"

#include <math.h>

/* The last input is always 1, and so serves as the hidden layer's bias. */
enum { INPUTS = 3, HIDDEN = 32, CLASSES = 3, SAMPLES = 384 };
static const float RATE = 0.3f, MOMENTUM = 0.9f;

struct samples {
    float inputs[INPUTS][SAMPLES];
    int labels[SAMPLES];
};

struct weights {
    float first[HIDDEN][INPUTS], second[CLASSES][HIDDEN];
};

struct network {
    struct weights weights, velocity;
};

static void make_spirals(struct samples *samples, unsigned seed)
{
    for (int i = 0; i < SAMPLES; i++) {
        const float radius = 0.1f + 0.9f * random_unit(&seed);
        const float angle = 2.0944f * (float)(i % CLASSES) + 5 * radius + random_unit(&seed);
        samples->inputs[0][i] = radius * cosf(angle);
        samples->inputs[1][i] = radius * sinf(angle);
        samples->inputs[2][i] = 1;
        samples->labels[i] = i % CLASSES;
    }
}

/* What the host and the kernels share: one sample's way forwards and back, and one weight's step */

static void predict(const struct weights *w, const struct samples *samples, int i,
                    float hidden[HIDDEN], float chances[CLASSES])
{
    for (int h = 0; h < HIDDEN; h++) {
        float sum = 0;
        for (int k = 0; k < INPUTS; k++)
            sum += w->first[h][k] * samples->inputs[k][i];
        hidden[h] = tanhf(sum);
    }
    float total = 0;
    for (int c = 0; c < CLASSES; c++) {
        float sum = 0;
        for (int h = 0; h < HIDDEN; h++)
            sum += w->second[c][h] * hidden[h];
        total += chances[c] = expf(sum);
    }
    for (int c = 0; c < CLASSES; c++)
        chances[c] /= total;
}

/* For every sample: the hidden units' values, and the loss's slope at each unit's input. */
struct signals {
    float hidden[HIDDEN][SAMPLES], hidden_slope[HIDDEN][SAMPLES], output_slope[CLASSES][SAMPLES];
};

static void propagate(const struct weights *w, const struct samples *samples, int i,
                      struct signals *signals)
{
    float hidden[HIDDEN], slope[CLASSES];
    predict(w, samples, i, hidden, slope);
    for (int c = 0; c < CLASSES; c++)
        signals->output_slope[c][i] = slope[c] -= (float)(c == samples->labels[i]);
    for (int h = 0; h < HIDDEN; h++) {
        float sum = 0;
        for (int c = 0; c < CLASSES; c++)
            sum += slope[c] * w->second[c][h];
        signals->hidden[h][i] = hidden[h];
        signals->hidden_slope[h][i] = sum * (1 - hidden[h] * hidden[h]);
    }
}

static void descend(float *weight, float *velocity, float gradient)
{
    *velocity = MOMENTUM * *velocity - RATE * gradient / SAMPLES;
    *weight += *velocity;
}

/* Training with kernels */

WARPC_KERNEL static void propagate_all(const struct weights *w, const struct samples *samples,
                                       struct signals *signals)
{
    if (warpc_global_id(0) < SAMPLES)
        propagate(w, samples, (int)warpc_global_id(0), signals);
}

/* One warp for each weight of a layer: the block's x is the weight's input, and its y the unit. */
WARPC_KERNEL static void update_layer(const float *inputs, const float *slopes, float *weights,
                                      float *velocities)
{
    const unsigned input = warpc_block_id(0), unit = warpc_block_id(1);
    float gradient = 0;
    for (unsigned i = warpc_lane_id(); i < SAMPLES; i += warpc_warp_size())
        gradient += inputs[input * SAMPLES + i] * slopes[unit * SAMPLES + i];
    gradient = warpc_reduce_add(gradient);
    const unsigned w = unit * warpc_grid_size(0) + input;
    if (warpc_lane_id() == 0)
        descend(&weights[w], &velocities[w], gradient);
}

static void train_on_device(struct network *network, const struct samples *samples, unsigned steps)
{
    struct network *n = device_alloc(network, sizeof *n);
    struct samples *data = device_alloc(samples, sizeof *data);
    struct signals *s = device_alloc(NULL, sizeof *s);
    const unsigned warp = warpc_current_device()->warp_size;
    for (unsigned step = 0; step < steps; step++) {
        must(warpc_launch(propagate_all, warpc_cover(SAMPLES), &n->weights, data, s));
        must(warpc_launch(update_layer, WARPC_CONFIG(.grid = {INPUTS, HIDDEN}, .block = {warp}),
                          *data->inputs, *s->hidden_slope, *n->weights.first, *n->velocity.first));
        must(warpc_launch(update_layer, WARPC_CONFIG(.grid = {HIDDEN, CLASSES}, .block = {warp}),
                          *s->hidden, *s->output_slope, *n->weights.second, *n->velocity.second));
    }
    must(warpc_copy(network, n, sizeof *n));
    warpc_free(s);
    warpc_free(data);
    warpc_free(n);
}

/* Training in plain C */

static float dot(const float a[SAMPLES], const float b[SAMPLES])
{
    float sum = 0;
    for (int i = 0; i < SAMPLES; i++)
        sum += a[i] * b[i];
    return sum;
}

static void train_on_host(struct network *n, const struct samples *samples, unsigned steps)
{
    static struct signals s;
    for (unsigned step = 0; step < steps; step++) {
        for (int i = 0; i < SAMPLES; i++)
            propagate(&n->weights, samples, i, &s);
        for (int h = 0; h < HIDDEN; h++) {
            for (int k = 0; k < INPUTS; k++)
                descend(&n->weights.first[h][k], &n->velocity.first[h][k],
                        dot(samples->inputs[k], s.hidden_slope[h]));
            for (int c = 0; c < CLASSES; c++)
                descend(&n->weights.second[c][h], &n->velocity.second[c][h],
                        dot(s.hidden[h], s.output_slope[c]));
        }
    }
}

/* Prints how the network does, and returns its mean loss. */
static double examine(const char *trainer, const struct weights *w, const struct samples *samples)
{
    double loss = 0;
    int right = 0;
    for (int i = 0; i < SAMPLES; i++) {
        float hidden[HIDDEN], chances[CLASSES];
        predict(w, samples, i, hidden, chances);
        loss -= logf(chances[samples->labels[i]]) / SAMPLES;
        right += chances[samples->labels[i]] > 0.5f;
    }
    printf("%s: loss %.5f, %d of %d new points right\n", trainer, loss, right, SAMPLES);
    return loss;
}

int main(int argc, char **argv)
{
    const unsigned steps = count_argument(argc, argv, 1, 500, 100000);
    static struct samples lessons, exam;
    make_spirals(&lessons, 1);
    make_spirals(&exam, 2);

    struct network on_device = {0};
    for (unsigned h = 0, seed = 3; h < HIDDEN; h++)
        for (int k = 0; k < INPUTS; k++)
            on_device.weights.first[h][k] = 4 * random_unit(&seed) - 2;
    struct network on_host = on_device;

    train_on_device(&on_device, &lessons, steps);
    train_on_host(&on_host, &lessons, steps);
    const double got = examine(warpc_device_name(), &on_device.weights, &exam);
    const double want = examine("plain C", &on_host.weights, &exam);
    return !(fabs(got - want) < 0.001 * want);
}
