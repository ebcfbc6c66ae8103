// Lines and arcs that follow a polyline.
#include "plane.h"

// The bulge of a line, or else of an arc of at most a half circle, that follows all the points. NAN if there is none.
static double bulge_through(const point *points, size steps, double tolerance) {
    point chord = points[steps] - points[0];
    double half = length(chord) / 2, evenest = INFINITY;
    if (half < tolerance / 2) return NAN;
    // From here on, the chord runs along x through the origin.
    point centre = points[0] + chord / 2, level = conj(chord) / (2 * half), middle = 0;
    bool is_straight = true;
    for (size at = 1; at < steps; at++) {
        point local = (points[at] - centre) * level;
        double uneven = fabs(length(local + half) - length(local - half));
        is_straight &= fabs(cimag(local)) <= tolerance && fabs(creal(local)) <= half;
        if (uneven < evenest) evenest = uneven, middle = local;
    }
    if (is_straight) return 0;
    point turn = (half - middle) * conj(middle + half); // by half of the sweep
    if (creal(turn) < 0 || turn == 0) return NAN;
    double sine = cimag(turn) / length(turn), cosine = creal(turn) / length(turn);
    for (size at = 1; at < 2 * steps; at++) { // the points, and those halfway between them
        point local = ((points[at / 2] + points[(at + 1) / 2]) / 2 - centre) * level;
        bool is_past_an_end = (fabs(creal(local)) - half) * cosine + cimag(local) * sine > 0;
        // This is the distance from the arc, but for a share of it that is as small as that distance over the radius.
        double away = sine * (squared(local) - half * half) / (2 * half) - cimag(local) * cosine;
        if (is_past_an_end || fabs(away) > tolerance) return NAN;
    }
    return sine / (1 + cosine);
}

// Gives the count of segments, with the index at which each ends, and its bulge.
KERNEL fit_arcs(const point *points, size count, double tolerance, size *ends, double *bulges) {
    size made = 0;
    for (size start = 0; start < count - 1; start = ends[made++]) {
        size good = 1, bad = count - start;
        bulges[made] = 0;
        while (bad - good > 1) {
            size trial = least(2 * good, (good + bad) / 2); // double until one fails, then bisect
            double bulge = bulge_through(points + start, trial, tolerance);
            if (isnan(bulge)) bad = trial;
            else good = trial, bulges[made] = bulge;
        }
        ends[made] = start + good;
    }
    return made;
}
