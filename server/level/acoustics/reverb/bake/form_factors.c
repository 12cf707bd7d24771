// Finds what each patch passes to each other one, through the air and through walls. A ray counts for both of its
// directions, and a patch's area is the sum of its rays, so the result is reciprocal and makes no power.
#include "level/acoustics/reverb/bake/tracing.h"

#include <assert.h>

#define FLOOR_NORMAL_Y 0.5F
#define BURIED_SHARE 0.6F
#define MOST_KEPT 0.99F

// Sums over the patches of one surface.
typedef struct SurfaceSums {
    Bands reflecting_m2;
    float area_m2, back_m2, upward_m2; // of the samples
    RaySums rays;
} SurfaceSums;

static void add_sums(RaySums *total, RaySums more)
{
    *total = (RaySums){total->area_m2 + more.area_m2, total->travel_m3 + more.travel_m3};
}

static void sum_surfaces(ReverbDraft *draft, const Outgoing *outgoing)
{
    SurfaceSums *sums = NEW_ARRAY(SurfaceSums, draft->surface_count);
    for (const Patch *patch = draft->patches.found.items; patch < END_OF(draft->patches.found); patch++, outgoing++) {
        SurfaceSums *sum = &sums[patch->merged];
        sum->reflecting_m2 += bands_load(patch->reflecting_m2);
        sum->area_m2 += patch->area_m2;
        sum->back_m2 += patch->back_m2;
        sum->upward_m2 += patch->seed.normal.y * patch->area_m2;
        sum->rays.area_m2 += outgoing->sky_m2;
        for (uint32_t i = 0; i < outgoing->by_air.count; i++) {
            add_sums(&sum->rays, outgoing->sums[i]);
            add_sums(&sums[outgoing->by_air.items[i].patch].rays, outgoing->sums[i]);
        }
    }
    draft->surfaces = NEW_ARRAY(Surface, draft->surface_count);
    for (uint32_t i = 0; i < draft->surface_count; i++) {
        float area_m2 = max_f(sums[i].rays.area_m2, 0.01F); // every ray of a sliver may have ended on another
        draft->surfaces[i] =
            (Surface){sums[i].reflecting_m2 / sums[i].area_m2, area_m2, sums[i].rays.travel_m3 / area_m2,
                      .is_floor = sums[i].upward_m2 > FLOOR_NORMAL_Y * sums[i].area_m2,
                      .is_buried = sums[i].back_m2 > BURIED_SHARE * sums[i].area_m2};
    }
    free(sums);
}

// A level has thousands of probes inside its solids. Through thick walls each would light all the rest, for nothing.
static bool is_worth_keeping(const Surface *a, const Surface *b, Bands area_m2)
{
    return !(a->is_buried || b->is_buried) ||
           area_m2[BAND_MID] > power_from_db(-THIN_WALL_DB) * min_f(a->area_m2, b->area_m2);
}

// Two rows for each surface, by air and through its wall, with what it found and what found it. They are in square
// metres, and may name a surface more than once.
typedef struct RawRows {
    uint32_t *ends;    // of each, which become their starts as they fill backwards
    Transfer *entries; // null while they are counted
} RawRows;

static void add_both_ways(RawRows *rows, uint32_t from, Transfer to, bool is_wall)
{
    uint32_t *ends[] = {&rows->ends[2 * from + is_wall], &rows->ends[2 * to.patch + is_wall]};
    if (rows->entries) {
        rows->entries[--*ends[0]] = to;
        rows->entries[--*ends[1]] = transfer_to(from, transfer_weights(to));
    } else {
        ++*ends[0];
        ++*ends[1];
    }
}

static void add_outgoing(const ReverbDraft *draft, const Outgoing *outgoing, RawRows *rows)
{
    for (const Patch *patch = draft->patches.found.items; patch < END_OF(draft->patches.found); patch++, outgoing++) {
        for (const Transfer *to = outgoing->by_air.items; to < END_OF(outgoing->by_air); to++) {
            add_both_ways(rows, patch->merged, *to, false);
        }
        for (const Transfer *to = outgoing->through_wall.items; to < END_OF(outgoing->through_wall); to++) {
            if (is_worth_keeping(&draft->surfaces[patch->merged], &draft->surfaces[to->patch], transfer_weights(*to))) {
                add_both_ways(rows, patch->merged, *to, true);
            }
        }
    }
}

// Appends a row to the draft's, which take the raw ones' place, as shares of the surface's area. Returns its sum.
static Bands store_row(ReverbDraft *draft, const uint32_t *start, float area_m2, TransferSum *merged, Transfers *stored)
{
    transfer_sum_add_row(merged, &(Transfers){&draft->transfers.items[start[0]], .count = start[1] - start[0]},
                         1 / area_m2);
    assert(draft->transfers.count + merged->row.count <= start[1]);
    *stored = (Transfers){&draft->transfers.items[draft->transfers.count], .count = merged->row.count};
    Bands sum = bands_all(0);
    for (const Transfer *transfer = merged->row.items; transfer < END_OF(merged->row); transfer++) {
        draft->transfers.items[draft->transfers.count++] = *transfer;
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
static void store_rows(ReverbDraft *draft, const Outgoing *outgoing)
{
    uint32_t row_count = 2 * draft->surface_count;
    RawRows rows = {.ends = NEW_ARRAY(uint32_t, row_count + 1)};
    add_outgoing(draft, outgoing, &rows);
    for (uint32_t row = 0; row < row_count; row++) {
        rows.ends[row + 1] += rows.ends[row];
    }
    draft->transfers.items = rows.entries = NEW_ARRAY(Transfer, rows.ends[row_count]);
    add_outgoing(draft, outgoing, &rows);
    TransferSum merged = {0};
    for (uint32_t i = 0; i < draft->surface_count; i++) {
        Surface *surface = &draft->surfaces[i];
        Bands not_to_sky = store_row(draft, &rows.ends[2 * i], surface->area_m2, &merged, &surface->form_factors);
        limit_to_absorbed(surface,
                          store_row(draft, &rows.ends[2 * i + 1], surface->area_m2, &merged, &surface->through_wall));
        surface->lost_share = 1 - bands_max(surface->reflectance * not_to_sky);
    }
    transfer_sum_free(&merged);
    free(rows.ends);
}

void reverb_find_form_factors(ReverbDraft *draft)
{
    Sampling sampling = sampling_find_patches(draft);
    draft->surface_count = patches_merge_slivers(&draft->patches);
    draft->surface_marks = NEW_ARRAY(Mark, draft->surface_count);
    draft->surface_renumbering =
        patches_compare(&draft->patches, draft->reuse, draft->surface_marks, draft->surface_count);
    Outgoing *outgoing = tracing_run(draft, &sampling);
    sampling_free(&sampling);
    sum_surfaces(draft, outgoing);
    store_rows(draft, outgoing);
    free(outgoing);
}
