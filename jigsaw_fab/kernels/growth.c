// One round of growth: bends deepen, currents turn the lines, and lines that come too near push each other away.
#include "plane.h"

#define STEPS 4           // to a round, in which no point goes far enough to meet new neighbours
#define SLACK 0.6         // of the spacing, by which two points may close in during a round
#define BIN 2.5           // spacings across
#define CROWD 512         // points within sight of one, at most
#define STIFFNESS 0.15    // against bending; over 0.19, a step would overshoot
#define EVENING 0.25      // how quickly points even out along a line
#define LONGEST_STEP 0.25 // of the spacing, so that no line jumps another
#define LONGEST_URGE 0.6  // of the spacing, so that a firm push can still win
#define OPENING 0.8       // of the way round a corner, kept between two cuts that leave it: an angle of 106 degrees
#define SLOWING 0.5       // limb widths before the deepest reach, over which the drive fades
#define WILTING -0.3      // the share of the drive that is left beyond that
#define TIP 0.65          // pitches from a piece's middle at which a limb is at its thinnest
#define TAPER_LENGTH 0.5  // pitches over which it tapers
#define SWIRL_RADIUS 2.6  // limb widths
#define LEAN 0.02         // of the spacing, at each step, toward the side that a lock must reach
#define WALL_FIRMNESS 0.25 // of the push between points that are nearer than a wall, for each millimetre
#define HALTING 0.12      // of the spacing: under that push, a point no longer grows against it

// A piece. Its limbs have the width at their tips.
typedef struct {
    point middle, grain;
    double pitch, width, swirl;
} Cell;

// The seam that a line grows from.
typedef struct {
    point start, chord, eye;
    double sag, curl, curl_radius, side;
    size left, right;
} Seam;

// A point of a line that stays. It stops every growing line but its owner, at a distance in limb widths.
typedef struct {
    double from_corner, distance, opening, firmness;
    size owner;
} Post;

// The rates are for one step. Every limb is `scale` times its width.
typedef struct {
    double drive, curl, swirl, push, scale, spacing, taper, deepest, wall;
} Spell;

// A growing point, with what stays the same for it through the round. The widths are of the pieces to its two sides.
typedef struct {
    point left;
    double along, from_corner, drive, urge, width[2], tapered[2];
    size owner;
} Node;

typedef struct {
    int32_t first, second;
    float apart, wall, firmness;
} Pair;

typedef struct {
    Pair *all;
    size count, room;
} Pairs;

// A node or a post, and how far it looks for others: two are paired by the one that looks further.
typedef struct {
    float x, y, sight;
    int32_t index;
} Entry;

// Square bins from the origin, each with a run of the entries.
typedef struct {
    float side;
    size columns, rows;
    int32_t *starts;
    Entry *entries;
} Bins;

// The flow round a point, which dies away beyond the radius.
static point vortex(point offset, double radius) { return to_left(offset) * exp(-squared(offset) / (radius * radius)); }

static Node node_at(point at, point left, const Seam *seam, const Cell *cells, const Spell *spell) {
    Node node = {left, .urge = LEAN * spell->spacing * seam->side};
    point flow = spell->curl ? spell->curl * seam->curl * vortex(at - seam->eye, seam->curl_radius) : 0, grain = 0;
    for (int side = 0; side < 2; side++) {
        const Cell *cell = cells + (side ? seam->right : seam->left);
        node.width[side] = spell->scale * cell->width;
        double out = length(at + (side ? -0.5 : 0.5) * node.width[side] * left - cell->middle) / cell->pitch;
        node.tapered[side] = node.width[side] * (1 + spell->taper * clip((TIP - out) / TAPER_LENGTH, 0, 1));
        if (spell->swirl) flow += spell->swirl * cell->swirl * vortex(at - cell->middle, SWIRL_RADIUS * cell->width);
        grain += cell->grain / 2;
    }
    double reach = from_side(at, seam->start, seam->start + seam->chord) - seam->sag;
    double room = (spell->deepest - reach / cells[seam->left].width) / SLOWING;
    node.drive = spell->drive * clip(room, WILTING, 1) * (1 + dot(grain, left * left));
    node.urge += dot(flow, left);
    return node;
}

static size bin_of(const Bins *bins, const Entry *entry) {
    return (size)(entry->y / bins->side) * bins->columns + (size)(entry->x / bins->side);
}

// `loose` is moved to the origin.
static Bins binned(Entry *loose, size count, float side) {
    float left = INFINITY, bottom = INFINITY, right = -INFINITY, top = -INFINITY;
    for (Entry *entry = loose; entry < loose + count; entry++)
        left = least(left, entry->x), right = most(right, entry->x), bottom = least(bottom, entry->y), top = most(top, entry->y);
    Bins bins = {side, (right - left) / side + 2, (top - bottom) / side + 2, 0, loose + count};
    if (!(bins.starts = calloc(bins.columns * bins.rows + 2, sizeof(int32_t)))) return bins;
    for (Entry *entry = loose; entry < loose + count; entry++)
        entry->x -= left, entry->y -= bottom, bins.starts[bin_of(&bins, entry) + 2]++;
    for (size bin = 0; bin < bins.columns * bins.rows; bin++) bins.starts[bin + 2] += bins.starts[bin + 1];
    for (Entry *entry = loose; entry < loose + count; entry++) bins.entries[bins.starts[bin_of(&bins, entry) + 1]++] = *entry;
    return bins;
}

// Those within the entry's sight that look less far, up to CROWD of them.
static int in_sight(const Bins *bins, Entry own, int32_t *seen) {
    int count = 0;
    size left = most(own.x - own.sight, 0) / bins->side, right = least((own.x + own.sight) / bins->side + 1, bins->columns);
    size top = least((own.y + own.sight) / bins->side + 1, bins->rows);
    for (size row = most(own.y - own.sight, 0) / bins->side; row < top; row++) {
        const int32_t *run = bins->starts + row * bins->columns;
        for (const Entry *other = bins->entries + run[left]; other < bins->entries + run[right] && count < CROWD; other++) {
            float x = other->x - own.x, y = other->y - own.y;
            seen[count] = other->index;
            count += (x * x + y * y < own.sight * own.sight) &
                     ((other->sight < own.sight) | ((other->sight == own.sight) & (other->index > own.index)));
        }
    }
    return count;
}

// The sine, to within a hundredth, up to a quarter turn; and 1 beyond.
static double quarter_sine(double angle) { return angle < 1.5 ? angle * (1 - angle * angle * 0.148) : 1; }

static Pair between_nodes(const Node *one, const Node *other, point across, double wall) {
    int side = dot(across, one->left) < 0;
    double width = (one->tapered[side] + other->tapered[dot(across, other->left) > 0]) / 2;
    if (one->owner == other->owner) { // they may be as near as they would be round a limb's tip
        double along = fabs(other->along - one->along);
        return (Pair){0, 0, width * quarter_sine(along / width), wall * quarter_sine(along / wall), 1 / width};
    }
    double round_corner = OPENING * (one->from_corner + other->from_corner);
    return (Pair){0, 0, least(width, round_corner), least(wall, round_corner), 1 / width};
}

static Pair against_post(const Node *node, const Post *post, point across, double wall) {
    double distance = post->distance * node->width[dot(across, node->left) < 0];
    double round_corner = post->opening * (node->from_corner + post->from_corner);
    return (Pair){0, 0, least(distance, round_corner), least(wall * least(post->distance, 1), round_corner),
                  post->firmness / distance};
}

static bool make_room(Pairs *pairs) {
    if (pairs->count + CROWD <= pairs->room) return true;
    Pair *more = realloc(pairs->all, (pairs->room = 2 * pairs->room + 16 * CROWD) * sizeof(Pair));
    return more && (pairs->all = more);
}

// `points` has the nodes' places, and then the posts'.
static bool find_pairs(Pairs *pairs, const point *points, const Node *nodes, size count, const Post *posts, size all,
                       const Spell *spell) {
    Entry *loose = malloc(2 * all * sizeof(Entry));
    if (!loose) return false;
    double furthest_post = 1, slack = SLACK * spell->spacing;
    for (size at = count; at < all; at++) furthest_post = most(furthest_post, posts[at - count].distance);
    for (size at = 0; at < all; at++) {
        loose[at] = (Entry){creal(points[at]), cimag(points[at]), 0, at};
        for (int side = 0; side < 2 && at < count; side++)
            loose[at].sight = most(loose[at].sight, slack + most(nodes[at].tapered[side], furthest_post * nodes[at].width[side]));
    }
    Bins bins = binned(loose, all, BIN * spell->spacing);
    bool is_whole = bins.starts;
    for (int32_t first = 0, seen[CROWD]; first < count && (is_whole = is_whole && make_room(pairs)); first++) {
        const Node *node = nodes + first;
        for (int nth = in_sight(&bins, loose[first], seen); nth--;) {
            int32_t second = seen[nth];
            bool is_post = second >= count;
            point across = points[second] - points[first];
            if (is_post ? posts[second - count].owner == node->owner : abs(second - first) < 2 && nodes[second].owner == node->owner)
                continue;
            Pair pair = is_post ? against_post(node, posts + second - count, across, spell->wall)
                                : between_nodes(node, nodes + second, across, spell->wall);
            pair.first = first, pair.second = second;
            pairs->all[pairs->count] = pair;
            pairs->count += squared(across) < (pair.apart + slack) * (pair.apart + slack);
        }
    }
    free(bins.starts), free(loose);
    return is_whole;
}

static void step(point *points, const Node *nodes, size count, Pairs pairs, const Spell *spell, point *pushes,
                 point *walls, point *bends) {
    for (size at = 0; at < count; at++) {
        bends[at] = nodes[at].from_corner ? points[at - 1] + points[at + 1] - 2 * points[at] : 0;
        pushes[at] = walls[at] = 0;
    }
    for (const Pair *pair = pairs.all; pair < pairs.all + pairs.count; pair++) {
        // A push starts softly, so that limbs lie along each other without dents.
        point between = points[pair->first] - points[pair->second];
        double distance = length(between) + COINCIDENT, overlap = most(pair->apart - distance, 0);
        point push = between * (spell->push * pair->firmness * overlap * overlap / distance);
        pushes[pair->first] += push, pushes[pair->second] -= push;
        if (distance >= pair->wall) continue;
        push = between * (WALL_FIRMNESS * (pair->wall - distance) / distance);
        walls[pair->first] += push, walls[pair->second] -= push;
    }
    double longest = LONGEST_STEP * spell->spacing, longest_urge = LONGEST_URGE * spell->spacing;
    point behind = 0;
    for (size at = 0; at < count; at++) {
        point here = points[at];
        if (nodes[at].from_corner) {
            point ahead = unit(points[at + 1] - behind), left = to_left(ahead);
            point restraint = pushes[at] + walls[at] - STIFFNESS * (bends[at - 1] + bends[at + 1] - 2 * bends[at]);
            double urge = clip(nodes[at].urge - nodes[at].drive * dot(bends[at], left), -longest_urge, longest_urge);
            double wall = dot(walls[at], left);
            if (wall * urge < 0) urge *= most(1 - fabs(wall) / (HALTING * spell->spacing), 0);
            points[at] += clip(urge + dot(restraint, left), -longest, longest) * left + EVENING * dot(bends[at], ahead) * ahead;
        }
        behind = here;
    }
}

// Moves the points of the growing lines, which the places of the posts follow in `points`.
KERNEL grow(point *points, const size *owners, const double *along, const double *from_corner, size count,
            const Post *posts, size post_count, const Seam *seams, const Cell *cells, const Spell *spell) {
    size all = count + post_count;
    Node *nodes = malloc(count * sizeof(Node));
    point *pushes = calloc(2 * all + count, sizeof(point));
    Pairs pairs = {0};
    for (size at = 0; at < count && nodes; at++) {
        point ahead = points[at + (along[at] == 0 || from_corner[at])] - points[at - (along[at] > 0)];
        Node *node = nodes + at;
        *node = node_at(points[at], to_left(unit(ahead)), seams + owners[at], cells, spell);
        node->along = along[at], node->from_corner = from_corner[at], node->owner = owners[at];
    }
    bool is_ready = nodes && pushes && find_pairs(&pairs, points, nodes, count, posts, all, spell);
    for (int nth = 0; nth < STEPS && is_ready; nth++)
        step(points, nodes, count, pairs, spell, pushes, pushes + all, pushes + 2 * all);
    free(nodes), free(pushes), free(pairs.all);
    return is_ready ? count : NO_MEMORY;
}
