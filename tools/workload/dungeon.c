#include "workload/dungeon.h"

#include "base/transform.h"
#include "content/text/json.h"

#define HALF_ROOM_M 4.0F
#define WALL_M 0.15F
#define HEIGHT_M 3.0F
#define HALF_DOORWAY_M 0.6F
#define DOORWAY_HEIGHT_M 2.1F
// Furniture stands between these distances from a room's axes.
#define AISLE_M 1.2F
#define FURNITURE_M 2.6F

typedef struct Builder {
    Arena *arena;
    Json *boxes, *doors;
    Transform transform;
} Builder;

static void add_point(const Builder *builder, Json *object, const char *key, Vec3 point)
{
    Json *numbers = json_add_new(builder->arena, object, key, JSON_ARRAY);
    const float values[] = {point.x, point.y, point.z};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        json_add(builder->arena, numbers, NULL, json_new_number(builder->arena, values[i]));
    }
}

// Turned by so many right angles about the room's middle.
static Json *add_box(const Builder *builder, Json *list, uint32_t turns, Vec3 min, Vec3 max, const char *material)
{
    Transform turned = transform_turned(vec3(0, 0, 0), 90 * (float)turns, 0, 0);
    Vec3 a = transform_point(&builder->transform, transform_point(&turned, min));
    Vec3 b = transform_point(&builder->transform, transform_point(&turned, max));
    Json *box = json_add_new(builder->arena, list, NULL, JSON_OBJECT);
    add_point(builder, box, "min", vec3_min(a, b));
    add_point(builder, box, "max", vec3_max(a, b));
    json_add(builder->arena, box, "material", json_new_text(builder->arena, material));
    return box;
}

static void add_room(const Builder *builder, uint32_t part)
{
    const float half = HALF_ROOM_M;
    const float inner = HALF_ROOM_M - WALL_M;
    Json *boxes = builder->boxes;
    add_box(builder, boxes, 0, vec3(-half, -0.3F, -half), vec3(half, 0, half), part % 2 ? "stone" : "tile");
    add_box(builder, boxes, 0, vec3(-half, HEIGHT_M, -half), vec3(half, HEIGHT_M + 0.3F, half), "concrete");
    for (uint32_t side = 0; side < 4; side++) {
        add_box(builder, boxes, side, vec3(-inner, 0, inner), vec3(-HALF_DOORWAY_M, HEIGHT_M, half), "brick");
        add_box(builder, boxes, side, vec3(HALF_DOORWAY_M, 0, inner), vec3(half, HEIGHT_M, half), "brick");
        add_box(builder, boxes, side, vec3(-HALF_DOORWAY_M, DOORWAY_HEIGHT_M, inner),
                vec3(HALF_DOORWAY_M, HEIGHT_M, half), "brick");
        if ((part + 1) >> side & 1) { // a pillar or a table
            add_box(builder, boxes, side, vec3(AISLE_M, 0, AISLE_M),
                    vec3(FURNITURE_M, side % 2 ? 0.8F : HEIGHT_M, FURNITURE_M), side % 2 ? "wood" : "stone");
        }
    }
    if (part % 4 == 3) {
        Json *door = add_box(builder, builder->doors, 0, vec3(-HALF_DOORWAY_M, 0, inner),
                             vec3(HALF_DOORWAY_M, DOORWAY_HEIGHT_M, inner + 0.05F), "wood");
        const char *name = text_format(builder->arena, "door_%u", builder->doors->count);
        json_add(builder->arena, door, "name", json_new_text(builder->arena, name));
    }
}

static Builder builder_of(Json *object, Arena *arena)
{
    Builder builder = {arena, json_add_new(arena, object, "boxes", JSON_ARRAY), .transform = transform_identity()};
    builder.doors = json_add_new(arena, object, "doors", JSON_ARRAY);
    return builder;
}

static const char *text_of(Json *world, Arena *arena)
{
    json_add(arena, world, "version", json_new_number(arena, 1));
    TextBuffer text = {0};
    json_append(&text, world, false);
    const char *kept = text_format(arena, "%s", text.items);
    ARRAY_FREE(&text);
    return kept;
}

const char *dungeon_parts_text(Arena *arena)
{
    Json *world = json_new(arena, JSON_OBJECT);
    Json *parts = json_add_new(arena, world, "parts", JSON_OBJECT);
    for (uint32_t part = 0; part < DUNGEON_PARTS; part++) {
        Builder builder =
            builder_of(json_add_new(arena, parts, text_format(arena, "room_%u", part), JSON_OBJECT), arena);
        add_room(&builder, part);
    }
    return text_of(world, arena);
}

PlaceCommand dungeon_room(const Dungeon *dungeon, uint32_t room)
{
    Random random = random_stream(dungeon->seed, room);
    uint32_t row = room / dungeon->side;
    PlaceCommand place = {.id = 1 + (int32_t)room, .part = (int32_t)random_below(&random, DUNGEON_PARTS)};
    place.at = vec3_scale(vec3((float)(room % dungeon->side), 0, (float)row), 2 * HALF_ROOM_M);
    place.yaw_deg = 90 * (float)random_below(&random, 4);
    return place;
}

const char *dungeon_whole_text(const Dungeon *dungeon, Arena *arena)
{
    Json *world = json_new(arena, JSON_OBJECT);
    Builder builder = builder_of(world, arena);
    for (uint32_t room = 0; room < dungeon->side * dungeon->side; room++) {
        PlaceCommand place = dungeon_room(dungeon, room);
        builder.transform = transform_turned(place.at, place.yaw_deg, 0, 0);
        add_room(&builder, (uint32_t)place.part);
    }
    return text_of(world, arena);
}

static float clear_of_furniture_m(Random *random)
{
    float from_axis_m = random_between(random, 0, HALF_ROOM_M - 0.5F - (FURNITURE_M - AISLE_M) - 0.2F);
    from_axis_m += from_axis_m > AISLE_M - 0.1F ? FURNITURE_M - AISLE_M + 0.2F : 0;
    return random_below(random, 2) ? from_axis_m : -from_axis_m;
}

Vec3 dungeon_point(const Dungeon *dungeon, Random *random)
{
    Vec3 at = dungeon_room(dungeon, random_below(random, dungeon->side * dungeon->side)).at;
    at.x += clear_of_furniture_m(random);
    at.z += random_between(random, 0.5F - HALF_ROOM_M, HALF_ROOM_M - 0.5F);
    return vec3_raised(at, 1.6F);
}
