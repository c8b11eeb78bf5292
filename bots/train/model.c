#include "bots/train/model.h"

#include <math.h>
#include <string.h>

enum { PARAMETERS = sizeof(ModelWeights) / sizeof(float) };

/* Smaller than the network's integers allow, so that their sums stay in range too. */
static const float LARGEST_WEIGHT = 8;

static void scatter(float *weights, size_t count, float spread, Rng *rng) {
    for (size_t i = 0; i < count; i++)
        weights[i] = spread * (float)(2 * rng_fraction(rng) - 1);
}

/*
 * The network begins as little more than the lead in territory. From a random start its games are
 * so aimless that an early lead is never kept, and it learns that no early move matters. The heads
 * begin alike, so that the first layer means the same to all of them.
 */
void model_start(Model *model, Rng rng) {
    memset(model, 0, sizeof *model);
    ModelWeights *values = &model->values;
    scatter((float *)values->weights, (size_t)MEASURES * FIRST_UNITS, 0.25F, &rng);
    scatter((float *)values->heads, sizeof(ModelHead) / sizeof(float), 0.3F, &rng);
    for (int i = 0; i < MEASURES; i++)
        values->weights[i][0] = i == TERRITORY_LEAD ? 1 : 0;
    scatter(values->heads[0].outputs, SECOND_UNITS, 0.02F, &rng);
    for (int i = 0; i < SECOND_UNITS; i++)
        values->heads[0].biases[i] = 0.5F;
    for (int i = 1; i < HEADS; i++)
        values->heads[i] = values->heads[0];
}

/* The compiler makes vector instructions of these, since they reorder no sums. */
#define INLINE __attribute__((always_inline)) static inline

INLINE void add_scaled(float *restrict sums, const float *restrict more, float scale, int count) {
#pragma GCC unroll 16
    for (int i = 0; i < count; i++)
        sums[i] += scale * more[i];
}

INLINE float dot(const float *a, const float *b) {
    float sums[4] = {0};
    for (int i = 0; i < SECOND_UNITS; i += 4)
        for (int j = 0; j < 4; j++)
            sums[j] += a[i + j] * b[i + j];
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

INLINE void rectify(float *units, int count) {
    for (int i = 0; i < count; i++)
        units[i] = units[i] > 0 ? units[i] : 0;
}

typedef struct {
    float measures[MEASURES], first[FIRST_UNITS], second[SECOND_UNITS];
    float logit;
} Activations;

static Activations forward(const ModelWeights *values, const NetInputs *features) {
    const ModelHead *head = &values->heads[features->head];
    Activations seen = {0};
    float first[FIRST_UNITS] = {0}, second[SECOND_UNITS];
    for (int i = 0; i < MEASURES; i++) {
        seen.measures[i] = (float)features->measures[i] / (1 << MEASURE_BITS);
        add_scaled(first, values->weights[i], seen.measures[i], FIRST_UNITS);
    }
    for (int i = 0; i < PATTERNS; i++)
        add_scaled(first, values->patterns[features->patterns[i]], 1, FIRST_UNITS);
    memcpy(seen.first, first, sizeof first);
    rectify(seen.first, FIRST_UNITS);
    memcpy(second, head->biases, sizeof second);
    for (int i = 0; i < FIRST_UNITS; i++)
        add_scaled(second, head->weights[i], seen.first[i], SECOND_UNITS);
    memcpy(seen.second, second, sizeof second);
    rectify(seen.second, SECOND_UNITS);
    seen.logit = first[0] + dot(seen.second, head->outputs);
    return seen;
}

/* Adds to the gradient. `miss` is the loss's slope at the output. */
static void backward(const ModelWeights *values, const NetInputs *features, const Activations *seen,
                     float miss, ModelWeights *gradient) {
    const ModelHead *head = &values->heads[features->head];
    ModelHead *slopes = &gradient->heads[features->head];
    float at_second[SECOND_UNITS], at_first[FIRST_UNITS];
    add_scaled(slopes->outputs, seen->second, miss, SECOND_UNITS);
    for (int i = 0; i < SECOND_UNITS; i++)
        at_second[i] = (float)(seen->second[i] > 0) * miss * head->outputs[i];
    add_scaled(slopes->biases, at_second, 1, SECOND_UNITS);
    for (int i = 0; i < FIRST_UNITS; i++) {
        add_scaled(slopes->weights[i], at_second, seen->first[i], SECOND_UNITS);
        at_first[i] = (float)(seen->first[i] > 0) * dot(head->weights[i], at_second);
    }
    at_first[0] += miss;
    for (int i = 0; i < MEASURES; i++)
        add_scaled(gradient->weights[i], at_first, seen->measures[i], FIRST_UNITS);
    for (int i = 0; i < PATTERNS; i++)
        add_scaled(gradient->patterns[features->patterns[i]], at_first, 1, FIRST_UNITS);
}

/* One step of Adam, with a little weight decay. Leaves the gradient at zero. */
static void descend(Model *model, ModelWeights *gradient, float rate) {
    const float MOMENTUM_KEPT = 0.9F, POWER_KEPT = 0.995F, DECAY = 0.07F, TINY = 1e-12F;
    /* A weight that few samples touch has little power, and would otherwise take huge steps. */
    const float LEAST_POWER = 1e-3F;
    float *values = (float *)&model->values, *slopes = (float *)gradient,
          *momentum = (float *)&model->momentum, *power = (float *)&model->power;
    model->warmth = POWER_KEPT * model->warmth + (1 - POWER_KEPT);
    float step = rate * (float)sqrt(model->warmth), kept = 1 - rate * DECAY;
    for (size_t i = 0; i < PARAMETERS; i++) {
        /* TINY keeps the means of an unused weight from becoming subnormal, which is slow. */
        momentum[i] = MOMENTUM_KEPT * momentum[i] + (1 - MOMENTUM_KEPT) * slopes[i] + TINY;
        power[i] = POWER_KEPT * power[i] + (1 - POWER_KEPT) * slopes[i] * slopes[i] + LEAST_POWER;
        float value = kept * values[i] - step * momentum[i] / sqrtf(power[i]);
        value = value < LARGEST_WEIGHT ? value : LARGEST_WEIGHT;
        values[i] = value > -LARGEST_WEIGHT ? value : -LARGEST_WEIGHT;
        slopes[i] = 0;
    }
}

double model_fit(Model *model, const Sample *samples, int count, int batches, float rate, Rng rng) {
    const Inference *inference = inference_for(kit_best());
    ModelWeights *gradient = NEW(ModelWeights);
    Sample *batch = NEW_ARRAY(Sample, BATCH_SAMPLES);
    double squares = 0;
    for (int done = 0; done < batches; done++) {
        /* Drawn in a loop of their own, so that the cache misses overlap. */
        for (int i = 0; i < BATCH_SAMPLES; i++)
            batch[i] = samples[rng_below(&rng, count)];
        for (int i = 0; i < BATCH_SAMPLES; i++) {
            NetInputs features;
            inference->describe(&batch[i].position, &features);
            Activations seen = forward(&model->values, &features);
            float miss = (float)value_chance(seen.logit * VALUE_OF_A_LOGIT) - batch[i].chance;
            backward(&model->values, &features, &seen, miss, gradient);
            squares += miss * miss;
        }
        descend(model, gradient, rate);
    }
    free(batch);
    free(gradient);
    return squares / batches / BATCH_SAMPLES;
}

static int16_t fixed_point(float weight) {
    return (int16_t)lroundf(weight * (1 << WEIGHT_BITS));
}

static void quantize_head(const ModelHead *head, Head *fixed) {
    for (int unit = 0; unit < SECOND_UNITS; unit++) {
        for (int i = 0; i < FIRST_UNITS; i++)
            fixed->weights[i / 2][unit][i % 2] = fixed_point(head->weights[i][unit]);
        fixed->biases[unit] = fixed_point(head->biases[unit]);
        fixed->outputs[unit] = fixed_point(head->outputs[unit]);
    }
}

void model_quantize(const Model *model, NeuralNet *network) {
    const ModelWeights *values = &model->values;
    for (int unit = 0; unit < FIRST_UNITS; unit++) {
        for (int i = 0; i < PATTERN_CASES; i++)
            network->patterns[i][unit] = fixed_point(values->patterns[i][unit]);
        for (int i = 0; i < MEASURES; i++)
            network->weights[i / 2][unit][i % 2] = fixed_point(values->weights[i][unit]);
    }
    for (int i = 0; i < HEADS; i++)
        quantize_head(&values->heads[i], &network->heads[i]);
}
