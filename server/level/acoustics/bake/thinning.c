#include "level/acoustics/bake/draft.h"
#include "level/acoustics/surfaces.h"

typedef struct Thinning {
    const Draft *draft;
    const DraftNodeArray *candidates;
    float radius_m;
    StandsFor *stands_for;
    SpatialHash *places;
    bool *settled;
    IdArray near;
} Thinning;

static void strike_out_near(Thinning *thinning, const DraftNode *kept)
{
    spatial_hash_find(thinning->places, kept->at, thinning->radius_m, &thinning->near);
    for (uint32_t i = 0; i < thinning->near.count; i++) {
        uint32_t index = thinning->near.items[i];
        const DraftNode *candidate = &thinning->candidates->items[index];
        if (!thinning->settled[index] &&
            (!thinning->stands_for || thinning->stands_for(thinning->draft, kept, candidate))) {
            thinning->settled[index] = draft_in_view(thinning->draft, kept->at, candidate->at);
        }
    }
}

// Walls that overlap have edges inside each other, where no sound is ever made or heard.
static bool is_inside_wall(const Draft *draft, Vec3 point)
{
    static const Vec3 ACROSS[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.7F, 0, 0.7F}, {0.7F, 0, -0.7F}};
    const Rays *rays = draft->level->rays;
    bool is_inside = false;
    for (const Vec3 *across = ACROSS; across < ACROSS + COUNT_OF(ACROSS) && !is_inside; across++) {
        RayHit ahead, behind;
        is_inside = rays_first_hit(rays, point, vec3_add_scaled(point, *across, THIN_SOLID_M), STOPS_AIR, &ahead) &&
                    rays_first_hit(rays, point, vec3_add_scaled(point, *across, ahead.distance_m - THIN_SOLID_M),
                                   STOPS_AIR, &behind) &&
                    vec3_dot(ahead.normal, behind.normal) < -0.95F && (ahead.from_behind || behind.from_behind);
    }
    return is_inside;
}

void draft_thin(const Draft *draft, const DraftNodeArray *candidates, DraftNodeArray *kept, uint32_t first_kept,
                float radius_m, StandsFor *stands_for)
{
    Thinning thinning = {draft,
                         candidates,
                         radius_m,
                         stands_for,
                         .places = spatial_hash_create(radius_m),
                         .settled = NEW_ARRAY(bool, candidates->count)};
    for (uint32_t i = 0; i < candidates->count; i++) {
        spatial_hash_add(thinning.places, i, candidates->items[i].at);
    }
    spatial_hash_build(thinning.places);

    for (uint32_t node = first_kept; node < kept->count; node++) {
        strike_out_near(&thinning, &kept->items[node]);
    }
    for (uint32_t i = 0; i < candidates->count; i++) {
        if (!thinning.settled[i]) {
            thinning.settled[i] = true;
            if (is_inside_wall(draft, candidates->items[i].at)) {
                continue;
            }
            ARRAY_PUSH(kept, candidates->items[i]);
            strike_out_near(&thinning, &candidates->items[i]);
        }
    }
    spatial_hash_destroy(thinning.places);
    free(thinning.settled);
    ARRAY_FREE(&thinning.near);
}
