// Pairs of rows of numbers, one from each of two tables, in which no entry differs by as much as a reach.
#include "plane.h"

#define FEW 6      // rows, which are compared with every other that is left
#define SAMPLED 16 // rows that show which column varies most
#define GLANCE 8   // columns that are compared before asking whether the rest can matter

typedef struct {
    const float *these, *those;
    size columns, room, found, *pairs;
    float reach;
} Search;

// Moves to the front the rows whose entry, times the sign, is under the bound. Gives their count.
static size to_front(const float *column, size columns, size *rows, size count, float sign, float bound) {
    size front = 0;
    for (size at = 0; at < count; at++) {
        size row = rows[at];
        rows[at] = rows[front], rows[front] = row;
        front += sign * column[row * columns] < bound;
    }
    return front;
}

static void compare(Search *search, const size *these, size own, const size *those, size others) {
    for (size other = 0; other < others; other++)
        for (size one = 0; one < own; one++) {
            const float *a = search->these + these[one] * search->columns;
            const float *b = search->those + those[other] * search->columns;
            size column = 0;
            while (column < search->columns && fabsf(a[column] - b[column]) < search->reach) column++;
            if (column < search->columns) continue;
            if (search->found < search->room)
                search->pairs[2 * search->found] = these[one], search->pairs[2 * search->found + 1] = those[other];
            search->found++;
        }
}

// Halves these by the column that varies most. Each half need only meet those that come within reach of it.
static void halve(Search *search, size *these, size own, size *those, size others) {
    size columns = search->columns, widest = 0, front = 0;
    float range = 0, middle = 0;
    for (size column = 0; column < columns && own > FEW && others; column++) {
        float low = INFINITY, high = -INFINITY;
        for (size at = 0; at < own; at += 1 + own / SAMPLED) {
            float entry = search->these[these[at] * columns + column];
            low = least(low, entry), high = most(high, entry);
        }
        if (high - low > range) range = high - low, middle = (low + high) / 2, widest = column;
    }
    if (range) front = to_front(search->these + widest, columns, these, own, 1, middle);
    if (!front || front == own) return compare(search, these, own, those, others);
    const float *column = search->those + widest;
    halve(search, these, front, those, to_front(column, columns, those, others, 1, middle + search->reach));
    halve(search, these + front, own - front, those,
          to_front(column, columns, those, others, -1, search->reach - middle));
}

// `rows` numbers these and then those, and is shuffled. Gives the count of pairs, though there may be room for fewer.
KERNEL near_rows(const float *these, size own, const float *those, size others, size columns, float reach, size *rows,
                 size *pairs, size room) {
    Search search = {these, those, columns, room, 0, pairs, reach};
    halve(&search, rows, own, rows + own, others);
    return search.found;
}

// For each of these, the nearest of those. Rows whose numbers differ by a multiple of the period are not compared.
KERNEL nearest_rows(const float *these, size own, const float *those, size others, size columns, size period,
                    size *nearest, double *apart) {
    for (size one = 0; one < own; one++, these += columns) {
        float best = INFINITY;
        for (size other = 0, skipped = one; other < others; other++) {
            if (other == skipped && (skipped += period)) continue;
            float furthest = 0;
            for (size column = 0; column < columns && furthest < best; column += GLANCE)
                for (size at = column; at < column + GLANCE && at < columns; at++)
                    furthest = most(furthest, fabsf(these[at] - those[other * columns + at]));
            if (furthest < best) best = furthest, nearest[one] = other;
        }
        apart[one] = best;
    }
    return own;
}
