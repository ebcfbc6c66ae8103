// How far lines double back, seen along the easiest pull.
#include "plane.h"

#define PULLS 32 // tried at once: first all round, and then near the best of those

// The lesser of the furthest runs forward and back across each pull. Gives the least of them, and its angle.
static float easiest(const point *points, size count, double first, double step, double *angle) {
    float cosines[PULLS], sines[PULLS], lowest[PULLS] = {0}, highest[PULLS] = {0}, forward[PULLS] = {0},
                                        back[PULLS] = {0};
    point heading = cos(first) + I * sin(first), turn = cos(step) + I * sin(step);
    for (int pull = 0; pull < PULLS; pull++, heading *= turn)
        cosines[pull] = creal(heading), sines[pull] = cimag(heading);
    for (size at = 1; at < count; at++) {
        float x = creal(points[at] - points[0]), y = cimag(points[at] - points[0]);
        for (int pull = 0; pull < PULLS; pull++) {
            float across = y * cosines[pull] - x * sines[pull];
            lowest[pull] = across < lowest[pull] ? across : lowest[pull];
            highest[pull] = across > highest[pull] ? across : highest[pull];
            forward[pull] = across - lowest[pull] > forward[pull] ? across - lowest[pull] : forward[pull];
            back[pull] = highest[pull] - across > back[pull] ? highest[pull] - across : back[pull];
        }
    }
    float grip = INFINITY;
    for (int pull = 0; pull < PULLS; pull++)
        if (least(forward[pull], back[pull]) < grip)
            grip = least(forward[pull], back[pull]), *angle = first + pull * step;
    return grip;
}

// For lines that have so many points each.
KERNEL grips(const point *points, const size *counts, size lines, double *found) {
    double angle = 0, step = HALF_TURN / PULLS;
    for (size line = 0; line < lines; points += counts[line++]) {
        easiest(points, counts[line], 0, step, &angle);
        found[line] = easiest(points, counts[line], angle - step, 2 * step / PULLS, &angle);
    }
    return lines;
}
