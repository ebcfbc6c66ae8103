// One curve of lines and arcs, as geometry/curve.py has it.
#pragma once
#include "plane.h"

typedef struct {
    const point *points;
    const double *bulges, *lengths;
    size segments;
} Curve;

// A place on a curve: a segment, and the fraction of it.
typedef struct {
    size segment;
    double fraction;
} Stop;

static inline Curve curve_of(const point *points, const double *bulges, const double *lengths, size segments,
                             size row) {
    return (Curve){points + row * (segments + 1), bulges + row * segments, lengths + row * segments, segments};
}

static inline point turned(double angle) { return __builtin_complex(cos(angle), sin(angle)); }

static inline point point_at(Curve curve, Stop stop) {
    point start = curve.points[stop.segment], chord = curve.points[stop.segment + 1] - start;
    double half = 2 * atan(curve.bulges[stop.segment]);
    if (!half) return start + chord * stop.fraction;
    return start + chord * turned(half * (stop.fraction - 1)) * (sin(stop.fraction * half) / sin(half));
}

static inline Stop stop_at(Curve curve, double distance) {
    double whole = 0, reached = 0;
    for (size at = 0; at < curve.segments; at++) whole += curve.lengths[at];
    distance = least(most(distance, 0), whole - COINCIDENT / 2);
    size at = 0;
    while ((reached += curve.lengths[at]) <= distance && at + 1 < curve.segments) at++;
    return (Stop){at, most(1 - (reached - distance) / most(curve.lengths[at], COINCIDENT), 0)};
}

// The stretch between two distances, in as many segments: those outside it lose their length.
static inline void cut_between(Curve curve, double start, double stop, point *points, double *bulges) {
    point head = points[0] = point_at(curve, stop_at(curve, start)), tail = point_at(curve, stop_at(curve, stop));
    double before = 0;
    for (size at = 0; at < curve.segments; before += curve.lengths[at++]) {
        double own = most(curve.lengths[at], COINCIDENT), bulge = curve.bulges[at];
        double low = clip((start - before) / own, 0, 1), high = clip((stop - before) / own, 0, 1);
        points[at + 1] = high < 1 ? tail : low >= 1 ? head : curve.points[at + 1];
        bulges[at] = high - low == 1 ? bulge : high == low ? 0 : tan(atan(bulge) * (high - low));
    }
}
