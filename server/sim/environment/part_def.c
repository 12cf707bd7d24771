#include "sim/environment/part_def.h"

#include "sim/world_def.h"

#include <stdio.h>
#include <string.h>

#define SEPARATOR '/'

const char *const PART_LIST_KEYS[] = {
#define X(UPPER, key, ...) #key,
    PART_LISTS(X)
#undef X
        NULL};

static const Setting POSE_ROWS[] = {
    POINT_SETTING(PartPose, at, "[0, 0, 0]", "Where the part's origin goes."),
    FLOAT_SETTING(PartPose, yaw_deg, 0, -360, 360, "Turns it about its origin, anticlockwise as seen from above."),
    FLOAT_SETTING(PartPose, pitch_deg, 0, -360, 360, "Turns it about the X axis, from +Y towards +Z, before the yaw."),
    FLOAT_SETTING(PartPose, roll_deg, 0, -360, 360, "Turns it about the Z axis, from +X towards +Y, before the pitch."),
};
const SettingTable PART_POSE_SETTINGS = SETTING_TABLE(PartPose, POSE_ROWS);

static const Setting PLACED_ROWS[] = {
    TEXT_SETTING(PlacedDef, name, REQUIRED, "For moving or removing it. Its door \"gate\" is called \"NAME/gate\"."),
    NAME_SETTING(PlacedDef, part, REQUIRED, "parts", "What is placed."),
    INLINE_SETTINGS(PlacedDef, pose, PART_POSE_SETTINGS),
};
const SettingTable PLACED_SETTINGS = SETTING_TABLE(PlacedDef, PLACED_ROWS);

// ---- Names ----

NameList part_names(const PartContents *contents, PartList list)
{
    const NameList lists[] = {
#define X(UPPER, key, Type, ...) {(const char *)contents->key.items, contents->key.count, sizeof(Type)},
        PART_LISTS(X)
#undef X
    };
    return lists[list];
}

PartList part_list_of(const char *key)
{
    PartList list = 0;
    while (list < PART_LIST_COUNT && strcmp(PART_LIST_KEYS[list], key) != 0) {
        list++;
    }
    return list;
}

bool part_check_total(PartList list, uint32_t count, Error *error)
{
    static const uint32_t LIMITS[] = {
#define X(UPPER, key, Type, world_list, most) most,
        PART_LISTS(X)
#undef X
    };
    return count <= LIMITS[list] ||
           FAIL_FULL(error, "the level would have more than the limit of %u %s", LIMITS[list], PART_LIST_KEYS[list]);
}

static bool check_lengths(NameList names, const char *placement, Error *error)
{
    for (int32_t place = 0; place < (int32_t)names.count; place++) {
        const char *name = name_list_at(names, place);
        if (name && strlen(placement) + 1 + strlen(name) >= ACTOR_NAME_SIZE) {
            return FAIL(error, "the name \"%s%c%s\" would be longer than %d bytes", placement, SEPARATOR, name,
                        ACTOR_NAME_SIZE - 1);
        }
    }
    return true;
}

static bool check_unused(NameList own, const char *placement, Error *error)
{
    size_t length = strlen(placement);
    for (int32_t place = 0; place < (int32_t)own.count; place++) {
        const char *name = name_list_at(own, place);
        if (name && strncmp(name, placement, length) == 0 && name[length] == SEPARATOR) {
            return FAIL(error, "the world's own \"%s\" would seem to belong to \"%s\"", name, placement);
        }
    }
    return true;
}

bool part_check_name(const char *placement, Error *error)
{
    if (!*placement || strlen(placement) >= ACTOR_NAME_SIZE) {
        return FAIL(error, "a name takes 1 to %d bytes", ACTOR_NAME_SIZE - 1);
    }
    return (!strchr(placement, SEPARATOR) && *placement != '#') ||
           FAIL(error, "a placement's name may not hold \"%c\" or start with \"#\"", SEPARATOR);
}

bool part_check_contents(const PartContents *contents, const char *placement, const Transform *transform,
                         const WorldDef *world, Error *error)
{
    for (PartList list = 0; list < PART_LIST_COUNT; list++) {
        NameList own = world_names(world, PART_LIST_KEYS[list]);
        own.count = world_own_count(world, list);
        if (!check_lengths(part_names(contents, list), placement, error) || !check_unused(own, placement, error)) {
            return false;
        }
    }
    return part_check_reach(contents, transform, error);
}

// ---- Copies ----

static size_t padded(size_t size)
{
    return (size + sizeof(max_align_t) - 1) / sizeof(max_align_t) * sizeof(max_align_t);
}

size_t part_contents_size(const PartContents *contents)
{
    size_t size = 0;
    for (PartList list = 0; list < PART_LIST_COUNT; list++) {
        NameList items = part_names(contents, list);
        size += padded(items.count * items.stride) + items.count * padded(ACTOR_NAME_SIZE);
    }
    for (const NpcDef *npc = contents->npcs.items; npc < END_OF(contents->npcs); npc++) {
        size += padded(npc->routine.patrol.count * sizeof(PatrolPoint));
    }
    return size;
}

static void *copy_into(char **memory, const void *bytes, size_t size)
{
    void *copy = size > 0 ? memcpy(*memory, bytes, size) : NULL;
    *memory += padded(size);
    return copy;
}

static void add_prefix(const char **name, const char *placement, char **memory)
{
    if (*name) {
        char whole[ACTOR_NAME_SIZE];
        snprintf(whole, sizeof whole, "%s%c%s", placement, SEPARATOR, *name);
        *name = copy_into(memory, whole, strlen(whole) + 1);
    }
}

PartContents part_contents_copy(const PartContents *contents, const char *placement, void *memory)
{
    PartContents copy = *contents;
    char *next = memory;
#define X(UPPER, key, Type, ...)                                                      \
    copy.key.items = copy_into(&next, copy.key.items, copy.key.count * sizeof(Type)); \
    for (uint32_t i = 0; i < copy.key.count; i++) {                                   \
        add_prefix(&copy.key.items[i].name, placement, &next);                        \
    }
    PART_LISTS(X)
#undef X
    for (NpcDef *npc = copy.npcs.items; npc < END_OF(copy.npcs); npc++) {
        Routine *routine = &npc->routine;
        routine->patrol.items = copy_into(&next, routine->patrol.items, routine->patrol.count * sizeof(PatrolPoint));
    }
    return copy;
}

// ---- Moving ----

static void move_doors(DoorDef *moved, const DoorDef *door, const Transform *transform)
{
    moved->box = transform_box(transform, &door->box);
}

// One that is carried is in its carrier's frame.
static void move_lights(LightDef *moved, const LightDef *light, const Transform *transform)
{
    if (light->follows == NO_NAME) {
        moved->lamp.at = transform_point(transform, light->lamp.at);
        moved->lamp.facing = transform_direction(transform, light->lamp.facing);
    }
}

static void move_zones(ZoneDef *moved, const ZoneDef *zone, const Transform *transform)
{
    moved->zone.box = transform_box(transform, &zone->zone.box);
}

static void move_spawns(SpawnDef *moved, const SpawnDef *spawn, const Transform *transform)
{
    moved->at = transform_point(transform, spawn->at);
    moved->facing = transform_direction(transform, spawn->facing);
}

static void move_npcs(NpcDef *moved, const NpcDef *npc, const Transform *transform)
{
    moved->at = transform_point(transform, npc->at);
    moved->facing = transform_direction(transform, npc->facing);
    for (uint32_t i = 0; i < npc->routine.patrol.count; i++) {
        moved->routine.patrol.items[i].at = transform_point(transform, npc->routine.patrol.items[i].at);
        moved->routine.patrol.items[i].facing = transform_direction(transform, npc->routine.patrol.items[i].facing);
    }
}

static void move_props(PropDef *moved, const PropDef *prop, const Transform *transform)
{
    moved->at = transform_point(transform, prop->at);
}

void part_contents_move(PartContents *copy, const PartContents *contents, const Transform *transform)
{
#define X(UPPER, key, ...)                                                   \
    for (uint32_t i = 0; i < copy->key.count; i++) {                         \
        move_##key(&copy->key.items[i], &contents->key.items[i], transform); \
    }
    PART_LISTS(X)
#undef X
}

// Of the points that it names. The level checks the doors.
static Bounds bounds_of(const PartContents *contents)
{
    Bounds bounds = bounds_empty();
    for (const LightDef *light = contents->lights.items; light < END_OF(contents->lights); light++) {
        bounds = light->follows == NO_NAME ? bounds_including(bounds, light->lamp.at) : bounds;
    }
    for (const ZoneDef *zone = contents->zones.items; zone < END_OF(contents->zones); zone++) {
        bounds = bounds_including(bounds, zone->zone.box.centre);
    }
    for (const SpawnDef *spawn = contents->spawns.items; spawn < END_OF(contents->spawns); spawn++) {
        bounds = bounds_including(bounds, spawn->at);
    }
    for (const NpcDef *npc = contents->npcs.items; npc < END_OF(contents->npcs); npc++) {
        bounds = bounds_including(bounds, npc->at);
        for (uint32_t i = 0; i < npc->routine.patrol.count; i++) {
            bounds = bounds_including(bounds, npc->routine.patrol.items[i].at);
        }
    }
    for (const PropDef *prop = contents->props.items; prop < END_OF(contents->props); prop++) {
        bounds = bounds_including(bounds, prop->at);
    }
    return bounds;
}

bool part_check_reach(const PartContents *contents, const Transform *transform, Error *error)
{
    Bounds bounds = bounds_of(contents);
    if (bounds.min.x > bounds.max.x) {
        return true;
    }
    Box box = box_from_bounds(bounds);
    box = transform_box(transform, &box);
    bounds = box_bounds(&box);
    return (vec3_in_world(bounds.min) && vec3_in_world(bounds.max)) ||
           FAIL(error, "its markers would not lie within %.0f m of the origin", WORLD_LIMIT_M);
}

const PlacedDef *placed_find(PlacedDefs list, const char *name, uint32_t *guess)
{
    int32_t place = name_list_find((NameList){(const char *)list.items, list.count, sizeof(PlacedDef)}, name, guess);
    return place == NO_NAME ? NULL : &list.items[place];
}

bool placed_is_same(const PlacedDef *a, const PlacedDef *b)
{
    Transform transforms[] = {part_pose_transform(&a->pose), part_pose_transform(&b->pose)};
    return a->part == b->part && transform_equal(&transforms[0], &transforms[1]);
}
