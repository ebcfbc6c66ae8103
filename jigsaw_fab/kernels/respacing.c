// Spacing points evenly along polylines.
#include "plane.h"

static point bend_at(const point *points, size at, size first, size last) {
    return at > first && at < last ? points[at - 1] + points[at + 1] - 2 * points[at] : 0;
}

// Points with one owner follow each other, and each line gets three or more. The outputs must have room for them all.
KERNEL respace(const point *points, const size *owners, size count, double spacing, bool is_smooth,
               point *new_points, size *new_owners, double *new_along, double *new_ahead) {
    size made = 0;
    for (size first = 0, last = 0; first < count; first = ++last) {
        double whole = 0, reached = 0;
        for (; last + 1 < count && owners[last + 1] == owners[first]; last++)
            whole += length(points[last + 1] - points[last]);
        size steps = most(round(whole / spacing), 2), before = first;
        for (size nth = 0; nth <= steps; nth++, made++) {
            double wanted = whole * nth / steps, step = length(points[before + 1] - points[before]);
            for (; reached + step < wanted && before + 1 < last; step = length(points[before + 1] - points[before]))
                reached += step, before++;
            double share = (wanted - reached) / most(step, COINCIDENT);
            point chord = points[before + 1] - points[before], placed = points[before] + share * chord;
            if (is_smooth) { // on a cubic, or each respacing would cut the corners of the last
                point left = to_left(unit(chord));
                point bow = (2 - share) * bend_at(points, before, first, last) +
                            (1 + share) * bend_at(points, before + 1, first, last);
                placed -= share * (1 - share) / 6 * dot(bow, left) * left;
            }
            new_points[made] = nth == steps ? points[last] : placed;
            new_owners[made] = owners[first], new_along[made] = wanted,
            new_ahead[made] = nth == steps ? 0 : whole - wanted;
        }
    }
    return made;
}
