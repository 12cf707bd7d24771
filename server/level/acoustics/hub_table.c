#include "level/acoustics/hub_table.h"

#include <string.h>

HubTable hub_table_create(const AcousticGraph *graph)
{
    size_t count = graph->counts.node_count + 1;
    HubTable table = {.graph = graph, .scan = label_scan_choose(), .steps = NEW_ARRAY(uint16_t, count)};
    memset(table.steps, 0xFF, count * sizeof *table.steps);
    return table;
}

void hub_table_free(HubTable *table)
{
    free(table->steps);
}

void hub_table_fill(HubTable *table, const Endpoint *owner)
{
    uint16_t *steps = table->steps;
    for (uint32_t tie = 0; tie < table->owner.tie_count; tie++) {
        Label label = graph_label(table->graph, table->owner.ties[tie].node);
        for (uint32_t i = 0; i < label.count; i++) {
            steps[label.keys[i] >> HOP_BITS] = NO_WAY_STEPS;
        }
    }
    table->owner = *owner;
    for (uint32_t tie = 0; tie < owner->tie_count; tie++) {
        Label label = graph_label(table->graph, owner->ties[tie].node);
        Offset offset = owner->ties[tie].offset;
        for (uint32_t i = 0; i < label.count; i++) {
            uint32_t hub = label.keys[i] >> HOP_BITS;
            steps[hub] = (uint16_t)min_u32(steps[hub], entry_steps(label.values[i], offset));
        }
    }
}

Meeting hub_table_meet(const HubTable *table, const Endpoint *other)
{
    Meeting meeting = {.length_m = INFINITY};
    uint32_t least_steps = NO_WAY_STEPS;
    for (uint32_t tie = 0; tie < other->tie_count; tie++) {
        Label label = graph_label(table->graph, other->ties[tie].node);
        STAT[3] += label.count; // KNOB
        uint32_t best = table->scan(table->steps, label, other->ties[tie].offset);
        if (best >> ENTRY_INDEX_BITS < least_steps) {
            least_steps = best >> ENTRY_INDEX_BITS;
            meeting.length_m = max_f(0, (float)least_steps - 2 * BIAS_STEPS) / STEPS_PER_M;
            meeting.hub = label.keys[best % MAX_LABEL_ENTRIES] >> HOP_BITS;
            meeting.far_anchor = other->ties[tie].node;
        }
    }
    return meeting;
}

// Null where the label lacks the hub.
static const uint32_t *find_key(Label label, uint32_t hub)
{
    if (label.count == 0) {
        return NULL;
    }
    const uint32_t *key = label.keys;
    for (uint32_t count = label.count; count > 1; count -= count / 2) {
        key += key[count / 2] >> HOP_BITS <= hub ? count / 2 : 0;
    }
    return *key >> HOP_BITS == hub ? key : NULL;
}

// Lists the nodes from `node` to the hub, both included. Returns how many, or 0 where they do not fit.
static uint32_t climb(const AcousticGraph *graph, uint32_t node, uint32_t hub, uint32_t nodes[PATH_MAX_POINTS])
{
    for (uint32_t count = 0; count < PATH_MAX_POINTS;) {
        nodes[count++] = node;
        if (node == hub) {
            return count;
        }
        const uint32_t *key = find_key(graph_label(graph, node), hub);
        if (!key) {
            break;
        }
        node = graph->hops[graph->nodes[node].first_hop + *key % MAX_HOPS];
    }
    return 0;
}

static uint32_t near_anchor(const HubTable *table, uint32_t hub)
{
    const Tie *ties = table->owner.ties;
    if (table->owner.tie_count == 1) {
        return ties[0].node;
    }
    Label label = graph_label(table->graph, ties[0].node);
    const uint32_t *key = find_key(label, hub);
    bool first_gave_it = key && entry_steps(label.values[key - label.keys], ties[0].offset) == table->steps[hub];
    return ties[first_gave_it ? 0 : 1].node;
}

bool hub_table_unpack(const HubTable *table, Meeting meeting, Route *route)
{
    const AcousticGraph *graph = table->graph;
    uint32_t up[PATH_MAX_POINTS];
    uint32_t down[PATH_MAX_POINTS];
    uint32_t up_count = climb(graph, near_anchor(table, meeting.hub), meeting.hub, up);
    uint32_t down_count = climb(graph, meeting.far_anchor, meeting.hub, down);
    if (up_count == 0 || down_count == 0 || route->count + up_count + down_count > PATH_MAX_POINTS) {
        return false;
    }
    // The two ways may join before the hub.
    while (up_count > 1 && down_count > 1 && up[up_count - 2] == down[down_count - 2]) {
        up_count--;
        down_count--;
    }
    for (uint32_t i = 0; i + 1 < up_count + down_count; i++) {
        const Node *node = &graph->nodes[i < up_count ? up[i] : down[up_count + down_count - 2 - i]];
        route_append(route, (Waypoint){node->at, node->edge});
    }
    return true;
}
