// Escape times of the Mandelbrot set, one row a task and one pixel a lane.
static inline int escape_time(float cx, float cy, uniform int limit)
{
    float x = 0, y = 0;
    int steps;
    for (steps = 0; steps < limit; steps++) {
        if (x * x + y * y > 4)
            break;
        float next_x = x * x - y * y + cx;
        float next_y = 2 * x * y + cy;
        // Lanes that have left the loop never read these again.
        unmasked {
            x = next_x;
            y = next_y;
        }
    }
    return steps;
}

static task void row(uniform int width, uniform float left, uniform float top, uniform float step,
                     uniform int limit, uniform int image[])
{
    uniform int y = taskIndex;
    foreach (x = 0 ... width)
        image[y * width + x] = escape_time(left + x * step, top + y * step, limit);
}

export void mandelbrot(uniform int width, uniform int height, uniform float left,
                       uniform float top, uniform float step, uniform int limit,
                       uniform int image[])
{
    launch[height] row(width, left, top, step, limit, image);
}
