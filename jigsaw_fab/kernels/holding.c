// The stretch of a joint that holds. measure/stretches.py says what that is.
#include "curve.h"

#define SHOULDER 0.75         // of the lock's length: about as far as a piece's corners are from its knob
#define SHORTEST_SEGMENT 0.01 // mm: rounding decides the heading of a shorter one
#define BAND (HALF_TURN * 40 / 180) // a heading this near the furthest has a say in where that is

// At the two ends of a segment, in radians that run on past a whole turn.
typedef struct {
    double entering, leaving;
} Heading;

// Of the distance along a joint.
typedef struct {
    double mean, variance;
} Spread;

static void find_headings(Curve joint, Heading *headings) {
    double heading = 0, last = NAN;
    for (size at = 0; at < joint.segments; at++) {
        double sweep = 0;
        if (joint.lengths[at] > SHORTEST_SEGMENT) {
            double direction = carg(joint.points[at + 1] - joint.points[at]);
            sweep = 4 * atan(joint.bulges[at]);
            // Only the corners are unwrapped, as one arc may sweep more than half a turn.
            double kink = direction - sweep / 2 - last;
            if (!isnan(last)) heading += kink - 2 * HALF_TURN * floor(kink / (2 * HALF_TURN) + 0.5);
            last = direction + sweep / 2;
        }
        headings[at] = (Heading){heading, heading + sweep};
        heading += sweep;
    }
}

// Weighted by how far the heading is into the band. A side of 1 is left.
static Spread furthest_turned(Curve joint, const Heading *headings, double side) {
    double edge = -INFINITY, reached = 0, weights = 0, sum = 0, squares = 0;
    for (size at = 0; at < joint.segments; at++)
        edge = most(edge, most(side * headings[at].entering, side * headings[at].leaving) - BAND);
    for (size at = 0; at < joint.segments; at++) {
        double first = most(side * headings[at].entering - edge, 0), last = most(side * headings[at].leaving - edge, 0);
        double change = fabs(headings[at].leaving - headings[at].entering), own = joint.lengths[at];
        double within = own * (first * last > 0 ? 1 : least((first + last) / (change + COINCIDENT), 1));
        double start = (reached += own) - (first > 0 ? own : within);
        double centre = start + within * (first + 2 * last) / (3 * (first + last) + COINCIDENT);
        double weight = within * (first + last) + COINCIDENT * COINCIDENT;
        weights += weight, sum += weight * centre, squares += weight * centre * centre;
    }
    return (Spread){sum / weights, most(squares / weights - sum * sum / (weights * weights), 0)};
}

// By Simpson's rule.
static point centroid(const point *points, const double *bulges, size segments) {
    point sum = 0;
    double weights = 0;
    for (size at = 0; at < segments; at++) {
        point chord = points[at + 1] - points[at];
        double bulge = bulges[at];
        double weight = length(chord) * (bulge ? (1 + bulge * bulge) * atan(bulge) / bulge : 1) + COINCIDENT;
        sum += weight * (points[at] + chord / 2 - to_left(chord) * bulge / 3), weights += weight;
    }
    return sum / weights;
}

// Each with its ends on the x axis, and its lock centred on the y axis.
KERNEL holding_stretches(const point *points, const double *bulges, const double *lengths, size segments, size count,
                         point *new_points, double *new_bulges) {
    Heading *headings = malloc(segments * sizeof(Heading));
    if (!headings) return NO_MEMORY;
    for (size row = 0; row < count; row++, new_points += segments + 1, new_bulges += segments) {
        Curve joint = curve_of(points, bulges, lengths, segments, row);
        find_headings(joint, headings);
        Spread left = furthest_turned(joint, headings, 1), right = furthest_turned(joint, headings, -1);
        double middle = (left.mean + right.mean) / 2, apart = left.mean - right.mean;
        double half = sqrt(apart * apart / 4 + (left.variance + right.variance) / 2), reach = half * (1 + 2 * SHOULDER);
        cut_between(joint, middle - half, middle + half, new_points, new_bulges);
        point lock = centroid(new_points, new_bulges, segments);
        cut_between(joint, middle - reach, middle + reach, new_points, new_bulges);
        point first = new_points[0], level = turned(-carg(new_points[segments] - first));
        double lock_x = creal((lock - first) * level);
        for (size at = 0; at <= segments; at++) new_points[at] = (new_points[at] - first) * level - lock_x;
    }
    free(headings);
    return count;
}
