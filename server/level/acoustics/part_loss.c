#include "level/acoustics/part_loss.h"

#include "level/acoustics/bands.h"
#include "level/acoustics/transmission.h"

#define CLEAR_OF_WALL_M 0.05F

void part_loss_add(const Obstacles *obstacles, const LivePiece *live, Vec3 from, Vec3 to, float loss_db[BAND_COUNT])
{
    const Piece *piece = &live->piece;
    transmission_add_mesh(&(Level){obstacles->level->def, .rays = piece->part->rays},
                          transform_point_back(&piece->transform, from), transform_point_back(&piece->transform, to),
                          STOPS_AIR | STOPS_PART_OF_SOUND, loss_db);
    for (uint32_t i = 0; i < piece_door_count(piece); i++) {
        const LiveDoor *door = obstacles->doors.items[(uint32_t)piece->first_door + i];
        if (box_clip_segment(&door->def.box, from, to, &(Span){0})) {
            bands_store(bands_load(loss_db) + bands_load(door->loss.loss_db), loss_db);
        }
    }
}

// Whether the first face in that direction is seen from behind.
static bool leaves_solid(const Rays *rays, Vec3 from, Vec3 direction, RayHit *face)
{
    return rays_first_hit(rays, from, vec3_add_scaled(from, direction, LEVEL_MAX_EXTENT_M), STOPS_AIR, face) &&
           face->from_behind;
}

// Moves a point that is within a wall out of it, in a direction of unit length.
static Vec3 out_of_wall(const Piece *piece, Vec3 at, Vec3 direction)
{
    Vec3 local = transform_point_back(&piece->transform, at);
    Vec3 ahead = transform_direction_back(&piece->transform, direction);
    RayHit face;
    bool is_within = leaves_solid(piece->part->rays, local, vec3_scale(ahead, -1), &face) &&
                     leaves_solid(piece->part->rays, local, ahead, &face);
    return is_within ? vec3_add_scaled(at, direction, face.distance_m + CLEAR_OF_WALL_M) : at;
}

void part_loss_add_whole_walls(const Obstacles *obstacles, const LivePiece *live, Vec3 from, Vec3 to,
                               float loss_db[BAND_COUNT])
{
    Vec3 ahead = vec3_unit_or(vec3_sub(to, from), vec3(0, 1, 0));
    part_loss_add(obstacles, live, out_of_wall(&live->piece, from, vec3_scale(ahead, -1)),
                  out_of_wall(&live->piece, to, ahead), loss_db);
}
