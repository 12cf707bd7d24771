#include "level/acoustics/chain.h"

// The graph goes round a door that stands proud of its wall, but a route that passes the door has no need to.
static void let_go_of_passable_doors(const Air *air, Route *chain)
{
    for (Waypoint *point = chain->points; point < chain->points + chain->count; point++) {
        if (point->edge != NO_EDGE &&
            door_set_has(&air->passable, (int32_t)(air->graph->edges[point->edge].of_door - 1))) {
            point->edge = NO_EDGE;
        }
    }
}

// Tightens the chain, which is complete, on to the end of the whole route.
static bool tighten_piece(Propagator *propagator, const Vec3 *hit_at)
{
    bool may_pass_doors = propagator->air.passable.doors.count > 0;
    if (may_pass_doors) {
        let_go_of_passable_doors(&propagator->air, &propagator->chain);
    }
    TightRoute *whole = &propagator->whole;
    TightRoute *piece = whole->taut.count > 0 ? &propagator->piece : whole;
    route_tighten(&propagator->air, &propagator->chain, may_pass_doors ? NULL : hit_at, piece);
    propagator->chain.count = 0;
    return piece == whole || (route_extend(&whole->taut, &piece->taut) && route_extend(&whole->clear, &piece->clear));
}

static bool append_via(Route *chain, const Endpoint *endpoint)
{
    return endpoint->via.edge == NO_EDGE || route_append(chain, endpoint->via);
}

static bool append_way(Route *chain, const HubTable *from, const Endpoint *to)
{
    Meeting meeting = hub_table_meet(from, to);
    return isfinite(meeting.length_m) && hub_table_unpack(from, meeting, chain);
}

// Takes the chain from the table's owner through a door or a wall.
static bool append_crossing(Propagator *propagator, const HubTable *from, uint32_t exit, Losses *in_walls)
{
    const AcousticGraph *graph = propagator->air.graph;
    const Doorway *in = &graph->doorways[exit ^ 1];
    const Doorway *out = &graph->doorways[exit];
    Route *chain = &propagator->chain;
    Endpoint entrance = endpoint_at_anchor(graph, in->node);
    if (!append_way(chain, from, &entrance)) {
        return false;
    }
    chain->points[chain->count - 1].edge = in->frame_edge;
    door_set_add(&propagator->air.passable, out->door);
    if (out->door == NO_DOOR) {
        door_search_add_wall(propagator->level->def, out, in_walls->transmission);
    }
    return (out->door != NO_DOOR || tighten_piece(propagator, NULL)) &&
           route_append(chain, (Waypoint){graph->nodes[out->node].at, out->frame_edge});
}

bool chain_build_route(Propagator *propagator, const PathQuery *query, Meeting last_stretch, const RayHit *hit,
                       Losses *in_walls)
{
    const AcousticGraph *graph = propagator->air.graph;
    Route *chain = &propagator->chain;
    chain->count = propagator->whole.taut.count = 0;
    route_append(chain, (Waypoint){query->source, NO_EDGE});
    append_via(chain, &propagator->origin.tied);
    door_set_clear(&propagator->air.passable);
    door_set_add(&propagator->air.passable, propagator->origin.tied.door);
    door_set_add(&propagator->air.passable, query->site->tied.door);

    const HubTable *from = &propagator->source_table;
    for (uint32_t i = propagator->exits.count; i-- > 0; from = &propagator->spare_table) {
        if (!append_crossing(propagator, from, propagator->exits.items[i], in_walls)) {
            return false;
        }
        Endpoint exit = endpoint_at_anchor(graph, graph->doorways[propagator->exits.items[i]].node);
        hub_table_fill(&propagator->spare_table, &exit);
    }
    bool is_direct = propagator->exits.count == 0;
    return (is_direct ? hub_table_unpack(from, last_stretch, chain) : append_way(chain, from, &query->site->tied)) &&
           append_via(chain, &query->site->tied) && route_append(chain, (Waypoint){query->listener, NO_EDGE}) &&
           tighten_piece(propagator, is_direct ? &hit->at : NULL);
}
