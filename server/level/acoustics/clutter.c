#include "level/acoustics/clutter.h"

#include "level/acoustics/bands.h"
#include "level/acoustics/part_loss.h"
#include "level/acoustics/transmission.h"

// Boxes this close together are one thing to go round.
#define TOUCHING_M 0.1F

enum {
    CLUSTER_ROUNDS = 2 // a wall's neighbours, and theirs
};

typedef struct Leg {
    Clutter *clutter;
    Vec3 from, to;
} Leg;

// In the frame of the box that it started from.
typedef struct Cluster {
    const Transform *frame;
    Bounds bounds, reach;
} Cluster;

static bool join_cluster(void *context, void *item)
{
    Cluster *cluster = context;
    const LivePiece *live = item;
    if (occupant_kind(item) != OCCUPANT_BOX || live->is_baked) {
        return true;
    }
    Bounds bounds = bounds_empty();
    for (unsigned corner = 0; corner < 8; corner++) {
        Vec3 point = box_corner(&live->occupant.obstacle.box, corner);
        bounds = bounds_including(bounds, transform_point_back(cluster->frame, point));
    }
    if (bounds_overlap(bounds, cluster->reach)) {
        cluster->bounds = bounds_joined(cluster->bounds, bounds);
    }
    return true;
}

static Box cluster_round(const Obstacles *obstacles, const LivePiece *live)
{
    Vec3 half = vec3(live->piece.half_m[0], live->piece.half_m[1], live->piece.half_m[2]);
    Cluster cluster = {&live->piece.transform, .bounds = {vec3_scale(half, -1), half}};
    Box box = live->occupant.obstacle.box;
    for (int round = 0; round < CLUSTER_ROUNDS; round++) {
        cluster.reach = bounds_grown(cluster.bounds, TOUCHING_M);
        bounds_tree_within(&obstacles->piece_tree, bounds_grown(box_bounds(&box), 2 * TOUCHING_M), join_cluster,
                           &cluster);
        Box local = box_from_bounds(cluster.bounds);
        box = transform_box(cluster.frame, &local);
    }
    return box;
}

// INFINITY where there is no way round. A box among others, such as the side of a van, is gone round with them.
static float detour_m(const Leg *leg, const LivePiece *live, Bending *bending)
{
    const Obstacles *obstacles = leg->clutter->obstacles;
    Box box = live->occupant.obstacle.box;
    if (!live->piece.part) {
        float alone_m = diffraction_detour_round_box_m(obstacles->solid_rays, &box, leg->from, leg->to, bending);
        if (isfinite(alone_m)) {
            return alone_m;
        }
        box = cluster_round(obstacles, live);
        const float *half_m = live->piece.half_m;
        if (box.half_m[0] + box.half_m[1] + box.half_m[2] < half_m[0] + half_m[1] + half_m[2] + TOUCHING_M / 10) {
            return INFINITY; // no other box was in the way
        }
    }
    return box_contains(&box, leg->from) || box_contains(&box, leg->to)
               ? INFINITY
               : diffraction_detour_round_box_m(obstacles->remaining_rays, &box, leg->from, leg->to, bending);
}

// In each band the sound goes through the piece or round it, whichever costs less.
static void add_piece(void *context, const Occupant *occupant, Span inside)
{
    const Leg *leg = context;
    Clutter *clutter = leg->clutter;
    const LivePiece *live = (const LivePiece *)occupant;
    if (live->is_baked || live == clutter->ignored[0] || live == clutter->ignored[1]) {
        return;
    }
    float sealed_before_db = clutter->sealed_db[BAND_MID];
    float through_db[BAND_COUNT] = {0};
    if (live->piece.part) {
        part_loss_add(clutter->obstacles, live, leg->from, leg->to, through_db);
    } else {
        transmission_add_wall(occupant->obstacle.material,
                              (inside.leave - inside.enter) * vec3_distance(leg->from, leg->to), through_db);
    }
    if (bands_max(bands_load(through_db)) == 0) {
        return;
    }
    float covering_db[BAND_COUNT] = {0}; // an opening that the leg passes
    barricade_raise_loss(clutter->obstacles, leg->from, leg->to, &occupant->obstacle.box, clutter->scratch,
                         covering_db);
    Bending bending = {0};
    float round_m = detour_m(leg, live, &bending);
    float round_db[BAND_COUNT] = {0};
    if (isfinite(round_m)) {
        diffraction_add(&clutter->obstacles->level->def->acoustics, round_m, bending, round_db);
    }
    for (int band = 0; band < BAND_COUNT; band++) {
        round_db[band] = max_f(round_db[band], covering_db[band]);
        if (isfinite(round_m) && round_db[band] < through_db[band]) {
            clutter->losses->diffraction[band] += round_db[band];
        } else {
            clutter->losses->transmission[band] += through_db[band];
        }
        clutter->sealed_db[band] =
            max_f(clutter->sealed_db[band], max_f(covering_db[band], isinf(round_m) ? through_db[band] : 0));
    }
    if (clutter->sealed_db[BAND_MID] > sealed_before_db && !rest_is_under_way(live)) {
        clutter->seal = &occupant->obstacle.box;
    }
}

void clutter_add_pieces(Clutter *clutter, Vec3 from, Vec3 to)
{
    const Obstacles *obstacles = clutter->obstacles;
    if (obstacles->unbaked_count > 0) {
        queries_along(obstacles, from, to, OCCUPANT_BOX | OCCUPANT_PART, add_piece, &(Leg){clutter, from, to});
    }
}

void clutter_add(Clutter *clutter, Vec3 from, Vec3 to)
{
    const Obstacles *obstacles = clutter->obstacles;
    if (obstacles->level->acoustic_graph->has_porous_mesh) {
        transmission_add_mesh(obstacles->level, from, to, STOPS_PART_OF_SOUND, clutter->losses->transmission);
    }
    if (rays_has_trunks(obstacles->level->rays)) {
        transmission_add_trunks(obstacles->level, from, to, clutter->losses->transmission);
    }
    clutter_add_pieces(clutter, from, to);
}
