// The best route in each band: the straight line through whatever is in the way, or one of the ways round.
#include "level/acoustics/diversion.h"
#include "level/acoustics/transmission.h"

static bool is_louder(const PathQuery *query, Losses *losses)
{
    losses_sum(losses);
    return bands_max(bands_load(query->result->loss_db.total) - bands_load(losses->total)) > 0;
}

// `walls` is null where it crosses none.
static void consider_straight(Propagator *propagator, const PathQuery *query, const Rays *walls, bool crosses_doors)
{
    Route *line = &propagator->chain;
    line->count = 0;
    route_append(line, (Waypoint){query->source, NO_EDGE});
    route_append(line, (Waypoint){query->listener, NO_EDGE});
    float direct_m = query->result->direct_m;
    Losses losses = losses_of_length(&propagator->level->def->acoustics, direct_m, direct_m, (Bending){0});
    bool by_air = !crosses_doors || path_query_add_doors(propagator, query, line, &losses);
    if (walls) {
        transmission_add_mesh(&(Level){propagator->level->def, .rays = (Rays *)walls}, query->source, query->listener,
                              STOPS_AIR, losses.transmission);
    } else if (by_air) {
        path_query_offer_air_path(propagator, query, line, direct_m);
    }
    if (walls && !is_louder(query, &losses)) {
        return; // and clutter could only make it less so
    }
    path_query_add_clutter(propagator, query, line, !walls, &losses);
    path_query_offer_route(query, line, direct_m, &losses);
}

// Following the line through every wall takes a ray for each face, and the first wall usually rules it out.
static bool could_be_louder_through(const Propagator *propagator, PathQuery *query, const RayHit *wall)
{
    float floor_db[BAND_COUNT];
    for (int band = 0; band < BAND_COUNT; band++) {
        floor_db[band] = transmission_floor_db(&propagator->level->def->materials.items[wall->material], band);
    }
    return path_query_could_be_louder(propagator, query, query->result->direct_m, floor_db);
}

static const Rays *if_crossed(const Rays *walls, const PathQuery *query)
{
    return rays_blocked(walls, query->source, query->listener, STOPS_AIR) ? walls : NULL;
}

// Whether the straight line may cross something that is baked into the level, and has gone since.
static bool is_stale(const Obstacles *obstacles, const PathQuery *query)
{
    Bounds line = {vec3_min(query->source, query->listener), vec3_max(query->source, query->listener)};
    return bounds_overlap(obstacles->stale, line);
}

void routes_find(Propagator *propagator, PathQuery *query)
{
    const Rays *rays = propagator->air.rays;
    Propagation *result = query->result;
    propagator->air_path.count = 0;
    result->path_m = INFINITY;
    bands_store(bands_all(INFINITY), query->sealed_db);
    bands_store(bands_all(INFINITY), result->loss_db.total);
    bool in_range = result->direct_m <= propagator->range_m;
    bool backwards = route_runs_backwards(query->source, query->listener);
    RayHit hit;
    bool is_blocked = rays_first_hit(rays, backwards ? query->listener : query->source,
                                     backwards ? query->source : query->listener, STOPS_WITH_DOORS_SHUT, &hit);
    bool may_be_gone = is_stale(propagator->obstacles, query);
    if (!is_blocked && !may_be_gone) {
        consider_straight(propagator, query, NULL, false);
    } else if (may_be_gone || hit.door != NO_DOOR) {
        const Rays *walls = may_be_gone ? propagator->obstacles->remaining_rays : rays;
        consider_straight(propagator, query, if_crossed(walls, query), is_blocked);
        if (is_blocked && in_range && (isinf(result->path_m) || result->loss_db.transmission[BAND_MID] > 0)) {
            ways_round_consider(propagator, query, &hit);
        }
    } else {
        if (in_range) {
            ways_round_consider(propagator, query, &hit);
        }
        if (could_be_louder_through(propagator, query, &hit)) {
            consider_straight(propagator, query, rays, propagator->level->def->doors.count > 0);
        }
    }
    if (in_range && isfinite(query->sealed_db[BAND_MID]) && query->sealed_db[BAND_MID] > DIVERSION_WORTH_DB) {
        ways_round_divert(propagator, query);
    }
}
