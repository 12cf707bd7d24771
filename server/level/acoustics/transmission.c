#include "level/acoustics/transmission.h"

#include <float.h>

// The mass law gives 6 dB for each doubling of thickness. It is trusted only so far, because a level's walls are
// seldom as thick as what they stand for.
#define THINNEST_GAIN_DB 12.0F
#define TRUSTED_LOSS_DB 12.0F
#define SHARE_BEYOND_TRUST 0.15F
// Nobody draws a pane 3 mm thick.
#define THICKEST_PANE_M 0.02F
#define TRUSTED_PANE_LOSS_DB 1.0F

// Surfaces closer together than this are the faces of one wall, whichever way they are wound.
#define ONE_WALL_M 0.6F
// Surfaces closer together than this are one sheet: a wall modelled twice, once for each side.
#define ONE_SHEET_M 0.0005F

enum {
    MOST_SURFACES = 32
};

float transmission_floor_db(const Material *material, int band)
{
    return max_f(material->loss_db[band] - THINNEST_GAIN_DB, material->loss_db[band] / 2);
}

void transmission_add_wall(const Material *material, float thickness_m, float loss_db[BAND_COUNT])
{
    float mass_db = thickness_m > 0 ? db_from_amplitude(thickness_m / material->thickness_m) : 0;
    float trusted_db = material->thickness_m < THICKEST_PANE_M ? TRUSTED_PANE_LOSS_DB : TRUSTED_LOSS_DB;
    if (mass_db > trusted_db) {
        mass_db = lerp_f(trusted_db, mass_db, SHARE_BEYOND_TRUST);
    }
    for (int band = 0; band < BAND_COUNT; band++) {
        float stated_db = material->loss_db[band];
        // A hedge that loses 1 dB does not come to lose 13 by growing.
        loss_db[band] += clamp_f(stated_db + mass_db, transmission_floor_db(material, band), 3 * stated_db);
    }
}

void transmission_add_door(const DoorDef *door, const Material *material, float open, float loss_db[BAND_COUNT])
{
    if (open >= 1) {
        return;
    }
    const float *half_m = door->box.half_m;
    float shut_db[BAND_COUNT] = {0};
    transmission_add_wall(material, 2 * min_f(half_m[0], min_f(half_m[1], half_m[2])), shut_db);
    for (int band = 0; band < BAND_COUNT; band++) {
        loss_db[band] -= db_from_power(lerp_f(power_from_db(-min_f(shut_db[band], TRANSMISSION_LIMIT_DB)), 1, open));
    }
}

// The surfaces along a segment.
typedef struct Crossings {
    uint32_t count;
    RayHit hits[MOST_SURFACES];
    bool solid_after[MOST_SURFACES]; // up to the next one
} Crossings;

static void find_crossings(const Level *level, Vec3 from, Vec3 to, unsigned stops, Crossings *crossings)
{
    float past_m = max_f(ONE_SHEET_M, 4 * FLT_EPSILON * vec3_length(to));
    crossings->count = 0;
    RayHit *hit = crossings->hits;
    for (; crossings->count < MOST_SURFACES && rays_first_hit(level->rays, from, to, stops, hit); hit++) {
        crossings->solid_after[crossings->count++] = false;
        float depth_m = vec3_dot(vec3_sub(hit->at, to), hit->normal);
        if (depth_m <= past_m) {
            break;
        }
        from = vec3_lerp(hit->at, to, past_m / depth_m);
    }
}

// Fronts and backs pair up like brackets, whichever way the segment runs. What lies between a pair is solid, and one
// left over is a sheet.
static void find_solids(Crossings *crossings)
{
    uint32_t fronts[MOST_SURFACES];
    uint32_t depth = 0;
    for (uint32_t i = 0; i < crossings->count; i++) {
        if (!crossings->hits[i].from_behind) {
            fronts[depth++] = i;
        } else if (depth > 0) {
            for (uint32_t inside = fronts[--depth]; inside < i; inside++) {
                crossings->solid_after[inside] = true;
            }
        }
    }
}

// One wall, of the densest material that it shows.
static void add_surfaces(const Material *materials, const RayHit *first, const RayHit *last, float loss_db[BAND_COUNT])
{
    const Material *densest = &materials[first->material];
    for (const RayHit *hit = first; hit <= last; hit++) {
        const Material *material = &materials[hit->material];
        densest = material->loss_db[BAND_MID] > densest->loss_db[BAND_MID] ? material : densest;
    }
    Vec3 through = vec3_sub(first->at, last->at);
    transmission_add_wall(densest, max_f(vec3_dot(through, first->normal), vec3_dot(through, last->normal)), loss_db);
}

void transmission_add_mesh(const Level *level, Vec3 from, Vec3 to, unsigned stops, float loss_db[BAND_COUNT])
{
    Crossings crossings;
    find_crossings(level, from, to, stops, &crossings);
    find_solids(&crossings);
    const RayHit *hits = crossings.hits;
    for (uint32_t first = 0, last = 0; last < crossings.count; last++) {
        bool goes_on = last + 1 < crossings.count &&
                       (crossings.solid_after[last] || vec3_distance(hits[last].at, hits[last + 1].at) < ONE_WALL_M);
        if (!goes_on) {
            add_surfaces(level->def->materials.items, &hits[first], &hits[last], loss_db);
            first = last + 1;
        }
    }
}
