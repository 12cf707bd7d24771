#include "support/test_world.h"

#include "support/testing.h"

#include <string.h>

LoadedWorld *test_world(const char *json, WorldParts parts)
{
    Arena arena = {0};
    WorldSource source = {.text = json};
    if (json && !strstr(json, "\"version\"")) {
        source.text = text_format(&arena, "{\"version\": 1, %s", strchr(json, '{') + 1);
    }
    Error error;
    LoadedWorld *world = world_load(&source, &(WorldOptions){.parts = parts, .tool = TEST_TOOL}, &error);
    arena_free(&arena);
    if (!world) {
        fail_msg("%s", error.message);
    }
    return world;
}
