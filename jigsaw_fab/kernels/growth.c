// Rounds of growth: bends deepen, currents turn the lines, and lines that come too near push each other away.
#include <string.h>

#include "bins.h"

EXPORTED size respace(const point *points, const size *owners, size count, double spacing, bool is_smooth,
                      point *new_points, size *new_owners, double *new_along, double *new_ahead);

#define STEPS 4           // to a round, in which no point goes far enough to meet new neighbours
#define SLACK 0.6         // of the spacing, by which two points may close in during a round
#define BIN 2.5           // spacings across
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
    double drive, curl, swirl, push, scale, spacing, next_spacing, taper, deepest, wall;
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

// The sine, to within a hundredth, up to a quarter turn; and 1 beyond.
static double quarter_sine(double angle) {
    angle = least(angle, 1.5);
    return angle * (1 - angle * angle * 0.148);
}

// Two on one line may be as near as they would be round a limb's tip. Nothing here branches, which would be slow.
static Pair between_nodes(const Node *one, const Node *other, point across, double wall, double per_wall) {
    double width = (one->tapered[dot(across, one->left) < 0] + other->tapered[dot(across, other->left) > 0]) / 2;
    double along = fabs(other->along - one->along), firmness = 1 / width;
    double round_corner = OPENING * (one->from_corner + other->from_corner);
    Pair ways[2] = {{0, 0, least(width, round_corner), least(wall, round_corner), firmness},
                    {0, 0, width * quarter_sine(along * firmness), wall * quarter_sine(along * per_wall), firmness}};
    return ways[one->owner == other->owner];
}

static Pair against_post(const Node *node, const Post *post, point across, double wall) {
    double distance = post->distance * node->width[dot(across, node->left) < 0];
    double round_corner = post->opening * (node->from_corner + post->from_corner);
    return (Pair){0, 0, least(distance, round_corner), least(wall * least(post->distance, 1), round_corner),
                  post->firmness / distance};
}

static bool make_room(Pairs *pairs) {
    if (pairs->count + 3 * CROWD <= pairs->room) return true;
    Pair *more = realloc(pairs->all, (pairs->room = 2 * pairs->room + 16 * CROWD) * sizeof(Pair));
    return more && (pairs->all = more);
}

static void keep_if_near(Pairs *pairs, Pair pair, int32_t first, int32_t second, point across, double slack) {
    pair.first = first, pair.second = second;
    pairs->all[pairs->count] = pair;
    pairs->count += squared(across) < (pair.apart + slack) * (pair.apart + slack);
}

// `points` has the nodes' places, and then the posts'.
static bool find_pairs(Pairs *pairs, const point *points, const Node *nodes, size count, const Post *posts, size all,
                       const Spell *spell) {
    Entry *loose = malloc(all * sizeof(Entry));
    if (!loose) return false;
    double furthest_post = 0, slack = SLACK * spell->spacing, per_wall = 1 / (spell->wall + COINCIDENT);
    for (size at = 0; at < count; at++)
        loose[at] = (Entry){creal(points[at]), cimag(points[at]),
                            slack + most(nodes[at].tapered[0], nodes[at].tapered[1]), at, nodes[at].owner};
    for (size at = count; at < all; at++) {
        loose[at] =
            (Entry){creal(points[at]), cimag(points[at]), posts[at - count].distance, at, posts[at - count].owner};
        furthest_post = most(furthest_post, loose[at].sight);
    }
    Bins of_nodes = bins_for(loose, all, BIN * spell->spacing), of_posts = of_nodes;
    bool is_whole = fill(&of_nodes, loose, count) && fill(&of_posts, loose + count, all - count);
    for (int32_t first = 0, seen[CROWD + LANES]; first < count && (is_whole = is_whole && make_room(pairs)); first++) {
        const Node *node = nodes + first;
        for (int nth = in_sight(&of_nodes, loose[first], loose[first].sight, false, 0, 0, seen); nth--;) {
            point across = points[seen[nth]] - points[first];
            keep_if_near(pairs, between_nodes(node, nodes + seen[nth], across, spell->wall, per_wall), first, seen[nth],
                         across, slack);
        }
        float width = most(node->width[0], node->width[1]);
        for (int nth = in_sight(&of_posts, loose[first], furthest_post * width + slack, true, width, slack, seen);
             nth--;) {
            point across = points[seen[nth]] - points[first];
            keep_if_near(pairs, against_post(node, posts + seen[nth] - count, across, spell->wall), first, seen[nth],
                         across, slack);
        }
    }
    free(of_nodes.starts), free(of_posts.starts), free(loose);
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
            points[at] +=
                clip(urge + dot(restraint, left), -longest, longest) * left + EVENING * dot(bends[at], ahead) * ahead;
        }
        behind = here;
    }
}

// Polylines, as geometry/resampling.py has them. Spare room after the points takes the places of the posts.
typedef struct {
    point *points;
    size *owners;
    double *along, *ahead;
    size count;
} Lines;

static Lines lines_with_room(size room, size post_count) {
    point *points = malloc((room + post_count) * sizeof(point) + room * (sizeof(size) + 2 * sizeof(double)));
    if (!points) return (Lines){0};
    size *owners = (size *)(points + room + post_count);
    return (Lines){points, owners, (double *)(owners + room), (double *)(owners + room) + room};
}

static void copy_lines(Lines to, Lines from) {
    memcpy(to.points, from.points, from.count * sizeof(point)),
        memcpy(to.owners, from.owners, from.count * sizeof(size));
    memcpy(to.along, from.along, from.count * sizeof(double)),
        memcpy(to.ahead, from.ahead, from.count * sizeof(double));
}

static bool move(Lines lines, const Post *posts, size post_count, const Seam *seams, const Cell *cells,
                 const Spell *spell) {
    size count = lines.count, all = count + post_count;
    Node *nodes = malloc(count * sizeof(Node));
    point *points = lines.points, *pushes = calloc(2 * all + count, sizeof(point));
    Pairs pairs = {0};
    for (size at = 0; at < count && nodes; at++) {
        point ahead = points[at + (lines.ahead[at] > 0)] - points[at - (lines.along[at] > 0)];
        Node *node = nodes + at;
        *node = node_at(points[at], to_left(unit(ahead)), seams + lines.owners[at], cells, spell);
        node->along = lines.along[at], node->from_corner = least(lines.along[at], lines.ahead[at]),
        node->owner = lines.owners[at];
    }
    bool is_ready = nodes && pushes && find_pairs(&pairs, points, nodes, count, posts, all, spell);
    for (int nth = 0; nth < STEPS && is_ready; nth++)
        step(points, nodes, count, pairs, spell, pushes, pushes + all, pushes + 2 * all);
    free(nodes), free(pushes), free(pairs.all);
    return is_ready;
}

// The lines of the first so many points, evenly spaced again.
static Lines respaced(Lines lines, size own, double spacing, size post_count) {
    double whole = 0;
    for (size at = 1; at < own; at++) whole += lines.along[at] ? length(lines.points[at] - lines.points[at - 1]) : 0;
    Lines new = lines_with_room(whole / spacing + own + 1, post_count);
    if (new.points)
        new.count =
            respace(lines.points, lines.owners, own, spacing, true, new.points, new.owners, new.along, new.ahead);
    return new;
}

// A round for each spell. The points after the first `own` are of lines that move along in the first round, and are
// then let go. Gives the count of the new points, which are written only if there is room for them.
KERNEL grow(const point *points, const size *owners, const double *along, const double *ahead, size count, size own,
            const point *places, const Post *posts, size post_count, const Seam *seams, const Cell *cells,
            const Spell *spells, size rounds, point *new_points, size *new_owners, double *new_along, double *new_ahead,
            size room) {
    Lines lines = lines_with_room(count, post_count);
    if (!lines.points) return NO_MEMORY;
    copy_lines(lines, (Lines){(point *)points, (size *)owners, (double *)along, (double *)ahead, lines.count = count});
    for (const Spell *spell = spells; spell < spells + rounds; spell++, own = lines.count) {
        Lines before = lines;
        memcpy(lines.points + lines.count, places, post_count * sizeof(point));
        lines = move(before, posts, post_count, seams, cells, spell)
                    ? respaced(before, own, spell->next_spacing, post_count)
                    : (Lines){0};
        free(before.points);
        if (!lines.points) return NO_MEMORY;
    }
    if (lines.count <= room) copy_lines((Lines){new_points, new_owners, new_along, new_ahead}, lines);
    free(lines.points);
    return lines.count;
}
