#include "cli.h"

#include "os/worker_pool.h"
#include "scene/run.h"

#include <inttypes.h>
#include <string.h>

typedef struct RunArguments {
    const char *path, *only;
    bool state, explain, quiet, thorough, digest;
    int tick_hz, seed, threads;
} RunArguments;

static bool print_only(const char *list, RunOptions *options, Error *error)
{
    for (const char *rest = list; *rest; rest += strspn(rest, ", ")) {
        char name[64];
        size_t length = strcspn(rest, ", ");
        snprintf(name, sizeof name, "%.*s", (int)min_u32((uint32_t)length, sizeof name - 1), rest);
        int32_t kind =
            settings_choose(&(Json){.type = JSON_TEXT, .text = name, .file = "--only"}, SCENE_RECORD_NAMES, error);
        if (kind == NO_NAME) {
            return false;
        }
        options->prints[kind] = true;
        rest += length;
    }
    return true;
}

static bool choose_records(const RunArguments *arguments, RunOptions *options, Error *error)
{
    for (uint32_t kind = 0; kind < EVENT_KIND_COUNT; kind++) {
        options->prints[kind] = !arguments->only;
    }
    options->prints[RECORD_NPC] = arguments->state;
    options->prints[RECORD_BELIEF] = arguments->state && !arguments->only;
    options->prints[EVENT_WHY_HEARING] = options->prints[EVENT_WHY_SIGHT] = arguments->explain;
    options->explains_mix = arguments->explain;
    options->records = arguments->quiet ? NULL : stdout;
    return !arguments->only || print_only(arguments->only, options, error);
}

static void warn_of_late_steps(const Scene *scene)
{
    for (const Step *step = scene->steps.items; step < END_OF(scene->steps); step++) {
        if ((float)step->t > scene->file.seconds) {
            Error warning;
            json_error(step->json, &warning, "the scene ends at %g s, before this step at %g s", scene->file.seconds,
                       step->t);
            fprintf(stderr, "earshot: warning: %s\n", warning.message);
            return;
        }
    }
}

static bool play(const Scene *scene, const RunArguments *arguments, RunOptions *options, Error *error)
{
    warn_of_late_steps(scene);
    SimConfig *config = &options->config;
    *config = scene_config(scene);
    config->tick_hz = arguments->tick_hz ? (uint32_t)arguments->tick_hz : config->tick_hz;
    config->seed = arguments->seed >= 0 ? (uint64_t)arguments->seed : config->seed;
    config->workers = arguments->threads > 1 ? workers_create((uint32_t)arguments->threads) : NULL;

    RunResult result;
    bool played = scene_run(scene, options, &result, error) &&
                  (!arguments->thorough || scene_run_variants(scene, options, &result, error));
    workers_destroy(config->workers);
    if (!played) {
        return false;
    }
    if (arguments->digest) {
        printf("{\"t\": %g, \"event\": \"digest\", \"digest\": \"%016" PRIx64 "\"}\n", scene->file.seconds,
               result.digest);
    }
    if (result.failures > 0) {
        return FAIL(error, "%s: %u expectation%s failed", scene->path, result.failures, result.failures > 1 ? "s" : "");
    }
    return true;
}

static bool run(const Invocation *invocation, Error *error)
{
    RunArguments given = {.seed = -1, .threads = 1};
    const Argument arguments[] = {
        {.name = "SCENE", .required = true, .text = &given.path, .about = "a scene file"},
        {.name = "--state", .on = &given.state, .about = "also print every NPC and its beliefs in every tick"},
        {.name = "--explain", .on = &given.explain, .about = "also say why NPCs react or not, and why emitters matter"},
        {.name = "--only", .value = "EVENTS", .text = &given.only, .about = "print only these, such as heard,alert"},
        {.name = "--quiet", .on = &given.quiet, .about = "print no events, only what fails"},
        {.name = "--thorough", .on = &given.thorough, .about = "also run the scene's controls and other tick rates"},
        {.name = "--tick-hz",
         .value = "N",
         .integer = &given.tick_hz,
         .min = SIM_MIN_TICK_HZ,
         .max = SIM_MAX_TICK_HZ,
         .about = "override the scene's tick rate"},
        {.name = "--seed",
         .value = "N",
         .integer = &given.seed,
         .max = INT32_MAX,
         .about = "override the scene's seed"},
        {.name = "--threads",
         .value = "N",
         .integer = &given.threads,
         .min = 1,
         .max = WORKERS_MAX,
         .about = "worker threads; the result is the same"},
        {.name = "--digest", .on = &given.digest, .about = "end with a hash of the final state"},
        {0},
    };
    cli_parse(invocation, arguments);
    RunOptions options = {.failures = stderr};
    if (!choose_records(&given, &options, error)) {
        cli_refuse_usage(error->message);
    }
    Scene *scene = scene_load(given.path, NULL, error);
    bool passed = scene && play(scene, &given, &options, error);
    scene_free(scene);
    return passed;
}

const Subcommand COMMAND_RUN = {
    .name = "run",
    .summary = "play a scripted scene and check its expectations",
    .about = "Plays a scene against the simulation, prints one JSON object for each event, and checks the\n"
             "scene's expectations.",
    .examples = "earshot run sneak.json --only heard,seen,alert\nearshot run sneak.json --explain\n",
    .run = run,
};
