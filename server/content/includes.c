#include "content/includes.h"

#include "content/settings/reader.h"
#include "content/text/files.h"
#include "content/world_file.h"

#include <string.h>

enum {
    MAX_FILES = 256
};

// Of visits, by their places.
typedef struct IncludedFileSet {
    bool has[MAX_FILES];
} IncludedFileSet;

typedef struct IncludedFile {
    uv_stat_t id;
    bool finished;
    const Json *mesh;       // its own "mesh", or null
    IncludedFileSet reach;  // itself, and all that it includes
    IncludedFileSet brings; // the first namer of each mesh that it would load
    // Where it names a mesh file. The first visit to name one keeps the settings.
    struct IncludedFile *first_namer;
    uv_stat_t mesh_id;
    IncludedFileSet settings; // whose "mesh" applies to that file
} IncludedFile;

typedef struct Includer {
    Arena *arena;
    TextArray *files;
    Error *error;
    const Json *joined;
    IncludedFile visits[MAX_FILES];
    uint32_t visit_count;
    IncludedFile *finished[MAX_FILES]; // in the order in which they are laid over each other
    uint32_t finished_count;
} Includer;

static const Json *both_lists(Arena *arena, const Json *under, const Json *over)
{
    Json *both = json_new(arena, JSON_ARRAY);
    both->file = over->file;
    both->line = over->line;
    for (const Json *item = under->first; item; item = item->next) {
        json_add(arena, both, NULL, item);
    }
    for (const Json *item = over->first; item; item = item->next) {
        json_add(arena, both, NULL, item);
    }
    return both;
}

// As json_merged(), but the lists of the world and of its mesh run on from one file to the next.
static const Json *joined(Arena *arena, const Json *under, const Json *over)
{
    if (!under || under->type != JSON_OBJECT || over->type != JSON_OBJECT) {
        return over;
    }
    Json lists = {.type = JSON_OBJECT, .file = over->file, .line = over->line};
    uint32_t looked_at = 0;
    // A world has few keys. One with very many is refused for the first that is unknown.
    for (const Json *later = over->first; later && looked_at++ < 100; later = later->next) {
        const Json *earlier = json_member(under, later->key);
        if (earlier && strcmp(later->key, "mesh") == 0) {
            json_add(arena, &lists, later->key, joined(arena, earlier, later));
        } else if (earlier && earlier->type == JSON_ARRAY && later->type == JSON_ARRAY &&
                   strcmp(later->key, "include") != 0) {
            json_add(arena, &lists, later->key, both_lists(arena, earlier, later));
        }
    }
    return json_merged(arena, json_merged(arena, under, over), &lists);
}

// Two paths may lead to one file. Text in memory has none.
static uv_stat_t id_of(const char *path)
{
    return path ? file_status(path) : (uv_stat_t){0};
}

static void add_set(IncludedFileSet *set, const IncludedFileSet *more)
{
    for (int i = 0; i < MAX_FILES; i++) {
        set->has[i] |= more->has[i];
    }
}

static bool is_empty(const IncludedFileSet *set)
{
    return !memchr(set->has, true, sizeof set->has);
}

// A "mesh" that names a file is laid over all that its world includes, like any other object.
static void bring_own_mesh(Includer *includer, IncludedFile *visit, const Json *file)
{
    visit->mesh_id = id_of(file->file ? path_beside(includer->arena, file->file, file->text) : file->text);
    visit->first_namer = visit;
    for (uint32_t i = 0; i < includer->finished_count; i++) {
        if (file_is_same(&includer->finished[i]->mesh_id, &visit->mesh_id)) {
            visit->first_namer = includer->finished[i]->first_namer;
        }
    }
    add_set(&visit->first_namer->settings, &visit->reach);
    visit->brings = (IncludedFileSet){0};
    visit->brings.has[visit->first_namer - includer->visits] = true;
}

// One that names none is for every mesh that its world brings, and so are those in `shared`: the included files that
// bring no mesh.
static void share_mesh_settings(Includer *includer, const IncludedFile *visit, IncludedFileSet *shared)
{
    shared->has[visit - includer->visits] = true;
    for (uint32_t i = 0; i < includer->visit_count; i++) {
        if (visit->brings.has[i]) {
            add_set(&includer->visits[i].settings, shared);
        }
    }
}

static IncludedFile *start_visit(Includer *includer, uv_stat_t id)
{
    IncludedFile *visit = &includer->visits[includer->visit_count];
    visit->id = id;
    visit->reach.has[includer->visit_count++] = true;
    return visit;
}

static bool add_world(Includer *includer, IncludedFile *visit, const Json *world);

// Null on failure.
static const IncludedFile *include_file(Includer *includer, const char *path, const Json *mention)
{
    uv_stat_t id = id_of(path);
    for (const IncludedFile *visit = includer->visits; visit < includer->visits + includer->visit_count; visit++) {
        if (file_is_same(&visit->id, &id)) {
            bool is_fine =
                visit->finished || JSON_FAIL(mention, includer->error, "%s includes itself, by way of this line", path);
            return is_fine ? visit : NULL;
        }
    }
    if (includer->visit_count == MAX_FILES) {
        json_error(mention, includer->error, "a world may be made of %d files at most", MAX_FILES);
        return NULL;
    }
    ARRAY_PUSH(includer->files, path);
    const Json *world = json_read_file(path, includer->arena, includer->error);
    if (!world && id.st_ino == 0) {
        json_error(mention, includer->error, "include: %s", includer->error->message);
    }
    IncludedFile *visit = start_visit(includer, id);
    return world && add_world(includer, visit, world) ? visit : NULL;
}

static bool add_world(Includer *includer, IncludedFile *visit, const Json *world)
{
    WorldFile head = {0};
    SettingsReader reader = {.arena = includer->arena, .any_other_keys = true};
    if (!settings_check_version(world, WORLD_FILE_VERSION, includer->error) ||
        !settings_read(&reader, &WORLD_INCLUDE_SETTINGS, world, &head, includer->error)) {
        return false;
    }
    IncludedFileSet shared = {0};
    const IncludedPath *path = head.include.items;
    for (const Json *mention = json_first(json_member(world, "include")); mention; mention = mention->next) {
        const IncludedFile *included = include_file(includer, path++->path, mention);
        if (!included) {
            return false;
        }
        add_set(&visit->reach, &included->reach);
        add_set(&visit->brings, &included->brings);
        if (is_empty(&included->brings)) {
            add_set(&shared, &included->reach);
        }
    }
    visit->mesh = json_member(world, "mesh");
    const Json *file = json_member(visit->mesh, "file");
    if (file && file->text) {
        bring_own_mesh(includer, visit, file);
    } else {
        share_mesh_settings(includer, visit, &shared);
    }
    visit->finished = true;
    includer->finished[includer->finished_count++] = visit;
    includer->joined = joined(includer->arena, includer->joined, world);
    return true;
}

static const Json *mesh_of(const Includer *includer, const IncludedFile *namer)
{
    const Json *mesh = NULL;
    for (uint32_t i = 0; i < includer->finished_count; i++) {
        const IncludedFile *visit = includer->finished[i];
        if (visit->mesh && namer->settings.has[visit - includer->visits]) {
            mesh = joined(includer->arena, mesh, visit->mesh);
        }
    }
    return mesh;
}

const Json *includes_expand(const Json *world, Arena *arena, TextArray *files, IncludedMeshes *meshes, Error *error)
{
    Includer *includer = NEW(Includer);
    includer->arena = arena;
    includer->files = files;
    includer->error = error;
    IncludedFile *top = start_visit(includer, id_of(world->file));
    bool added = add_world(includer, top, world);
    for (uint32_t i = 0; added && i < includer->finished_count; i++) {
        const IncludedFile *visit = includer->finished[i];
        if (top->brings.has[visit - includer->visits]) {
            json_add(arena, &meshes->loaded, NULL, mesh_of(includer, visit));
        } else if (visit->first_namer == visit) {
            json_add(arena, &meshes->replaced, NULL, json_member(visit->mesh, "file"));
        }
    }
    const Json *all = added ? includer->joined : NULL;
    free(includer);
    return all;
}
