#include "support/test_world.h"

#include "support/testing.h"

#include <string.h>

static Error latest_error;

static LoadedWorld *load(const char *path, const char *json, WorldBakes bakes)
{
    Arena arena = {0};
    WorldSource source = {.path = path, .text = json};
    if (json && !strstr(json, "\"version\"")) {
        source.text = text_format(&arena, "{\"version\": 1, %s", strchr(json, '{') + 1);
    }
    LoadedWorld *world = world_load(&source, &(WorldOptions){.bakes = bakes, .tool = TEST_TOOL}, &latest_error);
    arena_free(&arena);
    return world;
}

static LoadedWorld *expect_loaded(LoadedWorld *world)
{
    if (!world) {
        fail_msg("%s", latest_error.message);
    }
    return world;
}

static const char *expect_refused(LoadedWorld *world)
{
    if (world) {
        world_free(world);
        fail_msg("%s", "the world was not refused");
    }
    return latest_error.message;
}

LoadedWorld *test_world(const char *json, WorldBakes bakes)
{
    return expect_loaded(load(NULL, json, bakes));
}

LoadedWorld *test_world_file(const char *path, WorldBakes bakes)
{
    return expect_loaded(load(path, NULL, bakes));
}

const char *test_world_refusal(const char *json)
{
    return expect_refused(load(NULL, json, WORLD_DEFINITIONS));
}

const char *test_world_file_refusal(const char *path, WorldBakes bakes)
{
    return expect_refused(load(path, NULL, bakes));
}
