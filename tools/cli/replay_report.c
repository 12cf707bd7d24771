#include "replay_report.h"

#include <inttypes.h>

static const char *const END_NAMES[] = {"complete", "cut_short", "damaged"};

static const struct {
    const char *key, *does, *no_longer, *counted;
} WORDS[DETECTION_KIND_COUNT] = {
    {"hears", "hears", "hear", "hearings"},
    {"sees", "sees", "see", "sightings"},
    {"finds_body", "finds the body of", "find the body of", "bodies found"},
    {"suspicious", "grows suspicious", "grow suspicious", "suspicions"},
    {"searching", "starts to search", "start to search", "searches"},
    {"alert", "goes on alert", "go on alert", "alerts"},
};

typedef struct Tally {
    uint64_t events[EVENT_KIND_COUNT];
    uint64_t actors[EARSHOT_KIND_PROP + 1];
    WorldSnapshot first; // a loaded match begins with actors that no event spawns
} Tally;

static void count_event(void *user, uint64_t tick, const Event *event)
{
    (void)tick;
    Tally *tally = user;
    tally->events[event->kind]++;
    if (event->kind == EVENT_SPAWNED && !world_snapshot_actor(&tally->first, event->spawned.actor)) {
        tally->actors[event->spawned.type]++;
    }
}

static bool count_all(Recording *recording, Tally *tally, Error *error)
{
    bool is_read = recording_snapshot(recording, 1, &tally->first, error) &&
                   recording_events(recording, 0, recording_info(recording)->last_tick, count_event, tally, error);
    for (const RecordedActor *actor = tally->first.actors.items; actor < END_OF(tally->first.actors); actor++) {
        tally->actors[actor->kind]++;
    }
    world_snapshot_free(&tally->first);
    return is_read;
}

static void print_json(const Json *json, Arena *arena)
{
    json_write(stdout, json, false);
    putchar('\n');
    arena_free(arena);
}

static void add_notes(Arena *arena, Json *summary, const RecordingInfo *info)
{
    Json *notes = json_add_new(arena, summary, "notes", JSON_ARRAY);
    for (const RecordingNote *note = info->notes.items; note < END_OF(info->notes); note++) {
        Json *json = json_add_new(arena, notes, NULL, JSON_OBJECT);
        json_add_figure(arena, json, "tick", (double)note->tick);
        json_add_text(arena, json, note->is_error ? "error" : "text", note->text);
    }
}

static void print_summary_json(const RecordingInfo *info, const Tally *tally)
{
    Arena arena = {0};
    Json *summary = json_new(&arena, JSON_OBJECT);
    const char *texts[][2] = {{"world", info->world_name},
                              {"started", info->started},
                              {"program", info->program},
                              {"end", END_NAMES[info->end]},
                              {"behaviour", info->provenance.behaviour},
                              {"bake", info->provenance.bake},
                              {"kernels", info->provenance.kernels}};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        json_add_text(&arena, summary, texts[i][0], texts[i][1]);
    }
    if (info->what_if) {
        json_add_text(&arena, summary, "what_if", info->what_if);
    }
    json_add_figure(&arena, summary, "ticks", (double)info->last_tick);
    json_add_figure(&arena, summary, "tick_hz", info->config.tick_hz);
    json_add_figure(&arena, summary, "seconds", (double)info->last_tick / info->config.tick_hz);
    json_add_figure(&arena, summary, "players", (double)tally->actors[EARSHOT_KIND_PLAYER]);
    json_add_figure(&arena, summary, "npcs", (double)tally->actors[EARSHOT_KIND_NPC]);
    json_add_figure(&arena, summary, "props", (double)tally->actors[EARSHOT_KIND_PROP]);
    Json *events = json_add_new(&arena, summary, "events", JSON_OBJECT);
    for (EventKind kind = 0; kind < EVENT_KIND_COUNT; kind++) {
        if (tally->events[kind] > 0) {
            json_add_figure(&arena, events, EVENT_NAMES[kind], (double)tally->events[kind]);
        }
    }
    add_notes(&arena, summary, info);
    print_json(summary, &arena);
}

static void print_note(const RecordingNote *note, uint32_t tick_hz)
{
    printf("%8.2f s  ", (double)note->tick / tick_hz);
    for (const char *letter = note->text; *letter; letter++) {
        printf(*letter == '\n' ? "%c            " : "%c", *letter);
    }
    putchar('\n');
}

static void print_summary_text(const RecordingInfo *info, const LoadedWorld *world, const Tally *tally)
{
    const uint64_t *events = tally->events;
    printf("world       %s, %u triangles\n", info->world_name, world->geometry.triangle_count);
    printf("recorded    by Earshot %s%s%s%s\n", info->program, *info->started ? ", " : "", info->started,
           *info->started ? " UTC" : "");
    if (info->what_if) {
        printf("what-if     not what happened: replayed with %s\n", info->what_if);
    }
    printf("length      %.2f s: %" PRIu64 " ticks at %u Hz, seed %" PRIu64 "\n",
           (double)info->last_tick / info->config.tick_hz, info->last_tick, info->config.tick_hz, info->config.seed);
    printf("end         %s\n", info->notice ? info->notice : "complete");
    printf("actors      players %" PRIu64 ", NPCs %" PRIu64 ", props %" PRIu64 "\n", tally->actors[EARSHOT_KIND_PLAYER],
           tally->actors[EARSHOT_KIND_NPC], tally->actors[EARSHOT_KIND_PROP]);
    printf("events      sounds %" PRIu64 ", heard %" PRIu64 ", seen %" PRIu64 ", changes of alert level %" PRIu64 "\n",
           events[EVENT_SOUND], events[EVENT_HEARD], events[EVENT_SEEN], events[EVENT_ALERT]);
    printf("behaviour   %s\nbake        %s\nkernels     %s\n", info->provenance.behaviour, info->provenance.bake,
           info->provenance.kernels);
    fputs(info->notes.count > 0 ? "\n" : "", stdout);
    for (const RecordingNote *note = info->notes.items; note < END_OF(info->notes); note++) {
        print_note(note, info->config.tick_hz);
    }
}

bool replay_print_summary(Recording *recording, bool as_json, Error *error)
{
    const RecordingInfo *info = recording_info(recording);
    Tally tally = {0};
    if (!count_all(recording, &tally, error)) {
        return false;
    }
    if (as_json) {
        print_summary_json(info, &tally);
    } else {
        print_summary_text(info, recording_world(recording), &tally);
    }
    return true;
}

static void add_change(Arena *arena, Json *changes, const Detection *change, double tick_hz)
{
    Json *json = json_add_new(arena, changes, NULL, JSON_OBJECT);
    json_add_text(arena, json, "npc", change->npc);
    json_add_text(arena, json, "detection", WORDS[change->kind].key);
    json_add_text(arena, json, *change->target ? "target" : "cause",
                  *change->target ? change->target : CAUSE_NAMES[change->cause]);
    if (change->recorded_tick > 0) {
        json_add_figure(arena, json, "recorded_s", (double)change->recorded_tick / tick_hz);
    }
    if (change->replayed_tick > 0) {
        json_add_figure(arena, json, "replayed_s", (double)change->replayed_tick / tick_hz);
    }
}

static void print_comparison_json(const Comparison *comparison, uint32_t tick_hz)
{
    Arena arena = {0};
    Json *report = json_new(&arena, JSON_OBJECT);
    Json *recorded = json_add_new(&arena, report, "recorded", JSON_OBJECT);
    Json *replayed = json_add_new(&arena, report, "replayed", JSON_OBJECT);
    for (DetectionKind kind = 0; kind < DETECTION_KIND_COUNT; kind++) {
        json_add_figure(&arena, recorded, WORDS[kind].key, comparison->recorded[kind]);
        json_add_figure(&arena, replayed, WORDS[kind].key, comparison->replayed[kind]);
    }
    json_add_figure(&arena, report, "unchanged", comparison->unchanged);
    Json *changes = json_add_new(&arena, report, "changes", JSON_ARRAY);
    for (const Detection *change = comparison->changes.items; change < END_OF(comparison->changes); change++) {
        add_change(&arena, changes, change, tick_hz);
    }
    print_json(report, &arena);
}

static void print_change(const Detection *change, double tick_hz)
{
    double recorded_s = (double)change->recorded_tick / tick_hz;
    double replayed_s = (double)change->replayed_tick / tick_hz;
    bool is_gone = change->replayed_tick == 0;
    bool is_new = change->recorded_tick == 0;
    const char *sign = is_gone ? "-" : is_new ? "+" : "~";
    printf("%8.2f s  %s %s %s%s", is_gone || (!is_new && recorded_s < replayed_s) ? recorded_s : replayed_s, sign,
           change->npc,
           is_gone  ? "does not "
           : is_new ? "now "
                    : "",
           is_gone ? WORDS[change->kind].no_longer : WORDS[change->kind].does);
    printf(*change->target ? " %s" : " (%s)", *change->target ? change->target : CAUSE_NAMES[change->cause]);
    if (!is_gone && !is_new) {
        printf(" %.2f s %s", fabs(replayed_s - recorded_s), replayed_s > recorded_s ? "later" : "sooner");
    }
    putchar('\n');
}

void replay_print_comparison(const Comparison *comparison, uint32_t tick_hz, bool as_json)
{
    if (as_json) {
        print_comparison_json(comparison, tick_hz);
        return;
    }
    for (const Detection *change = comparison->changes.items; change < END_OF(comparison->changes); change++) {
        print_change(change, tick_hz);
    }
    printf("%s%-14s%10s%10s\n", comparison->changes.count > 0 ? "\n" : "", "", "recorded", "now");
    for (DetectionKind kind = 0; kind < DETECTION_KIND_COUNT; kind++) {
        printf("%-14s%10u%10u\n", WORDS[kind].counted, comparison->recorded[kind], comparison->replayed[kind]);
    }
    printf("\ndetections that changed: %u; that stayed the same: %u\n", comparison->changes.count,
           comparison->unchanged);
}
