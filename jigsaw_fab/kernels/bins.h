// Finding what is near a growing point.
#pragma once
#include "plane.h"

#define CROWD 512 // points within sight of one, at most
#define LANES 4   // numbers that the processor works on at once

// A node with how far it looks for others, or a post with its distance.
typedef struct {
    float x, y, sight;
    int32_t index, owner;
} Entry;

// Square bins from the origin, each with a run of the entries. Those are in columns, so that four are compared at once.
typedef struct {
    float per_mm;
    size columns, rows;
    int32_t *starts, *indices, *owners;
    float *xs, *ys, *sights;
} Bins;

typedef float Floats __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t Ints __attribute__((vector_size(16), aligned(4), may_alias));

static size bin_of(const Bins *bins, const Entry *entry) {
    return (size)(entry->y * bins->per_mm) * bins->columns + (size)(entry->x * bins->per_mm);
}

// The entries are moved to the origin. The bins are the same for the nodes and for the posts, and are still empty.
static Bins bins_for(Entry *loose, size count, float side) {
    float left = INFINITY, bottom = INFINITY, right = -INFINITY, top = -INFINITY;
    for (Entry *entry = loose; entry < loose + count; entry++)
        left = least(left, entry->x), right = most(right, entry->x), bottom = least(bottom, entry->y),
        top = most(top, entry->y);
    for (Entry *entry = loose; entry < loose + count; entry++) entry->x -= left, entry->y -= bottom;
    return (Bins){1 / side, (right - left) / side + 2, (top - bottom) / side + 2};
}

static bool fill(Bins *bins, const Entry *loose, size count) {
    size stops = bins->columns * bins->rows + 2, room = count + LANES;
    if (!(bins->starts = calloc(stops + 5 * room, sizeof(int32_t)))) return false;
    bins->indices = bins->starts + stops, bins->owners = bins->indices + room;
    bins->xs = (float *)(bins->owners + room), bins->ys = bins->xs + room, bins->sights = bins->ys + room;
    for (const Entry *entry = loose; entry < loose + count; entry++) bins->starts[bin_of(bins, entry) + 2]++;
    for (size bin = 2; bin < stops; bin++) bins->starts[bin] += bins->starts[bin - 1];
    for (const Entry *entry = loose; entry < loose + count; entry++) {
        size at = bins->starts[bin_of(bins, entry) + 1]++;
        bins->xs[at] = entry->x, bins->ys[at] = entry->y, bins->sights[at] = entry->sight;
        bins->indices[at] = entry->index, bins->owners[at] = entry->owner;
    }
    return true;
}

// The nodes within one's sight that look less far, but not those next to it on its line; or else the posts that may
// stop a node with limbs of that width. Gives their count, which is little over CROWD at most.
static inline int in_sight(const Bins *bins, Entry own, float reach, bool are_posts, float width, float slack,
                           int32_t *seen) {
    int count = 0;
    size left = most(own.x - reach, 0) * bins->per_mm, right = least((own.x + reach) * bins->per_mm + 1, bins->columns);
    size top = least((own.y + reach) * bins->per_mm + 1, bins->rows);
    for (size row = most(own.y - reach, 0) * bins->per_mm; row < top; row++) {
        const int32_t *run = bins->starts + row * bins->columns;
        for (int32_t at = run[left], stop = run[right]; at < stop && count < CROWD; at += LANES) {
            Floats x = *(Floats *)(bins->xs + at) - own.x, y = *(Floats *)(bins->ys + at) - own.y;
            Floats sight = *(Floats *)(bins->sights + at), square = x * x + y * y, stopping = sight * width + slack;
            Ints index = *(Ints *)(bins->indices + at), is_foreign = *(Ints *)(bins->owners + at) != own.owner;
            Ints is_seen = are_posts ? (square < stopping * stopping) & is_foreign
                                     : (square < reach * reach) &
                                           (is_foreign | (index > own.index + 1) | (index < own.index - 1)) &
                                           ((sight < own.sight) | ((sight == own.sight) & (index > own.index)));
            is_seen &= (Ints){0, 1, 2, 3} < stop - at;
            for (int lane = 0; lane < LANES; lane++) seen[count] = bins->indices[at + lane], count -= is_seen[lane];
        }
    }
    return count;
}
