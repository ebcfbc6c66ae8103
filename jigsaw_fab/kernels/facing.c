// The gaps between those sides of a piece that face each other across it.
#include "plane.h"

#define ROUNDING 0.002 // mm
#define ROUND_TIP 2.5  // gaps along the rim: between sides that are nearer, there is only a blunt end
#define RUN_LENGTH 1.5 // mm of sides that are first compared together, unless they turn by more than
#define RUN_TURN 0.3   // radians
#define BETWEEN_RINGS 1000 // mm along the rim, so that a hole is never taken for the other side of a tip

typedef struct {
    point start, end;
    double heading, spread; // its headings lie within the spread
    double reached; // along the piece's rings to its start, with the steps between them
} Side;

// Sides that follow each other. They lie within a circle, and their headings within a spread.
typedef struct {
    point centre;
    double radius, heading, spread, reached;
    const Side *first, *stop;
} Run;

typedef struct {
    double opposite, nearly, neck, limb;
} Gaps;

static double off_opposite(double heading, double other) { return fabs(fabs(heading - other) - HALF_TURN); }

static double heading_of(point chord) {
    double angle = atan2f(cimag(chord), creal(chord));
    return angle < 0 ? angle + 2 * HALF_TURN : angle;
}

// Those of a closed ring follow the sides so far. Gives the new count.
static size add_sides(Side *sides, size count, const point *ring, size points) {
    Side *first = sides + count, *side = first;
    double reached = count ? first[-1].reached + length(first[-1].end - first[-1].start) : 0;
    if (count) reached += length(*ring - first[-1].end) + BETWEEN_RINGS;
    for (const point *at = ring; at + 1 < ring + points; reached += length(at[1] - at[0]), at++)
        if (at[0] != at[1]) *side++ = (Side){at[0], at[1], heading_of(at[1] - at[0]), 0, reached};
    // A corner that turns right has every heading between those of its two sides. They count with the second.
    double before = side > first ? side[-1].heading : 0;
    for (Side *each = first; each < side; each++) {
        double turn = before - each->heading;
        before = each->heading;
        each->spread = most(turn + (turn > HALF_TURN ? -2 : turn <= -HALF_TURN ? 2 : 0) * HALF_TURN, 0) / 2;
        each->heading += each->spread - (each->heading + each->spread >= 2 * HALF_TURN ? 2 * HALF_TURN : 0);
    }
    return side - sides;
}

static size runs_of(const Side *sides, size count, Run *runs) {
    Run *run = runs;
    for (const Side *first = sides, *stop = sides; first < sides + count; first = stop, run++) {
        for (stop++; stop < sides + count && stop->reached - first->reached < RUN_LENGTH &&
               HALF_TURN - off_opposite(stop->heading, first->heading) < RUN_TURN;)
            stop++;
        const Side *middle = first + (stop - first) / 2;
        *run = (Run){(first->start + stop[-1].end) / 2, 0, middle->heading, 0, first->reached, first, stop};
        for (const Side *side = first; side < stop; side++) {
            run->radius = most(run->radius, most(squared(side->start - run->centre), squared(side->end - run->centre)));
            run->spread = most(run->spread, HALF_TURN - off_opposite(side->heading, run->heading) + side->spread);
        }
        run->radius = sqrt(run->radius);
    }
    return run - runs;
}

static void narrow_by(const Side *one, const Side *other, Gaps *gaps) {
    double askew = off_opposite(one->heading, other->heading) - one->spread - other->spread;
    if (askew >= gaps->nearly) return;
    point chord = one->end - one->start, across = (other->start + other->end - one->start - one->end) / 2;
    double own = length(chord), slack = (own + length(other->end - other->start)) / 2 + ROUNDING;
    double within = slack + (askew < gaps->opposite ? gaps->neck : gaps->limb);
    if (squared(across) > within * within) return;
    if (cross(chord, across) < -own * (slack + one->spread * within)) return; // they face each other outside the piece
    double gap =
        least(least(from_side(one->start, other->start, other->end), from_side(one->end, other->start, other->end)),
              least(from_side(other->start, one->start, one->end), from_side(other->end, one->start, one->end)));
    if (other->reached + 2 * slack - one->reached > ROUND_TIP * gap) gaps->limb = least(gaps->limb, gap);
    if (askew < gaps->opposite) gaps->neck = least(gaps->neck, gap), gaps->limb = least(gaps->limb, gaps->neck);
}

static void narrow(const Run *runs, size count, Gaps *gaps) {
    for (const Run *one = runs; one < runs + count; one++) {
        point ahead = cos(one->heading) + I * sin(one->heading);
        for (const Run *other = one; other < runs + count; other++) {
            // Those that end before the rim could have come near enough are passed over.
            double clear_to = other->reached + length(other->first->start - one->centre) - one->radius - gaps->neck;
            while (other + 1 < runs + count && other[1].reached < clear_to) other++;
            point across = other->centre - one->centre;
            double slack = one->radius + other->radius + ROUNDING, within = slack + gaps->neck;
            if (off_opposite(one->heading, other->heading) - one->spread - other->spread >= gaps->nearly ||
                squared(across) > within * within || cross(ahead, across) < -slack - one->spread * within)
                continue;
            for (const Side *side = one->first; side < one->stop; side++)
                for (const Side *facing = other == one ? side + 1 : other->first; facing < other->stop; facing++)
                    narrow_by(side, facing, gaps);
        }
    }
}

// Lowers each piece's neck to the gap between sides that are within `opposite` radians of running opposite ways, and
// its limb likewise for `nearly`. The pieces have so many rings each, and those so many points.
KERNEL narrow_gaps(const point *points, const size *counts, const size *rings, size pieces, double opposite,
                   double nearly, double *necks, double *limbs) {
    for (size piece = 0; piece < pieces; piece++) {
        size room = 1, count = 0;
        for (size ring = 0; ring < rings[piece]; ring++) room += counts[ring];
        Side *sides = malloc(room * (sizeof(Side) + sizeof(Run)));
        if (!sides) return NO_MEMORY;
        for (size ring = 0; ring < rings[piece]; ring++, points += *counts++)
            count = add_sides(sides, count, points, *counts);
        Run *runs = (Run *)(sides + room);
        Gaps gaps = {opposite, nearly, necks[piece], limbs[piece]};
        narrow(runs, runs_of(sides, count, runs), &gaps);
        necks[piece] = gaps.neck, limbs[piece] = gaps.limb;
        free(sides);
    }
    return pieces;
}
