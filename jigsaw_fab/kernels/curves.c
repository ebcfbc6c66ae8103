// Places on a batch of curves, and stretches of them.
#include "curve.h"

// The point and the heading at each distance, along the curve in its row.
KERNEL poses(const point *points, const double *bulges, const double *lengths, size segments, const size *rows,
             const double *distances, size count, point *places, point *headings) {
    for (size at = 0; at < count; at++) {
        Curve curve = curve_of(points, bulges, lengths, segments, rows[at]);
        Stop stop = stop_at(curve, distances[at]);
        point chord = curve.points[stop.segment + 1] - curve.points[stop.segment];
        places[at] = point_at(curve, stop);
        headings[at] = turned(carg(chord) + 4 * atan(curve.bulges[stop.segment]) * (stop.fraction - 0.5));
    }
    return count;
}

KERNEL stretches(const point *points, const double *bulges, const double *lengths, size segments, size count,
                 const double *starts, const double *stops, point *new_points, double *new_bulges) {
    for (size row = 0; row < count; row++)
        cut_between(curve_of(points, bulges, lengths, segments, row), starts[row], stops[row],
                    new_points + row * (segments + 1), new_bulges + row * segments);
    return count;
}

// Points that divide every segment into equal steps.
KERNEL samples(const point *points, const double *bulges, size segments, size count, size steps, point *found) {
    for (size row = 0; row < count; row++, *found++ = *points++)
        for (size at = 0; at < segments; at++, points++, bulges++) {
            point step = (points[1] - points[0]) / steps, turn = 1, here = points[0];
            if (*bulges) {
                double half = 2 * atan(*bulges) / steps, square = *bulges * *bulges;
                point back = __builtin_complex(1 - square, -2 * *bulges) / (1 + square); // by half of the sweep
                turn = turned(half);
                step *= steps * back * turn * (cimag(turn) / -cimag(back));
                turn *= turn;
            }
            for (size nth = 0; nth < steps; nth++, here += step, step *= turn) *found++ = here;
        }
    return count;
}
