// The gaps between those sides of a piece that face each other across it.
#include "plane.h"

#define ROUNDING 0.002 // mm
#define ROUND_TIP 2.5  // gaps along the rim: between sides that are nearer, there is only a blunt end

typedef struct {
    point start, end;
    double heading, spread; // its headings lie within the spread
    double reached; // along the piece's rings to its start, with the steps between them
} Side;

// The first side from `at` on that ends more than the distance further along.
static size skipped(const Side *sides, size at, size count, double distance) {
    double target = sides[at].reached + distance;
    size step = 1;
    while (at + step < count && sides[at + step].reached < target) at += step, step *= 2;
    for (; step; step /= 2)
        if (at + step < count && sides[at + step].reached < target) at += step;
    return at;
}

static void narrow(const Side *sides, size count, double opposite, double nearly, double *neck, double *limb) {
    for (const Side *one = sides; one < sides + count; one++) {
        point centre = (one->start + one->end) / 2, ahead = cos(one->heading) + I * sin(one->heading);
        double radius = length(one->end - centre);
        for (size at = one - sides + 1; at < count; at++) {
            double spare = length(sides[at].start - centre) - radius - *neck;
            const Side *other = sides + (at = spare > 0 ? skipped(sides, at, count, spare) : at);
            double askew = fabs(fabs(one->heading - other->heading) - HALF_TURN) - one->spread - other->spread;
            if (askew >= nearly) continue;
            double slack = radius + length(other->end - other->start) / 2 + ROUNDING;
            if (one->spread < nearly && cross(ahead, (other->start + other->end) / 2 - centre) < -slack) continue;
            double gap = least(
                least(from_side(one->start, other->start, other->end), from_side(one->end, other->start, other->end)),
                least(from_side(other->start, one->start, one->end), from_side(other->end, one->start, one->end)));
            if (other->reached + 2 * slack - one->reached > ROUND_TIP * gap) *limb = least(*limb, gap);
            if (askew < opposite) *neck = least(*neck, gap);
        }
    }
}

// Lowers each piece's neck to the gap between sides that are within `opposite` radians of running opposite ways, and
// its limb likewise for `nearly`. The pieces have so many sides each.
KERNEL narrow_gaps(const Side *sides, const size *counts, size pieces, double opposite, double nearly, double *necks,
                   double *limbs) {
    for (size piece = 0; piece < pieces; sides += counts[piece++])
        narrow(sides, counts[piece], opposite, nearly, necks + piece, limbs + piece);
    return pieces;
}
