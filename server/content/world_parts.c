#include "content/world_parts.h"

#include "content/settings/reading.h"

#include <string.h>

// ---- Importing ----

static const Json *without_like(Arena *arena, const Json *part)
{
    Json *rest = json_new(arena, JSON_OBJECT);
    *rest = (Json){.type = JSON_OBJECT, .file = part->file, .line = part->line};
    for (const Json *member = part->first; member; member = member->next) {
        if (strcmp(member->key, "like") != 0) {
            json_add(arena, rest, member->key, member);
        }
    }
    return rest;
}

// A mesh has to be imported before the settings can be read, so it cannot wait for the reader to follow "like". A chain
// that is broken or circular stays as it is, for the reader to refuse.
static const Json *with_inherited_keys(Arena *arena, const Json *parts, const Json *part)
{
    const Json *whole = part;
    const Json *like = json_member(part, "like");
    for (int depth = 0; like && like->text && depth < LONGEST_LIKE_CHAIN; depth++) {
        const Json *model = json_member(parts, like->text);
        if (!model || model->type != JSON_OBJECT) {
            break;
        }
        whole = json_merged(arena, model, without_like(arena, whole));
        like = json_member(model, "like");
    }
    return like ? part : whole;
}

// Without a file, a part's "mesh" only holds settings for those that are like it.
static const Json *import_part(MeshLoader *loader, const Json *part, Error *error)
{
    const Json *mesh = json_member(part, "mesh");
    if (!json_member(mesh, "file") || json_member(part, "like")) {
        return part;
    }
    Json meshes = {.type = JSON_ARRAY};
    json_add(loader->arena, &meshes, NULL, mesh);
    return world_add_meshes(loader, part, &meshes, error);
}

const Json *world_parts_import(MeshLoader *loader, const Json *world, PartMeshes *meshes, Error *error)
{
    const Json *parts = json_member(world, "parts");
    if (!parts || parts->type != JSON_OBJECT || parts->count > WORLD_MAX_PARTS) { // the reader refuses the last two
        return world;
    }
    Json imported = {.type = JSON_OBJECT, .file = parts->file, .line = parts->line};
    ImportReport own = *loader->report;
    uint64_t triangle_count = 0;
    for (const Json *part = parts->first; part; part = part->next) {
        ARRAY_PUSH(meshes, (Mesh){0});
        loader->mesh = END_OF(*meshes) - 1;
        const Json *marked = import_part(loader, with_inherited_keys(loader->arena, parts, part), error);
        triangle_count += loader->mesh->triangles.count;
        if (marked && triangle_count > LEVEL_MAX_TRIANGLES) {
            json_error(part, error, "with \"%s\", the parts have more than the limit of %d triangles", part->key,
                       LEVEL_MAX_TRIANGLES);
        }
        if (!marked || triangle_count > LEVEL_MAX_TRIANGLES) {
            return NULL;
        }
        json_add(loader->arena, &imported, part->key, marked);
    }
    loader->report->triangle_count = own.triangle_count; // a part counts where it is placed
    loader->report->bounds = own.bounds;

    Json *changed = json_new(loader->arena, JSON_OBJECT);
    *changed = (Json){.type = JSON_OBJECT, .file = world->file, .line = world->line};
    for (const Json *member = world->first; member; member = member->next) {
        json_add(loader->arena, changed, member->key, member == parts ? &imported : member);
    }
    return changed;
}

void part_meshes_free(PartMeshes *meshes)
{
    for (Mesh *mesh = meshes->items; mesh < END_OF(*meshes); mesh++) {
        mesh_free(mesh);
    }
    ARRAY_FREE(meshes);
}

// ---- Placing ----

// A part may be only markers, such as a squad of guards.
static bool make_shape(PartDef *part, const PartFile *file, const Mesh *mesh, const LevelDef *level, Error *error)
{
    LevelDef def = {*mesh,
                    .doors = {part->contents.doors.items, part->contents.doors.count},
                    .materials = {level->materials.items, level->materials.count},
                    .acoustics = level->acoustics,
                    .links = {file->links.items, file->links.count},
                    .areas = {file->areas.items, file->areas.count}};
    if (mesh->triangles.count + def.doors.count == 0) {
        return def.links.count + def.areas.count == 0 ||
               FAIL(error, "its links and areas need a mesh or a box to belong to");
    }
    part->shape = part_create(&def, error);
    return part->shape;
}

static bool make_parts(WorldFile *file, const Json *world, const PartMeshes *meshes, Arena *arena, Error *error)
{
    WorldDef *def = &file->def;
    def->parts.items = ARENA_NEW(arena, PartDef, file->parts.count);
    for (const Json *json = json_first(json_member(world, "parts")); json; json = json->next) {
        uint32_t place = def->parts.count++;
        PartDef *part = &def->parts.items[place];
        *part = (PartDef){file->parts.items[place].name, .contents = file->parts.items[place].contents};
        if (!make_shape(part, &file->parts.items[place], &meshes->items[place], &def->level, error)) {
            return JSON_FAIL(json, error, "the part \"%s\": %s", part->name, error->message);
        }
    }
    return true;
}

static bool check_placed(const WorldDef *def, const Json *world, Error *error)
{
    const PlacedDef *placed = def->placed.items;
    for (const Json *json = json_first(json_member(world, "placed")); json; json = json->next, placed++) {
        Transform transform = part_pose_transform(&placed->pose);
        if (!part_check_name(placed->name, error) ||
            !part_check_contents(&def->parts.items[placed->part].contents, placed->name, &transform, def, error)) {
            return JSON_FAIL(json, error, "placed \"%s\": %s", placed->name, error->message);
        }
    }
    return true;
}

// Gives each its `first`, and `counts` the lengths that the world's lists will have.
static bool number_placed(WorldDef *def, uint32_t counts[PART_LIST_COUNT], Error *error)
{
    for (PartList list = 0; list < PART_LIST_COUNT; list++) {
        counts[list] = world_own_count(def, list);
        for (PlacedDef *placed = def->placed.items; placed < END_OF(def->placed); placed++) {
            placed->first[list] = counts[list];
            counts[list] += part_names(&def->parts.items[placed->part].contents, list).count;
        }
        if (!part_check_total(list, counts[list], error)) {
            return false;
        }
    }
    return true;
}

// The level decides the order of the doors.
static bool add_pieces(WorldDef *def, Arena *arena, Error *error)
{
    Piece *pieces = NEW_ARRAY(Piece, def->placed.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < def->placed.count; i++) {
        const PlacedDef *placed = &def->placed.items[i];
        pieces[count] = (Piece){FIRST_WORLD_PLACEMENT + i, def->parts.items[placed->part].shape,
                                .transform = part_pose_transform(&placed->pose)};
        count += pieces[count].part != NULL;
    }
    bool fits = level_add_pieces(&def->level, pieces, count, arena, error);
    free(pieces);
    for (const Piece *piece = def->level.pieces.items; piece < END_OF(def->level.pieces); piece++) {
        def->placed.items[piece->id - FIRST_WORLD_PLACEMENT].first[PART_DOORS] = (uint32_t)piece->first_door;
    }
    return fits;
}

static void *lengthened(const void *items, uint32_t count, uint32_t new_count, size_t item_size, Arena *arena)
{
    void *longer = arena_alloc(arena, new_count, item_size);
    return count > 0 ? memcpy(longer, items, count * item_size) : longer;
}

static void add_contents(WorldDef *def, const PlacedDef *placed, Arena *arena)
{
    const PartContents *contents = &def->parts.items[placed->part].contents;
    PartContents copy = part_contents_copy(contents, placed->name, arena_alloc(arena, part_contents_size(contents), 1));
    Transform transform = part_pose_transform(&placed->pose);
    part_contents_move(&copy, contents, &transform);
    for (LightDef *light = copy.lights.items; light < END_OF(copy.lights); light++) {
        light->follows += light->follows == NO_NAME ? 0 : (int32_t)placed->first[PART_NPCS];
    }
#define X(UPPER, key, Type, list, ...)                                        \
    for (uint32_t i = 0; i < copy.key.count; i++) {                           \
        def->list.items[placed->first[PART_##UPPER] + i] = copy.key.items[i]; \
    }
    PART_LISTS(X)
#undef X
}

bool world_parts_put_in(WorldDef *def, Arena *arena, Error *error)
{
    uint32_t counts[PART_LIST_COUNT];
    if (!number_placed(def, counts, error) || !add_pieces(def, arena, error)) {
        return false;
    }
    def->of_placed[PART_DOORS] = def->level.of_pieces.doors;
#define X(UPPER, key, Type, list, ...)                                                                             \
    if (counts[PART_##UPPER] > def->list.count) {                                                                  \
        def->list.items = lengthened(def->list.items, def->list.count, counts[PART_##UPPER], sizeof(Type), arena); \
        def->of_placed[PART_##UPPER] = counts[PART_##UPPER] - def->list.count;                                     \
        def->list.count = counts[PART_##UPPER];                                                                    \
    }
    PART_LISTS(X)
#undef X
    for (const PlacedDef *placed = def->placed.items; placed < END_OF(def->placed); placed++) {
        add_contents(def, placed, arena);
    }
    return true;
}

void world_parts_take_out(WorldDef *def)
{
    LevelDef own = level_without_pieces(&def->level);
#define X(UPPER, key, Type, list, ...) def->list.count = world_own_count(def, PART_##UPPER);
    PART_LISTS(X)
#undef X
    memset(def->of_placed, 0, sizeof def->of_placed);
    def->level = own;
}

bool world_parts_place(WorldFile *file, const Json *world, const PartMeshes *meshes, Arena *arena, Error *error)
{
    return make_parts(file, world, meshes, arena, error) && check_placed(&file->def, world, error) &&
           (world_parts_put_in(&file->def, arena, error) ||
            JSON_FAIL(json_member(world, "placed"), error, "placed: %s", error->message));
}

void world_parts_release(WorldFile *file)
{
    WorldDef *def = &file->def;
    for (PartDef *part = def->parts.items; part < END_OF(def->parts); part++) {
        part_release(part->shape);
    }
    def->parts.count = 0;
    world_parts_take_out(def);
}
