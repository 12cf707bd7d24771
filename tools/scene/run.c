#include "scene/run.h"

#include "base/random.h"
#include "scene/expect.h"
#include "sim/explain.h"

enum {
    SAID_SLOTS = 4096
};

// While awareness builds, its explanation is repeated this often.
#define RETELL_S 0.5

// The latest thing that was printed about one NPC's view of one target.
typedef struct PrintedVerdict {
    ActorId npc, target;
    SightVerdict verdict;
    double at_s;
} PrintedVerdict;

typedef struct SceneRun {
    const RunOptions *options;
    const Sim *sim;
    Expectations *expectations;
    PrintedVerdict *said;
    Arena *arena; // for the records of one tick
} SceneRun;

static bool prints(const SceneRun *run, uint32_t kind)
{
    return run->options->records && run->options->prints[kind];
}

static bool wants(const SceneRun *run, uint32_t kind)
{
    return prints(run, kind) || expectations_concern(run->expectations, kind);
}

// `why` is an explanation in words, or null.
static void take(const SceneRun *run, SceneRecord record, bool is_news, const char *why)
{
    expectations_observe(run->expectations, record);
    if (why) {
        json_add_text(run->arena, record.json, "why", why);
    }
    if (is_news && prints(run, record.kind)) {
        json_write(run->options->records, record.json, false);
        fputc('\n', run->options->records);
    }
}

// NPCs look ten times a second, and mostly see the same.
static bool is_sight_news(const SceneRun *run, const SightReport *report)
{
    PrintedVerdict *said = &run->said[hash_u64((uint64_t)report->npc << 32 | report->target) % SAID_SLOTS];
    double now_s = sim_time_s(run->sim);
    bool is_same = said->npc == report->npc && said->target == report->target && said->verdict == report->verdict;
    if (is_same && (report->verdict != SIGHT_NOTICING || now_s - said->at_s < RETELL_S)) {
        return false;
    }
    *said = (PrintedVerdict){report->npc, report->target, report->verdict, now_s};
    return true;
}

static void take_events(const SceneRun *run)
{
    EventList events = sim_events(run->sim);
    for (const Event *event = events.items; event < END_OF(events); event++) {
        if (wants(run, event->kind)) {
            Explanation explanation;
            bool wants_why = event->kind != EVENT_MIX || run->options->explains_mix;
            const char *why = wants_why && explain_event(run->sim, event, &explanation) ? explanation.text : NULL;
            bool is_news = event->kind != EVENT_WHY_SIGHT || is_sight_news(run, &event->why_sight);
            take(run, scene_record_event(run->sim, event, run->arena), is_news, why);
        }
    }
}

static void take_state(const SceneRun *run)
{
    for (const Actor *actor = NULL; (actor = sim_next_actor(run->sim, actor));) {
        const Mind *mind = sim_mind(run->sim, actor->id);
        if (mind && wants(run, RECORD_NPC)) {
            take(run, scene_record_npc(run->sim, actor, run->arena), true, NULL);
        }
        for (uint32_t i = 0; mind && wants(run, RECORD_BELIEF) && i < mind->belief_count; i++) {
            take(run, scene_record_belief(run->sim, actor, &mind->beliefs[i], run->arena), true, NULL);
        }
    }
}

static bool play_through(SceneRun *run, ScenePlay *play, RunResult *result, Error *error)
{
    run->sim = scene_play_sim(play);
    while (!scene_play_is_over(play)) {
        if (!scene_play_step(play, error)) {
            return false;
        }
        take_events(run);
        take_state(run);
        arena_free(run->arena);
    }
    if (run->options->records) {
        fflush(run->options->records);
    }
    *result = (RunResult){expectations_judge(run->expectations, run->options->failures), sim_digest(run->sim)};
    return true;
}

bool scene_run(const Scene *scene, const RunOptions *options, RunResult *result, Error *error)
{
    SceneRun run = {options, .expectations = expectations_create(scene, error), .arena = &(Arena){0}};
    if (!run.expectations) {
        return false;
    }
    run.said = NEW_ARRAY(PrintedVerdict, SAID_SLOTS);
    SimConfig config = options->config;
    config.explain = wants(&run, EVENT_WHY_HEARING) || wants(&run, EVENT_WHY_SIGHT);
    ScenePlay *play = scene_play_start(scene, &config, error);
    bool played = play && play_through(&run, play, result, error);
    scene_play_free(play);
    expectations_free(run.expectations);
    free(run.said);
    return played;
}

static void complain(const RunOptions *options, const Json *at, const char *complaint, int number)
{
    Error error;
    json_error(at, &error, complaint, number);
    if (options->failures) {
        fprintf(options->failures, "%s\n", error.message);
    }
}

static bool run_at_rate(const Scene *scene, RunOptions options, int32_t hz, RunResult *result, Error *error)
{
    RunResult at_rate;
    options.config.tick_hz = (uint32_t)hz;
    if (!scene_run(scene, &options, &at_rate, error)) {
        return false;
    }
    if (at_rate.failures > 0) {
        complain(&options, scene->file.expect, "that was at %d Hz", hz);
    }
    result->failures += at_rate.failures;
    return true;
}

static bool run_control(const Scene *scene, const RunOptions *options, uint32_t place, RunResult *result, Error *error)
{
    const Control *control = &scene->file.controls.items[place];
    RunResult controlled;
    Scene *changed = scene_load(scene->path, control, error);
    bool played = changed && scene_run(changed, &(RunOptions){.config = options->config}, &controlled, error);
    scene_free(changed);
    if (played && controlled.failures == 0) {
        const Json *at = control->world ? control->world : control->without;
        complain(options, at, "every expectation still holds under control %d, so none depends on what it changes",
                 (int)place + 1);
        result->failures++;
    }
    return played;
}

bool scene_run_variants(const Scene *scene, const RunOptions *options, RunResult *result, Error *error)
{
    RunOptions silent = {.config = options->config, .failures = options->failures};
    bool played = true;
    for (uint32_t i = 0; played && i < scene->file.also_at_hz.count; i++) {
        played = run_at_rate(scene, silent, scene->file.also_at_hz.items[i].hz, result, error);
    }
    for (uint32_t i = 0; played && i < scene->file.controls.count; i++) {
        played = run_control(scene, &silent, i, result, error);
    }
    return played;
}
