// Worlds for tests. A world that does not load fails the test with its error. Release with world_free().
//
//     LoadedWorld *world = test_world(JSON({"boxes": [{"min": [-9, -1, -9], "max": [9, 0, 9]}]}), WORLD_ACOUSTICS);
#pragma once

#include "content/world.h"

// JSON without escaped quotes.
#define JSON(...) #__VA_ARGS__

#define TEST_TOOL PROGRAMS_FOLDER "/earshot"

// "version" may be left out. Null gives the built-in world.
LoadedWorld *test_world(const char *json, WorldBakes bakes);
LoadedWorld *test_world_file(const char *path, WorldBakes bakes);

// The error for a world that has to be refused. It lasts until the next call.
const char *test_world_refusal(const char *json);
const char *test_world_file_refusal(const char *path, WorldBakes bakes);
