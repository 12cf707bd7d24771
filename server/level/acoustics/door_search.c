#include "level/acoustics/door_search.h"

#include "level/acoustics/transmission.h"

#define SILENCING_DB 120.0F

// Only doorways within range of the source have a state that is current.
typedef struct DoorwayState {
    float door_loss_db[BAND_COUNT];
    bool door_passes_air;
    bool in_range;

    Arrival shortest_queued;
    float least_kept_db; // in the middle band
    bool kept_by_air;
} DoorwayState;

void door_search_free(DoorSearch *search)
{
    ARRAY_FREE(&search->arrivals);
    ARRAY_FREE(&search->kept);
    ARRAY_FREE(&search->states);
    ARRAY_FREE(&search->frontier);
    ARRAY_FREE(&search->near);
}

static DoorwayState fresh_state(const Obstacles *obstacles, uint32_t door)
{
    const LevelDef *def = obstacles_level(obstacles)->def;
    const Material *material = &def->materials.items[def->doors.items[door].material];
    float open = obstacles_door_open(obstacles, door);
    DoorwayState state = {
        .door_passes_air = door_passes_air(material, open),
        .in_range = true,
        .shortest_queued.length_m = INFINITY,
        .least_kept_db = SILENCING_DB,
    };
    transmission_add_door(&def->doors.items[door], material, open, state.door_loss_db);
    return state;
}

static void reset(DoorSearch *search, const Obstacles *obstacles, const HubTable *source, float range_m)
{
    const AcousticGraph *graph = source->graph;
    while (search->states.count < graph->counts.doorway_count) {
        ARRAY_PUSH(&search->states, (DoorwayState){0});
    }
    for (uint32_t i = 0; i < search->near.count; i++) {
        search->states.items[search->near.items[i]].in_range = false;
    }
    spatial_hash_find(graph->doorway_places, source->owner.at, range_m, &search->near);
    for (uint32_t i = 0; i < search->near.count; i++) {
        uint32_t doorway = search->near.items[i];
        search->states.items[doorway] = fresh_state(obstacles, graph->doorways[doorway].door);
    }
    search->arrivals.count = search->kept.count = 0;
}

// Whatever was kept before is no longer than this, so it has to be better in some other way.
static bool beats_kept(const DoorwayState *state, const Arrival *arrival)
{
    return arrival->loss_db[BAND_MID] < state->least_kept_db || (arrival->by_air && !state->kept_by_air);
}

static bool beats(const Arrival *arrival, const Arrival *other)
{
    return arrival->length_m < other->length_m || arrival->loss_db[BAND_MID] < other->loss_db[BAND_MID] ||
           arrival->by_air > other->by_air;
}

// `arrival` has come as far as the doorway `entrance`. Takes it through the door.
static void pass_door(DoorSearch *search, const AcousticGraph *graph, Arrival arrival, uint32_t entrance, float range_m)
{
    arrival.doorway = entrance ^ 1;
    DoorwayState *state = &search->states.items[arrival.doorway];
    if (!state->in_range || arrival.length_m > range_m) {
        return;
    }
    arrival.length_m += vec3_distance(graph->nodes[graph->doorways[entrance].node].at,
                                      graph->nodes[graph->doorways[arrival.doorway].node].at);
    arrival.door_count++;
    arrival.by_air &= state->door_passes_air;
    for (int band = 0; band < BAND_COUNT; band++) {
        arrival.loss_db[band] += state->door_loss_db[band];
    }
    if (!beats_kept(state, &arrival) || !beats(&arrival, &state->shortest_queued)) {
        return;
    }
    if (arrival.length_m < state->shortest_queued.length_m) {
        state->shortest_queued = arrival;
    }
    heap_push(&search->frontier, search->arrivals.count, arrival.length_m);
    ARRAY_PUSH(&search->arrivals, arrival);
}

static void start_at_source(DoorSearch *search, const HubTable *source, float range_m)
{
    const AcousticGraph *graph = source->graph;
    for (uint32_t i = 0; i < search->near.count; i++) {
        const Doorway *doorway = &graph->doorways[search->near.items[i]];
        bool is_already_through = (int32_t)doorway->door == source->owner.door && source->owner.tie_count == 2;
        if (!is_already_through && endpoint_in_region(graph, &source->owner, graph->nodes[doorway->node].region)) {
            Endpoint entrance = endpoint_at_anchor(graph, doorway->node);
            Arrival arrival = {
                .before = NO_ARRIVAL, .length_m = hub_table_meet(source, &entrance).length_m, .by_air = true};
            pass_door(search, graph, arrival, search->near.items[i], range_m);
        }
    }
}

static void go_on_from(DoorSearch *search, const AcousticGraph *graph, uint32_t index, float range_m)
{
    const Arrival from = search->arrivals.items[index];
    const Doorway *doorway = &graph->doorways[from.doorway];
    for (uint32_t i = doorway[0].first_passage; i < doorway[1].first_passage; i++) {
        Arrival arrival = from;
        arrival.before = index;
        arrival.length_m += graph->passages[i].length_m;
        if (arrival.length_m > range_m) {
            break; // they are in order of length
        }
        pass_door(search, graph, arrival, graph->passages[i].doorway, range_m);
    }
}

void door_search_run(DoorSearch *search, const Obstacles *obstacles, const HubTable *source, float range_m)
{
    reset(search, obstacles, source, range_m);
    start_at_source(search, source, range_m);
    while (search->frontier.count > 0) {
        uint32_t index = heap_pop(&search->frontier).id;
        const Arrival *arrival = &search->arrivals.items[index];
        DoorwayState *state = &search->states.items[arrival->doorway];
        if (!beats_kept(state, arrival)) {
            continue;
        }
        state->least_kept_db = min_f(state->least_kept_db, arrival->loss_db[BAND_MID]);
        state->kept_by_air |= arrival->by_air;
        ARRAY_PUSH(&search->kept, index);
        if (arrival->door_count + 2 < ROUTE_MAX_DOORS) { // each end may stand in one more
            go_on_from(search, source->graph, index, range_m);
        }
    }
}

bool door_search_unpack(const DoorSearch *search, uint32_t arrival, const HubTable *source, HubTable *scratch,
                        Route *route, DoorSet *doors)
{
    const AcousticGraph *graph = source->graph;
    uint32_t exits[ROUTE_MAX_DOORS];
    uint32_t count = 0;
    for (; arrival != NO_ARRIVAL; arrival = search->arrivals.items[arrival].before) {
        exits[count++] = search->arrivals.items[arrival].doorway;
    }
    const HubTable *from = source;
    while (count-- > 0) {
        Endpoint entrance = endpoint_at_anchor(graph, graph->doorways[exits[count] ^ 1].node);
        Meeting meeting = hub_table_meet(from, &entrance);
        if (isinf(meeting.length_m) || !hub_table_unpack(from, meeting, route)) {
            return false;
        }
        const Doorway *way_out = &graph->doorways[exits[count]];
        route->points[route->count - 1].edge = graph->doorways[exits[count] ^ 1].frame_edge;
        if (!route_append(route, (Waypoint){graph->nodes[way_out->node].at, way_out->frame_edge})) {
            return false;
        }
        door_set_add(doors, (int32_t)way_out->door);
        Endpoint exit = endpoint_at_anchor(graph, way_out->node);
        hub_table_fill(scratch, &exit);
        from = scratch;
    }
    return true;
}
