#include "level/acoustics/diversion.h"

#include "level/acoustics/clutter.h"

#define AROUND_SEAL_M 1.0F
#define CORE_OF_SEAL 0.6F
// Anchors of each tier are tried within this many times their spacing.
#define SEARCH_SPACINGS 5.0F
#define FARTHEST_OPENING_M 30.0F
#define IN_OPENING_M 0.75F
#define SPUR_COS 0.9F

enum {
    FIRST_TIER = 1,
    IS_GUESS = 1 << 30, // beside a node's number
    MOST_WAYS_UNPACKED = 256,
    MOST_BRUSHING_WAYS = 8,
};

static Vec3 heading_at(const AcousticGraph *graph, Meeting meeting)
{
    uint32_t value = graph_label(graph, meeting.far_anchor).values[meeting.far_entry];
    float fields[3];
    for (int i = 0; i < 3; i++) {
        fields[i] = (float)((int32_t)(value << (32 - (3 - i) * HEADING_BITS)) >> (32 - HEADING_BITS));
    }
    return vec3(fields[0], fields[1], fields[2]);
}

// By the straight lines at first, since most are never reached.
static void note_anchor(Propagator *propagator, uint32_t node)
{
    Vec3 at = propagator->air.graph->nodes[node].at;
    heap_push(&propagator->promising, node | IS_GUESS,
              vec3_distance(propagator->source_table.owner.at, at) +
                  vec3_distance(at, propagator->listener_table.owner.at));
}

// An anchor from which both ways set out alike lies on a spur of another way.
static void confirm_anchor(Propagator *propagator, uint32_t node)
{
    const AcousticGraph *graph = propagator->air.graph;
    Endpoint via = endpoint_at_anchor(graph, node);
    Meeting in = hub_table_meet(&propagator->source_table, &via);
    Meeting out = isfinite(in.length_m) ? hub_table_meet(&propagator->listener_table, &via) : in;
    if (in.length_m + out.length_m <= propagator->range_m) {
        Vec3 back = heading_at(graph, in);
        Vec3 on = heading_at(graph, out);
        if (vec3_dot(back, on) <= SPUR_COS * vec3_length(back) * vec3_length(on)) {
            heap_push(&propagator->promising, node, in.length_m + out.length_m);
        }
    }
}

// The one with the shortest way by it, or NO_ID.
static uint32_t take_anchor(Propagator *propagator)
{
    while (propagator->promising.count > 0) {
        uint32_t node = heap_pop(&propagator->promising).id;
        if (!(node & IS_GUESS)) {
            return node;
        }
        confirm_anchor(propagator, node ^ IS_GUESS);
    }
    return NO_ID;
}

static void note_anchors_round(Propagator *propagator, Vec3 seal)
{
    const AcousticGraph *graph = propagator->air.graph;
    IdArray *near = &propagator->air.near;
    for (uint32_t tier = FIRST_TIER; tier < ANCHOR_TIERS; tier++) {
        spatial_hash_find(graph->anchors[tier], seal, SEARCH_SPACINGS * anchor_spacing_m(tier), near);
        for (const uint32_t *node = near->items; node < END_OF(*near); node++) {
            if (graph->nodes[*node].tier == tier) {
                note_anchor(propagator, *node);
            }
        }
    }
}

static void note_openings_round(Propagator *propagator, const Box *seal)
{
    const AcousticGraph *graph = propagator->air.graph;
    IdArray *near = &propagator->air.near;
    IdArray *openings = &propagator->exits;
    spatial_hash_find(graph->opening_places, seal->centre, FARTHEST_OPENING_M, openings);
    for (const uint32_t *opening = openings->items; opening < END_OF(*openings); opening++) {
        Vec3 middle = graph->openings[*opening].centre;
        spatial_hash_find(graph->anchors[0], middle, IN_OPENING_M, near);
        for (const uint32_t *node = near->items; node < END_OF(*near) && !box_contains(seal, middle); node++) {
            note_anchor(propagator, *node);
        }
    }
}

static bool crosses(Box seal, float scale, const Route *way)
{
    for (int axis = 0; axis < 3; axis++) {
        seal.half_m[axis] *= scale;
    }
    bool is_crossed = false;
    for (uint32_t i = 1; i < way->count && !is_crossed; i++) {
        is_crossed = box_clip_segment(&seal, way->points[i - 1].at, way->points[i].at, &(Span){0});
    }
    return is_crossed;
}

// A way may brush a piece that sticks out of its doorway, or cross another piece of the same barricade.
static bool is_sealed(const Propagator *propagator, const Route *way)
{
    Losses losses = {0};
    Clutter clutter = {propagator->obstacles, .is_rough = true, .losses = &losses};
    clutter_add_pieces(&clutter, way);
    return clutter.sealed_db[BAND_MID] > DIVERSION_WORTH_DB;
}

// Of three points in a row, the one in the middle.
typedef bool MaySkip(const Box *seal, Vec3 before, Vec3 at, Vec3 after);

// The graph may lead by the corners of a doorway that it only passes.
static bool is_beside_seal(const Box *seal, Vec3 before, Vec3 at, Vec3 after)
{
    (void)before, (void)after;
    return box_distance_m(seal, at) < AROUND_SEAL_M;
}

static bool shortcut_misses_seal(const Box *seal, Vec3 before, Vec3 at, Vec3 after)
{
    (void)at;
    return !box_clip_segment(seal, before, after, &(Span){0});
}

static void skip_points(const Air *air, const Box *seal, MaySkip *may_skip, Route *way)
{
    Waypoint *points = way->points;
    uint32_t kept = 1;
    for (uint32_t i = 1; i < way->count; i++) {
        Vec3 before = points[kept - 1].at;
        bool is_needless = i + 1 < way->count && may_skip(seal, before, points[i].at, points[i + 1].at) &&
                           !air_blocked(air, before, points[i + 1].at);
        points[kept] = points[i];
        kept += !is_needless;
    }
    way->count = kept;
}

// From the table's owner to the anchor.
static bool unpack_way(Propagator *propagator, const HubTable *table, const Endpoint *via, const Box *seal, Route *way)
{
    way->count = 0;
    route_append(way, (Waypoint){table->owner.at, NO_EDGE});
    bool is_found = (table->owner.via.edge == NO_EDGE || route_append(way, table->owner.via)) &&
                    hub_table_unpack(table, hub_table_meet(table, via), way);
    skip_points(&propagator->air, seal, is_beside_seal, way);
    return is_found;
}

// Leaves it in the propagator's `chain`. Most ways lead through the seal, so only the first few that brush it are
// worth their rays.
static bool find_open_way(Propagator *propagator, const Box *seal)
{
    Route *chain = &propagator->chain;
    Route *onward = &propagator->piece.clear;
    int brushing = 0;
    for (int tried = 0; tried < MOST_WAYS_UNPACKED; tried++) {
        uint32_t anchor = take_anchor(propagator);
        if (anchor == NO_ID) {
            break;
        }
        Endpoint via = endpoint_at_anchor(propagator->air.graph, anchor);
        float core = brushing < MOST_BRUSHING_WAYS ? CORE_OF_SEAL : 1;
        if (unpack_way(propagator, &propagator->source_table, &via, seal, chain) && !crosses(*seal, core, chain) &&
            unpack_way(propagator, &propagator->listener_table, &via, seal, onward) && !crosses(*seal, core, onward)) {
            onward->count--; // the anchor again
            route_reverse(onward);
            if (route_extend(chain, onward) && !is_sealed(propagator, chain)) {
                return true;
            }
            brushing += crosses(*seal, 1, chain);
        }
    }
    return false;
}

const Route *diversion_find(Propagator *propagator, const PathQuery *query, const Box *seal)
{
    hub_table_fill(&propagator->listener_table, &query->site->tied);
    propagator->promising.count = 0;
    note_anchors_round(propagator, seal->centre);
    note_openings_round(propagator, seal);
    if (!find_open_way(propagator, seal)) {
        return NULL;
    }
    // Tightening knows nothing of the seal, and may pull the way back through it.
    Route *loose = &propagator->piece.clear;
    route_copy(loose, &propagator->chain);
    route_tighten(&propagator->air, &propagator->chain, NULL, &propagator->whole);
    if (!is_sealed(propagator, &propagator->whole.clear)) {
        return &propagator->whole.clear;
    }
    skip_points(&propagator->air, seal, shortcut_misses_seal, loose);
    return loose;
}
