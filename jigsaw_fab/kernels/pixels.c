// Resampling a picture of bytes, with up to four channels.
#include "plane.h"

#define SPARE 3 // floats that the last pixel of a row may reach past it

typedef float Pixel __attribute__((vector_size(16), aligned(4), may_alias));

// Each new row is a weighted sum of so many old ones, and so is each new column. `columns` counts in bytes.
KERNEL resample(const char *pixels, size width, size channels, const size *rows, const float *row_weights,
                size new_height, size row_taps, const size *columns, const float *column_weights, size new_width,
                size column_taps, char *found) {
    size count = width * channels, new_count = new_width * channels;
    float *restrict blend = calloc(count + new_count + 2 * SPARE, sizeof(float)), *levels = blend + count + SPARE;
    if (!blend) return NO_MEMORY;
    for (size row = 0; row < new_height; row++, found += new_count) {
        for (size at = 0; at < count; at++) blend[at] = 0;
        for (size tap = 0; tap < row_taps; tap++) {
            const uint8_t *old = (const uint8_t *)pixels + *rows++ * count;
            float weight = *row_weights++;
            for (size at = 0; at < count; at++) blend[at] += weight * old[at];
        }
        float *level = levels;
        for (size tap = 0; tap < new_width * column_taps; level += channels) {
            Pixel sum = {0.5, 0.5, 0.5, 0.5};
            for (size stop = tap + column_taps; tap < stop; tap++)
                sum += column_weights[tap] * *(Pixel *)(blend + columns[tap]);
            *(Pixel *)level = sum;
        }
        for (size at = 0; at < new_count; at++)
            found[at] = (int)(levels[at] < 0 ? 0 : levels[at] > 255 ? 255 : levels[at]);
    }
    free(blend);
    return new_height;
}
