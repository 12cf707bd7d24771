// The routes for a blocked straight line: round with every door shut, over the top, and through doors and thin walls.
#include "level/acoustics/chain.h"
#include "level/acoustics/crest.h"
#include "level/acoustics/diversion.h"
#include "level/acoustics/pane.h"

// The graph's estimate of a length may be too long by this share, and by this much more for each end and each door.
#define ESTIMATE_SHARE 0.04F
#define ESTIMATE_M 1.0F
// Two estimates from the same ends err alike, so they can be told apart more finely.
#define RIVAL_SHARE 0.01F
#define RIVAL_M 0.4F

// A route with a detour of up to this, and this share of its length, may have missed a far smaller one.
#define GRAZING_M 3.0F
#define GRAZING_SHARE 0.05F
// No way could be much louder than one with this detour.
#define CLOSE_ENOUGH_M 0.0003F
// A route with less than this share of the reflections' power changes the level too little to search for.
#define DROWNED_SHARE 0.25F

enum {
    MOST_ROUTES = 12
};

// The routes that were tightened for one listener, with the graph's estimates for their lengths.
typedef struct Rivals {
    uint32_t count;
    Arrival tried[MOST_ROUTES];
} Rivals;

static float at_least_m(float estimate_m, uint32_t door_count)
{
    return estimate_m * (1 - ESTIMATE_SHARE) - ESTIMATE_M * (float)(2 + door_count);
}

static bool is_beaten(const Rivals *rivals, const Arrival *way)
{
    bool beaten = false;
    for (const Arrival *rival = rivals->tried; rival < rivals->tried + rivals->count; rival++) {
        bool beats = rival->length_m * (1 + RIVAL_SHARE) + RIVAL_M < way->length_m && rival->by_air >= way->by_air;
        for (int band = 0; band < BAND_COUNT; band++) {
            beats &= rival->loss_db[band] <= way->loss_db[band] + 0.01F;
        }
        beaten |= beats;
    }
    return beaten;
}

// `way` has the estimated length of the whole route.
static bool could_improve(const Propagator *propagator, PathQuery *query, const Rivals *rivals, const Arrival *way)
{
    float route_m = max_f(at_least_m(way->length_m, way->door_count), query->result->direct_m);
    if (route_m > propagator->range_m || is_beaten(rivals, way)) {
        return false;
    }
    return (!query->useful_db && way->by_air && route_m < query->result->path_m) ||
           path_query_could_be_louder(propagator, query, route_m, way->loss_db);
}

static bool is_grazing(const PathQuery *query, float route_m)
{
    return route_m - query->result->direct_m < GRAZING_M + GRAZING_SHARE * query->result->direct_m;
}

static void consider_pane(Propagator *propagator, const PathQuery *query, uint32_t exit, const float *wall_db)
{
    const AcousticGraph *graph = propagator->air.graph;
    if (pane_find_route(propagator->level, query->source, graph->nodes[graph->doorways[exit ^ 1].node].at,
                        graph->nodes[graph->doorways[exit].node].at, query->listener, wall_db[BAND_MID],
                        &propagator->chain)) {
        path_query_offer_plain_route(propagator, query, &propagator->chain, wall_db);
    }
}

static void consider_way(Propagator *propagator, const PathQuery *query, Arrival way, Meeting last_stretch,
                         const RayHit *hit, Rivals *rivals)
{
    Losses in_walls = {0};
    if (!chain_build_route(propagator, query, last_stretch, hit, &in_walls)) {
        return;
    }
    const TightRoute *route = &propagator->whole;
    Bending bending = diffraction_bending(&route->taut);
    if (bending.length_m > propagator->range_m) {
        return;
    }
    Losses losses =
        losses_of_length(&propagator->level->def->acoustics, query->result->direct_m, bending.length_m, bending);
    Losses bare = losses;
    bands_store(bands_load(in_walls.transmission), losses.transmission);
    way.by_air &=
        propagator->air.passable.doors.count == 0 || path_query_add_doors(propagator, query, &route->clear, &losses);
    if (way.by_air) {
        path_query_offer_air_path(propagator, query, &route->clear, route_length_m(&route->clear));
    }
    path_query_add_clutter(propagator, query, &route->clear, way.by_air && in_walls.transmission[BAND_MID] == 0,
                           &losses);
    path_query_offer_route(query, &route->taut, bending.length_m, &losses);
    for (int band = 0; band < BAND_COUNT; band++) {
        way.loss_db[band] = losses.transmission[band] + losses.diffraction[band] - bare.diffraction[band];
    }
    rivals->tried[rivals->count++] = way;
    if (propagator->exits.count == 1 && in_walls.transmission[BAND_MID] > 0 && is_grazing(query, bending.length_m)) {
        consider_pane(propagator, query, propagator->exits.items[0], in_walls.transmission);
    }
}

static void consider_doors_shut(Propagator *propagator, PathQuery *query, const RayHit *hit, Rivals *rivals)
{
    Meeting meeting = hub_table_meet(&propagator->source_table, &query->site->tied);
    Arrival way = {.length_m = meeting.length_m, .by_air = true};
    if (could_improve(propagator, query, rivals, &way)) {
        propagator->exits.count = 0;
        consider_way(propagator, query, way, meeting, hit, rivals);
    }
}

// How far one listener has got through the arrivals, which come shortest first.
typedef struct ArrivalCursor {
    uint32_t rank;
    float checked_to_m; // up to which a way with no loss could still be of use
    bool is_at_end, table_filled;
} ArrivalCursor;

static void note_if_promising(Propagator *propagator, PathQuery *query, const Rivals *rivals, uint32_t index,
                              ArrivalCursor *cursor)
{
    const AcousticGraph *graph = propagator->air.graph;
    Arrival way = propagator->door_search.arrivals.items[index];
    uint32_t node = graph->doorways[way.doorway].node;
    if (!endpoint_in_region(graph, &query->site->tied, graph->nodes[node].region)) {
        return;
    }
    float to_exit_m = way.length_m;
    way.length_m += vec3_distance(graph->nodes[node].at, query->listener);
    if (!could_improve(propagator, query, rivals, &way)) {
        return;
    }
    if (!cursor->table_filled) {
        hub_table_fill(&propagator->listener_table, &query->site->tied);
        cursor->table_filled = true;
    }
    Endpoint exit = endpoint_at_anchor(graph, node);
    heap_push(&propagator->promising, index, to_exit_m + hub_table_meet(&propagator->listener_table, &exit).length_m);
}

// Goes on until no later arrival could lead to a shorter way than the most promising one.
static void read_arrivals(Propagator *propagator, PathQuery *query, const Rivals *rivals, ArrivalCursor *cursor)
{
    DoorSearch *search = &propagator->door_search;
    for (; !cursor->is_at_end; cursor->rank++) {
        uint32_t index = door_search_find(search, cursor->rank);
        if (index == NO_ARRIVAL) {
            cursor->is_at_end = true;
            return;
        }
        const Arrival *arrival = &search->arrivals.items[index];
        if (propagator->promising.count > 0 && arrival->length_m > heap_least_cost(&propagator->promising)) {
            return;
        }
        if (arrival->length_m > cursor->checked_to_m) {
            Arrival lossless = {.door_count = arrival->door_count, .length_m = arrival->length_m, .by_air = true};
            cursor->is_at_end = !could_improve(propagator, query, rivals, &lossless);
            cursor->checked_to_m = arrival->length_m * (1 + ESTIMATE_SHARE);
        }
        note_if_promising(propagator, query, rivals, index, cursor);
    }
}

static void consider_doors(Propagator *propagator, PathQuery *query, const RayHit *hit, Rivals *rivals)
{
    DoorSearch *search = &propagator->door_search;
    if (!propagator->doors_started) {
        door_search_start(search, propagator->obstacles, &propagator->source_table,
                          min_f(propagator->range_m, PROPAGATION_MAX_ROUTE_M) * (1 + 2 * ESTIMATE_SHARE) +
                              4 * ESTIMATE_M);
        propagator->doors_started = true;
    }
    ArrivalCursor cursor = {.checked_to_m = query->result->direct_m};
    propagator->promising.count = 0;
    for (uint32_t tried = rivals->count; tried < MOST_ROUTES;) {
        read_arrivals(propagator, query, rivals, &cursor);
        if (propagator->promising.count == 0) {
            return;
        }
        HeapItem next = heap_pop(&propagator->promising);
        Arrival way = search->arrivals.items[next.id];
        way.length_m = next.cost;
        if (could_improve(propagator, query, rivals, &way)) {
            door_search_list_exits(search, next.id, &propagator->exits);
            consider_way(propagator, query, way, (Meeting){0}, hit, rivals);
            tried++;
        }
    }
}

// Worth its rays only over the ground or where the level hangs on a small detour, and where reflections do not drown
// the difference.
static void consider_crest(Propagator *propagator, const PathQuery *query, const RayHit *hit, bool has_route)
{
    const Propagation *result = query->result;
    Route *route = &propagator->chain;
    bool is_ground = hit->normal.y > GENTLE_NORMAL_Y;
    float longest_m =
        !has_route ? propagator->range_m : min_f(result->route_m, result->direct_m + propagator->air.audible_detour_m);
    if ((is_ground || (has_route && is_grazing(query, result->route_m))) &&
        longest_m > result->direct_m + CLOSE_ENOUGH_M &&
        crest_find(propagator->air.rays, query->source, query->listener, longest_m, route)) {
        path_query_offer_air_path(propagator, query, route, route_length_m(route));
        path_query_offer_plain_route(propagator, query, route, (float[BAND_COUNT]){0});
    }
}

static bool has_doorway(const AcousticGraph *graph, const Endpoint *endpoint)
{
    bool found = false;
    for (uint32_t i = 0; i < endpoint->tie_count; i++) {
        found |= id_map_get(&graph->first_doorway_in_region, graph->nodes[endpoint->ties[i].node].region) != NO_ID;
    }
    return found;
}

static void tie_ends(Propagator *propagator, const PathQuery *query)
{
    site_tie(propagator->level, &propagator->air, query->site);
    if (!propagator->table_filled) {
        site_tie(propagator->level, &propagator->air, &propagator->origin);
        hub_table_fill(&propagator->source_table, &propagator->origin.tied);
        propagator->table_filled = true;
    }
}

void ways_round_consider(Propagator *propagator, PathQuery *query, const RayHit *hit)
{
    tie_ends(propagator, query);
    float drowned_share = DROWNED_SHARE * query->reflected[BAND_MID] * square_f(query->result->direct_m);
    propagator->air.audible_detour_m = diffraction_detour_for_m(&propagator->level->def->acoustics, drowned_share);
    Rivals rivals;
    rivals.count = 0;
    consider_doors_shut(propagator, query, hit, &rivals);
    consider_crest(propagator, query, hit, rivals.count > 0);
    if (has_doorway(propagator->air.graph, &query->site->tied)) {
        consider_doors(propagator, query, hit, &rivals);
    }
}

void ways_round_divert(Propagator *propagator, PathQuery *query)
{
    Box seal = *query->seal; // which the ways tried may replace
    float sealed_m = query->result->route_m;
    Bands sealed_db = bands_load(query->sealed_db);
    tie_ends(propagator, query);
    propagator->air.audible_detour_m = 0; // or a search nearby would find the sealed way again
    door_set_clear(&propagator->air.passable);
    const Route *way = diversion_find(propagator, query, &seal);
    if (way) {
        path_query_offer_plain_route(propagator, query, way, (float[BAND_COUNT]){0});
    }
    if (has_doorway(propagator->air.graph, &query->site->tied)) {
        consider_doors(propagator, query, &(RayHit){.at = seal.centre}, &(Rivals){0});
    }
    // The reflections take the longer way too, and die away along it.
    float longer_m = max_f(query->result->route_m - sealed_m, 0);
    for (int band = 0; band < BAND_COUNT; band++) {
        query->sealed_db[band] = min_f(query->sealed_db[band] + DIVERTED_DB_PER_M * longer_m, sealed_db[band]);
    }
}
