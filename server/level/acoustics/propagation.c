// A result is the best single route and the reflected field, added as powers.
#include "level/acoustics/path_query.h"
#include "level/acoustics/surfaces.h"
#include "level/acoustics/transmission.h"

#include <assert.h>

// Two sounds that are each this much too faint cannot add up to one that is heard.
#define HALF_POWER_DB 3.02F

Propagator *propagator_create(const Level *level, const Obstacles *obstacles)
{
    assert(level->rays && level->acoustic_graph && level->reverb);
    Propagator *propagator = NEW(Propagator);
    propagator->level = level;
    propagator->obstacles = obstacles;
    propagator->air = (Air){.rays = level->rays, .graph = level->acoustic_graph};
    propagator->field.obstacles = obstacles;
    propagator->source_table = hub_table_create(level->acoustic_graph);
    propagator->listener_table = hub_table_create(level->acoustic_graph);
    propagator->spare_table = hub_table_create(level->acoustic_graph);
    return propagator;
}

void propagator_destroy(Propagator *propagator)
{
    if (!propagator) {
        return;
    }
    ARRAY_FREE(&propagator->air.near);
    ARRAY_FREE(&propagator->air.passable.doors);
    ARRAY_FREE(&propagator->crossed.doors);
    ARRAY_FREE(&propagator->promising);
    ARRAY_FREE(&propagator->exits);
    hub_table_free(&propagator->source_table);
    hub_table_free(&propagator->listener_table);
    hub_table_free(&propagator->spare_table);
    door_search_free(&propagator->door_search);
    site_cache_reset(&propagator->sites, 0);
    reverb_field_free(&propagator->field);
    enclosure_free_propagators(&propagator->interiors);
    free(propagator);
}

void propagator_move_level(Propagator *propagator, const Level *level)
{
    assert(level->acoustic_graph == propagator->air.graph);
    propagator->level = level;
}

void propagator_keep_sites(Propagator *propagator, uint32_t count)
{
    site_cache_reset(&propagator->sites, count);
}

// What encloses an end may move, and the level's field is taken outside it.
static PathEnd in_level(PathEnd end, const Enclosure *enclosure)
{
    return enclosure->piece ? path_end(enclosure->start) : end;
}

void propagator_set_source_end(Propagator *propagator, PathEnd source, float range_m)
{
    propagator->source = source.at;
    propagator->enclosure = enclosure_find(propagator->obstacles, source.at);
    propagator->enters = in_level(source, &propagator->enclosure);
    propagator->is_struck = false;
    bands_store(bands_all(0), propagator->structure_loss_db);
    propagator->range_m = range_m;
    propagator->is_located = propagator->table_filled = propagator->doors_started = false;
    propagator_limit_loss(propagator, PROPAGATION_MAX_LOSS_DB);
}

void propagator_set_source(Propagator *propagator, Vec3 source, float range_m)
{
    propagator_set_source_end(propagator, path_end(source), range_m);
}

void propagator_limit_loss(Propagator *propagator, float most_loss_db)
{
    assert(!propagator->is_located);
    propagator->field.faintest = power_from_db(-min_f(most_loss_db, PROPAGATION_MAX_LOSS_DB));
}

static void locate(Propagator *propagator, PathEnd end, Site *site, FieldEnd *field_end)
{
    site_find(propagator->level, &propagator->air, &propagator->sites, end, site);
    reverb_field_end(&propagator->field, site->at, site->sides, site->side_count, field_end);
}

static void locate_source(Propagator *propagator)
{
    if (!propagator->is_located) {
        reverb_field_begin(&propagator->field);
        locate(propagator, propagator->enters, &propagator->origin, &propagator->field.source);
        propagator->is_located = true;
    }
}

bool propagator_strike_floor(Propagator *propagator, float airborne_gain_db)
{
    Underside underside;
    if (propagator->enclosure.piece ||
        !transmission_find_underside(propagator->level, surfaces_stand_off(propagator->air.rays, propagator->source),
                                     &underside)) {
        return false;
    }
    propagator->enters = path_end(underside.at);
    propagator->is_struck = true;
    bands_store(bands_load(underside.loss_db) + bands_all(airborne_gain_db), propagator->structure_loss_db);
    propagator->is_located = propagator->table_filled = propagator->doors_started = false;
    return true;
}

const Path *propagator_air_path(Propagator *propagator)
{
    surfaces_ease_path(propagator->air.rays, &propagator->air_path);
    return &propagator->air_path;
}

static void add_reflections(const Propagator *propagator, const FieldEnd *listener, Bands reflected,
                            Propagation *result)
{
    const FieldEnd *source = &propagator->field.source;
    Losses *losses = &result->loss_db;
    Bands floor_gain = reverb_floor_gain(&source->sides[0].blend, source->at.y, &listener->sides[0].blend,
                                         listener->at.y, result->route_m);
    for (int band = 0; band < BAND_COUNT; band++) {
        // Out of view, the baked field has the floor's part already.
        float blocked_db = losses->diffraction[band] + losses->transmission[band];
        float in_view = blocked_db == 0 ? 1 : amplitude_from_db(-blocked_db);
        float gain = in_view * floor_gain[band] + reflected[band] * power_from_db(min_f(losses->total[band], 300));
        losses->reflections[band] = 0 - db_from_power(1 + gain);
        losses->transmission[band] += propagator->structure_loss_db[band];
        losses->total[band] += propagator->structure_loss_db[band] + losses->reflections[band];
    }
    float speed_m_per_s = propagator->level->def->acoustics.speed_of_sound_m_per_s;
    bands_store(source->decay_m / speed_m_per_s, result->source_decay_s);
    bands_store(listener->decay_m / speed_m_per_s, result->listener_decay_s);
}

static void add_direction(Propagator *propagator, Vec3 listener, Vec3 off_surface, Propagation *result)
{
    Vec3 source = propagator->source;
    Path *path = &propagator->air_path;
    if (propagator->is_struck) {
        path->count = 0;
        result->path_m = INFINITY;
    } else if (path->count > 0) {
        path->points[0] = source;
        path->points[path->count - 1] = listener;
    }
    bool straight = result->bend_count == 0;
    result->arrives_from = vec3_unit_or(vec3_sub(result->last_corner, off_surface), vec3(0, 1, 0));
    result->last_corner = straight ? source : result->last_corner;
    result->storey_entry = straight ? source : result->storey_entry;
    result->apparent_at = straight ? source : vec3_add_scaled(listener, result->arrives_from, result->route_m);
    result->delay_s = result->route_m / propagator->level->def->acoustics.speed_of_sound_m_per_s;
}

// Looks for routes only where they could be heard, and returns whether one could.
static bool find_useful_routes(Propagator *propagator, PathQuery *query, const float *most_loss_db)
{
    float useful_db[BAND_COUNT];
    bool is_heard = false;
    for (int band = 0; band < BAND_COUNT; band++) {
        // The floor can double the route's power.
        float most_db = most_loss_db[band] - propagator->structure_loss_db[band] + HALF_POWER_DB;
        useful_db[band] = most_db + HALF_POWER_DB;
        is_heard |= query->reflected[band] > power_from_db(-most_db);
    }
    if (!is_heard) {
        query->useful_db = useful_db;
        routes_find(propagator, query);
        query->useful_db = NULL;
        for (int band = 0; band < BAND_COUNT; band++) {
            is_heard |= query->result->loss_db.total[band] < useful_db[band];
        }
        if (!is_heard || !query->left_out_a_route) {
            return is_heard;
        }
    }
    routes_find(propagator, query); // whatever is heard is the same for any ear
    return true;
}

// A diffuse field is nowhere much louder than at its source.
float propagator_most_reflected(Propagator *propagator)
{
    locate_source(propagator);
    const FieldEnd *source = &propagator->field.source;
    float most = enclosure_most_reflected(propagator);
    for (const FieldSide *side = source->sides; side < source->sides + source->side_count; side++) {
        most = max_f(most, 2 * bands_max(reverb_between(propagator->level->reverb, &side->blend, &side->blend)));
    }
    return most;
}

static bool reach_through_level(Propagator *propagator, PathQuery *query, const float *most_loss_db)
{
    Propagation *result = query->result;
    query->reflected = reverb_field_at(&propagator->field, query->field_end);

    Vec3 source = propagator->is_struck ? propagator->origin.at : propagator->enclosure.start;
    result->direct_m = vec3_distance(source, query->enclosure.start);
    if (!most_loss_db) {
        routes_find(propagator, query);
    } else if (!find_useful_routes(propagator, query, most_loss_db)) {
        return false;
    }
    const float *sealed_db = query->sealed_db;
    bool is_sealed = sealed_db[BAND_MID] > 0 && isfinite(sealed_db[BAND_MID]);
    add_reflections(propagator, query->field_end,
                    is_sealed ? query->reflected * bands_from_loss(sealed_db) : query->reflected, result);
    if (propagator->enclosure.piece || query->enclosure.piece) {
        if (!enclosure_add_losses(propagator, &query->enclosure, *query->first_corner, most_loss_db, result)) {
            return false;
        }
        result->direct_m = vec3_distance(propagator->is_struck ? source : propagator->source, query->enclosure.at);
        result->route_m = max_f(result->route_m, result->direct_m);
        result->path_m = max_f(result->path_m, result->direct_m);
    }
    return true;
}

// Nothing outside gets between the two. The level only counts where it adds to the sound, as a hall does through a
// lift's open sides.
static void reach_in_one_enclosure(Propagator *propagator, PathQuery *query)
{
    Vec3 listener = query->enclosure.at;
    Propagation inside;
    enclosure_reach_inside(propagator, listener, &inside, NULL);
    if (!reach_through_level(propagator, query, inside.loss_db.total) ||
        inside.loss_db.total[BAND_MID] <= query->result->loss_db.total[BAND_MID]) {
        enclosure_reach_inside(propagator, listener, query->result, query->heard_by);
    }
}

static bool reach(Propagator *propagator, PathEnd end, const float *most_loss_db, Propagation *result, Path *heard_by)
{
    Vec3 listener = end.at;
    float sealed_db[BAND_COUNT];
    Box seal;
    Vec3 first_corner = listener;
    Enclosure enclosure = enclosure_find(propagator->obstacles, listener);
    Site site;
    FieldEnd field_end;
    locate_source(propagator);
    locate(propagator, in_level(end, &enclosure), &site, &field_end);
    PathQuery query = {propagator->origin.at,
                       site.at,
                       &site,
                       &field_end,
                       .enclosure = enclosure,
                       .sealed_db = sealed_db,
                       .seal = &seal,
                       .result = result,
                       .first_corner = &first_corner,
                       .heard_by = heard_by};
    if (enclosure_holds_both(&enclosure, &propagator->enclosure)) {
        reach_in_one_enclosure(propagator, &query);
    } else if (!reach_through_level(propagator, &query, most_loss_db)) {
        return false;
    }
    add_direction(propagator, listener, enclosure.piece ? listener : query.listener, result);
    return result->direct_m <= propagator->range_m;
}

bool propagator_reach(Propagator *propagator, Vec3 listener, Propagation *result)
{
    return reach(propagator, path_end(listener), NULL, result, NULL);
}

bool propagator_reach_within(Propagator *propagator, PathEnd listener, const float most_loss_db[BAND_COUNT],
                             Propagation *result)
{
    return reach(propagator, listener, most_loss_db, result, NULL);
}

bool propagator_trace(Propagator *propagator, Vec3 listener, Propagation *result, Path *heard_by)
{
    return reach(propagator, path_end(listener), NULL, result, heard_by);
}
