// Pairs of polylines, one from each of two sets, that come within a reach of each other.
#include "plane.h"

// A run of some points, with its bounds.
typedef struct {
    double left, bottom, right, top;
    size first, count, owner;
} Line;

static Line bounds_of(const point *side) {
    double x = creal(side[0]), y = cimag(side[0]), next_x = creal(side[1]), next_y = cimag(side[1]);
    return (Line){least(x, next_x), least(y, next_y), most(x, next_x), most(y, next_y)};
}

static double bounds_apart_squared(Line a, Line b) {
    double across = most(most(a.left - b.right, b.left - a.right), 0),
           up = most(most(a.bottom - b.top, b.bottom - a.top), 0);
    return across * across + up * up;
}

static bool straddles(const point *side, const point *other) {
    return cross(side[1] - side[0], other[0] - side[0]) * cross(side[1] - side[0], other[1] - side[0]) < 0;
}

static bool are_sides_near(const point *a, const point *b, double reach) {
    return from_side(a[0], b[0], b[1]) <= reach || from_side(a[1], b[0], b[1]) <= reach ||
           from_side(b[0], a[0], a[1]) <= reach || from_side(b[1], a[0], a[1]) <= reach ||
           (straddles(a, b) && straddles(b, a));
}

static bool are_near(Line one, const point *own, Line other, const point *others, double reach) {
    for (const point *side = others + other.first; side + 1 < others + other.first + other.count; side++) {
        Line bounds = bounds_of(side);
        if (side[0] == side[1] || bounds_apart_squared(one, bounds) > reach * reach) continue;
        for (const point *mine = own + one.first; mine + 1 < own + one.first + one.count; mine++)
            if (bounds_apart_squared(bounds_of(mine), bounds) <= reach * reach && are_sides_near(mine, side, reach))
                return true;
    }
    return false;
}

// Those are in order of their left bounds, and the search for each of these starts at its entry of `starts`. Lines with
// one owner are no pair. Gives the count of pairs, though there may be room for fewer.
KERNEL near_lines(const Line *these, size own, const point *these_points, const Line *those, size others,
                  const point *those_points, const size *starts, double reach, size *pairs, size room) {
    size found = 0;
    for (size one = 0; one < own; one++)
        for (size other = starts[one]; other < others && those[other].left <= these[one].right + reach; other++) {
            if (bounds_apart_squared(these[one], those[other]) > reach * reach ||
                these[one].owner == those[other].owner ||
                !are_near(these[one], these_points, those[other], those_points, reach))
                continue;
            if (found < room) pairs[2 * found] = one, pairs[2 * found + 1] = other;
            found++;
        }
    return found;
}

// Fills in the bounds.
KERNEL bound_lines(Line *lines, size count, const point *points) {
    for (Line *line = lines; line < lines + count; line++) {
        point low, high;
        find_bounds(points + line->first, line->count, &low, &high);
        line->left = creal(low), line->bottom = cimag(low), line->right = creal(high), line->top = cimag(high);
    }
    return count;
}
