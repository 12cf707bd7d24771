#include "level/acoustics/reverb/layout.h"
#include "level/reuse.h"

#include "level/acoustics/layout.h"

// Anything greater is damage, and could overflow a sum.
#define GREATEST_VALUE 1e6F

static bool find_arrays(Reverb *reverb, const AcousticGraph *graph, BakeReader reader)
{
    const ReverbHeader *counts = BAKE_TAKE(&reader, ReverbHeader, 1);
    if (!counts || counts->revision != REVERB_REVISION || counts->node_count != graph->counts.node_count ||
        counts->doorway_count != graph->counts.doorway_count) {
        return false;
    }
    reverb->counts = *counts;
    reverb->places = BAKE_TAKE(&reader, ProbePlace, counts->probe_count);
    reverb->probes = BAKE_TAKE(&reader, Probe, counts->probe_count + UINT64_C(1));
    reverb->probe_of_node = BAKE_TAKE(&reader, uint32_t, counts->node_count);
    reverb->clusters = BAKE_TAKE(&reader, Cluster, counts->cluster_count + UINT64_C(1));
    reverb->block_partners = BAKE_TAKE(&reader, uint32_t, counts->block_count);
    reverb->blocks = BAKE_TAKE(&reader, Block, counts->block_count);
    reverb->couplings = BAKE_TAKE(&reader, Coupling, counts->coupling_count);
    reverb->door_faces = BAKE_TAKE(&reader, Aperture, counts->doorway_count);
    reverb->levels = BAKE_TAKE(&reader, uint8_t, counts->level_count);
    return bake_reader_is_at_end(&reader);
}

static bool are_amounts(const float *values, uint32_t count)
{
    bool valid = true;
    for (uint32_t i = 0; i < count; i++) {
        valid &= values[i] >= 0 && values[i] <= GREATEST_VALUE;
    }
    return valid;
}

static uint32_t cluster_size(const Reverb *reverb, uint32_t cluster)
{
    return reverb->clusters[cluster + 1].first_probe - reverb->clusters[cluster].first_probe;
}

static bool probe_is_valid(const Reverb *reverb, uint32_t index)
{
    const ReverbHeader *counts = &reverb->counts;
    const Probe *probe = &reverb->probes[index];
    bool valid = probe->cluster < counts->cluster_count &&
                 index - reverb->clusters[probe->cluster].first_probe < cluster_size(reverb, probe->cluster) &&
                 probe[0].first_coupling <= probe[1].first_coupling &&
                 probe[1].first_coupling <= counts->coupling_count && probe->neighbours[0] == index &&
                 reverb->places[index].spacing_m >= 0.1F && reverb->places[index].spacing_m <= GREATEST_VALUE &&
                 vec3_length(reverb->places[index].at) <= GREATEST_VALUE && fabsf(probe->floor_y_m) <= GREATEST_VALUE &&
                 are_amounts(probe->floor_reflectance, BAND_COUNT) && are_amounts(probe->decay_m, BAND_COUNT);
    for (uint32_t i = 0; valid && i < PROBE_NEIGHBOURS; i++) {
        valid = probe->neighbours[i] < counts->probe_count || probe->neighbours[i] == NO_PROBE;
    }
    return valid;
}

static bool cluster_is_valid(const Reverb *reverb, uint32_t index)
{
    const ReverbHeader *counts = &reverb->counts;
    const Cluster *cluster = &reverb->clusters[index];
    bool valid = cluster_size(reverb, index) <= CLUSTER_MAX_PROBES &&
                 cluster[0].first_block <= cluster[1].first_block && cluster[1].first_block <= counts->block_count;
    for (uint32_t i = cluster[0].first_block; valid && i < cluster[1].first_block; i++) {
        uint32_t partner = reverb->block_partners[i];
        uint64_t first = reverb->blocks[i].first_level;
        valid = partner < counts->cluster_count &&
                (first == NO_LEVELS ||
                 first + (uint64_t)cluster_size(reverb, index) * cluster_size(reverb, partner) <= counts->level_count);
    }
    return valid;
}

static bool is_valid(const Reverb *reverb, const AcousticGraph *graph)
{
    const ReverbHeader *counts = &reverb->counts;
    bool valid = true;
    for (const Aperture *face = reverb->door_faces; face < reverb->door_faces + counts->doorway_count; face++) {
        valid &= are_amounts((float[]){face->area_m2, face->half_width_m, face->half_height_m,
                                       vec3_length(face->centre), vec3_length(face->normal), vec3_length(face->across)},
                             6);
    }
    for (uint32_t i = 0; i < counts->node_count; i++) {
        valid &= reverb->probe_of_node[i] < counts->probe_count || graph->nodes[i].edge != NO_EDGE;
    }
    for (uint32_t i = 0; i < counts->cluster_count; i++) {
        valid &= cluster_is_valid(reverb, i);
    }
    for (uint32_t i = 0; i < counts->probe_count; i++) {
        valid &= probe_is_valid(reverb, i);
    }
    for (const Coupling *coupling = reverb->couplings; coupling < reverb->couplings + counts->coupling_count;
         coupling++) {
        valid &= coupling->doorway < counts->doorway_count && graph->doorways[coupling->doorway].door != NO_DOOR &&
                 are_amounts(&coupling->direct_per_m2, 1) && are_amounts(coupling->reflected_per_m2, BAND_COUNT);
    }
    return valid;
}

Reverb *reverb_open(const AcousticGraph *graph, const void *bytes, size_t size, Error *error)
{
    Reverb *reverb = NEW(Reverb);
    if (!find_arrays(reverb, graph, reuse_skip_notes(bytes, size)) || !is_valid(reverb, graph)) {
        error_set(error, "the reflected field is damaged, or from another version");
        free(reverb);
        return NULL;
    }
    for (int level = 0; level < SILENT_LEVEL; level++) {
        reverb->level_roots[level] = power_from_db((LOUDEST_LEVEL_DB - LEVEL_STEP_DB * (float)level) / 4);
    }
    return reverb;
}

void reverb_close(Reverb *reverb)
{
    free(reverb);
}
