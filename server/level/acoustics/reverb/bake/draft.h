// The reflected field while it is being baked, and the steps of the bake in their order. It is acoustic radiosity:
// every surface scatters by Lambert's law what it does not absorb. Each step's result depends on the level alone,
// never on the number of threads.
#pragma once

#include "base/bounds_tree.h"
#include "level/acoustics/layout.h"
#include "level/acoustics/reverb/bake/patches.h"
#include "level/acoustics/reverb/bake/transfers.h"
#include "level/acoustics/reverb/layout.h"

// Shares of the whole bake, for its progress bar.
#define TRACING_START 0.1F
#define VIEWS_START 0.25F
#define SOLVING_START 0.55F

// Steps of this share of a turn never line up.
#define GOLDEN_SHARE 0.618034F

// A patch, with the slivers that it took in.
typedef struct Surface {
    Bands reflectance;
    float area_m2;
    float travel_m;   // the mean length of the rays that leave it, with 0 for those that reach the sky
    float lost_share; // of what falls on it: absorbed, or reflected to the sky
    bool is_floor;
    bool is_buried;         // on the inside of a solid, if the mesh is wound the usual way
    Transfers form_factors; // the share of what it radiates that falls on each other patch
    Transfers through_wall; // the share of what falls on it that each patch behind it radiates
} Surface;

typedef LIST(Coupling) CouplingList;

// What the solver found for one cluster.
typedef struct ClusterRow {
    LIST(uint32_t) partners;
    LIST(const Block) blocks; // whose `first_level` counts from the start of `levels`
    LIST(const uint8_t) levels;
    CouplingList couplings;
    const uint32_t *coupling_ends; // of each of its probes among those
} ClusterRow;

typedef struct ReverbDraft {
    const Level *level;
    const AbsorptionZones *zones;
    const BakeContext *context;
    Reuse *reuse;

    ARRAY(Cluster) clusters; // and one more, which ends the last one's probes
    uint32_t cluster_count, probe_count;
    uint32_t clusters_by_sight; // which come before those of crevices
    ProbePlace *places;
    Probe *probes;
    uint32_t *probe_of_node;

    BoundsTree openings; // of the graph
    Patches patches;
    uint32_t surface_count;
    Surface *surfaces;
    Mark *surface_marks; // by their seeds
    Renumbering surface_renumbering;
    Transfers transfers; // which their rows point into

    // The share of all directions in which each patch is seen: by a probe, by a cluster's probes on average, and by
    // a door's face.
    Transfers *probe_views, *cluster_views, *doorway_views;
    Aperture *door_faces;

    ClusterRow *rows;
    ARRAY(Coupling) couplings;
} ReverbDraft;

void reverb_place_probes(ReverbDraft *draft);
void reverb_find_form_factors(ReverbDraft *draft);
void reverb_find_views(ReverbDraft *draft);
void reverb_find_decay(ReverbDraft *draft);
void reverb_tabulate(ReverbDraft *draft);

// Its rays add to the job's reach.
static inline ReverbDraft reverb_draft_for_job(const ReverbDraft *draft, const Job *job)
{
    ReverbDraft own = *draft;
    own.level = own.patches.level = job->level;
    return own;
}

// The share of the power that the air and any curtains leave on a ray.
Bands reverb_transmittance(const ReverbDraft *draft, Vec3 from, Vec3 direction, float length_m);
Bands reverb_reflectance(const ReverbDraft *draft, uint32_t material_id, Vec3 at, Vec3 normal);

// Longer than any straight line in a level.
static inline Vec3 reverb_ray_end(Vec3 from, Vec3 direction)
{
    return vec3_add_scaled(from, direction, 2 * LEVEL_MAX_EXTENT_M);
}

static inline bool reverb_in_view(const ReverbDraft *draft, Vec3 a, Vec3 b)
{
    return !rays_blocked(draft->level->rays, a, b, STOPS_WITH_DOORS_SHUT);
}
