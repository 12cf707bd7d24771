#include "level/acoustics/clutter.h"

#include "level/acoustics/bands.h"
#include "level/acoustics/box_detour.h"
#include "level/acoustics/cluster.h"
#include "level/acoustics/part_loss.h"
#include "level/acoustics/transmission.h"

enum {
    KEPT_CLUSTERS = 4
};

// One that the route has met.
typedef struct Cluster {
    Box box;
    BoxDetour way;
    float round_db[BAND_COUNT]; // that the route has lost to it so far: it goes round once, for all of its pieces
} Cluster;

typedef struct Walk {
    Clutter *clutter;
    const Route *route;
    uint32_t leg; // the number of the point at which it ends
    uint32_t cluster_count;
    Cluster clusters[KEPT_CLUSTERS];
} Walk;

// Null for a piece that stands alone.
static Cluster *find_cluster(Walk *walk, Box box, const Encounter *encounter)
{
    for (uint32_t i = 0; i < min_u32(walk->cluster_count, KEPT_CLUSTERS); i++) {
        if (box_contains(&walk->clusters[i].box, encounter->inside)) {
            return &walk->clusters[i];
        }
    }
    const Clutter *clutter = walk->clutter;
    if (!cluster_grow(clutter->obstacles, walk->route, &box)) {
        return NULL;
    }
    Cluster *cluster = &walk->clusters[walk->cluster_count++ % KEPT_CLUSTERS];
    *cluster = (Cluster){box, .way = box_detour_find(clutter->obstacles, &box, encounter, clutter->is_rough)};
    return cluster;
}

static Bands loss_round_db(const Obstacles *obstacles, BoxDetour way)
{
    float loss_db[BAND_COUNT] = {0};
    diffraction_add(&obstacles->level->def->acoustics, way.detour_m, way.bending, loss_db);
    for (int band = 0; band < BAND_COUNT; band++) {
        loss_db[band] = max_f(loss_db[band], way.gap_db);
    }
    return bands_load(loss_db);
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

// In each band the sound goes through the piece, round it, or round its cluster, whichever costs least.
static void add_losses(Walk *walk, const Box *box, const Encounter *encounter, const float through_db[BAND_COUNT])
{
    Clutter *clutter = walk->clutter;
    Cluster alone = {*box, .way = box_detour_find(clutter->obstacles, box, encounter, clutter->is_rough)};
    Cluster *cluster = find_cluster(walk, *box, encounter);
    cluster = cluster ? cluster : &alone;
    Bands piece_db = loss_round_db(clutter->obstacles, alone.way);
    Bands cluster_db = loss_round_db(clutter->obstacles, cluster->way);
    float gap_db = min_f(alone.way.gap_db, cluster->way.gap_db);
    if (min_f(gap_db, through_db[BAND_MID]) > clutter->sealed_db[BAND_MID]) {
        clutter->seal = route_count_ends_in(walk->route, &cluster->box) > 0 ? *box : cluster->box;
    }
    for (int band = 0; band < BAND_COUNT; band++) {
        float round_db = min_f(piece_db[band], cluster_db[band]);
        float more_db = max_f(round_db - cluster->round_db[band], 0);
        if (more_db < through_db[band]) {
            clutter->losses->diffraction[band] += more_db;
            cluster->round_db[band] += more_db;
        } else {
            clutter->losses->transmission[band] += through_db[band];
        }
        clutter->sealed_db[band] = max_f(clutter->sealed_db[band], min_f(gap_db, through_db[band]));
    }
}

static void add_piece(void *context, const Occupant *occupant, Span inside)
{
    Walk *walk = context;
    const Clutter *clutter = walk->clutter;
    const LivePiece *live = (const LivePiece *)occupant;
    const Waypoint *to = &walk->route->points[walk->leg];
    bool was_met = walk->leg > 1 && box_contains(&occupant->obstacle.box, to[-1].at);
    if (was_met || live->is_baked || live == clutter->ignored[0] || live == clutter->ignored[1]) {
        return;
    }
    Encounter encounter = {walk->route, walk->leg, vec3_lerp(to[-1].at, to->at, (inside.enter + inside.leave) / 2)};
    float through_db[BAND_COUNT] = {0};
    find_loss_through(clutter->obstacles, live, &encounter, through_db);
    if (bands_max(bands_load(through_db)) > 0) {
        add_losses(walk, &occupant->obstacle.box, &encounter, through_db);
    }
}

void clutter_add_pieces(Clutter *clutter, const Route *route)
{
    if (clutter->obstacles->unbaked_count == 0) {
        return;
    }
    for (Walk walk = {clutter, route, .leg = 1}; walk.leg < route->count; walk.leg++) {
        queries_along(clutter->obstacles, route->points[walk.leg - 1].at, route->points[walk.leg].at,
                      OCCUPANT_BOX | OCCUPANT_PART, add_piece, &walk);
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
