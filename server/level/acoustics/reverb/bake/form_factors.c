// Finds what each patch passes to each other one, through the air and through walls. A ray counts for both of its
// directions, and a patch's area is the sum of its rays, so the result is reciprocal and makes no power.
#include "base/sort.h"
#include "level/acoustics/reverb/bake/patch_rays.h"
#include "level/acoustics/reverb/bake/sampling.h"
#include "level/acoustics/transmission.h"
#include "level/scatter.h"

#include <assert.h>

#define FLOOR_NORMAL_Y 0.5F
#define BURIED_SHARE 0.6F
#define MOST_KEPT 0.99F
// A designer who builds in masonry means it to cost its stated loss on top of the distance. So the field fades out of
// materials that are heavier than thin, by this much for each decibel more that they lose.
#define HEAVY_WALL_DB_PER_DB 1.5F

enum {
    RAYS_PER_SAMPLE = 4,
    THICK_WALL_STRIDE = 4, // one sample in so many is followed through such a wall
};

// Sums over rays, each weighed by the area that it stands for.
typedef struct RaySums {
    float area_m2;
    float travel_m3;
} RaySums;

// What one surface's own rays found, in square metres.
typedef struct Outgoing {
    Transfers by_air, through_wall;
    ARRAY(RaySums) sums; // beside `by_air`, and then one for the sky
} Outgoing;

typedef struct TraceScratch {
    TransferSum by_air, through_wall;
    ARRAY(RaySums) sums;
    float sky_m2;
    Bounds reach;
} TraceScratch;

typedef struct Tracing {
    ReverbDraft *draft;
    SurfaceSamples samples;
    KeyArray by_surface; // a surface above one of its samples
    Outgoing *outgoing;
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

static void count_hit(const ReverbDraft *draft, const SurfaceSample *sample, const PatchHit *hit, TraceScratch *scratch)
{
    const Patch *patches = draft->patches.found.items;
    // The same ray could have been drawn from its other end. The two share it by how densely each is sampled.
    float area_m2 = hit->share * sample->area_m2 / RAYS_PER_SAMPLE /
                    (1 + square_f(patches[sample->patch].seed.size_m / patches[hit->patch].seed.size_m));
    uint32_t place = transfer_sum_add(&scratch->by_air, patches[hit->patch].merged, area_m2 * hit->passed);
    if (place == scratch->sums.count) {
        ARRAY_PUSH(&scratch->sums, (RaySums){0});
    }
    RaySums *sums = &scratch->sums.items[place];
    sums->area_m2 += area_m2;
    sums->travel_m3 += area_m2 * hit->length_m;
}

static void trace_sample(const ReverbDraft *draft, const SurfaceSample *sample, TraceScratch *scratch)
{
    float radial = (float)(sample->radial >> 12) * 0x1P-20F;
    float turn = (float)sample->turn * 0x1P-32F;
    for (int i = 0; i < RAYS_PER_SAMPLE; i++) {
        Vec3 direction =
            cosine_direction(sample->normal, ((float)i + radial) / RAYS_PER_SAMPLE, turn + GOLDEN_SHARE * (float)i);
        PatchHits hits;
        patch_ray_cast(draft, sample->at, direction, &hits, &scratch->reach);
        for (const PatchHit *hit = hits.items; hit < END_OF(hits); hit++) {
            if (hit->patch == PATCH_OF_SKY) {
                scratch->sky_m2 += hit->share * sample->area_m2 / RAYS_PER_SAMPLE;
            } else if (hit->patch != NO_PATCH) {
                count_hit(draft, sample, hit, scratch);
            }
        }
    }
}

static bool recall_outgoing(const ReverbDraft *draft, BakeReader *result, Outgoing *outgoing)
{
    RECALL_ARRAY(result, &outgoing->sums);
    bool is_whole =
        patch_rays_recall(draft, result, &outgoing->by_air) && outgoing->sums.count == outgoing->by_air.count + 1;
    if (!is_whole) {
        ARRAY_FREE(&outgoing->by_air);
        ARRAY_FREE(&outgoing->sums);
    }
    return is_whole;
}

// `first` to `end` are its places in `by_surface`.
static Bounds trace_outgoing(const Tracing *tracing, uint32_t first, uint32_t end, TraceScratch *scratch,
                             Outgoing *outgoing)
{
    scratch->sums.count = 0;
    scratch->sky_m2 = 0;
    scratch->reach = bounds_empty();
    for (uint32_t i = first; i < end; i++) {
        trace_sample(tracing->draft, &tracing->samples.items[(uint32_t)tracing->by_surface.items[i]], scratch);
    }
    outgoing->by_air = transfer_sum_take(&scratch->by_air, 1);
    ARRAY_RESERVE(&outgoing->sums, scratch->sums.count + 1);
    for (const RaySums *sums = scratch->sums.items; sums < END_OF(scratch->sums); sums++) {
        ARRAY_PUSH(&outgoing->sums, *sums);
    }
    ARRAY_PUSH(&outgoing->sums, (RaySums){.area_m2 = scratch->sky_m2});
    return scratch->reach;
}

static void trace_surface(void *context, uint32_t surface, uint32_t worker)
{
    Tracing *tracing = context;
    const ReverbDraft *draft = tracing->draft;
    Outgoing *outgoing = &tracing->outgoing[surface];
    uint32_t first = sorted_keys_place(&tracing->by_surface, (uint64_t)surface << 32);
    uint32_t end = sorted_keys_place(&tracing->by_surface, (uint64_t)(surface + 1) << 32);
    uint64_t key = draft->surface_marks[surface].hash;
    for (uint32_t i = first; i < end; i++) {
        const SurfaceSample *sample = &tracing->samples.items[(uint32_t)tracing->by_surface.items[i]];
        key = hash_more(key, sample, offsetof(SurfaceSample, patch));
        trace_wall(draft, sample, &tracing->scratch[worker].through_wall);
    }
    outgoing->through_wall = transfer_sum_take(&tracing->scratch[worker].through_wall, 1);
    JobNote note;
    if (!reuse_recall(draft->reuse, key, &note) || !recall_outgoing(draft, &note.result, outgoing)) {
        note.reach = trace_outgoing(tracing, first, end, &tracing->scratch[worker], outgoing);
    }
    const Baked parts[] = {BYTES_OF(outgoing->sums), BYTES_OF(outgoing->by_air)};
    reuse_keep(draft->reuse, surface, key, note.reach, parts, COUNT_OF(parts));
}

static void trace_surfaces(Tracing *tracing)
{
    ReverbDraft *draft = tracing->draft;
    for (uint32_t i = 0; i < tracing->samples.count; i++) {
        ARRAY_PUSH(&tracing->by_surface,
                   (uint64_t)draft->patches.found.items[tracing->samples.items[i].patch].merged << 32 | i);
    }
    sort_keys(&tracing->by_surface);
    tracing->outgoing = NEW_ARRAY(Outgoing, draft->surface_count);
    reuse_begin_jobs(draft->reuse, draft->surface_count);
    workers_run(draft->context->workers, draft->surface_count, trace_surface, tracing);
    reuse_end_jobs(draft->reuse);
    for (TraceScratch *scratch = tracing->scratch; scratch < tracing->scratch + WORKERS_MAX; scratch++) {
        transfer_sum_free(&scratch->by_air);
        transfer_sum_free(&scratch->through_wall);
        ARRAY_FREE(&scratch->sums);
    }
    ARRAY_FREE(&tracing->by_surface);
    ARRAY_FREE(&tracing->samples);
}

static void add_sums(RaySums *total, RaySums more)
{
    *total = (RaySums){total->area_m2 + more.area_m2, total->travel_m3 + more.travel_m3};
}

static void sum_surfaces(ReverbDraft *draft, const Outgoing *outgoing)
{
    RaySums *rays = NEW_ARRAY(RaySums, draft->surface_count);
    for (uint32_t i = 0; i < draft->surface_count; i++) {
        add_sums(&rays[i], outgoing[i].sums.items[outgoing[i].by_air.count]);
        for (uint32_t place = 0; place < outgoing[i].by_air.count; place++) {
            add_sums(&rays[i], outgoing[i].sums.items[place]);
            add_sums(&rays[outgoing[i].by_air.items[place].patch], outgoing[i].sums.items[place]);
        }
    }
    Patch *samples = NEW_ARRAY(Patch, draft->surface_count);
    for (const Patch *patch = draft->patches.found.items; patch < END_OF(draft->patches.found); patch++) {
        Patch *sum = &samples[patch->merged];
        sum->area_m2 += patch->area_m2;
        sum->back_m2 += patch->back_m2;
        sum->reflecting_m2 += patch->reflecting_m2;
        sum->seed.normal = vec3_add_scaled(sum->seed.normal, patch->seed.normal, patch->area_m2);
    }
    draft->surfaces = NEW_ARRAY(Surface, draft->surface_count);
    for (uint32_t i = 0; i < draft->surface_count; i++) {
        float area_m2 = max_f(rays[i].area_m2, 0.01F); // every ray of a sliver may have ended on another
        draft->surfaces[i] =
            (Surface){samples[i].reflecting_m2 / samples[i].area_m2, area_m2, rays[i].travel_m3 / area_m2,
                      .is_floor = samples[i].seed.normal.y > FLOOR_NORMAL_Y * samples[i].area_m2,
                      .is_buried = samples[i].back_m2 > BURIED_SHARE * samples[i].area_m2};
    }
    free(samples);
    free(rays);
}

// A level has thousands of probes inside its solids. Through thick walls each would light all the rest, for nothing.
static bool is_worth_keeping(const Surface *a, const Surface *b, Bands area_m2)
{
    return !(a->is_buried || b->is_buried) ||
           area_m2[BAND_MID] > power_from_db(-THIN_WALL_DB) * min_f(a->area_m2, b->area_m2);
}

// Gives each surface's row in both directions, in square metres. Returns how many entries that makes.
static size_t add_rows(const ReverbDraft *draft, Outgoing *outgoing, bool are_walls, Transfers *rows)
{
    size_t count = 0;
    for (uint32_t from = 0; from < draft->surface_count; from++) {
        Transfers *row = are_walls ? &outgoing[from].through_wall : &outgoing[from].by_air;
        for (const Transfer *to = row->items; to < END_OF(*row); to++) {
            if (!are_walls ||
                is_worth_keeping(&draft->surfaces[from], &draft->surfaces[to->patch], transfer_weights(*to))) {
                ARRAY_PUSH(&rows[from], *to);
                ARRAY_PUSH(&rows[to->patch], transfer_to(from, transfer_weights(*to)));
                count += 2;
            }
        }
        ARRAY_FREE(row);
    }
    return count;
}

// Appends the row to the draft's, as shares of the surface's area. Returns its sum.
static Bands store_row(ReverbDraft *draft, Transfers *row, float area_m2, TransferSum *merged, Transfers *stored)
{
    transfer_sum_add_row(merged, row, 1 / area_m2);
    ARRAY_FREE(row);
    // Earlier rows point into the array, which therefore may not move.
    assert(draft->transfers.count + merged->row.count <= draft->transfers.capacity);
    *stored = (Transfers){END_OF(draft->transfers), .count = merged->row.count};
    Bands sum = bands_all(0);
    for (const Transfer *transfer = merged->row.items; transfer < END_OF(merged->row); transfer++) {
        ARRAY_PUSH(&draft->transfers, *transfer);
        sum += transfer_weights(*transfer);
    }
    merged->row.count = 0;
    return sum;
}

// A surface cannot pass more than it absorbs, whatever its material claims.
static void limit_to_absorbed(Surface *surface, Bands passed)
{
    for (int band = 0; band < BAND_COUNT; band++) {
        surface->reflectance[band] = clamp_f(MOST_KEPT - passed[band], 0, surface->reflectance[band]);
        for (Transfer *transfer = surface->through_wall.items; transfer < END_OF(surface->through_wall); transfer++) {
            transfer->weights[band] *= MOST_KEPT / max_f(passed[band], MOST_KEPT);
        }
    }
}

// The solver is bound by memory, so the rows go into one array, in the order in which it reads them.
static void store_rows(ReverbDraft *draft, Outgoing *outgoing)
{
    Transfers *by_air = NEW_ARRAY(Transfers, draft->surface_count);
    Transfers *through_walls = NEW_ARRAY(Transfers, draft->surface_count);
    size_t most = 1 + add_rows(draft, outgoing, false, by_air) + add_rows(draft, outgoing, true, through_walls);
    ARRAY_RESERVE(&draft->transfers, most);
    TransferSum merged = {0};
    for (uint32_t i = 0; i < draft->surface_count; i++) {
        Surface *surface = &draft->surfaces[i];
        Bands not_to_sky = store_row(draft, &by_air[i], surface->area_m2, &merged, &surface->form_factors);
        limit_to_absorbed(surface,
                          store_row(draft, &through_walls[i], surface->area_m2, &merged, &surface->through_wall));
        surface->lost_share = 1 - bands_max(surface->reflectance * not_to_sky);
    }
    transfer_sum_free(&merged);
    free(by_air);
    free(through_walls);
}

void reverb_find_form_factors(ReverbDraft *draft)
{
    Tracing tracing = {draft, .samples = sampling_find_patches(draft)};
    draft->surface_count = patches_merge_slivers(&draft->patches);
    draft->surface_marks = NEW_ARRAY(Mark, draft->surface_count);
    draft->surface_renumbering =
        patches_compare(&draft->patches, draft->reuse, draft->surface_marks, draft->surface_count);
    trace_surfaces(&tracing);
    sum_surfaces(draft, tracing.outgoing);
    for (uint32_t i = 0; i < draft->surface_count; i++) {
        ARRAY_FREE(&tracing.outgoing[i].sums);
    }
    store_rows(draft, tracing.outgoing);
    free(tracing.outgoing);
}
