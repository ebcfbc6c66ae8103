// Arcs as points.
#include "plane.h"

// A chord strays from its arc by sweep * length / 8, which falls with the square of the number of steps.
static size steps_of(point chord, double bulge, double flatness) {
    double squared_steps = 2 * fabs(bulge) * length(chord) * (1 + bulge * bulge) / (4 * flatness);
    if (squared_steps <= 1) return 1; // as nearly always, without the arctangent
    double sweep = 4 * atan(bulge), arc = length(chord) * (1 + bulge * bulge) * sweep / (4 * bulge);
    return most(ceil(sqrt(fabs(sweep) * arc / (8 * flatness))), 1);
}

// Segments with one owner follow each other, and the last of them gets its end too.
KERNEL count_steps(const point *ends, const double *bulges, const size *owners, size count, double flatness,
                   size *counts) {
    size all = 0;
    for (size at = 0; at < count; at++) {
        bool is_last = at + 1 == count || owners[at + 1] != owners[at];
        all += counts[at] = steps_of(ends[2 * at + 1] - ends[2 * at], bulges[at], flatness) + is_last;
    }
    return all;
}

KERNEL flatten(const point *ends, const double *bulges, const size *owners, const size *counts, size count,
               point *points) {
    for (size at = 0; at < count; at++) {
        bool is_last = at + 1 == count || owners[at + 1] != owners[at];
        size steps = counts[at] - is_last;
        point start = *points++ = ends[2 * at], end = ends[2 * at + 1];
        if (steps > 1) {
            double bulge = bulges[at], angle = 4 * atan(bulge) / steps;
            point arm = (start - end) / 2 + to_left(start - end) * (1 - bulge * bulge) / (4 * bulge),
                  centre = start - arm;
            for (double along = cos(angle), across = sin(angle); --steps;)
                *points++ = centre + (arm = along * arm + across * to_left(arm));
        }
        if (is_last) *points++ = end;
    }
    return count;
}
