// Dividing a grid of pixels among seeds, by which of them can reach each pixel first.
#include "plane.h"

typedef struct {
    float distance;
    int32_t pixel;
} Visit;

// A binary heap, with the nearest first.
typedef struct {
    Visit *visits;
    size count;
} Queue;

static void push(Queue *queue, Visit visit) {
    size at = queue->count++;
    for (; at && queue->visits[(at - 1) / 2].distance > visit.distance; at = (at - 1) / 2)
        queue->visits[at] = queue->visits[(at - 1) / 2];
    queue->visits[at] = visit;
}

static Visit pop(Queue *queue) {
    Visit *visits = queue->visits, first = visits[0], last = visits[--queue->count];
    size at = 0;
    for (size child = 1; child < queue->count; at = child, child = 2 * at + 1) {
        child += visits[child + 1].distance < visits[child].distance;
        if (last.distance <= visits[child].distance) break;
        visits[at] = visits[child];
    }
    visits[at] = last;
    return first;
}

// A pixel that costs nothing is blocked, as all those on the rim must be. Each that is reached gets its seed's number,
// and the others -1. A seed starts at its handicap.
KERNEL flood(const float *costs, size pixels, size columns, const size *seeds, const float *handicaps, size count,
             size *labels, float *distances) {
    Queue queue = {malloc((8 * pixels + count) * sizeof(Visit))};
    if (!queue.visits) return NO_MEMORY;
    for (size pixel = 0; pixel < pixels; pixel++) labels[pixel] = -1, distances[pixel] = INFINITY;
    for (size seed = 0; seed < count; seed++) {
        labels[seeds[seed]] = seed, distances[seeds[seed]] = handicaps[seed];
        push(&queue, (Visit){handicaps[seed], seeds[seed]});
    }
    while (queue.count) {
        Visit from = pop(&queue);
        if (from.distance > distances[from.pixel]) continue;
        for (int up = -1; up < 2; up++)
            for (int across = -1; across < 2; across++) {
                size to = from.pixel + up * columns + across;
                float distance = from.distance + (up && across ? 0.7071f : 0.5f) * (costs[from.pixel] + costs[to]);
                if (distance >= distances[to] || !costs[to]) continue;
                if (up && across && !(costs[to - across] && costs[from.pixel + across])) continue; // past a corner
                labels[to] = labels[from.pixel], distances[to] = distance;
                push(&queue, (Visit){distance, to});
            }
    }
    free(queue.visits);
    return count;
}
