#include "level/acoustics/reverb/bake/tracing.h"

#include "level/acoustics/reverb/bake/patch_rays.h"
#include "level/acoustics/transmission.h"
#include "level/scatter.h"

// A designer who builds in masonry means it to cost its stated loss on top of the distance. So the field fades out of
// materials that are heavier than thin, by this much for each decibel more that they lose.
#define HEAVY_WALL_DB_PER_DB 1.5F

enum {
    RAYS_PER_SAMPLE = 4,
    THICK_WALL_STRIDE = 4, // one sample in so many is followed through such a wall
    // The parts of a group's result.
    PATCH_COUNTS = 0,
    TRANSFERS = 1, // for each patch in turn, by air and then through its wall
    RAY_SUMS = 2,
};

typedef struct PatchCounts {
    uint32_t by_air, through_wall;
    float sky_m2;
} PatchCounts;

typedef struct TraceScratch {
    SurfaceSamples samples;
    TransferSum by_air, through_wall; // of the patch in hand
    uint32_t first_sums;
    ARRAY(PatchCounts) counts;
    Transfers transfers;
    ARRAY(RaySums) sums;
} TraceScratch;

typedef struct Tracing {
    const ReverbDraft *draft;
    const Sampling *sampling;
    TraceScratch scratch[WORKERS_MAX];
} Tracing;

static Vec3 cosine_direction(Vec3 normal, float radial_share, float turn_share)
{
    Vec3 across = vec3_unit_or(vec3_cross(normal, fabsf(normal.y) < 0.7F ? vec3(0, 1, 0) : vec3(1, 0, 0)), normal);
    float radius = sqrtf(radial_share);
    Vec3 direction = vec3_scale(normal, sqrtf(1 - radial_share));
    direction = vec3_add_scaled(direction, across, radius * cosf(2 * PI_F * turn_share));
    return vec3_add_scaled(direction, vec3_cross(normal, across), radius * sinf(2 * PI_F * turn_share));
}

static void trace_wall(const ReverbDraft *draft, const SurfaceSample *sample, TransferSum *sum)
{
    uint32_t stride = sample->is_thin ? 1 : THICK_WALL_STRIDE;
    if (sample->is_door || scatter_seed_at(sample->at) % stride != 0) {
        return;
    }
    float area_m2 = (float)stride * sample->area_m2;
    Wall wall;
    if (transmission_find_wall(draft->level, sample->at, vec3_scale(sample->normal, -1), &wall)) {
        Spot spot = patches_spot(&draft->patches, &wall.far_face, wall.beyond);
        float beyond_thin_db = max_f(wall.material->loss_db[BAND_MID] - THIN_WALL_DB, 0);
        area_m2 *= power_from_db(-HEAVY_WALL_DB_PER_DB * beyond_thin_db);
        uint32_t behind = patches_find(&draft->patches, &spot);
        if (behind != NO_PATCH) {
            transfer_sum_add(sum, draft->patches.found.items[behind].merged,
                             bands_from_loss(wall.loss_db) * (area_m2 / 2));
        }
    }
}

static void count_hit(const ReverbDraft *draft, const Patch *from, const SurfaceSample *sample, const PatchHit *hit,
                      TraceScratch *scratch)
{
    const Patch *to = &draft->patches.found.items[hit->patch];
    // The same ray could have been drawn from its other end. The two share it by how densely each is sampled.
    float area_m2 =
        hit->share * sample->area_m2 / RAYS_PER_SAMPLE / (1 + square_f(from->seed.size_m / to->seed.size_m));
    uint32_t place = scratch->first_sums + transfer_sum_add(&scratch->by_air, to->merged, area_m2 * hit->passed);
    if (place == scratch->sums.count) {
        ARRAY_PUSH(&scratch->sums, (RaySums){0});
    }
    RaySums *sums = &scratch->sums.items[place];
    sums->area_m2 += area_m2;
    sums->travel_m3 += area_m2 * hit->length_m;
}

// Returns what goes to the sky.
static float trace_sample(const ReverbDraft *draft, const Patch *from, const SurfaceSample *sample,
                          TraceScratch *scratch)
{
    float radial = (float)(sample->radial >> 12) * 0x1P-20F;
    float turn = (float)sample->turn * 0x1P-32F;
    float sky_m2 = 0;
    for (int i = 0; i < RAYS_PER_SAMPLE; i++) {
        Vec3 direction =
            cosine_direction(sample->normal, ((float)i + radial) / RAYS_PER_SAMPLE, turn + GOLDEN_SHARE * (float)i);
        PatchHits hits;
        patch_ray_cast(draft, sample->at, direction, &hits);
        for (const PatchHit *hit = hits.items; hit < END_OF(hits); hit++) {
            if (hit->patch == PATCH_OF_SKY) {
                sky_m2 += hit->share * sample->area_m2 / RAYS_PER_SAMPLE;
            } else if (hit->patch != NO_PATCH) {
                count_hit(draft, from, sample, hit, scratch);
            }
        }
    }
    trace_wall(draft, sample, &scratch->through_wall);
    return sky_m2;
}

// Returns how many there were.
static uint32_t move_row(TransferSum *sum, Transfers *to)
{
    uint32_t count = sum->row.count;
    for (uint32_t i = 0; i < count; i++) {
        ARRAY_PUSH(to, sum->row.items[i]);
    }
    sum->row.count = 0;
    return count;
}

static void trace_group(void *context, const Job *job)
{
    Tracing *tracing = context;
    TraceScratch *scratch = &tracing->scratch[job->worker];
    const PatchGroup *group = &tracing->sampling->groups.items[job->index];
    ReverbDraft draft = reverb_draft_for_job(tracing->draft, job);
    tiles_sample(&tracing->sampling->tiles, group->tile, &scratch->samples);
    scratch->counts.count = scratch->transfers.count = scratch->sums.count = 0;
    const uint32_t *chosen = group->chosen;
    for (uint32_t i = 0; i < group->patch_count; i++) {
        const Patch *patch = &draft.patches.found.items[group->first_patch + i];
        PatchCounts counts = {0};
        scratch->first_sums = scratch->sums.count;
        for (const uint32_t *end = chosen + patch->sample_count; chosen < end; chosen++) {
            counts.sky_m2 += trace_sample(&draft, patch, &scratch->samples.items[*chosen], scratch);
        }
        counts.by_air = move_row(&scratch->by_air, &scratch->transfers);
        counts.through_wall = move_row(&scratch->through_wall, &scratch->transfers);
        ARRAY_PUSH(&scratch->counts, counts);
    }
    JOB_FINISH(job, BYTES_OF(scratch->counts), BYTES_OF(scratch->transfers), BYTES_OF(scratch->sums));
}

static uint64_t group_key(void *context, const Job *job)
{
    return ((const Tracing *)context)->sampling->groups.items[job->index].key;
}

static bool renew_group(void *context, const Job *job, JobResult *result)
{
    (void)job;
    return patch_rays_renumber(((const Tracing *)context)->draft, result, TRANSFERS);
}

static void read_group(const PatchGroup *group, const JobResult *result, Outgoing *outgoing)
{
    const PatchCounts *counts = job_part(result, PATCH_COUNTS);
    const Transfer *next = job_part(result, TRANSFERS);
    const RaySums *sums = job_part(result, RAY_SUMS);
    for (uint32_t i = 0; i < group->patch_count; i++, counts++) {
        outgoing[group->first_patch + i] =
            (Outgoing){{next, counts->by_air}, {next + counts->by_air, counts->through_wall}, sums, counts->sky_m2};
        next += counts->by_air + counts->through_wall;
        sums += counts->by_air;
    }
}

Outgoing *tracing_run(const ReverbDraft *draft, const Sampling *sampling)
{
    static const BakeStep STEP = {group_key, trace_group, renew_group, "surfaces", TRACING_START, VIEWS_START};
    Tracing *tracing = NEW(Tracing);
    tracing->draft = draft;
    tracing->sampling = sampling;
    JobResult *const *results = reuse_run(draft->reuse, &STEP, tracing, sampling->groups.count);
    for (TraceScratch *scratch = tracing->scratch; scratch < tracing->scratch + WORKERS_MAX; scratch++) {
        ARRAY_FREE(&scratch->samples);
        transfer_sum_free(&scratch->by_air);
        transfer_sum_free(&scratch->through_wall);
        ARRAY_FREE(&scratch->counts);
        ARRAY_FREE(&scratch->transfers);
        ARRAY_FREE(&scratch->sums);
    }
    free(tracing);
    Outgoing *outgoing = NEW_ARRAY(Outgoing, draft->patches.found.count);
    for (uint32_t i = 0; i < sampling->groups.count; i++) {
        read_group(&sampling->groups.items[i], results[i], outgoing);
    }
    return outgoing;
}
