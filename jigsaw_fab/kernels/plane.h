// What all kernels share. As in the Python, a point is a complex number, in millimetres.
#pragma once

#include <complex.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

typedef int64_t size;
typedef double complex point;

// A kernel gives a count, or NO_MEMORY.
#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED
#endif
#define KERNEL EXPORTED size
#define NO_MEMORY -1

#define COINCIDENT 1e-6 // mm
#define HALF_TURN 3.141592653589793

static inline double least(double a, double b) { return a < b ? a : b; }
static inline double most(double a, double b) { return a > b ? a : b; }
static inline double clip(double value, double low, double high) { return least(most(value, low), high); }

static inline double dot(point a, point b) { return creal(a) * creal(b) + cimag(a) * cimag(b); }
static inline double cross(point a, point b) { return creal(a) * cimag(b) - cimag(a) * creal(b); }
static inline double squared(point a) { return dot(a, a); }
static inline double length(point a) { return sqrt(squared(a)); }
static inline point unit(point a) { return a * (1 / (length(a) + COINCIDENT)); }
static inline point to_left(point a) { return __builtin_complex(-cimag(a), creal(a)); }

static inline double from_side(point at, point start, point end) {
    point chord = end - start;
    return length(at - start - chord * clip(dot(at - start, chord) / (squared(chord) + 1e-30), 0, 1));
}

// The lower left and the upper right of the bounds of some points.
static inline void find_bounds(const point *points, size count, point *low, point *high) {
    double left = INFINITY, bottom = INFINITY, right = -INFINITY, top = -INFINITY;
    for (const point *at = points; at < points + count; at++) {
        left = least(left, creal(*at)), right = most(right, creal(*at));
        bottom = least(bottom, cimag(*at)), top = most(top, cimag(*at));
    }
    *low = __builtin_complex(left, bottom), *high = __builtin_complex(right, top);
}
