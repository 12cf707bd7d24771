#include "level/acoustics/reverb/bake/patch_rays.h"
#include "level/scatter.h"

#include "base/random.h"

// A nearer opening gets rays enough as it is.
#define NEAREST_SPLIT_M 2.0F
// The rays beyond an opening start this far apart, for each metre so far, and set out this differently.
#define SPREAD_PER_M 0.1F
#define SCATTER_RADIANS 0.25F

enum {
    MOST_SPLIT_OPENINGS = 3 // as PATCH_RAY_MOST_HITS allows for
};

void patch_rays_index_openings(ReverbDraft *draft)
{
    const AcousticGraph *graph = draft->level->acoustic_graph;
    Marks marks = {0};
    for (const Aperture *opening = graph->openings; marks.count < graph->counts.opening_count; opening++) {
        Mark mark = {hash_more(0, opening, sizeof *opening), aperture_upright_bounds(opening)};
        bounds_tree_add(&draft->openings, mark.bounds, (void *)opening);
        ARRAY_PUSH(&marks, mark);
    }
    reuse_compare(draft->reuse, &marks);
}

// A stretch of a ray.
typedef struct RayLeg {
    Vec3 from, direction;
    PatchHit before; // what the ray has come to so far
    int splits_left;

    Vec3 to;
    const Aperture *opening; // the first that it crosses, or null
    float opening_m;
} RayLeg;

static bool note_opening(void *context, void *item)
{
    RayLeg *leg = context;
    const Aperture *opening = item;
    if (aperture_is_crossed(opening, leg->from, leg->to)) {
        float distance_m =
            vec3_dot(vec3_sub(opening->centre, leg->from), opening->normal) / vec3_dot(leg->direction, opening->normal);
        bool is_first =
            !leg->opening || distance_m < leg->opening_m || (distance_m == leg->opening_m && opening < leg->opening);
        if (is_first && distance_m > NEAREST_SPLIT_M) {
            leg->opening = opening;
            leg->opening_m = distance_m;
        }
    }
    return true;
}

static PatchHit hit_after(const ReverbDraft *draft, const RayLeg *leg, float length_m)
{
    return (PatchHit){NO_PATCH, leg->before.share, leg->before.length_m + length_m,
                      leg->before.passed * reverb_transmittance(draft, leg->from, leg->direction, length_m)};
}

// Moved by up to `most_m`, and mirrored at the ends, which keeps an even spread even.
static float jittered_m(float at_m, float half_m, float most_m, float share)
{
    at_m += min_f(most_m, 2 * half_m) * (2 * share - 1);
    return fabsf(at_m) > half_m ? copysignf(2 * half_m, at_m) - at_m : at_m;
}

static RayLeg leg_beyond(const RayLeg *leg, PatchHit before, int split, Random *random)
{
    const Aperture *opening = leg->opening;
    Vec3 crossing = vec3_add_scaled(leg->from, leg->direction, leg->opening_m);
    Vec3 offset = vec3_sub(crossing, opening->centre);
    float most_m = SPREAD_PER_M * before.length_m;
    float across_share = ((float)split + random_unit(random)) / PATCH_RAY_SPLITS;
    Vec3 from =
        vec3_add_scaled(opening->centre, opening->across,
                        jittered_m(vec3_dot(offset, opening->across), opening->half_width_m, most_m, across_share));
    from.y += jittered_m(offset.y, opening->half_height_m, most_m, random_unit(random));
    Vec3 direction = vec3_add_scaled(leg->direction, vec3_sub(from, crossing), 1 / (before.length_m + 1e-3F));
    direction = vec3_add_scaled(direction, opening->across, SCATTER_RADIANS * random_between(random, -1, 1));
    direction.y += SCATTER_RADIANS * random_between(random, -1, 1);
    before.share /= PATCH_RAY_SPLITS;
    return (RayLeg){from, vec3_unit_or(direction, leg->direction), before, .splits_left = leg->splits_left - 1};
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as `splits_left`
static void follow(const ReverbDraft *draft, RayLeg leg, PatchHits *hits)
{
    RayHit hit = {.at = reverb_ray_end(leg.from, leg.direction), .distance_m = 2 * LEVEL_MAX_EXTENT_M};
    bool is_sky = !rays_first_hit(draft->level->rays, leg.from, hit.at, STOPS_WITH_DOORS_SHUT, &hit);
    leg.to = hit.at;
    if (leg.splits_left > 0 && hit.distance_m > NEAREST_SPLIT_M) {
        bounds_tree_along(&draft->openings, vec3_add_scaled(leg.from, leg.direction, NEAREST_SPLIT_M), leg.to,
                          note_opening, &leg);
    }
    if (leg.opening) {
        PatchHit before = hit_after(draft, &leg, leg.opening_m);
        Random random = random_stream(scatter_seed_at(leg.from), scatter_seed_at(vec3_scale(leg.direction, 0.5F)));
        for (int split = 0; split < PATCH_RAY_SPLITS; split++) {
            follow(draft, leg_beyond(&leg, before, split, &random), hits);
        }
    } else if (is_sky) {
        hits->items[hits->count++] = (PatchHit){PATCH_OF_SKY, .share = leg.before.share};
    } else {
        Spot spot = patches_spot(&draft->patches, &hit, leg.from);
        hits->items[hits->count] = hit_after(draft, &leg, hit.distance_m);
        hits->items[hits->count++].patch = patches_find(&draft->patches, &spot);
    }
}

void patch_ray_cast(const ReverbDraft *draft, Vec3 from, Vec3 direction, PatchHits *hits)
{
    hits->count = 0;
    follow(draft, (RayLeg){from, direction, {NO_PATCH, 1, 0, bands_all(1)}, .splits_left = MOST_SPLIT_OPENINGS}, hits);
}

bool patch_rays_renumber(const ReverbDraft *draft, const JobResult *result, uint32_t part)
{
    LIST(Transfer) row;
    JOB_LIST(result, part, &row);
    bool are_there = true;
    for (Transfer *transfer = row.items; transfer < END_OF(row); transfer++) {
        are_there &= renumber(draft->surface_renumbering, &transfer->patch);
    }
    return are_there;
}
