#include "level/acoustics/path_query.h"

#include "level/acoustics/clutter.h"

#include <assert.h>

// A route that climbs or falls by more than this has changed storey. It is on the source's again when it is this near
// to its height, and sound seems to come from a little farther on.
#define STOREY_M 2.5F
#define SAME_STOREY_M 1.5F
#define PAST_STAIRS_M 2.0F

static void copy_route(const Route *route, Path *path)
{
    path->count = route->count;
    for (uint32_t i = 0; i < route->count; i++) {
        path->points[i] = route->points[i].at;
    }
}

static Vec3 storey_entry(const Route *route)
{
    Vec3 source = route->points[0].at;
    uint32_t leg = route->count - 1;
    if (fabsf(route->points[leg].at.y - source.y) < STOREY_M) {
        return route->points[leg - 1].at;
    }
    while (fabsf(route->points[leg - 1].at.y - source.y) > SAME_STOREY_M) {
        leg--;
    }
    Vec3 from = route->points[leg].at;
    Vec3 at = vec3_lerp(route->points[leg - 1].at, from,
                        (SAME_STOREY_M - fabsf(route->points[leg - 1].at.y - source.y)) /
                            fabsf(route->points[leg - 1].at.y - from.y));
    for (float left_m = PAST_STAIRS_M; leg > 0 && left_m > 0; leg--) {
        float leg_m = vec3_distance(at, route->points[leg - 1].at);
        at = vec3_lerp(at, route->points[leg - 1].at, left_m < leg_m ? left_m / leg_m : 1);
        left_m -= leg_m;
    }
    return at;
}

void path_query_offer_route(const PathQuery *query, const Route *route, float route_m, Losses *losses)
{
    Propagation *result = query->result;
    Losses *best = &result->loss_db;
    assert(route->count >= 2);
    losses_sum(losses);
    if (losses->total[BAND_MID] < best->total[BAND_MID]) {
        result->route_m = route_m;
        result->last_corner = route->points[route->count - 2].at;
        *query->first_corner = route->points[1].at;
        result->storey_entry = storey_entry(route);
        result->bend_count = route->count - 2;
        if (query->heard_by) {
            copy_route(route, query->heard_by);
        }
    }
    for (int band = 0; band < BAND_COUNT; band++) {
        if (losses->total[band] < best->total[band]) {
            best->spreading[band] = losses->spreading[band];
            best->air[band] = losses->air[band];
            best->diffraction[band] = losses->diffraction[band];
            best->transmission[band] = losses->transmission[band];
            best->total[band] = losses->total[band];
        }
    }
}

void path_query_offer_air_path(Propagator *propagator, const PathQuery *query, const Route *route, float length_m)
{
    if (length_m < query->result->path_m && length_m <= propagator->range_m) {
        query->result->path_m = length_m;
        copy_route(route, &propagator->air_path);
    }
}

bool path_query_add_doors(Propagator *propagator, const PathQuery *query, const Route *route, Losses *losses)
{
    DoorSet *crossed = &propagator->crossed;
    door_set_clear(crossed);
    for (uint32_t i = 1; i < route->count; i++) {
        door_set_add_crossed(crossed, propagator->air.rays, route->points[i - 1].at, route->points[i].at);
    }
    bool by_air = true;
    for (uint32_t i = 0; i < crossed->doors.count; i++) {
        by_air &=
            losses_add_door(propagator->obstacles, crossed->doors.items[i], query->source, query->listener, losses);
    }
    return by_air;
}

void path_query_add_clutter(Propagator *propagator, const PathQuery *query, const Route *route, bool is_open,
                            Losses *losses)
{
    Clutter clutter = {
        propagator->obstacles, {propagator->enclosure.piece, query->enclosure.piece}, !is_open, .losses = losses};
    clutter_add(&clutter, route);
    if (is_open && clutter.sealed_db[BAND_MID] < query->sealed_db[BAND_MID]) {
        bands_store(bands_load(clutter.sealed_db), query->sealed_db);
        *query->seal = clutter.seal;
    }
}

bool path_query_could_be_louder(const Propagator *propagator, PathQuery *query, float route_m, const float *through_db)
{
    Losses least = losses_of_length(&propagator->level->def->acoustics, query->result->direct_m, route_m, (Bending){0});
    losses_sum(&least);
    bool louder = false;
    bool useful = !query->useful_db;
    for (int band = 0; band < BAND_COUNT; band++) {
        louder |= least.total[band] + through_db[band] < query->result->loss_db.total[band];
        useful = useful || least.total[band] + through_db[band] < query->useful_db[band];
    }
    query->left_out_a_route |= !useful && (louder || isinf(query->result->path_m));
    return louder && useful;
}

void path_query_offer_plain_route(Propagator *propagator, const PathQuery *query, const Route *route,
                                  const float *walls_db)
{
    Bending bending = diffraction_bending(route);
    Losses losses =
        losses_of_length(&propagator->level->def->acoustics, query->result->direct_m, bending.length_m, bending);
    bands_store(bands_load(walls_db), losses.transmission);
    path_query_add_clutter(propagator, query, route, walls_db[BAND_MID] == 0, &losses);
    path_query_offer_route(query, route, bending.length_m, &losses);
}
