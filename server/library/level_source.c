// Reads a level's world from whatever the game gave. Its triangles stand in for mesh files, so they go the way of any
// other mesh, and the world that is written out is the same one.
#include "library/level_state.h"

#include "library/dedicated.h"

#include <string.h>

static const char HELD_STEM[] = "triangles";

// A name that every file system keeps apart from the others is used as it is.
const char *level_mesh_path(const EarshotLevel *level, const GivenMesh *mesh, const char *stem, Arena *arena)
{
    if (!mesh->part) {
        return text_format(arena, "%s.obj", stem);
    }
    size_t length = strlen(mesh->part);
    bool is_plain =
        length < EARSHOT_TEXT_SIZE && strspn(mesh->part, "abcdefghijklmnopqrstuvwxyz0123456789_-") == length;
    return is_plain ? text_format(arena, "%s.%s.obj", stem, mesh->part)
                    : text_format(arena, "%s.part.%u.obj", stem, (unsigned)(mesh - level->meshes.items));
}

static Json *add_object(Arena *arena, Json *parent, const char *key)
{
    return json_add(arena, parent, key, &(Json){.type = JSON_OBJECT});
}

const Json *level_settings_with_meshes(const EarshotLevel *level, const char *stem, Arena *arena)
{
    Json *world = json_new(arena, JSON_OBJECT);
    world->file = "settings";
    Json *parts = NULL;
    for (const GivenMesh *given = level->meshes.items; given < END_OF(level->meshes); given++) {
        parts = given->part && !parts ? add_object(arena, world, "parts") : parts;
        Json *mesh = add_object(arena, given->part ? add_object(arena, parts, given->part) : world, "mesh");
        json_add(arena, mesh, "file", json_new_text(arena, level_mesh_path(level, given, stem, arena)));
        json_add(arena, mesh, "scale", json_new_number(arena, 1));
    }
    return json_merged(arena, world, level->settings);
}

// What the game's own settings say of that mesh, or null.
static const Json *settings_of_mesh(const EarshotLevel *level, const GivenMesh *given)
{
    const Json *owner = given->part ? json_member(json_member(level->settings, "parts"), given->part) : level->settings;
    return json_member(owner, "mesh");
}

// A mesh file may have any names, but a game that names a material means one. Rules are free to map other names.
static bool check_mesh(const EarshotLevel *level, const GivenMesh *given, const LoadedWorld *world, Error *error)
{
    bool has_rules = json_member(settings_of_mesh(level, given), "materials");
    for (const char **name = given->materials.items; !has_rules && name < END_OF(given->materials); name++) {
        if (**name && world_find_material(world, *name) == NO_NAME) {
            return FAIL(error, "triangles are made of \"%.80s\", but the world has no such material", *name);
        }
    }
    return true;
}

static LoadedWorld *read_with_triangles(const EarshotLevel *level, WorldOptions options, Arena *arena, Error *error)
{
    HeldMesh *held = ARENA_NEW(arena, HeldMesh, level->meshes.count);
    for (uint32_t i = 0; i < level->meshes.count; i++) {
        const GivenMesh *given = &level->meshes.items[i];
        const Json *file = json_member(settings_of_mesh(level, given), "file");
        if (file) {
            json_error(file, error, "this mesh was given as triangles, and cannot also be a file");
            return NULL;
        }
        held[i] = (HeldMesh){level_mesh_path(level, given, HELD_STEM, arena), given->mesh, given->materials};
    }
    options.held_meshes = (HeldMeshList){held, level->meshes.count};
    WorldSource source = {.json = level_settings_with_meshes(level, HELD_STEM, arena)};
    LoadedWorld *world = world_load(&source, &options, error);
    for (uint32_t i = 0; world && i < level->meshes.count; i++) {
        if (!check_mesh(level, &level->meshes.items[i], world, error)) {
            world_free(world);
            world = NULL;
        }
    }
    return world;
}

LoadedWorld *level_read_world(const EarshotLevel *level, WorldOptions options, Arena *arena, ShippedBakes *shipped,
                              Error *error)
{
    if (level->is_from_bytes || (level->path && baked_level_is_at(level->path))) {
        if (level->scale != 0) {
            error_set(error, "%s: a scale is for a bare mesh, and this is a baked level", level->path);
            return NULL;
        }
        BakedSource source = {level->path, &level->baked_file, level->settings};
        return baked_level_read(&source, arena, shipped, error);
    }
    options.bakes = WORLD_DEFINITIONS;
    options.tool = level->importer;
    options.no_tool = !level->importer;
    if (level_is_given_whole(level)) {
        return read_with_triangles(level, options, arena, error);
    }
    WorldSource source = {.path = level->path, .scale = level->scale, .overrides = level->settings};
    return world_load(&source, &options, error);
}

bool level_check(const EarshotLevel *level, LogSink log, Error *error)
{
    USE_MEMORY(&level->memory);
    Arena arena = {0};
    LoadedWorld *world = level_read_world(level, (WorldOptions){0}, &arena, NULL, error);
    for (uint32_t i = 0; world && i < world->warnings.count; i++) {
        log_to(log, LOG_WARNING, "world_warning", NO_FIELDS, "%s", world->warnings.items[i]);
    }
    bool can_be_baked = world && world_can_be_baked(world, error);
    if (can_be_baked) {
        log_to(log, LOG_INFO, "checked", FIELDS({"world", .text = world->name}), "the settings and %s are in order",
               world->name);
    }
    world_free(world);
    arena_free(&arena);
    return can_be_baked;
}
