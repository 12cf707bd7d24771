#include "content/includes.h"

#include "content/settings/reader.h"
#include "content/world_file.h"

#include <string.h>
#include <sys/stat.h>

enum {
    MAX_FILES = 256
};

// Two paths may lead to one file.
typedef struct Visit {
    dev_t device;
    ino_t inode;
    bool finished;
} Visit;

typedef struct Includer {
    Arena *arena;
    TextArray *files;
    Error *error;
    const Json *joined;
    Visit visits[MAX_FILES];
    uint32_t visit_count;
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

// Null for a file that is not there, such as text in memory.
static Visit *visit_of(Includer *includer, const char *path, bool *is_new)
{
    struct stat status;
    *is_new = true;
    if (!path || stat(path, &status) != 0) {
        return NULL;
    }
    for (Visit *visit = includer->visits; visit < includer->visits + includer->visit_count; visit++) {
        if (visit->device == status.st_dev && visit->inode == status.st_ino) {
            *is_new = false;
            return visit;
        }
    }
    includer->visits[includer->visit_count] = (Visit){status.st_dev, status.st_ino, false};
    return &includer->visits[includer->visit_count++];
}

static bool add_world(Includer *includer, const Json *world);

static bool include_file(Includer *includer, const char *path, const Json *mention)
{
    if (includer->visit_count == MAX_FILES) {
        return JSON_FAIL(mention, includer->error, "a world may be made of %d files at most", MAX_FILES);
    }
    bool is_new = false;
    Visit *visit = visit_of(includer, path, &is_new);
    if (!is_new) {
        return visit->finished || JSON_FAIL(mention, includer->error, "%s includes itself, by way of this line", path);
    }
    ARRAY_PUSH(includer->files, path);
    const Json *world = json_read_file(path, includer->arena, includer->error);
    if (!visit) {
        return JSON_FAIL(mention, includer->error, "include: %s",
                         world ? "the file changed" : includer->error->message);
    }
    visit->finished = world && add_world(includer, world);
    return visit->finished;
}

static bool add_world(Includer *includer, const Json *world)
{
    WorldFile head = {0};
    SettingsReader reader = {.arena = includer->arena, .any_other_keys = true};
    if (!settings_check_version(world, WORLD_FILE_VERSION, includer->error) ||
        !settings_read(&reader, &WORLD_INCLUDE_SETTINGS, world, &head, includer->error)) {
        return false;
    }
    const IncludedPath *included = head.include.items;
    for (const Json *mention = json_first(json_member(world, "include")); mention; mention = mention->next) {
        if (!include_file(includer, included++->path, mention)) {
            return false;
        }
    }
    includer->joined = joined(includer->arena, includer->joined, world);
    return true;
}

const Json *world_with_includes(const Json *world, Arena *arena, TextArray *files, Error *error)
{
    Includer includer = {.arena = arena, .files = files, .error = error};
    visit_of(&includer, world->file, &(bool){false});
    return add_world(&includer, world) ? includer.joined : NULL;
}
