// The pull of all bodies on each, one body a lane.
#define SPAN 256

struct body {
    float x, y, z, mass;
};

static task void span(uniform int n, uniform float softening, const uniform body bodies[],
                      uniform float acceleration[])
{
    foreach (i = taskIndex * SPAN ... (taskIndex + 1) * SPAN) {
        float x = bodies[i].x, y = bodies[i].y, z = bodies[i].z;
        float ax = 0, ay = 0, az = 0;
        for (uniform int j = 0; j < n; j++) {
            float dx = bodies[j].x - x;
            float dy = bodies[j].y - y;
            float dz = bodies[j].z - z;
            float inverse = rsqrt(dx * dx + dy * dy + dz * dz + softening);
            float pull = bodies[j].mass * inverse * inverse * inverse;
            ax += dx * pull;
            ay += dy * pull;
            az += dz * pull;
        }
        acceleration[i] = ax;
        acceleration[n + i] = ay;
        acceleration[2 * n + i] = az;
    }
}

export void nbody(uniform int n, uniform float softening, const uniform body bodies[],
                  uniform float acceleration[])
{
    launch[n / SPAN] span(n, softening, bodies, acceleration);
}
