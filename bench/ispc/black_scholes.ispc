// The prices of European calls and puts, one option a lane.
#define SPAN 16384

static inline float normal(float d)
{
    float k = 1 / (1 + 0.2316419f * abs(d));
    float series = -1.821255978f + k * 1.330274429f;
    series = k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * series)));
    float tail = 0.39894228f * exp(-0.5f * d * d) * series;
    return d > 0 ? 1 - tail : tail;
}

static task void span(uniform int n, uniform float rate, uniform float volatility,
                      const uniform float price[], const uniform float strike[],
                      const uniform float years[], uniform float call[], uniform float put[])
{
    uniform int first = taskIndex * SPAN;
    foreach (i = first ... min(first + SPAN, n)) {
        float s = price[i], x = strike[i], t = years[i];
        float spread = volatility * sqrt(t);
        float d1 = (log(s / x) + (rate + 0.5f * volatility * volatility) * t) / spread;
        float n1 = normal(d1), n2 = normal(d1 - spread);
        float discounted = x * exp(-rate * t);
        call[i] = s * n1 - discounted * n2;
        put[i] = discounted * (1 - n2) - s * (1 - n1);
    }
}

export void black_scholes(uniform int n, uniform float rate, uniform float volatility,
                          const uniform float price[], const uniform float strike[],
                          const uniform float years[], uniform float call[], uniform float put[])
{
    launch[(n + SPAN - 1) / SPAN] span(n, rate, volatility, price, strike, years, call, put);
}
