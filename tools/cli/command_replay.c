#include "cli.h"
#include "replay_report.h"
#include "replay_settings.h"

#include "content/text/files.h"
#include "content/world_arguments.h"
#include "os/worker_pool.h"
#include "recording/recorder.h"
#include "recording/verify.h"

#include <inttypes.h>

typedef struct Options {
    const char *path, *why, *copy;
    ArgumentValues set;
    WorldSource world;
    bool verify, anyway, explain, as_json;
    int threads;
} Options;

typedef struct Job {
    const Options *options;
    Recording *recording;
    LoadedWorld *own_world; // with other settings, or null
    ReplayOptions replay;
    Arena arena;
} Job;

static bool check_names(const Job *job, Error *error)
{
    const WorldSource *source = &job->options->world;
    if (!source->path || !job->replay.overrides) {
        return replay_settings_check_names(job->replay.overrides, recording_world(job->recording)->def, error);
    }
    LoadedWorld *plain = world_load(source, &(WorldOptions){.bakes = WORLD_DEFINITIONS}, error);
    bool are_known = plain && replay_settings_check_names(job->replay.overrides, plain->def, error);
    world_free(plain);
    return are_known;
}

static bool load_other_settings(Job *job, Error *error)
{
    const Options *options = job->options;
    if (!replay_settings_parse(&options->set, &job->replay.overrides, &job->arena, error)) {
        return false;
    }
    WorldSource source = options->world;
    source.overrides = job->replay.overrides;
    job->own_world = source.path ? world_load_with_progress(&source, WORLD_DEFINITIONS, error)
                                 : recording_load_world(job->recording, source.overrides, error);
    return job->own_world && check_names(job, error) && world_add_bakes_with_progress(job->own_world, WORLD_ALL, error);
}

static bool has_other_settings(const Options *options)
{
    return options->set.count > 0 || options->world.path;
}

static const char *with_option(Arena *arena, const char *before, const char *flag, const char *value)
{
    return text_format(arena, "%s%s%s %s", before ? before : "", before ? " " : "", flag, value);
}

// The replay of a what-if is one too. Like the rest of a recording, this names no folder.
static const char *describe_what_if(Job *job)
{
    const Options *options = job->options;
    const char *words = recording_info(job->recording)->what_if;
    if (options->world.path) {
        words = with_option(&job->arena, words, "--world", path_name(options->world.path));
    }
    for (uint32_t i = 0; i < options->set.count; i++) {
        words = with_option(&job->arena, words, "--set", options->set.items[i]);
    }
    return words;
}

// A bake takes long, so what can be told without one is told first.
static bool load_world(Job *job, Error *error)
{
    const Options *options = job->options;
    const Provenance *recorded = &recording_info(job->recording)->provenance;
    LoadedWorld *world = recording_world(job->recording);
    bool must_match = options->verify && !options->anyway;
    Error why_not;
    bool matches = provenance_is_here(recorded, world, &why_not);
    if (has_other_settings(options)
            ? !load_other_settings(job, error)
            : (matches || !must_match) && !world_add_bakes_with_progress(world, WORLD_ALL, error)) {
        return false;
    }
    job->replay.world = job->own_world ? job->own_world : world;
    if (provenance_is_here(recorded, world, &why_not)) {
        return true;
    }
    if (must_match) {
        return FAIL(error, "%s: cannot verify, because %s. It can still be viewed, and --anyway compares regardless",
                    options->path, why_not.message);
    }
    fprintf(stderr, "warning: the replay may stray from the match by itself, because %s\n", why_not.message);
    return true;
}

static bool verify(const Job *job, Replay *replay, Error *error)
{
    const RecordingInfo *info = recording_info(job->recording);
    Verdict verdict;
    if (!replay_verify(replay, &verdict, error)) {
        return false;
    }
    double seconds = (double)verdict.tick / info->config.tick_hz;
    if (verdict.differs) {
        return FAIL(error, "%s: the replay differs from tick %" PRIu64 " (%.2f s): %s", info->path, verdict.tick,
                    seconds, verdict.how.message);
    }
    uint64_t digest = sim_digest(replay_sim(replay));
    if (job->options->as_json) {
        printf("{\"verified\": true, \"ticks\": %" PRIu64 ", \"digest\": \"%016" PRIx64 "\"}\n", verdict.tick, digest);
    } else {
        printf("verified: %" PRIu64 " ticks (%.2f s)%s, digest %016" PRIx64 "\n", verdict.tick, seconds,
               info->notice ? " up to where it was cut short" : "", digest);
    }
    return true;
}

static bool compare(const Job *job, Replay *replay, Error *error)
{
    Comparison comparison;
    bool is_read = detections_compare(replay, &comparison, error);
    if (is_read) {
        replay_print_comparison(&comparison, recording_info(job->recording)->config.tick_hz, job->options->as_json);
    }
    comparison_free(&comparison);
    return is_read;
}

static bool run_replay(const Job *job, Replay *replay, Error *error)
{
    const Options *options = job->options;
    if (options->verify) {
        return verify(job, replay, error);
    }
    bool ran = has_other_settings(options) && !options->why ? compare(job, replay, error)
                                                            : replay_print_reasons(replay, options->why, error);
    const Refusals *refusals = replay_refusals(replay);
    if (refusals->count > 0) {
        fprintf(stderr, "warning: commands that had to be skipped: %" PRIu64 ". The first, at tick %" PRIu64 ": %s\n",
                refusals->count, refusals->first_tick, refusals->first.message);
    }
    return ran;
}

static bool simulate(Job *job, Error *error)
{
    const Options *options = job->options;
    job->replay = (ReplayOptions){.follows_tuning = !options->world.path, .explain = options->explain};
    job->replay.what_if = describe_what_if(job);
    job->replay.copy = options->copy ? recorder_open(options->copy, error) : NULL;
    if (options->copy && !job->replay.copy) {
        return false;
    }
    job->replay.workers = workers_create((uint32_t)options->threads);
    Replay *replay = load_world(job, error) ? replay_create(job->recording, &job->replay, error) : NULL;
    bool ran = replay && run_replay(job, replay, error);
    if (job->replay.copy && ran) {
        ran = recorder_close(job->replay.copy, error);
    } else if (job->replay.copy) {
        recorder_discard(job->replay.copy);
    }
    replay_destroy(replay);
    workers_destroy(job->replay.workers);
    world_free(job->own_world);
    return ran;
}

static bool open_and_run(const Options *options, Error *error)
{
    Job job = {options, .recording = recording_open(options->path, error)};
    if (!job.recording) {
        return false;
    }
    const RecordingInfo *info = recording_info(job.recording);
    if (info->end == RECORDING_CUT_SHORT) {
        fprintf(stderr, "warning: %s: %s\n", info->path, info->notice);
    }
    bool simulates = options->verify || options->why || options->copy || has_other_settings(options);
    bool is_damaged = info->end == RECORDING_DAMAGED;
    bool is_refused = is_damaged && (options->verify || options->copy);
    bool ran = is_refused ||
               (simulates ? simulate(&job, error) : replay_print_summary(job.recording, options->as_json, error));
    if (is_damaged && ran) {
        ran = FAIL(error, "%s: %s%s", info->path, options->verify ? "not verified: " : "", info->notice);
    }
    recording_close(job.recording);
    arena_free(&job.arena);
    return ran;
}

static const char *objection_to(const Options *options)
{
    if (options->verify && (has_other_settings(options) || options->why)) {
        return "--verify cannot go with --world, --set or --why";
    }
    if (options->anyway && !options->verify) {
        return "--anyway needs --verify";
    }
    if (options->world.scale != 0 && !options->world.path) {
        return "--scale needs --world";
    }
    if (options->why && options->as_json) {
        return "--why prints words, not --json";
    }
    return options->explain && !options->copy ? "--explain needs --record; --why NPC prints one NPC's reasons" : NULL;
}

static bool run(const Invocation *invocation, Error *error)
{
    Options options = {.threads = 1};
    const Argument arguments[] = {
        {.name = "RECORDING", .required = true, .text = &options.path, .about = "from earshot-server --record"},
        {"--verify", NULL, "simulate it again, and name the first tick that differs", .on = &options.verify},
        {"--anyway", NULL, "verify even with another behaviour revision, bake or ray kernels", .on = &options.anyway},
        {"--set", "KEY=VALUE", "list the detections that change with these settings; repeat it, or join with ;",
         .texts = &options.set},
        {"--world", "WORLD", "the same for a whole world file or mesh", .text = &options.world.path},
        {"--scale", "M", "metres for each unit of such a mesh", .number = &options.world.scale, .min = 1e-6,
         .max = 1e6},
        {"--why", "NPC", "print why it did or did not react to each sound and look", .text = &options.why},
        {"--record", "FILE", "record the replay, for the inspector", .text = &options.copy},
        {"--explain", NULL, "put all NPCs' explanations in that recording", .on = &options.explain},
        {"--threads", "N", "worker threads; 0 for one per core", .integer = &options.threads, .max = WORKERS_MAX},
        {"--json", NULL, "print one JSON object", .on = &options.as_json},
        {0},
    };
    cli_parse(invocation, arguments);
    if (objection_to(&options)) {
        cli_refuse_usage(objection_to(&options));
    }
    bool ran = open_and_run(&options, error);
    ARRAY_FREE(&options.set);
    return ran;
}

const Subcommand COMMAND_REPLAY = {
    .name = "replay",
    .summary = "summarise or verify a recording, or try it with other settings",
    .about = "Prints a summary of a recording, or simulates its inputs again.",
    .examples = "earshot replay bug.earshot --verify\n"
                "earshot replay bug.earshot --why gate_guard\n"
                "earshot replay bug.earshot --set archetypes.guard.sight.range_m=20\n"
                "earshot replay bug.earshot --world keep.json --record retuned.earshot\n",
    .run = run,
};
