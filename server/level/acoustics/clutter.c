#include "level/acoustics/clutter.h"

#include "level/acoustics/bands.h"
#include "level/acoustics/box_detour.h"
#include "level/acoustics/part_loss.h"
#include "level/acoustics/transmission.h"

// Pieces this close together are one thing to go round.
#define TOUCHING_M 0.1F

enum {
    CLUSTER_ROUNDS = 2 // a wall's neighbours, and theirs
};

typedef struct Leg {
    Clutter *clutter;
    const Route *route;
    uint32_t number; // of the point at which it ends
} Leg;

// In the frame of the piece that it started from.
typedef struct Cluster {
    const Route *route;
    Transform frame;
    Bounds bounds, reach;
} Cluster;

static bool holds_an_end(const Box *box, const Route *route)
{
    return box_contains(box, route->points[0].at) || box_contains(box, route->points[route->count - 1].at);
}

static bool join_cluster(void *context, void *item)
{
    Cluster *cluster = context;
    const LivePiece *live = item;
    if (live->is_baked || (live->piece.part && holds_an_end(&live->occupant.obstacle.box, cluster->route))) {
        return true;
    }
    Bounds bounds = bounds_empty();
    for (unsigned corner = 0; corner < 8; corner++) {
        Vec3 point = box_corner(&live->occupant.obstacle.box, corner);
        bounds = bounds_including(bounds, transform_point_back(&cluster->frame, point));
    }
    if (bounds_overlap(bounds, cluster->reach)) {
        cluster->bounds = bounds_joined(cluster->bounds, bounds);
    }
    return true;
}

static Box cluster_round(const Obstacles *obstacles, Box box, const Route *route)
{
    Vec3 half = vec3(box.half_m[0], box.half_m[1], box.half_m[2]);
    Cluster cluster = {
        route, {box.centre, {box.axes[0], box.axes[1], box.axes[2]}}, .bounds = {vec3_scale(half, -1), half}};
    for (int round = 0; round < CLUSTER_ROUNDS; round++) {
        cluster.reach = bounds_grown(cluster.bounds, TOUCHING_M);
        bounds_tree_within(&obstacles->piece_tree, bounds_grown(box_bounds(&box), 2 * TOUCHING_M), join_cluster,
                           &cluster);
        Box local = box_from_bounds(cluster.bounds);
        box = transform_box(&cluster.frame, &local);
    }
    return box;
}

static float girth_m(const Box *box)
{
    return box->half_m[0] + box->half_m[1] + box->half_m[2];
}

// A piece among others, such as one side of a van, is gone round with them.
static BoxDetour find_detour(const Clutter *clutter, const LivePiece *live, const Encounter *encounter)
{
    const Obstacles *obstacles = clutter->obstacles;
    const Box *box = &live->occupant.obstacle.box;
    if (piece_door_count(&live->piece) > 0 && holds_an_end(box, encounter->route)) {
        return (BoxDetour){.gap_db = INFINITY}; // the rays would pass its doors
    }
    BoxDetour alone = box_detour_find(obstacles->solid_rays, box, encounter, clutter->is_rough);
    if (isfinite(alone.gap_db)) {
        return alone;
    }
    Box cluster = cluster_round(obstacles, *box, encounter->route);
    bool has_others = girth_m(&cluster) > girth_m(box) + TOUCHING_M / 10;
    return has_others && !holds_an_end(&cluster, encounter->route)
               ? box_detour_find(obstacles->remaining_rays, &cluster, encounter, clutter->is_rough)
               : alone;
}

// Over all the legs for which the route stays in the piece's box.
static void find_loss_through(const Obstacles *obstacles, const LivePiece *live, const Encounter *encounter,
                              float loss_db[BAND_COUNT])
{
    const Obstacle *obstacle = &live->occupant.obstacle;
    const Waypoint *points = encounter->route->points;
    Departure exit = box_detour_departure(&obstacle->box, encounter, 1);
    if (!live->piece.part) {
        Departure entry = box_detour_departure(&obstacle->box, encounter, -1);
        transmission_add_wall(obstacle->material, vec3_distance(entry.at, exit.at), loss_db);
        return;
    }
    for (uint32_t leg = encounter->leg; leg <= exit.point; leg++) {
        part_loss_add(obstacles, live, points[leg - 1].at, points[leg].at, loss_db);
    }
    // Where it bends within a wall, each face has counted as a wall of its own.
    float across_db[BAND_COUNT] = {0};
    if (exit.point > encounter->leg && loss_db[BAND_MID] > 0) {
        part_loss_add(obstacles, live, points[encounter->leg - 1].at, points[exit.point].at, across_db);
    }
    if (across_db[BAND_MID] > 0 && across_db[BAND_MID] < loss_db[BAND_MID]) {
        bands_store(bands_load(across_db), loss_db);
    }
}

// In each band the sound goes through the piece or round it, whichever costs less.
static void add_piece(void *context, const Occupant *occupant, Span inside)
{
    const Leg *leg = context;
    Clutter *clutter = leg->clutter;
    const LivePiece *live = (const LivePiece *)occupant;
    const Waypoint *to = &leg->route->points[leg->number];
    bool was_met = leg->number > 1 && box_contains(&occupant->obstacle.box, to[-1].at);
    if (was_met || live->is_baked || live == clutter->ignored[0] || live == clutter->ignored[1]) {
        return;
    }
    Encounter encounter = {leg->route, leg->number, vec3_lerp(to[-1].at, to->at, (inside.enter + inside.leave) / 2)};
    float through_db[BAND_COUNT] = {0};
    find_loss_through(clutter->obstacles, live, &encounter, through_db);
    if (bands_max(bands_load(through_db)) == 0) {
        return;
    }
    BoxDetour way = find_detour(clutter, live, &encounter);
    float round_db[BAND_COUNT] = {0};
    diffraction_add(&clutter->obstacles->level->def->acoustics, way.detour_m, way.bending, round_db);
    float sealed_before_db = clutter->sealed_db[BAND_MID];
    for (int band = 0; band < BAND_COUNT; band++) {
        round_db[band] = max_f(round_db[band], way.gap_db);
        if (round_db[band] < through_db[band]) {
            clutter->losses->diffraction[band] += round_db[band];
        } else {
            clutter->losses->transmission[band] += through_db[band];
        }
        clutter->sealed_db[band] = max_f(clutter->sealed_db[band], min_f(way.gap_db, through_db[band]));
    }
    if (clutter->sealed_db[BAND_MID] > sealed_before_db) {
        clutter->seal = &occupant->obstacle.box;
    }
}

void clutter_add_pieces(Clutter *clutter, const Route *route)
{
    for (uint32_t i = 1; i < route->count && clutter->obstacles->unbaked_count > 0; i++) {
        queries_along(clutter->obstacles, route->points[i - 1].at, route->points[i].at, OCCUPANT_BOX | OCCUPANT_PART,
                      add_piece, &(Leg){clutter, route, i});
    }
}

void clutter_add(Clutter *clutter, const Route *route)
{
    const Level *level = clutter->obstacles->level;
    for (const Waypoint *to = route->points + 1; to < route->points + route->count; to++) {
        if (level->acoustic_graph->has_porous_mesh) {
            transmission_add_mesh(level, to[-1].at, to->at, STOPS_PART_OF_SOUND, clutter->losses->transmission);
        }
        if (rays_has_trunks(level->rays)) {
            transmission_add_trunks(level, to[-1].at, to->at, clutter->losses->transmission);
        }
    }
    clutter_add_pieces(clutter, route);
}
