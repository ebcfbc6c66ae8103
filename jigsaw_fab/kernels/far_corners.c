// How far the corners of shapes lie from the sides of their cores.
#include "plane.h"

// The next corner is near much the same side, so the search starts there and spreads both ways.
static double distance_over(point corner, const point *sides, size count, double least_wanted, size *guess) {
    double nearest = INFINITY;
    for (size tried = 0, first = *guess; tried < count; tried++) {
        size side = first + (tried % 2 ? (tried + 1) / 2 : -tried / 2);
        side += side < 0 ? count : side >= count ? -count : 0;
        double away = from_side(corner, sides[2 * side], sides[2 * side + 1]);
        if (away < nearest) nearest = away, *guess = side;
        if (away <= least_wanted) return 0;
    }
    return nearest;
}

// Each shape has so many corners, and its core so many sides. A distance that is not over the shape's least is given as
// 0.
KERNEL far_corners(const point *corners, const size *corner_counts, const point *sides, const size *side_counts,
                   const double *leasts, size shapes, double *found) {
    for (size shape = 0; shape < shapes; sides += 2 * side_counts[shape++])
        for (size nth = 0, guess = 0; nth < corner_counts[shape]; nth++)
            *found++ = distance_over(*corners++, sides, side_counts[shape], leasts[shape], &guess);
    return shapes;
}
