// The last step of a bake, and the only one with rays. They reach beyond a block, so it is done afresh every time, and
// kept small.
#include "level/rays.h"
#include "nav/bake/baking.h"

#include <string.h>

#define CLEARANCE_M 0.05F

enum {
    FEWEST_SAMPLES = 64, // and otherwise one a square metre
    MOST_SAMPLES = 2048,
};

typedef struct Survey {
    const Level *level;
    NavHeader header;
    ARRAY(NavTile) tiles;
    ARRAY(NavLedge) ledges;
    ARRAY(NavSample) samples;
} Survey;

static void gather_tiles(Survey *survey, ByteRange rest)
{
    nav_header_unpack(&rest, &survey->header);
    for (NavBlock block; nav_block_unpack(&rest, &survey->header, &block);) {
        for (NavTile tile; nav_tile_unpack(&block.tiles, &tile);) {
            ARRAY_PUSH(&survey->tiles, tile);
        }
    }
}

static bool floor_below(const Rays *rays, Vec3 from, float depth_m, Vec3 *floor)
{
    RayHit hit;
    bool found = rays_first_hit(rays, from, vec3_raised(from, -depth_m), STOPS_BODIES, &hit);
    *floor = vec3(from.x, found ? roundf(hit.at.y * 1024) / 1024 + 0 : from.y, from.z);
    return found;
}

// Finds the heights of both ends, and whether a body gets from one to the other.
static bool confirm_ledge(const Survey *survey, NavLedge *ledge)
{
    const NavSettings *body = &survey->header.settings;
    const Rays *rays = survey->level->rays;
    if (!floor_below(rays, vec3_raised(ledge->top, body->step_m), 2 * body->step_m, &ledge->top)) {
        return false;
    }
    Vec3 over_foot = vec3(ledge->foot.x, ledge->top.y, ledge->foot.z);
    if (!floor_below(rays, vec3_raised(over_foot, body->height_m), body->height_m + body->ledge_m + 0.01F,
                     &ledge->foot) ||
        ledge->top.y - ledge->foot.y <= body->step_m) {
        return false;
    }
    const float heights_m[] = {3 * CLEARANCE_M, body->step_m + CLEARANCE_M, body->height_m / 2,
                               body->height_m - CLEARANCE_M};
    for (size_t i = 0; i < COUNT_OF(heights_m); i++) {
        if (rays_blocked(rays, vec3_raised(ledge->top, heights_m[i]), vec3_raised(over_foot, heights_m[i]),
                         STOPS_BODIES | STOPS_AS_SHUT_DOOR)) {
            return false;
        }
    }
    return true;
}

// Goes over every polygon in a fan of triangles, and takes a sample each time that it has passed `share_m2` of floor.
// Returns the whole area.
static double take_samples(Survey *survey, double share_m2)
{
    Random random = {0};
    double area_m2 = 0;
    uint32_t number = 0;
    for (const NavTile *tile = survey->tiles.items; tile < END_OF(survey->tiles); tile++) {
        for (const NavPolygon *polygon = tile->polygons; polygon < tile->polygons + tile->header.polygon_count;
             polygon++, number++) {
            Vec3 first = tile->vertices[polygon->corners[0]];
            for (uint32_t i = 2, count = nav_corner_count(polygon); i < count; i++) {
                Vec3 second = tile->vertices[polygon->corners[i - 1]];
                Vec3 third = tile->vertices[polygon->corners[i]];
                area_m2 += fabsf(vec3_cross(vec3_sub(second, first), vec3_sub(third, first)).y) / 2;
                while (area_m2 > (survey->samples.count + 0.5) * share_m2) {
                    Vec3 on_far_edge = vec3_lerp(second, third, random_unit(&random));
                    Vec3 at = vec3_lerp(first, on_far_edge, sqrtf(random_unit(&random)));
                    at.y = nav_polygon_height(tile, polygon, at);
                    ARRAY_PUSH(&survey->samples,
                               (NavSample){number, nav_surroundings(survey->level, &survey->header.settings, at)});
                }
            }
        }
    }
    return area_m2;
}

void survey_append(const Level *level, NavBytes *bytes)
{
    Survey survey = {.level = level};
    gather_tiles(&survey, (ByteRange){bytes->items, bytes->count});
    for (const NavTile *tile = survey.tiles.items; tile < END_OF(survey.tiles); tile++) {
        for (uint32_t i = 0; i < tile->header.ledge_count; i++) {
            NavLedge ledge = tile->ledges[i];
            if (confirm_ledge(&survey, &ledge)) {
                ARRAY_PUSH(&survey.ledges, ledge);
            }
        }
    }
    double area_m2 = take_samples(&survey, INFINITY);
    take_samples(&survey, area_m2 / clamp_f((float)area_m2, FEWEST_SAMPLES, MOST_SAMPLES));
    survey.header.ledge_count = survey.ledges.count;
    survey.header.sample_count = survey.samples.count;
    memcpy(bytes->items, &survey.header, sizeof survey.header);
    nav_bytes_append(bytes, survey.ledges.items, survey.ledges.count * sizeof(NavLedge));
    nav_bytes_append(bytes, survey.samples.items, survey.samples.count * sizeof(NavSample));
    ARRAY_FREE(&survey.tiles);
    ARRAY_FREE(&survey.ledges);
    ARRAY_FREE(&survey.samples);
}
