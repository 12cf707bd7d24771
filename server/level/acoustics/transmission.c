#include "level/acoustics/transmission.h"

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
#define ONE_SHEET_M 0.003F

enum {
    MOST_SURFACES = 64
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

// A run of surfaces along a ray.
typedef struct Wall {
    RayHit first, last;
    const Material *densest;
} Wall;

// The same whichever way the ray runs, so that swapping source and listener changes nothing.
static bool continues_wall(const Wall *wall, const RayHit *next)
{
    bool solid_between = !wall->last.from_behind && next->from_behind;
    return solid_between || vec3_distance(wall->last.at, next->at) < ONE_WALL_M;
}

static void add_wall(const Wall *wall, float loss_db[BAND_COUNT])
{
    Vec3 through = vec3_sub(wall->first.at, wall->last.at);
    float thickness_m = max_f(vec3_dot(through, wall->first.normal), vec3_dot(through, wall->last.normal));
    transmission_add_wall(wall->densest, thickness_m, loss_db);
}

static const Material *denser(const Material *a, const Material *b)
{
    return b->loss_db[BAND_MID] > a->loss_db[BAND_MID] ? b : a;
}

// Looks for the next surface beyond the wall's last.
static bool next_surface(const Level *level, const Wall *wall, Vec3 to, unsigned stops, RayHit *hit)
{
    Vec3 ahead = vec3_sub(to, wall->last.at);
    float depth_m = -vec3_dot(ahead, wall->last.normal);
    return depth_m > ONE_SHEET_M &&
           rays_first_hit(level->rays, vec3_add_scaled(wall->last.at, ahead, ONE_SHEET_M / depth_m), to, stops, hit);
}

void transmission_add_mesh(const Level *level, Vec3 from, Vec3 to, unsigned stops, float loss_db[BAND_COUNT])
{
    const Material *materials = level->def->materials.items;
    RayHit hit;
    if (!rays_first_hit(level->rays, from, to, stops, &hit)) {
        return;
    }
    Wall wall = {hit, hit, &materials[hit.material]};
    for (int surfaces = 1; surfaces < MOST_SURFACES && next_surface(level, &wall, to, stops, &hit); surfaces++) {
        if (continues_wall(&wall, &hit)) {
            wall.last = hit;
            wall.densest = denser(wall.densest, &materials[hit.material]);
            continue;
        }
        add_wall(&wall, loss_db);
        wall = (Wall){hit, hit, &materials[hit.material]};
        if (min_f(loss_db[BAND_LOW], min_f(loss_db[BAND_MID], loss_db[BAND_HIGH])) > TRANSMISSION_LIMIT_DB) {
            return;
        }
    }
    add_wall(&wall, loss_db);
}
