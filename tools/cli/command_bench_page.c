#include "cli.h"

#include "content/world_arguments.h"
#include "inspector/inspector.h"
#include "os/clock.h"
#include "os/files.h"
#include "workload/workload.h"

#include <stdatomic.h>
#include <uv.h>

enum {
    TICK_HZ = 30,
    WARM_UP_TICKS = 3 * TICK_HZ,
};

typedef enum PageKind {
    PAGE_NONE,
    PAGE_OPEN,
    PAGE_STALLED, // it asks once, and never again
    PAGE_KIND_COUNT
} PageKind;

static const char *const PAGE_NAMES[] = {"no_page", "open_page", "stalled_page"};

typedef struct Options {
    WorldSource source;
    int players, npcs;
    double seconds;
    bool as_json;
} Options;

// Three of these play the same match, a tick each in turn, so that all meet the same disturbances.
typedef struct PageTrial {
    PageKind kind;
    Sim *sim;
    Workload *workload;
    Inspector *inspector;
    double tick_cpu_s;

    uv_thread_t page;
    atomic_bool is_over;
    char selected[16];
    uint32_t frames;
    double page_cpu_s;
} PageTrial;

static void run_page(void *argument)
{
    PageTrial *trial = argument;
    const HttpPair parameters[] = {{"selected", trial->selected}, {0}};
    HttpRequest request = {"/api/frame", .is_from_loopback = true, .headers = &(HttpPair){0}, .parameters = parameters};
    HttpAnswer answer = {.body = fopen(FILE_NOWHERE, "w")};
    while (answer.body && !trial->is_over && (trial->kind == PAGE_OPEN || trial->frames == 0)) {
        trial->frames += inspector_answer(trial->inspector, &request, &answer) == HTTP_OK;
    }
    trial->page_cpu_s = clock_thread_cpu_s();
    if (answer.body) {
        fclose(answer.body);
    }
}

static void tick(PageTrial *trial)
{
    workload_play(trial->workload);
    double started_s = clock_thread_cpu_s();
    local_match_ingest(workload_match(trial->workload));
    inspector_before_tick(trial->inspector, trial->sim);
    sim_step(trial->sim);
    local_match_send(workload_match(trial->workload));
    inspector_after_tick(trial->inspector, trial->sim);
    trial->tick_cpu_s += clock_thread_cpu_s() - started_s;
}

// No faster than a server would, or the page would fall behind and ask for less than it can.
static void play(PageTrial *trials, uint32_t ticks)
{
    for (uint32_t i = 0; i < ticks; i++) {
        double due_s = clock_steady_s() + 1.0 / TICK_HZ;
        for (uint32_t turn = 0; turn < PAGE_KIND_COUNT; turn++) {
            tick(&trials[(i + turn) % PAGE_KIND_COUNT]);
        }
        clock_sleep_s(due_s - clock_steady_s());
    }
}

// The page selects the most alarmed NPC, which has the most to explain.
static bool open_page(PageTrial *trial)
{
    ActorId chosen = NO_ACTOR;
    for (const Actor *npc = NULL; (npc = sim_next_actor(trial->sim, npc));) {
        const Mind *mind = sim_mind(trial->sim, npc->id);
        chosen = mind && (!chosen || mind->level > sim_mind(trial->sim, chosen)->level) ? npc->id : chosen;
    }
    snprintf(trial->selected, sizeof trial->selected, "%u", chosen);
    trial->tick_cpu_s = 0;
    return trial->kind == PAGE_NONE || uv_thread_create(&trial->page, run_page, trial) == 0;
}

static void report(const PageTrial *trials, uint32_t ticks, bool as_json)
{
    double seconds = (double)ticks / TICK_HZ;
    fputs(as_json ? "" : "               tick ms    added   frames/s   page's thread, ms/s\n", stdout);
    for (const PageTrial *trial = trials; trial < trials + PAGE_KIND_COUNT; trial++) {
        printf(as_json ? "%s\"%s\":{\"tick_ms\":%.3f,\"added_pct\":%.2f,\"frames_per_s\":%.1f,\"page_ms_per_s\":%.1f}"
                       : "%.0s%-13s%9.3f%8.1f%%%11.1f%22.1f\n",
               trial == trials ? "{" : ",", PAGE_NAMES[trial->kind], trial->tick_cpu_s * 1e3 / ticks,
               100 * (trial->tick_cpu_s / trials->tick_cpu_s - 1), trial->frames / seconds,
               trial->page_cpu_s * 1e3 / seconds);
    }
    fputs(as_json ? "}\n" : "", stdout);
}

static bool measure(PageTrial *trials, const Options *options, Error *error)
{
    uint32_t ticks = (uint32_t)(options->seconds * TICK_HZ);
    play(trials, WARM_UP_TICKS);
    uint32_t opened = 0;
    while (opened < PAGE_KIND_COUNT && open_page(&trials[opened])) {
        opened++;
    }
    play(trials, opened == PAGE_KIND_COUNT ? ticks : 0);
    bool are_alike = opened == PAGE_KIND_COUNT;
    for (PageTrial *trial = trials + PAGE_OPEN; trial < trials + opened; trial++) {
        trial->is_over = true;
        inspector_close(trial->inspector);
        uv_thread_join(&trial->page);
        are_alike &= sim_digest(trial->sim) == sim_digest(trials->sim);
    }
    if (are_alike) {
        report(trials, ticks, options->as_json);
    }
    return are_alike || FAIL(error, "the three matches did not run alike, so they cannot be compared");
}

static bool start_trial(PageTrial *trial, const LoadedWorld *world, const Options *options, Error *error)
{
    WorkloadDef def = {.players = (uint32_t)options->players, .npcs = (uint32_t)options->npcs, .one_gunner_in = 10};
    trial->sim = workload_create_sim(world, &def, (SimConfig){TICK_HZ, .seed = 1}, error);
    trial->workload = trial->sim ? workload_create(trial->sim, &def, error) : NULL;
    trial->inspector = trial->workload ? inspector_create(&(InspectorOptions){0}, error) : NULL;
    if (trial->inspector) {
        inspector_open_live(trial->inspector, trial->sim, world->name);
    }
    return trial->inspector;
}

static bool run(const Invocation *invocation, Error *error)
{
    Options options = {.players = 50, .npcs = 5000, .seconds = 15};
    const Argument arguments[] = {
        WORLD_ARGUMENTS(&options.source, false),
        {"--players", "N", "the number of players", .integer = &options.players, .max = 4000},
        {"--npcs", "N", "NPCs to add to the world's own", .integer = &options.npcs, .max = 60000},
        {"--seconds", "N", "simulated time to measure", .number = &options.seconds, .min = 1, .max = 3600},
        {.name = "--json", .on = &options.as_json, .about = "print one JSON object"},
        {0},
    };
    cli_parse(invocation, arguments);
    Arena arena = {0};
    LoadedWorld *world = workload_load_world(options.source, (uint32_t)(options.players + options.npcs), &arena, error);
    PageTrial trials[PAGE_KIND_COUNT] = {{.kind = PAGE_NONE}, {.kind = PAGE_OPEN}, {.kind = PAGE_STALLED}};
    bool ran = world;
    for (PageTrial *trial = trials; trial < trials + PAGE_KIND_COUNT; trial++) {
        ran = ran && start_trial(trial, world, &options, error);
    }
    ran = ran && measure(trials, &options, error);
    for (PageTrial *trial = trials; trial < trials + PAGE_KIND_COUNT; trial++) {
        inspector_destroy(trial->inspector);
        workload_destroy(trial->workload);
        sim_destroy(trial->sim);
    }
    world_free(world);
    arena_free(&arena);
    return ran;
}

const Subcommand COMMAND_BENCH_PAGE = {
    .name = "bench page",
    .summary = "time what the inspector adds to a tick",
    .about = "Plays the match of `bench tick` three times over: with no inspector page, with one that asks for "
             "every frame that it can get and has an NPC selected, and with one that stalls after its first. It "
             "gives the mean CPU time of a tick on one thread.",
    .examples = "earshot bench page --npcs 5000\n",
    .run = run,
};
