// A scene file, read and then played in a few ticks. Its world keeps its own settings, but gets a level that is
// baked once.
#include "content/text/files.h"
#include "content/world_file.h"
#include "fuzz.h"
#include "scene/run.h"
#include "support/scratch_files.h"
#include "support/test_world.h"

#include <string.h>

enum {
    TICKS = 6,
    MOST_STEPS = 500,
};

static const char LEVEL[] = JSON({
    "boxes": [{"min": [-16, -1, -10], "max": [16, 0, 10]}, {"min": [0, 0, 0.6], "max": [0.2, 3, 6]}],
    "doors": [{"name": "gate", "min": [0, 0, -0.6], "max": [0.1, 2.2, 0.6]},
              {"name": "door", "min": [0, 0, -1.8], "max": [0.1, 2.2, -0.6]}]
});

static const char *path;
static Control same_level;
static LoadedWorld *baked;
static FILE *nowhere;

// The linker sends scene_load()'s call here. NOLINTBEGIN(bugprone-reserved-identifier)
bool __wrap_world_add_bakes_with_progress(LoadedWorld *world, WorldBakes bakes, Error *error);

bool __wrap_world_add_bakes_with_progress(LoadedWorld *world, WorldBakes bakes, Error *error)
{
    (void)error;
    world->level.rays = baked->level.rays;
    world->level.acoustic_graph = baked->level.acoustic_graph;
    world->level.reverb = baked->level.reverb;
    world->level.navmesh = bakes == WORLD_ALL ? baked->level.navmesh : NULL;
    return true;
}
// NOLINTEND(bugprone-reserved-identifier)

void fuzz_prepare(void)
{
    size_t size;
    char *field = file_read_whole(TESTS_FOLDER "/scenes/worlds/field.json", MEBIBYTE, &size, &(Error){0});
    scratch_bytes("worlds/field.json", field, size);
    free(field);
    path = scratch_file("scenes/scene.json", "");
    baked = test_world(LEVEL, WORLD_ALL);
    same_level.world = json_parse("level", LEVEL, strlen(LEVEL), scratch_arena(), &(Error){0});
    nowhere = fopen("/dev/null", "w");
    fuzz_words_of(&SCENE_SETTINGS);
    fuzz_words_of(STEP_VARIANTS.common);
    fuzz_words_of(&MOVE_SETTINGS);
    for (uint32_t kind = 0; kind < COMMAND_KIND_COUNT; kind++) {
        fuzz_words_of(command_table(kind));
    }
    fuzz_words(COMMAND_VERBS);
    fuzz_seed_files("scenes/*/*.json");
}

static void play_briefly(Scene *scene)
{
    RunOptions options = {.config = scene_config(scene), .records = nowhere, .failures = nowhere, .explains_mix = true};
    options.config.max_actors = scene->cast.everybody.count + 1;
    memset(options.prints, true, sizeof options.prints);
    float seconds = (float)TICKS / (float)options.config.tick_hz;
    for (Step *step = scene->steps.items; step < END_OF(scene->steps); step++) {
        step->t *= seconds / max_f(scene->file.seconds, seconds);
    }
    scene->file.seconds = seconds;
    scene_run(scene, &options, &(RunResult){0}, &(Error){0});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_put(path, data, size);
    Error error = {0};
    Scene *scene = scene_load(path, &same_level, &error);
    FUZZ_REQUIRE(scene || *error.message);
    if (scene) {
        if (scene->steps.count <= MOST_STEPS) {
            play_briefly(scene);
        }
        scene->world->level = (Level){.def = scene->world->level.def};
        scene_free(scene);
    }
    return 0;
}
