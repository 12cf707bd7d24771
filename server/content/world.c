#include "content/world.h"

#include "content/bakes.h"
#include "content/built_in/built_in.h"
#include "content/import/placement.h"
#include "content/includes.h"
#include "content/overrides.h"
#include "content/text/baked_signature.h"
#include "content/text/files.h"
#include "content/world_parts.h"
#include "os/files.h"

#include <string.h>

// A world with all that it owns.
typedef struct WholeWorld {
    LoadedWorld loaded;
    Arena arena;
    WorldFile file;
    PartMeshes part_meshes; // until the parts are made
    LevelBakes bakes;
    TextArray files, warnings;
    Error doubt_of_scale; // empty where there is none
} WholeWorld;

static void warn(WholeWorld *world, const char *warning)
{
    Error tidied;
    error_set(&tidied, "%s", warning);
    ARRAY_PUSH(&world->warnings, text_as_utf8(&world->arena, tidied.message));
    world->loaded.warnings = (TextList){world->warnings.items, world->warnings.count};
}

static const Json *with_version(Arena *arena, const Json *object)
{
    Json version = {.type = JSON_OBJECT};
    json_add(arena, &version, "version", json_new_number(arena, WORLD_FILE_VERSION));
    return json_merged(arena, &version, object);
}

// The path goes in as it is, with no file to be relative to.
static const Json *world_of_bare_mesh(Arena *arena, const char *path, double scale)
{
    Json *world = json_new(arena, JSON_OBJECT);
    Json *mesh = json_add(arena, world, "mesh", json_new(arena, JSON_OBJECT));
    json_add(arena, mesh, "file", json_new_text(arena, path));
    if (scale != 0) {
        json_add(arena, mesh, "scale", json_new_number(arena, scale));
    }
    return with_version(arena, world);
}

static const char *path_of(Arena *arena, const WorldSource *source)
{
    const Json *json = source->json;
    const char *written = json ? json->text : source->path;
    if (!written || strcmp(written, "built-in") == 0) {
        return NULL;
    }
    return json && json->file ? path_beside(arena, json->file, written) : text_format(arena, "%s", written);
}

static const Json *read_world_file(WholeWorld *world, const char *path, Error *error)
{
    ARRAY_PUSH(&world->files, path);
    const Json *json = json_read_file(path, &world->arena, error);
    if (!json && !path_has_extension(path, ".json") && !path_has_extension(path, ".jsonc") &&
        file_access(path, F_OK) == 0 && !baked_level_is_at(path)) {
        error_set(error, "%s (it was read as a world file; a mesh's name ends in .obj, .gltf, .glb or .fbx)",
                  error->message);
    }
    return json;
}

static const Json *read_source(WholeWorld *world, const WorldSource *source, Error *error)
{
    Arena *arena = &world->arena;
    const char *path = path_of(arena, source);
    world->loaded.is_bare_mesh = path && model_is_mesh_path(path);
    world->loaded.name = path ? path : source->text ? "the world" : "the built-in world";
    if (world->loaded.is_bare_mesh) {
        return world_of_bare_mesh(arena, path, source->scale);
    }
    if (source->scale != 0) {
        error_set(error, "%s: --scale is for a bare mesh; a world file has \"scale\" in \"mesh\"", world->loaded.name);
        return NULL;
    }
    if (path) {
        return read_world_file(world, path, error);
    }
    if (source->json && !source->json->text) {
        world->loaded.name = source->json->file ? source->json->file : "the world";
        return with_version(arena, source->json);
    }
    const char *text = source->text ? source->text : BUILT_IN_WORLD;
    return json_parse(world->loaded.name, text, strlen(text), arena, error);
}

// An override applies to every mesh. One that names a file stands for them all.
static const Json *meshes_with_overrides(Arena *arena, const Json *meshes, const Json *world, const Json *overrides)
{
    const Json *override = json_member(overrides, "mesh");
    Json *all = json_new(arena, JSON_ARRAY);
    if (json_member(override, "file") || (meshes->count == 0 && json_member(world, "mesh"))) {
        json_add(arena, all, NULL, json_member(world, "mesh"));
        return all;
    }
    for (const Json *mesh = meshes->first; mesh; mesh = mesh->next) {
        json_add(arena, all, NULL, json_merged(arena, mesh, override));
    }
    return all;
}

static const Json *import_meshes(WholeWorld *world, const Json *json, const Json *meshes, const WorldOptions *options,
                                 Error *error)
{
    MeshLoader loader = {&world->arena,
                         options,
                         &world->file,
                         json_member(json, "materials"),
                         &world->file.def.level.mesh,
                         &world->loaded.geometry,
                         .files = &world->files};
    json = world_add_meshes(&loader, json, meshes, error);
    json = json ? world_parts_import(&loader, json, &world->part_meshes, error) : NULL;
    for (uint32_t i = 0; i < loader.warnings.count; i++) {
        warn(world, loader.warnings.items[i]);
    }
    ARRAY_FREE(&loader.warnings);
    world->doubt_of_scale = loader.doubt_of_scale;
    return json;
}

static bool add_boxes(WholeWorld *world, Error *error)
{
    LevelDef *level = &world->file.def.level;
    ImportReport *geometry = &world->loaded.geometry;
    uint32_t before = level->mesh.triangles.count;
    for (uint32_t i = 0; i < world->file.boxes.count; i++) {
        const BoxDef *box = &world->file.boxes.items[i];
        Bounds bounds = box_bounds(&box->box);
        mesh_add_box(&level->mesh, &box->box, (uint32_t)box->material);
        geometry->bounds = bounds_including(bounds_including(geometry->bounds, bounds.min), bounds.max);
    }
    geometry->triangle_count += level->mesh.triangles.count - before;
    Bounds all = geometry->bounds;
    for (uint32_t i = 0; i < level->doors.count; i++) {
        Bounds bounds = box_bounds(&level->doors.items[i].box);
        all = bounds_including(bounds_including(all, bounds.min), bounds.max);
    }
    if (geometry->triangle_count + level->doors.count > 0 && !placement_level_fits(all, 0, error)) {
        return FAIL(error, "%s: %s; give every box in metres, or scale them", world->loaded.name, error->message);
    }
    return level->mesh.triangles.count <= LEVEL_MAX_TRIANGLES ||
           FAIL(error, "%s: the level has more than the limit of %d triangles", world->loaded.name,
                LEVEL_MAX_TRIANGLES);
}

static bool add_parts(WholeWorld *world, Error *error)
{
    for (uint32_t i = 0; i < world->file.parts.count; i++) {
        BoxList boxes = world->file.parts.items[i].boxes;
        for (const BoxDef *box = boxes.items; box < END_OF(boxes); box++) {
            mesh_add_box(&world->part_meshes.items[i], &box->box, (uint32_t)box->material);
        }
    }
    bool fits = world_parts_place(&world->file, world->loaded.json, &world->part_meshes, &world->arena, error);
    part_meshes_free(&world->part_meshes);
    const LevelDef *level = &world->file.def.level;
    if (level->of_pieces.triangles > 0) {
        world->loaded.geometry.triangle_count += level->of_pieces.triangles;
        world->loaded.geometry.bounds = bounds_joined(world->loaded.geometry.bounds, mesh_bounds(&level->mesh));
    }
    return fits;
}

// Commands and events call both by name alone.
static bool check_actor_names(Arena *arena, const Json *world, Error *error)
{
    static const char *const LISTS[] = {"npcs", "props"};
    Json actors = {.type = JSON_ARRAY};
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) {
        for (const Json *actor = json_first(json_member(world, LISTS[i])); actor; actor = actor->next) {
            json_add(arena, &actors, NULL, actor);
        }
    }
    bool differ = settings_check_names_differ(&actors, error);
    for (const Json *part = json_first(json_member(world, "parts")); differ && part; part = part->next) {
        differ = check_actor_names(arena, part, error);
    }
    return differ;
}

static void warn_of_replaced_meshes(WholeWorld *world, const Json *files)
{
    for (const Json *file = files->first; file; file = file->next) {
        Error warning;
        json_error(file, &warning,
                   "%s is not loaded, since a file that includes this one names a mesh in its place; to load both, "
                   "name each in an included file of its own",
                   file->text);
        warn(world, warning.message);
    }
}

static bool read_definitions(WholeWorld *world, const WorldSource *source, const WorldOptions *options, Error *error)
{
    const Json *json = read_source(world, source, error);
    Arena *arena = &world->arena;
    IncludedMeshes meshes = {.loaded.type = JSON_ARRAY, .replaced.type = JSON_ARRAY};
    json = json ? includes_expand(json, arena, &world->files, &meshes, error) : NULL;
    warn_of_replaced_meshes(world, &meshes.replaced);
    json = json ? overrides_apply(json, source->overrides, arena, error) : NULL;
    if (json) {
        const Json *wanted = meshes_with_overrides(arena, &meshes.loaded, json, source->overrides);
        json = import_meshes(world, json, wanted, options, error);
    }
    world->loaded.json = json;
    world->loaded.files = (TextList){world->files.items, world->files.count};
    SettingsReader reader = {.arena = &world->arena};
    return json && settings_read(&reader, &WORLD_FILE_SETTINGS, json, &world->file, error) &&
           check_actor_names(&world->arena, json, error) && add_boxes(world, error) && add_parts(world, error);
}

bool world_adopt_meshes(LoadedWorld *world, Mesh *meshes, Error *error)
{
    WholeWorld *whole = (WholeWorld *)world;
    world_parts_release(&whole->file);
    mesh_free(&whole->file.def.level.mesh);
    whole->file.def.level.mesh = meshes[0];
    world->geometry.triangle_count = meshes[0].triangles.count;
    world->geometry.bounds = mesh_bounds(&meshes[0]);
    whole->file.boxes.count = 0;
    for (uint32_t i = 0; i < whole->file.parts.count; i++) {
        whole->file.parts.items[i].boxes.count = 0;
        ARRAY_PUSH(&whole->part_meshes, meshes[1 + i]);
    }
    memset(meshes, 0, (1 + whole->file.parts.count) * sizeof *meshes);
    return add_boxes(whole, error) && add_parts(whole, error); // the first for its checks of size
}

// To bake a house that is kilometres long would take long, and help nobody.
bool world_can_be_baked(const LoadedWorld *world, Error *error)
{
    const Error *doubt = &((const WholeWorld *)world)->doubt_of_scale;
    if (*doubt->message) {
        return FAIL(error, "%s", doubt->message);
    }
    bool fits = level_surface_fits(level_surface(&world->def->level.mesh), error);
    if (!fits) {
        error_prefix(error, "%s: ", world->name);
    }
    return fits;
}

bool world_add_bakes(LoadedWorld *world, const WorldOptions *options, Error *error)
{
    WholeWorld *whole = (WholeWorld *)world;
    if (options->bakes != WORLD_DEFINITIONS && !world_can_be_baked(world, error)) {
        return false;
    }
    // The navmesh is baked last, and a level that is too much for it should not have to wait for that.
    const NavSettings *body = &world->def->navigation.body;
    bool wants_all = options->bakes == WORLD_ALL && !world->level.navmesh;
    if ((wants_all && !navmesh_check(world->level.def, body, error)) ||
        !bakes_load(world, body, options, &whole->bakes, error)) {
        error_prefix(error, "%s: ", world->name);
        return false;
    }
    if (options->shipped.count > 0 && whole->bakes.lacked_shipped) {
        warn(whole,
             text_format(
                 &whole->arena,
                 "%s: its bakes are for other settings or another version of Earshot, so the level was baked again",
                 world->name));
    }
    char *trouble = whole->bakes.cache_trouble.message;
    if (*trouble) {
        warn(whole, text_format(&whole->arena, "%s; the level will be baked again next time", trouble));
        *trouble = '\0';
    }
    return true;
}

LoadedWorld *world_load(const WorldSource *source, const WorldOptions *options, Error *error)
{
    WholeWorld *world = NEW(WholeWorld);
    world->loaded = (LoadedWorld){
        .def = &world->file.def,
        .level.def = &world->file.def.level,
        .names = {&WORLD_FILE_SETTINGS, &world->file, NULL},
        .geometry.bounds = bounds_empty(),
    };
    bool is_read = read_definitions(world, source, options, error);
    for (uint32_t i = 0; options->tried_file && i < world->files.count; i++) {
        options->tried_file(options->user, world->files.items[i]);
    }
    if (!is_read || !world_add_bakes(&world->loaded, options, error)) {
        text_mend(error->message);
        world_free(&world->loaded);
        return NULL;
    }
    if (*world->doubt_of_scale.message) {
        warn(world, world->doubt_of_scale.message);
    }
    return &world->loaded;
}

int32_t world_find_material(const LoadedWorld *world, const char *name)
{
    const LevelDef *level = &world->def->level;
    for (uint32_t i = 0; i < level->materials.count; i++) {
        if (strcmp(level->materials.items[i].name, name) == 0) {
            return (int32_t)i;
        }
    }
    return NO_NAME;
}

void world_free(LoadedWorld *world)
{
    WholeWorld *whole = (WholeWorld *)world;
    if (!whole) {
        return;
    }
    bakes_free(&world->level, &whole->bakes);
    world_parts_release(&whole->file);
    part_meshes_free(&whole->part_meshes);
    mesh_free(&whole->file.def.level.mesh);
    import_report_free(&world->geometry);
    ARRAY_FREE(&whole->files);
    ARRAY_FREE(&whole->warnings);
    arena_free(&whole->arena);
    free(whole);
}
