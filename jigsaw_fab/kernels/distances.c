// Exact distances from points to lines and arcs.
#include "plane.h"

// The squares of the distances to one segment, where they are less than those so far.
static void nearer(const float *xs, const float *ys, size count, point start, point end, double bulge, float *squares) {
    point middle = (start + end) / 2, level = start == end ? 1 : (end - start) / length(end - start);
    float half = most(length(end - start) / 2, COINCIDENT), x0 = creal(middle), y0 = cimag(middle);
    float sine = 2 * bulge / (1 + bulge * bulge),
          cosine = (1 - bulge * bulge) / (1 + bulge * bulge); // of half its sweep
    float curvature = sine / half, apex = bulge * half, along_x = creal(level), along_y = cimag(level);
    for (size at = 0; at < count; at++) {
        // In the segment's own frame, its chord lies along x about the origin.
        float x = xs[at] - x0, y = ys[at] - y0;
        float across = fabsf(x * along_x + y * along_y), up = y * along_x - x * along_y, above = up + apex;
        float power = curvature * (across * across + above * above) - 2 * above;
        float to_circle = power / (1 + sqrtf(fabsf(1 + curvature * power)));
        float to_end = (across - half) * (across - half) + up * up;
        float square = across * cosine <= half - above * sine ? to_circle * to_circle : to_end;
        squares[at] = square < squares[at] ? square : squares[at];
    }
}

// From `probes` points to each curve of a batch. Each curve has its own row of them, `stride` after the last one's.
KERNEL distances(const float *xs, const float *ys, size probes, size stride, const point *points, const double *bulges,
                 size curves, size segments, float *found) {
    for (size curve = 0; curve < curves; curve++, points += segments + 1, bulges += segments, found += probes) {
        for (size at = 0; at < probes; at++) found[at] = INFINITY;
        for (size at = 0; at < segments; at++)
            if (!at || points[at] != points[at + 1])
                nearer(xs + curve * stride, ys + curve * stride, probes, points[at], points[at + 1], bulges[at], found);
        for (size at = 0; at < probes; at++) found[at] = sqrtf(found[at]);
    }
    return curves;
}
