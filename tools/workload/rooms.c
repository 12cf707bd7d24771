// Square blocks, each one room with two doorways, and a corridor between every two blocks. All of it has one roof.
#include "workload/rooms.h"

#include "base/random.h"
#include "base/text_buffer.h"
#include "base/vec3.h"

#include <stdio.h>
#include <stdlib.h>

#define AREA_PER_ACTOR_M2 45.0F
#define ROOM_M 16.0F
#define CORRIDOR_M 4.0F
#define PITCH_M (ROOM_M + CORRIDOR_M)
#define WALL_M 0.3F
#define HEIGHT_M 3.5F
#define DOORWAY_M 2.0F

static void write_box(TextBuffer *out, Vec3 min, Vec3 max)
{
    text_buffer_append(out, "{\"min\": [%g, %g, %g], \"max\": [%g, %g, %g]},\n", min.x, min.y, min.z, max.x, max.y,
                       max.z);
}

// The part from `from_m` to `to_m` of a wall that starts at `corner` and runs along x or z.
static void write_wall(TextBuffer *out, Vec3 corner, Vec3 along, float from_m, float to_m)
{
    Vec3 section = vec3(along.z * WALL_M, HEIGHT_M, along.x * WALL_M);
    write_box(out, vec3_add_scaled(corner, along, from_m), vec3_add(vec3_add_scaled(corner, along, to_m), section));
}

// Sides 0 and 1 run along x, and 2 and 3 along z. A negative `doorway_at_m` leaves the wall whole.
static void write_side(TextBuffer *out, Vec3 corner, float size_m, uint32_t side, float doorway_at_m)
{
    Vec3 along = side < 2 ? vec3(1, 0, 0) : vec3(0, 0, 1);
    corner = vec3_add_scaled(corner, vec3(along.z, 0, along.x), side % 2 ? size_m - WALL_M : 0);
    if (doorway_at_m >= 0) {
        write_wall(out, corner, along, 0, doorway_at_m);
    }
    write_wall(out, corner, along, doorway_at_m >= 0 ? doorway_at_m + DOORWAY_M : 0, size_m);
}

static void write_room(TextBuffer *out, Vec3 corner, Random *random)
{
    uint32_t one_way_in = random_below(random, 4);
    uint32_t another = (one_way_in + 1 + random_below(random, 3)) % 4;
    for (uint32_t side = 0; side < 4; side++) {
        float doorway_at_m = (float)(1 + random_below(random, (uint32_t)(ROOM_M - DOORWAY_M) - 1));
        write_side(out, corner, ROOM_M, side, side == one_way_in || side == another ? doorway_at_m : -1);
    }
}

const char *rooms_world_text(uint32_t actor_count, Arena *arena)
{
    uint32_t across = max_u32((uint32_t)roundf(sqrtf((float)actor_count * AREA_PER_ACTOR_M2) / PITCH_M), 1);
    float size_m = (float)across * PITCH_M + CORRIDOR_M;
    TextBuffer *out = &(TextBuffer){0};
    text_buffer_append(out, "{\"version\": 1, \"boxes\": [\n");
    write_box(out, vec3(0, -1, 0), vec3(size_m, 0, size_m));
    write_box(out, vec3(0, HEIGHT_M, 0), vec3(size_m, HEIGHT_M + 1, size_m));
    for (uint32_t side = 0; side < 4; side++) {
        write_side(out, vec3(0, 0, 0), size_m, side, -1);
    }
    Random random = random_stream(1, 0);
    for (uint32_t x = 0; x < across; x++) {
        for (uint32_t z = 0; z < across; z++) {
            write_room(out, vec3(CORRIDOR_M + (float)x * PITCH_M, 0, CORRIDOR_M + (float)z * PITCH_M), &random);
        }
    }
    text_buffer_append(out, "]}\n");
    const char *kept = arena_copy_text(arena, out->items, out->count);
    ARRAY_FREE(out);
    return kept;
}
