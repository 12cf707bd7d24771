#include "level/acoustics/layout.h"
#include "level/reuse.h"

// A larger door has more doorways.
#define FARTHEST_DOORWAY_M 8.0F
#define EDGE_MARK_CELL_M 2.5F
#define SHORTEST_MARKED_M 0.25F
#define SHORTEST_MARKED_GENTLE_M 1.0F

enum {
    MAX_EDGE_MARKS = 1 << 26
};

static bool find_arrays(AcousticGraph *graph, BakeReader reader)
{
    const GraphHeader *counts = BAKE_TAKE(&reader, GraphHeader, 1);
    if (!counts || counts->revision != ACOUSTIC_GRAPH_REVISION || counts->node_count > MAX_NODES) {
        return false;
    }
    graph->counts = *counts;
    graph->edges = BAKE_TAKE(&reader, DiffractionEdge, counts->edge_count);
    graph->nodes = BAKE_TAKE(&reader, Node, counts->node_count + 1);
    graph->keys = BAKE_TAKE(&reader, uint32_t, counts->entry_count);
    graph->values = BAKE_TAKE(&reader, uint32_t, counts->entry_count);
    graph->hops = BAKE_TAKE(&reader, HubHop, counts->hop_count);
    graph->doorways = BAKE_TAKE(&reader, Doorway, counts->doorway_count + UINT64_C(1));
    graph->passages = BAKE_TAKE(&reader, DoorwayLink, counts->passage_count);
    graph->openings = BAKE_TAKE(&reader, Aperture, counts->opening_count);
    graph->key_overflows = BAKE_TAKE(&reader, uint8_t, counts->entry_count);
    return bake_reader_is_at_end(&reader);
}

static bool is_place(Vec3 point)
{
    return vec3_in_world(vec3_scale(point, 0.5F)); // an anchor may float beyond the world's last wall
}

static bool is_unit(Vec3 v)
{
    return fabsf(vec3_length_squared(v) - 1) < 0.01F;
}

// The facets of carvings get none. They are most of a detailed level's edges, and no search has the rays to go round
// them one by one.
static uint32_t mark_count(const DiffractionEdge *edge)
{
    if (edge->length_m < (edge_is_gentle(edge) ? SHORTEST_MARKED_GENTLE_M : SHORTEST_MARKED_M)) {
        return 0;
    }
    return 1 + (uint32_t)(edge->length_m / EDGE_MARK_SPACING_M);
}

static bool edges_are_valid(const AcousticGraph *graph)
{
    uint64_t marks = 0;
    for (uint32_t i = 0; i < graph->counts.edge_count; i++) {
        const DiffractionEdge *edge = &graph->edges[i];
        if (!(is_place(edge->start) && is_unit(edge->along) && is_unit(edge->inward) &&
              is_unit(vec3(edge->half_cos, edge->half_sin, 0)) && edge->length_m >= 0 &&
              edge->length_m <= 2 * LEVEL_MAX_EXTENT_M)) {
            return false;
        }
        for (int n = 0; n < EDGE_NEIGHBOUR_COUNT; n++) {
            uint32_t other = edge->neighbours[n];
            if (other != NO_EDGE && other >= graph->counts.edge_count) {
                return false;
            }
        }
        marks += mark_count(edge);
    }
    return marks <= MAX_EDGE_MARKS;
}

static bool node_is_valid(const AcousticGraph *graph, const Node *node)
{
    const GraphHeader *counts = &graph->counts;
    const Node *next = node + 1;
    if (!is_place(node->at) || (node->edge != NO_EDGE && node->edge >= counts->edge_count) ||
        node->first_entry > next->first_entry || next->first_entry > counts->entry_count ||
        next->first_entry - node->first_entry > MAX_LABEL_ENTRIES || node->first_hop > next->first_hop ||
        next->first_hop > counts->hop_count) {
        return false;
    }
    bool sound = true;
    for (uint32_t i = node->first_entry; i < next->first_entry; i++) {
        sound &= graph->keys[i] >> HUB_SHIFT < counts->node_count;
    }
    for (uint32_t i = node->first_hop; i < next->first_hop; i++) {
        sound &= graph->hops[i].node < counts->node_count;
    }
    return sound;
}

// Places among hops are checked as they are followed.
static bool nodes_are_valid(const AcousticGraph *graph)
{
    bool sound = true;
    for (uint32_t node = 0; node < graph->counts.node_count; node++) {
        sound &= node_is_valid(graph, &graph->nodes[node]);
    }
    return sound;
}

static bool doorways_are_valid(const AcousticGraph *graph, const LevelDef *def)
{
    const GraphHeader *counts = &graph->counts;
    bool sound = counts->doorway_count % 2 == 0;
    for (uint32_t i = 0; i < counts->doorway_count; i++) {
        const Doorway *doorway = &graph->doorways[i];
        sound &= doorway->frame_edge == NO_EDGE || doorway->frame_edge < counts->edge_count;
        sound &= doorway->node < counts->node_count && doorway->door == graph->doorways[i & ~1U].door;
        sound &= doorway->door == NO_DOOR
                     ? doorway->wall_triangle < def->mesh.triangles.count && isfinite(doorway->wall_thickness_m)
                     : (uint32_t)doorway->door < def->doors.count;
        sound &=
            doorway[0].first_passage <= doorway[1].first_passage && doorway[1].first_passage <= counts->passage_count;
    }
    for (uint32_t i = 0; i < counts->passage_count; i++) {
        const DoorwayLink *passage = &graph->passages[i];
        sound &= passage->doorway < counts->doorway_count && passage->length_m >= 0 && isfinite(passage->length_m);
    }
    return sound;
}

static bool openings_are_valid(const AcousticGraph *graph)
{
    bool sound = true;
    for (const Aperture *opening = graph->openings; opening < graph->openings + graph->counts.opening_count;
         opening++) {
        sound &= is_place(opening->centre) && is_unit(opening->normal) && is_unit(opening->across) &&
                 is_place(vec3(opening->half_width_m, opening->half_height_m, opening->area_m2)) &&
                 opening->area_m2 > 0;
    }
    return sound;
}

static SpatialHash *index_anchors(const AcousticGraph *graph, uint32_t lowest_tier)
{
    SpatialHash *hash = spatial_hash_create(1.5F * anchor_spacing_m(lowest_tier));
    for (uint32_t i = 0; i < graph->counts.node_count; i++) {
        if (graph->nodes[i].edge == NO_EDGE && graph->nodes[i].tier >= lowest_tier) {
            spatial_hash_add(hash, i, graph->nodes[i].at);
        }
    }
    spatial_hash_freeze(hash);
    return hash;
}

SpatialHash *acoustic_graph_edge_marks(const DiffractionEdge *edges, uint32_t edge_count)
{
    SpatialHash *hash = spatial_hash_create(EDGE_MARK_CELL_M);
    for (uint32_t i = 0; i < edge_count; i++) {
        uint32_t count = mark_count(&edges[i]);
        for (uint32_t mark = 0; mark < count; mark++) {
            spatial_hash_add(hash, i, edge_point(&edges[i], edges[i].length_m * ((float)mark + 0.5F) / (float)count));
        }
    }
    spatial_hash_freeze(hash);
    return hash;
}

static void index_doorways(AcousticGraph *graph, const LevelDef *def)
{
    graph->doorway_reach_m = 1;
    for (const DoorDef *door = def->doors.items; door < END_OF(def->doors); door++) {
        float corner_m = vec3_distance(door->box.centre, box_corner(&door->box, 0));
        graph->doorway_reach_m =
            clamp_f(1.5F * corner_m + 2 * EDGE_STANDOFF_M, graph->doorway_reach_m, FARTHEST_DOORWAY_M);
    }
    graph->doorway_places = spatial_hash_create(2 * graph->doorway_reach_m);
    graph->next_doorway_in_region = NEW_ARRAY(uint32_t, graph->counts.doorway_count);
    for (uint32_t i = 0; i < graph->counts.doorway_count; i++) {
        const Node *node = &graph->nodes[graph->doorways[i].node];
        graph->next_doorway_in_region[i] = id_map_get(&graph->first_doorway_in_region, node->region);
        id_map_set(&graph->first_doorway_in_region, node->region, i);
        if (graph->doorways[i].door != NO_DOOR) {
            spatial_hash_add(graph->doorway_places, i, node->at);
        }
    }
    spatial_hash_freeze(graph->doorway_places);
}

static SpatialHash *index_openings(const AcousticGraph *graph)
{
    SpatialHash *hash = spatial_hash_create(8);
    for (uint32_t i = 0; i < graph->counts.opening_count; i++) {
        spatial_hash_add(hash, i, graph->openings[i].centre);
    }
    spatial_hash_freeze(hash);
    return hash;
}

static bool has_porous_mesh(const LevelDef *def)
{
    bool found = false;
    for (uint32_t i = 0; i < def->mesh.triangles.count; i++) {
        found |= !def->materials.items[def->mesh.triangles.items[i].material].airtight;
    }
    return found;
}

AcousticGraph *acoustic_graph_open(const LevelDef *def, const void *bytes, size_t size, Error *error)
{
    AcousticGraph *graph = NEW(AcousticGraph);
    if (!(find_arrays(graph, reuse_skip_notes(bytes, size)) && edges_are_valid(graph) && nodes_are_valid(graph) &&
          doorways_are_valid(graph, def) && openings_are_valid(graph))) {
        error_set(error, "the acoustic graph is damaged, or from another version");
        free(graph);
        return NULL;
    }
    for (uint32_t tier = 0; tier < ANCHOR_TIERS; tier++) {
        graph->anchors[tier] = index_anchors(graph, tier);
    }
    graph->edge_marks = acoustic_graph_edge_marks(graph->edges, graph->counts.edge_count);
    index_doorways(graph, def);
    graph->opening_places = index_openings(graph);
    graph->has_porous_mesh = has_porous_mesh(def);
    return graph;
}

void acoustic_graph_close(AcousticGraph *graph)
{
    if (!graph) {
        return;
    }
    for (uint32_t tier = 0; tier < ANCHOR_TIERS; tier++) {
        spatial_hash_destroy(graph->anchors[tier]);
    }
    spatial_hash_destroy(graph->edge_marks);
    spatial_hash_destroy(graph->doorway_places);
    spatial_hash_destroy(graph->opening_places);
    id_map_free(&graph->first_doorway_in_region);
    free(graph->next_doorway_in_region);
    free(graph);
}
