/* A network's file is a blob that holds the numbers of the struct in order, each low byte first. */
#include "bots/engine/neural/network.h"

#include "base/blob.h"
#include "base/memory.h"

#include <assert.h>
#include <string.h>
#include <uv.h>

/* The format must change whenever the features or the layers do. */
static const BlobKind NETWORK_FILE = {"network", 1, 4};

NeuralNet *network_new(void) {
    return memset(memory_check(aligned_alloc(_Alignof(NeuralNet), sizeof(NeuralNet))), 0,
                  sizeof(NeuralNet));
}

static NeuralNet *decode(const char *source, const Text *content, Error *error) {
    if (content->length != sizeof(NeuralNet)) {
        error_set(error, ERROR_INPUT, "%s is a network of another shape: it has %zu bytes, not %zu",
                  source, content->length, sizeof(NeuralNet));
        return NULL;
    }
    NeuralNet *network = network_new();
    const unsigned char *bytes = (const unsigned char *)content->bytes;
    for (size_t i = 0; i < NETWORK_WEIGHTS; i++)
        ((int16_t *)network)[i] = (int16_t)(bytes[2 * i] | bytes[2 * i + 1] << 8);
    return network;
}

NeuralNet *network_read(const char *path, Error *error) {
    Text content = {0};
    NeuralNet *network =
        blob_read(NETWORK_FILE, path, &content, error) ? decode(path, &content, error) : NULL;
    text_free(&content);
    return network;
}

bool network_write(const NeuralNet *network, const char *path, Error *error) {
    Text blob = blob_begin(NETWORK_FILE);
    for (size_t i = 0; i < NETWORK_WEIGHTS; i++) {
        uint16_t weight = ((const uint16_t *)network)[i];
        text_append(&blob, (char[]){(char)(weight % 256), (char)(weight / 256)}, 2);
    }
    return blob_write(&blob, path, error);
}

static NeuralNet *shipped;

static void decode_shipped(void) {
    static const unsigned char FILE_BYTES[] = {
#include "bots/engine/neural/shipped.network.inc"
    };
    static const char SOURCE[] = "the shipped network";
    Text bytes = {0};
    Error error = {0};
    text_append(&bytes, (const char *)FILE_BYTES, sizeof FILE_BYTES - 1);
    if (blob_unwrap(NETWORK_FILE, SOURCE, &bytes, &error))
        shipped = decode(SOURCE, &bytes, &error);
    assert(shipped);
    text_free(&bytes);
}

const NeuralNet *network_shipped(void) {
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, decode_shipped);
    return shipped;
}

/* exp() may round differently from one library to the next, and this series cannot. */
double value_odds(double value) {
    enum { SQUARINGS = 6, SUREST = 30 };
    double x = GREATER(-SUREST, LESSER(value / VALUE_OF_A_LOGIT, SUREST)) / (1 << SQUARINGS);
    double odds = 1 + x * (1 + x / 2 * (1 + x / 3 * (1 + x / 4)));
    for (int i = 0; i < SQUARINGS; i++)
        odds *= odds;
    return odds;
}

double value_chance(double value) {
    return 1 / (1 + value_odds(-value));
}
