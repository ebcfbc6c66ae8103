// Triangles as binary STL has them: a normal, three corners and two unused bytes.
#include "plane.h"

#define FLOATS 12
#define BYTES 50

KERNEL facets(const float *vertices, const size *triangles, size count, char *found) {
    for (size nth = 0; nth < count; nth++, triangles += 3, found += BYTES) {
        float facet[FLOATS], *a = facet + 3, *b = facet + 6, *c = facet + 9, square = 0;
        for (int at = 0; at < 9; at++) a[at] = vertices[3 * triangles[at / 3] + at % 3];
        for (int x = 0, y = 1, z = 2; x < 3; y = z, z = x++) {
            facet[x] = (b[y] - a[y]) * (c[z] - a[z]) - (b[z] - a[z]) * (c[y] - a[y]);
            square += facet[x] * facet[x];
        }
        for (int axis = 0; axis < 3 && square; axis++)
            facet[axis] /= sqrtf(square); // three points in a line have no normal
        __builtin_memcpy(found, facet, sizeof facet);
        found[BYTES - 2] = found[BYTES - 1] = 0;
    }
    return count;
}
