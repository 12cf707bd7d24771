#include "level/acoustics/transmission.h"

#include "level/trunks.h"

#include <float.h>
#include <string.h>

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

// A wall is looked for this far in front of a point, and through this much. A thicker one passes for a sheet.
#define WALL_AHEAD_M 0.5F
#define THICKEST_WALL_M 6.0F
#define BEYOND_WALL_M 0.3F
#define DEEPEST_ROOM_M 40.0F
// Even a sheet of tin is louder on the side that is struck.
#define LEAST_IMPACT_LOSS_DB 6.0F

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

DoorLoss transmission_of_door(const DoorDef *door, const Material *material, float open)
{
    const float *half_m = door->box.half_m;
    float shut_db[BAND_COUNT] = {0};
    transmission_add_wall(material, 2 * min_f(half_m[0], min_f(half_m[1], half_m[2])), shut_db);
    DoorLoss loss = {.passes_air = open > 0 || !material->airtight};
    for (int band = 0; band < BAND_COUNT; band++) {
        loss.passed[band] = open < 1 ? lerp_f(power_from_db(-min_f(shut_db[band], TRANSMISSION_LIMIT_DB)), 1, open) : 1;
        loss.loss_db[band] = 0 - db_from_power(loss.passed[band]);
    }
    return loss;
}

// The surfaces along a segment.
typedef struct SurfaceHits {
    uint32_t count;
    RayHit hits[MOST_SURFACES];
    bool solid_after[MOST_SURFACES]; // up to the next one
} SurfaceHits;

static void find_crossings(const Level *level, Vec3 from, Vec3 to, unsigned stops, SurfaceHits *crossings)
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
static void find_solids(SurfaceHits *crossings)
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

// The last surface of the wall that starts with `first`.
static uint32_t end_of_wall(const SurfaceHits *crossings, uint32_t first)
{
    const RayHit *hits = crossings->hits;
    uint32_t last = first;
    while (last + 1 < crossings->count &&
           (crossings->solid_after[last] || vec3_distance(hits[last].at, hits[last + 1].at) < ONE_WALL_M)) {
        last++;
    }
    return last;
}

static float thickness_m(const RayHit *first, const RayHit *last)
{
    Vec3 through = vec3_sub(first->at, last->at);
    return max_f(vec3_dot(through, first->normal), vec3_dot(through, last->normal));
}

// Painted boards are of a piece with bare ones.
static bool passes_alike(const Level *level, const RayHit *face, const RayHit *other)
{
    const Material *a = &level->def->materials.items[face->material];
    const Material *b = &level->def->materials.items[other->material];
    return a == b || (a->thickness_m == b->thickness_m && a->loss_db[BAND_LOW] == b->loss_db[BAND_LOW] &&
                      a->loss_db[BAND_MID] == b->loss_db[BAND_MID] && a->loss_db[BAND_HIGH] == b->loss_db[BAND_HIGH]);
}

// A layer is of the material whose solid it is in. Where the winding names none, it is of both its faces'.
static bool layer_is_like(const Level *level, const RayHit *faces, const RayHit *other)
{
    bool is_between = faces[0].from_behind && !faces[1].from_behind;
    return ((is_between || !faces[0].from_behind) && passes_alike(level, &faces[0], other)) ||
           ((is_between || faces[1].from_behind) && passes_alike(level, &faces[1], other));
}

// A wall loses what the heaviest of its materials does, at the thickness which that one has: a rug makes no slab of
// the boards under it.
static const Material *add_layers(const Level *level, const RayHit *first, const RayHit *last,
                                  float loss_db[BAND_COUNT])
{
    const Material *heaviest = NULL;
    float most_db[BAND_COUNT] = {0};
    float whole_m = vec3_distance(first->at, last->at);
    for (const RayHit *face = first; face <= last; face++) {
        if (face > first && passes_alike(level, face, face - 1)) {
            continue;
        }
        float own_m = 0;
        for (const RayHit *layer = first; layer < last; layer++) {
            own_m += layer_is_like(level, layer, face) ? vec3_distance(layer[0].at, layer[1].at) : 0;
        }
        float own_db[BAND_COUNT] = {0};
        const Material *material = &level->def->materials.items[face->material];
        transmission_add_wall(material, own_m > 0 ? thickness_m(first, last) * own_m / whole_m : 0, own_db);
        if (!heaviest || own_db[BAND_MID] > most_db[BAND_MID]) {
            heaviest = material;
            memcpy(most_db, own_db, sizeof most_db);
        }
    }
    for (int band = 0; band < BAND_COUNT; band++) {
        loss_db[band] += most_db[band];
    }
    return heaviest;
}

void transmission_add_mesh(const Level *level, Vec3 from, Vec3 to, unsigned stops, float loss_db[BAND_COUNT])
{
    SurfaceHits crossings;
    find_crossings(level, from, to, stops, &crossings);
    find_solids(&crossings);
    const RayHit *hits = crossings.hits;
    for (uint32_t first = 0, last = 0; first < crossings.count; first = last + 1) {
        last = end_of_wall(&crossings, first);
        add_layers(level, &hits[first], &hits[last], loss_db);
    }
}

// By the length inside them, so that nothing jumps. A trunk of 0.6 m to each 25 square metres then takes 0.03 dB a
// metre at 1000 Hz, which is half of what ISO 9613-2 gives for dense foliage.
void transmission_add_trunks(const Level *level, Vec3 from, Vec3 to, float loss_db[BAND_COUNT])
{
    static const float DB_PER_M[BAND_COUNT] = {1.5F, 3, 5};
    SurfaceHits crossings;
    find_crossings(level, from, to, STOPS_AS_TRUNK, &crossings);
    for (uint32_t i = 1; i < crossings.count; i++) {
        float inside_m = vec3_length(vec3_flat(vec3_sub(crossings.hits[i].at, crossings.hits[i - 1].at)));
        if (inside_m < 1.5F * WIDEST_TRUNK_M) {
            for (int band = 0; band < BAND_COUNT; band++) {
                loss_db[band] += DB_PER_M[band] * inside_m;
            }
            i++;
        }
    }
}

bool transmission_find_wall(const Level *level, Vec3 from, Vec3 direction, Wall *wall)
{
    SurfaceHits crossings;
    find_crossings(level, from, vec3_add_scaled(from, direction, THICKEST_WALL_M), STOPS_AIR, &crossings);
    if (crossings.count == 0 || crossings.hits[0].distance_m > WALL_AHEAD_M) {
        return false;
    }
    find_solids(&crossings);
    const RayHit *first = crossings.hits;
    const RayHit *last = &crossings.hits[end_of_wall(&crossings, 0)];
    *wall = (Wall){*first, *last, vec3_add_scaled(last->at, direction, BEYOND_WALL_M),
                   .thickness_m = thickness_m(first, last)};
    wall->far_face.normal = vec3_scale(last->normal, -1);
    wall->far_face.from_behind = !last->from_behind;
    wall->material = add_layers(level, first, last, wall->loss_db);
    return true;
}

bool transmission_find_underside(const Level *level, Vec3 contact, Underside *underside)
{
    Wall floor;
    if (!transmission_find_wall(level, contact, vec3(0, -1, 0), &floor) ||
        !rays_blocked(level->rays, floor.beyond, vec3_raised(floor.beyond, -DEEPEST_ROOM_M), STOPS_AIR)) {
        return false;
    }
    const Material *struck = &level->def->materials.items[floor.near_face.material];
    underside->at = floor.beyond;
    for (int band = 0; band < BAND_COUNT; band++) {
        underside->loss_db[band] = max_f(floor.loss_db[band] - struck->impact_gain_db[band], LEAST_IMPACT_LOSS_DB);
    }
    return true;
}
