// How far each part of a piece reaches beyond the root at which it would snap off.
#include "plane.h"

// Evenly spaced points, so one that is far from mattering tells how many after it cannot matter either.
typedef struct {
    const point *points;
    size count;
    double step, steps_a_mm;
} Ring;

static point nth(Ring ring, size at) { return ring.points[at < ring.count ? at : at - ring.count]; }

// Where the largest disc within the ring that touches it at one point touches it again. The guess saves time.
static size touched(Ring ring, size at, size guess) {
    point here = nth(ring, at), inward = to_left(unit(nth(ring, at + 1) - nth(ring, at + ring.count - 1)));
    double radius = ring.count * ring.step;
    size found = at;
    for (size tried = 0; tried <= ring.count;) {
        size other = tried ? tried - 1 : guess;
        point step = ring.points[other] - here;
        if (squared(step) < 2 * radius * dot(step, inward)) radius = squared(step) / (2 * dot(step, inward)), found = other;
        tried += 1 + (tried ? (size)most((length(step - radius * inward) - radius) * ring.steps_a_mm, 0) : 0);
    }
    return found;
}

// The greatest distance from the root to so many points on from one, or any that is over `enough`.
static double furthest(Ring ring, size from, size steps, point root, double enough) {
    double reach = length(nth(ring, from + steps / 2) - root);
    for (size at = from; at <= from + steps && reach <= enough;) {
        double away = length(nth(ring, at) - root);
        reach = most(reach, away);
        at += 1 + (size)((reach - away) * ring.steps_a_mm);
    }
    return reach;
}

// For counter-clockwise rings with so many points each, which are at most a step apart. The root at a point runs across
// to another, and the reach is that of whichever side of it is shorter. If only the worst of those over `shortest` is
// wanted, a reach that cannot be that is given as 0.
KERNEL reaches(const point *points, const size *counts, const double *steps, size rings, bool is_only_worst,
               double shortest, point *across, double *found) {
    for (size index = 0; index < rings; points += counts[index++]) {
        Ring ring = {points, counts[index], steps[index], 1 / steps[index]};
        double worst = 0;
        for (size at = 0, other = 0; at < ring.count; at++) {
            other = touched(ring, at, other);
            size onward = (other - at + ring.count) % ring.count, fewer = least(onward, ring.count - onward);
            size from = fewer == onward ? at : other;
            point root = (points[at] + points[other]) / 2;
            double width = length(points[other] - points[at]), enough = is_only_worst ? most(worst * width, shortest) : 0;
            double reach = fewer * ring.step / 2 + width / 2 < enough ? 0 : furthest(ring, from, fewer, root, INFINITY);
            reach = reach < enough ? 0 : least(reach, furthest(ring, at + other - from, ring.count - fewer, root, reach));
            if (reach > shortest) worst = most(worst, reach / (width + COINCIDENT));
            *found++ = reach;
            *across++ = points[other];
        }
    }
    return rings;
}
