// How far each part of a piece reaches beyond the root at which it would snap off.
#include "plane.h"

// Evenly spaced points, so the middle one of a run tells whether any of that run can matter.
typedef struct {
    const point *points;
    size count, run;
    double step, spread; // between two points, and from a run's middle to its ends
} Ring;

static point nth(Ring ring, size at) { return ring.points[at < ring.count ? at : at - ring.count]; }

// Where the largest disc within the ring that touches it at one point touches it again. The guess saves time.
static size touched(Ring ring, size at, size guess) {
    point here = nth(ring, at), inward = to_left(unit(nth(ring, at + 1) - nth(ring, at + ring.count - 1)));
    double radius = ring.count * ring.step;
    size found = at;
    for (size first = guess, stop = guess + 1, next = 0;;) {
        for (size other = first; other < stop; other++) {
            point step = ring.points[other] - here;
            if (squared(step) < 2 * radius * dot(step, inward))
                radius = squared(step) / (2 * dot(step, inward)), found = other;
        }
        point centre = here + radius * inward;
        double clear = (radius + ring.spread) * (radius + ring.spread);
        while (next < ring.count && squared(nth(ring, next + ring.run / 2) - centre) > clear) next += ring.run;
        if (next >= ring.count) return found;
        first = next, next += ring.run, stop = next < ring.count ? next : ring.count;
    }
}

// The greatest distance from the root to so many points on from one, or any that is over `enough`.
static double furthest(Ring ring, size from, size steps, point root, double enough) {
    double reach = length(nth(ring, from + steps / 2) - root);
    for (size first = from; first <= from + steps && reach <= enough; first += ring.run) {
        size last = first + ring.run - 1 < from + steps ? first + ring.run - 1 : from + steps;
        double within = most(reach - ring.spread, 0), square = 0;
        if (squared(nth(ring, (first + last) / 2) - root) < within * within) continue;
        for (size at = first; at <= last; at++) square = most(square, squared(nth(ring, at) - root));
        reach = most(reach, sqrt(square));
    }
    return reach;
}

// For counter-clockwise rings with so many points each, which are at most a step apart. The root at a point runs across
// to another, and the reach is that of whichever side of it is shorter. If only the worst of those over `shortest` is
// wanted, a reach that cannot be that is given as 0.
KERNEL reaches(const point *points, const size *counts, const double *steps, size rings, bool is_only_worst,
               double shortest, point *across, double *found) {
    for (size index = 0; index < rings; points += counts[index++]) {
        size half_run = sqrt(counts[index]) / 4;
        Ring ring = {points, counts[index], 2 * half_run + 1, steps[index], half_run * steps[index]};
        point low, high;
        find_bounds(points, ring.count, &low, &high);
        double worst = 0, longest = length(high - low);
        for (size at = 0, other = 0; at < ring.count; at++) {
            other = touched(ring, at, other);
            size onward = (other - at + ring.count) % ring.count, fewer = least(onward, ring.count - onward);
            size from = fewer == onward ? at : other;
            point root = (points[at] + points[other]) / 2;
            double width = length(points[other] - points[at]), reach = 0;
            double enough = is_only_worst ? most(worst * width, shortest) : 0;
            if (least(fewer * ring.step / 2 + width / 2, longest) >= enough)
                reach = furthest(ring, from, fewer, root, INFINITY);
            if (reach < enough) reach = 0;
            else reach = least(reach, furthest(ring, at + other - from, ring.count - fewer, root, reach));
            if (reach > shortest) worst = most(worst, reach / (width + COINCIDENT));
            *found++ = reach;
            *across++ = points[other];
        }
    }
    return rings;
}
