#include "level/acoustics/reverb/bake/row.h"

#include <string.h>

// Clusters that are fainter than these to each other get only a mean, and no block at all.
#define FAINTEST_DETAILED_DB (-55.0F)
#define FAINTEST_BLOCK_DB (-88.0F)
// A smaller share of a level is not worth a ray.
#define LEAST_FLOOR_SHARE 0.05F
// Of a source's power, for a door that is out of its view.
#define FAINTEST_COUPLING 1e-6F

enum {
    MOST_COUPLINGS = 48,
    // The parts of a result.
    PARTNERS = 0,
    BLOCKS = 1,
    LEVELS = 2,
    COUPLINGS = 3,
    COUPLING_ENDS = 4,
    LIT_CUBES = 5,
};

static uint8_t level_of(float exitance_per_m2)
{
    float level_db = db_from_power(max_f(LEVEL_PER_EXITANCE_M2 * exitance_per_m2, 1e-20F));
    return (uint8_t)clamp_f((LOUDEST_LEVEL_DB - level_db) / LEVEL_STEP_DB + 0.5F, 0, SILENT_LEVEL);
}

static bool is_louder(float exitance_per_m2, float level_db)
{
    return LEVEL_PER_EXITANCE_M2 * exitance_per_m2 > power_from_db(level_db);
}

static void light_floors(const ReverbDraft *draft, const Cluster *cluster, RowScratch *scratch)
{
    for (; scratch->floors.count > 0; scratch->floors.count--) {
        scratch->floor_places[END_OF(scratch->floors)[-1]] = 0;
    }
    scratch->floor_exitance.count = 0;
    for (uint32_t place = 0; place < cluster[1].first_probe - cluster->first_probe; place++) {
        const Transfers *view = &draft->probe_views[cluster->first_probe + place];
        for (const Transfer *seen = view->items; seen < END_OF(*view); seen++) {
            const Surface *surface = &draft->surfaces[seen->patch];
            if (!surface->is_floor) {
                continue;
            }
            if (scratch->floor_places[seen->patch] == 0) {
                ARRAY_PUSH(&scratch->floors, seen->patch);
                ARRAY_PUSH(&scratch->floor_exitance, (Lanes){0});
                scratch->floor_places[seen->patch] = scratch->floors.count;
            }
            Lanes *lanes = &scratch->floor_exitance.items[scratch->floor_places[seen->patch] - 1];
            lanes->probes[place / 4][place % 4] =
                seen->weights[BAND_MID] * surface->reflectance[BAND_MID] / surface->area_m2;
        }
    }
}

static Lanes gather_floors(const RowScratch *scratch, const Transfers *view)
{
    Lanes sum = {0};
    for (const Transfer *seen = view->items; seen < END_OF(*view); seen++) {
        uint32_t place = scratch->floor_places[seen->patch];
        if (place > 0) {
            lanes_add(&sum, &scratch->floor_exitance.items[place - 1], transfer_weights(*seen));
        }
    }
    return sum;
}

// Returns whether any of them can be heard.
static bool add_levels(const ReverbDraft *draft, const Cluster *cluster, const Cluster *partner, RowScratch *scratch)
{
    bool shares_floor = lanes_any(gather_floors(scratch, &draft->cluster_views[partner - draft->clusters.items]));
    bool is_heard = false;
    for (uint32_t listener = partner->first_probe; listener < partner[1].first_probe; listener++) {
        Lanes all = solver_gather(&scratch->solver, &draft->probe_views[listener]);
        Lanes floors = shares_floor ? gather_floors(scratch, &draft->probe_views[listener]) : (Lanes){0};
        for (uint32_t place = 0; place < cluster[1].first_probe - cluster->first_probe; place++) {
            float exitance_per_m2 = lanes_probe(&all, place);
            if (lanes_probe(&floors, place) > LEAST_FLOOR_SHARE * exitance_per_m2 &&
                reverb_in_view(draft, draft->places[cluster->first_probe + place].at, draft->places[listener].at)) {
                exitance_per_m2 -= lanes_probe(&floors, place);
            }
            is_heard |= is_louder(exitance_per_m2, FAINTEST_BLOCK_DB);
            ARRAY_PUSH(&scratch->levels, level_of(exitance_per_m2));
        }
    }
    return is_heard;
}

// The two ways between probes of one cluster come from different lanes, and differ by what was left unshot.
static void make_reciprocal(uint8_t *levels, uint32_t size)
{
    for (uint32_t i = 0; i < size; i++) {
        for (uint32_t j = 0; j < i; j++) {
            levels[i * size + j] = levels[j * size + i];
        }
    }
}

static void add_block(const ReverbDraft *draft, uint32_t index, uint32_t partner, RowScratch *scratch)
{
    const Cluster *cluster = &draft->clusters.items[index];
    Bands mean = solver_gather(&scratch->solver, &draft->cluster_views[partner]).mean;
    if (!is_louder(bands_max(mean), FAINTEST_BLOCK_DB)) {
        return;
    }
    Block block = {NO_LEVELS, {level_of(mean[BAND_LOW]), level_of(mean[BAND_MID]), level_of(mean[BAND_HIGH])}, 0};
    if (is_louder(mean[BAND_MID], FAINTEST_DETAILED_DB)) {
        block.first_level = scratch->levels.count;
        if (!add_levels(draft, cluster, &draft->clusters.items[partner], scratch)) {
            scratch->levels.count = block.first_level;
            return;
        }
        if (partner == index) {
            make_reciprocal(&scratch->levels.items[block.first_level], cluster[1].first_probe - cluster->first_probe);
        }
    }
    ARRAY_PUSH(&scratch->blocks, block);
    ARRAY_PUSH(&scratch->kept_partners, partner);
}

static float direct_per_m2(const ReverbDraft *draft, uint32_t doorway, Vec3 at)
{
    const AcousticGraph *graph = draft->level->acoustic_graph;
    float direct = aperture_direct_per_m2(&draft->door_faces[doorway], at);
    return direct > 0 && reverb_in_view(draft, at, graph->nodes[graph->doorways[doorway].node].at) ? direct : 0;
}

static void couple_probe(const ReverbDraft *draft, uint32_t probe, uint32_t place, RowScratch *scratch)
{
    scratch->candidates.count = scratch->strongest.count = 0;
    for (uint32_t i = 0; i < scratch->doorways.count; i++) {
        const Lanes *lanes = &scratch->on_doorways.items[i];
        Coupling coupling = {.doorway = (uint32_t)scratch->doorways.items[i]};
        Bands reflected = lanes->mean * (lanes_probe(lanes, place) / max_f(lanes->mean[BAND_MID], 1e-20F));
        bands_store(reflected, coupling.reflected_per_m2);
        coupling.direct_per_m2 = direct_per_m2(draft, coupling.doorway, draft->places[probe].at);
        float share = draft->door_faces[coupling.doorway].area_m2 * (coupling.direct_per_m2 + reflected[BAND_MID]);
        if (share > (coupling.direct_per_m2 > 0 ? 0 : FAINTEST_COUPLING)) {
            heap_push(&scratch->strongest, scratch->candidates.count, 1 / share);
            ARRAY_PUSH(&scratch->candidates, coupling);
        }
    }
    for (uint32_t kept = 0; scratch->strongest.count > 0 && kept < MOST_COUPLINGS; kept++) {
        ARRAY_PUSH(&scratch->couplings, scratch->candidates.items[heap_pop(&scratch->strongest).id]);
    }
    scratch->coupling_ends[place] = scratch->couplings.count;
}

static void couple_to_doors(const ReverbDraft *draft, const Cluster *cluster, RowScratch *scratch)
{
    scratch->on_doorways.count = 0;
    for (const uint64_t *doorway = scratch->doorways.items; doorway < END_OF(scratch->doorways); doorway++) {
        ARRAY_PUSH(&scratch->on_doorways, solver_gather(&scratch->solver, &draft->doorway_views[*doorway]));
    }
    for (uint32_t probe = cluster->first_probe; probe < cluster[1].first_probe; probe++) {
        couple_probe(draft, probe, probe - cluster->first_probe, scratch);
    }
}

static void list_lit_cubes(const RowIndex *index, RowScratch *scratch)
{
    scratch->lit_cubes.count = 0;
    for (const uint32_t *lit = scratch->solver.lit.items; lit < END_OF(scratch->solver.lit); lit++) {
        scratch->has_cube[index->cube_of_surface[*lit]] = true;
    }
    const uint8_t *end = scratch->has_cube + index->cubes.count;
    for (uint8_t *has = scratch->has_cube; (has = memchr(has, true, (size_t)(end - has))); *has = false) {
        ARRAY_PUSH(&scratch->lit_cubes, index->cubes.items[has - scratch->has_cube]);
    }
}

void row_solve(const ReverbDraft *draft, const Job *job, const RowIndex *index, RowScratch *scratch)
{
    uint32_t cluster = job->index;
    scratch->kept_partners.count = scratch->blocks.count = scratch->levels.count = scratch->couplings.count = 0;
    memset(scratch->coupling_ends, 0, sizeof scratch->coupling_ends);
    solver_run(&scratch->solver, cluster);
    light_floors(draft, &draft->clusters.items[cluster], scratch);
    viewers_find(&index->clusters, &scratch->solver.lit, cluster, scratch->is_found, &scratch->partners);
    for (const uint64_t *partner = scratch->partners.items; partner < END_OF(scratch->partners); partner++) {
        add_block(draft, cluster, (uint32_t)*partner, scratch);
    }
    viewers_find(&index->doorways, &scratch->solver.lit, 0, scratch->is_found, &scratch->doorways);
    couple_to_doors(draft, &draft->clusters.items[cluster], scratch);
    list_lit_cubes(index, scratch);
    JOB_FINISH(job, BYTES_OF(scratch->kept_partners), BYTES_OF(scratch->blocks), BYTES_OF(scratch->levels),
               BYTES_OF(scratch->couplings), {scratch->coupling_ends, sizeof scratch->coupling_ends},
               BYTES_OF(scratch->lit_cubes));
}

ClusterRow row_read(const JobResult *result)
{
    ClusterRow row = {.coupling_ends = job_part(result, COUPLING_ENDS)};
    JOB_LIST(result, PARTNERS, &row.partners);
    JOB_LIST(result, BLOCKS, &row.blocks);
    JOB_LIST(result, LEVELS, &row.levels);
    JOB_LIST(result, COUPLINGS, &row.couplings);
    return row;
}

bool row_has_change(const JobResult *result, const Reuse *reuse)
{
    LIST(const LitCube) cubes;
    JOB_LIST(result, LIT_CUBES, &cubes);
    bool has_change = false;
    for (const LitCube *cube = cubes.items; cube < END_OF(cubes) && !has_change; cube++) {
        has_change = reuse_has_change_within(reuse, job_cube_bounds(vec3(cube->x, cube->y, cube->z), LIT_CUBE_M));
    }
    return has_change;
}

RowIndex row_index_create(const ReverbDraft *draft)
{
    uint32_t doorway_count = draft->level->acoustic_graph->counts.doorway_count;
    RowIndex index = {viewers_create(draft->cluster_views, draft->cluster_count, draft->surface_count),
                      viewers_create(draft->doorway_views, doorway_count, draft->surface_count),
                      .cube_of_surface = NEW_ARRAY(uint32_t, draft->surface_count)};
    IdMap place_of_cube = {0};
    for (uint32_t i = 0; i < draft->surface_count; i++) {
        Vec3 cube = job_cube_of(draft->surface_marks[i].bounds.min, LIT_CUBE_M);
        uint64_t key = place_hash(cube);
        if (id_map_get(&place_of_cube, key) == NO_ID) {
            id_map_set(&place_of_cube, key, index.cubes.count);
            ARRAY_PUSH(&index.cubes, (LitCube){(int16_t)cube.x, (int16_t)cube.y, (int16_t)cube.z});
        }
        index.cube_of_surface[i] = id_map_get(&place_of_cube, key);
    }
    id_map_free(&place_of_cube);
    return index;
}

void row_index_free(RowIndex *index)
{
    viewers_free(&index->clusters);
    viewers_free(&index->doorways);
    ARRAY_FREE(&index->cubes);
    free(index->cube_of_surface);
}

RowScratch row_scratch_create(const ReverbDraft *draft)
{
    uint32_t doorway_count = draft->level->acoustic_graph->counts.doorway_count;
    return (RowScratch){solver_create(draft), .floor_places = NEW_ARRAY(uint32_t, draft->surface_count),
                        .is_found = NEW_ARRAY(bool, max_u32(draft->cluster_count, doorway_count)),
                        .has_cube = NEW_ARRAY(uint8_t, draft->surface_count)};
}

void row_scratch_free(RowScratch *scratch)
{
    solver_free(&scratch->solver);
    ARRAY_FREE(&scratch->floor_exitance);
    ARRAY_FREE(&scratch->floors);
    free(scratch->floor_places);
    ARRAY_FREE(&scratch->on_doorways);
    ARRAY_FREE(&scratch->doorways);
    ARRAY_FREE(&scratch->partners);
    free(scratch->is_found);
    ARRAY_FREE(&scratch->candidates);
    ARRAY_FREE(&scratch->strongest);
    ARRAY_FREE(&scratch->kept_partners);
    ARRAY_FREE(&scratch->blocks);
    ARRAY_FREE(&scratch->levels);
    ARRAY_FREE(&scratch->couplings);
    free(scratch->has_cube);
    ARRAY_FREE(&scratch->lit_cubes);
}
