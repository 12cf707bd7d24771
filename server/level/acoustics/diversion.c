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
    MOST_WAYS_UNPACKED = 256,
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

// An anchor from which both ways set out alike lies on a spur of another way.
static void note_anchor(Propagator *propagator, uint32_t node)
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
    IdArray *openings = &propagator->exits;
    spatial_hash_find(graph->opening_places, seal, FARTHEST_OPENING_M, openings);
    for (const uint32_t *opening = openings->items; opening < END_OF(*openings); opening++) {
        spatial_hash_find(graph->anchors[0], graph->openings[*opening].centre, IN_OPENING_M, near);
        for (const uint32_t *node = near->items; node < END_OF(*near); node++) {
            note_anchor(propagator, *node);
        }
    }
}

static bool crosses(Box box, float scale, float margin_m, Vec3 from, Vec3 to)
{
    for (int axis = 0; axis < 3; axis++) {
        box.half_m[axis] = box.half_m[axis] * scale + margin_m;
    }
    return box_clip_segment(&box, from, to, &(Span){0});
}

// A leg may brush a piece that sticks out of its doorway, or cross another piece of the same barricade.
static bool is_sealed(Propagator *propagator, const Box *seal, Vec3 from, Vec3 to)
{
    if (!crosses(*seal, 1, AROUND_SEAL_M, from, to)) {
        return false;
    }
    Losses losses = {0};
    Clutter clutter = {propagator->obstacles, .scratch = &propagator->barricades, .losses = &losses};
    if (!crosses(*seal, CORE_OF_SEAL, 0, from, to)) {
        clutter_add(&clutter, from, to);
        return clutter.sealed_db[BAND_MID] > DIVERSION_WORTH_DB;
    }
    return true;
}

// The graph may lead by the corners of a doorway that it only passes.
static void skip_corners_at(const Air *air, const Box *seal, Route *way)
{
    Waypoint *points = way->points;
    uint32_t kept = 1;
    for (uint32_t i = 1; i < way->count; i++) {
        bool is_needless = i + 1 < way->count && box_distance_m(seal, points[i].at) < AROUND_SEAL_M &&
                           !air_blocked(air, points[kept - 1].at, points[i + 1].at);
        points[kept] = points[i];
        kept += !is_needless;
    }
    way->count = kept;
}

// Finds the way from the table's owner to the anchor, unless that is sealed too.
static bool unpack_open_way(Propagator *propagator, const HubTable *table, const Endpoint *via, const Box *seal,
                            Route *way)
{
    way->count = 0;
    route_append(way, (Waypoint){table->owner.at, NO_EDGE});
    bool is_open = (table->owner.via.edge == NO_EDGE || route_append(way, table->owner.via)) &&
                   hub_table_unpack(table, hub_table_meet(table, via), way);
    skip_corners_at(&propagator->air, seal, way);
    for (uint32_t i = 1; is_open && i < way->count; i++) {
        is_open = !is_sealed(propagator, seal, way->points[i - 1].at, way->points[i].at);
    }
    return is_open;
}

bool diversion_find(Propagator *propagator, const PathQuery *query, const Box *seal)
{
    hub_table_fill(&propagator->listener_table, &query->site->tied);
    propagator->promising.count = 0;
    note_anchors_round(propagator, seal->centre);
    Route *chain = &propagator->chain;
    Route *onward = &propagator->piece.clear;
    for (int tried = 0; tried < MOST_WAYS_UNPACKED && propagator->promising.count > 0; tried++) {
        Endpoint via = endpoint_at_anchor(propagator->air.graph, heap_pop(&propagator->promising).id);
        if (unpack_open_way(propagator, &propagator->source_table, &via, seal, chain) &&
            unpack_open_way(propagator, &propagator->listener_table, &via, seal, onward)) {
            onward->count--; // the anchor again
            route_reverse(onward);
            return route_extend(chain, onward);
        }
    }
    return false;
}
