#include "recording/standing_world.h"

#include "base/random.h"
#include "content/world_parts.h"
#include "level/live/snapshot.h"

#include <string.h>

// ---- Layouts ----

uint64_t level_layout_parts_key(const LevelLayout *layout)
{
    uint64_t key = 0;
    for (const RecordedPlacement *each = layout->placements.items; each < END_OF(layout->placements); each++) {
        Piece piece = {.part = each->shape, .transform = part_pose_transform(&each->pose)};
        key = hash_u64(hash_u64(key + piece_key(&piece)) + ((uint64_t)each->id << 32 | (uint32_t)each->part));
    }
    return key;
}

uint64_t level_layout_boxes_key(const LevelLayout *layout)
{
    uint64_t key = 0;
    for (const RecordedBox *box = layout->boxes.items; box < END_OF(layout->boxes); box++) {
        Piece piece = piece_of_box((uint32_t)box->id, &box->box, (uint32_t)box->material);
        key += hash_u64(piece_key(&piece) + piece.id);
    }
    return key;
}

void level_layout_add_box(LevelLayout *layout, const WorldDef *world, const RecordedBox *box)
{
    Bounds bounds = box_bounds(&box->box);
    if ((uint32_t)box->material < world->level.materials.count && vec3_in_world(bounds.min) &&
        vec3_in_world(bounds.max)) {
        ARRAY_PUSH(&layout->boxes, *box);
    }
}

void level_layout_free(LevelLayout *layout)
{
    ARRAY_FREE(&layout->placements);
    ARRAY_FREE(&layout->boxes);
}

// ---- Making one ----

// Whether a saved world file has changed the triangles or doors of a part that the level was loaded with.
static bool has_edited_parts(const WorldDef *world)
{
    bool has_any = false;
    uint32_t shape_count = 0;
    for (const PlacedDef *placed = world->placed.items; placed < END_OF(world->placed); placed++) {
        shape_count += world->parts.items[placed->part].shape != NULL;
    }
    for (const Piece *piece = world->level.pieces.items; piece < END_OF(world->level.pieces); piece++) {
        has_any |= piece->part != world->parts.items[world->placed.items[piece->id - FIRST_WORLD_PLACEMENT].part].shape;
    }
    return has_any || shape_count != world->level.pieces.count;
}

static bool is_the_worlds_own(const WorldDef *world, const LevelLayout *layout)
{
    bool is_same = !world->edited_level && !has_edited_parts(world) && layout->boxes.count == 0 &&
                   layout->placements.count == world->placed.count;
    for (uint32_t i = 0; is_same && i < world->placed.count; i++) {
        const RecordedPlacement *placement = &layout->placements.items[i];
        Transform now = part_pose_transform(&placement->pose);
        Transform listed = part_pose_transform(&world->placed.items[i].pose);
        is_same = placement->id == FIRST_WORLD_PLACEMENT + (int32_t)i && transform_equal(&now, &listed);
    }
    return is_same;
}

// Each placement gets a part of its own, which also serves for a mesh of the game's.
static void list_placements(StandingWorld *standing, const LevelLayout *layout)
{
    WorldDef *def = &standing->def;
    def->parts.count = def->placed.count = layout->placements.count;
    def->parts.items = ARENA_NEW(&standing->arena, PartDef, def->parts.count);
    def->placed.items = ARENA_NEW(&standing->arena, PlacedDef, def->placed.count);
    for (uint32_t i = 0; i < layout->placements.count; i++) {
        const RecordedPlacement *placement = &layout->placements.items[i];
        const char *name = arena_copy_text(&standing->arena, placement->name, strlen(placement->name));
        def->parts.items[i] =
            placement->part == NO_NAME ? (PartDef){.name = name} : standing->original->parts.items[placement->part];
        def->parts.items[i].shape = placement->shape;
        def->placed.items[i] = (PlacedDef){name, (int32_t)i, .pose = placement->pose};
        ARRAY_PUSH(&standing->ids, (uint32_t)placement->id);
    }
}

static LevelSnapshot *take_snapshot(const StandingWorld *standing, const Level *level, const LevelLayout *layout)
{
    const WorldDef *def = &standing->def;
    PieceArray pieces = {0};
    for (const Piece *piece = def->level.pieces.items; piece < END_OF(def->level.pieces); piece++) {
        part_retain(piece->part);
        ARRAY_PUSH(&pieces, *piece);
    }
    for (const RecordedBox *box = layout->boxes.items; box < END_OF(layout->boxes); box++) {
        Piece piece = piece_of_box((uint32_t)box->id, &box->box, (uint32_t)box->material);
        piece.key = piece_key(&piece);
        ARRAY_PUSH(&pieces, piece);
    }
    const WorldDef *world = standing->original;
    LevelDef own = world_own_level(world);
    LevelSnapshot *snapshot =
        snapshot_take(&own, world->edited_level ? world->edited_rays : level->rays, pieces, &def->level);
    for (const ZoneDef *zone = def->zones.items; zone < END_OF(def->zones); zone++) {
        if (zone->absorption_scale != 1) {
            ARRAY_PUSH(&snapshot->zones, (AbsorptionZone){zone->zone.box, zone->absorption_scale});
        }
    }
    return snapshot;
}

// The level's own mesh and the places of its doors, as the world file was last saved.
static void take_own_geometry(StandingWorld *standing)
{
    LevelDef *level = &standing->def.level;
    LevelDef own = world_own_level(standing->original);
    level->mesh = (Mesh){0};
    mesh_append(&level->mesh, &own.mesh, NULL);
    DoorDef *doors = ARENA_NEW(&standing->arena, DoorDef, level->doors.count);
    for (uint32_t i = 0; i < level->doors.count; i++) {
        doors[i] = level->doors.items[i];
        doors[i].box = own.doors.items[i].box;
    }
    level->doors.items = doors;
}

static bool rebuild(StandingWorld *standing, const Level *level, const LevelLayout *layout,
                    const StandingOptions *options, Error *error)
{
    WorldDef *def = &standing->def;
    world_parts_take_out(def);
    take_own_geometry(standing);
    def->retuned_reverb = NULL;
    list_placements(standing, layout);
    if (!world_parts_put_in(def, &standing->arena, error)) {
        mesh_free(&def->level.mesh);
        return false;
    }
    LevelSnapshot *baked = standing->baked = take_snapshot(standing, level, layout);
    bool is_baked = snapshot_build(baked, error) &&
                    snapshot_bake_routes(baked, level, options->earlier, options->bake, error) &&
                    snapshot_bake_reflections(baked, options->earlier, options->bake, error) &&
                    (!options->has_navmesh ||
                     snapshot_bake_navmesh(baked, &def->navigation.body, options->earlier, options->bake, error));
    standing->level = baked->level;
    return is_baked;
}

StandingWorld *standing_world_create(const WorldDef *world, const Level *level, const LevelLayout *layout,
                                     const StandingOptions *options, Error *error)
{
    StandingWorld *standing = NEW(StandingWorld);
    *standing = (StandingWorld){*world, *level, .original = world};
    standing->def.edited_level = NULL;
    standing->def.edited_rays = NULL;
    standing->def.edited_key = 0;
    standing->def.edited_placed = (PlacedDefs){0};
    if (layout && !is_the_worlds_own(world, layout)) {
        if (!rebuild(standing, level, layout, options, error)) {
            standing_world_destroy(standing);
            return NULL;
        }
        return standing;
    }
    standing->level.def = &standing->def.level;
    for (uint32_t i = 0; i < world->placed.count; i++) {
        ARRAY_PUSH(&standing->ids, FIRST_WORLD_PLACEMENT + i);
    }
    return standing;
}

void standing_world_destroy(StandingWorld *standing)
{
    if (!standing) {
        return;
    }
    if (standing->baked) {
        snapshot_destroy(standing->baked);
        mesh_free(&standing->def.level.mesh);
    }
    ARRAY_FREE(&standing->ids);
    arena_free(&standing->arena);
    free(standing);
}

// ---- Names ----

static const PartDef *part_at(const StandingWorld *standing, uint32_t place)
{
    return &standing->def.parts.items[standing->def.placed.items[place].part];
}

static int by_value(const void *left, const void *right)
{
    return (*(const uint32_t *)left > *(const uint32_t *)right) - (*(const uint32_t *)left < *(const uint32_t *)right);
}

int32_t standing_world_place(const StandingWorld *standing, const RecordedPlacement *placement)
{
    uint32_t id = (uint32_t)placement->id;
    const uint32_t *found =
        standing->ids.count > 0 ? bsearch(&id, standing->ids.items, standing->ids.count, sizeof id, by_value) : NULL;
    uint32_t place = found ? (uint32_t)(found - standing->ids.items) : 0;
    return found && part_at(standing, place)->shape == placement->shape ? (int32_t)place : NO_NAME;
}

static int32_t translate(const StandingWorld *standing, PartList list, int32_t name, bool is_own)
{
    if ((uint32_t)name < world_own_count(&standing->def, list)) {
        return name;
    }
    for (uint32_t place = 0; place < standing->ids.count; place++) {
        int32_t own_first = (int32_t)standing->def.placed.items[place].first[list];
        int32_t first = placement_first_name(standing->original, (int32_t)standing->ids.items[place], list);
        uint32_t index = (uint32_t)name - (uint32_t)(is_own ? own_first : first);
        if (index < part_names(&part_at(standing, place)->contents, list).count) {
            return (is_own ? first : own_first) + (int32_t)index;
        }
    }
    return NO_NAME;
}

int32_t standing_world_name(const StandingWorld *standing, PartList list, int32_t name)
{
    return translate(standing, list, name, false);
}

int32_t standing_world_match_name(const StandingWorld *standing, PartList list, int32_t own)
{
    return translate(standing, list, own, true);
}

void standing_world_doors(const StandingWorld *standing, const WorldSnapshot *snapshot, DoorStates *doors)
{
    doors->count = 0;
    for (uint32_t door = 0; door < standing->def.level.doors.count; door++) {
        bool is_own = door < min_u32(world_own_count(&standing->def, PART_DOORS), snapshot->doors.count);
        ARRAY_PUSH(doors, is_own ? snapshot->doors.items[door] : (DoorState){1, false, true});
    }
    for (const RecordedPlacement *each = snapshot->placements.items; each < END_OF(snapshot->placements); each++) {
        int32_t place = standing_world_place(standing, each);
        for (uint32_t i = 0; place != NO_NAME && i < each->doors.count; i++) {
            doors->items[standing->def.placed.items[place].first[PART_DOORS] + i] =
                snapshot->doors.items[each->doors.first + i];
        }
    }
}
