#include "report/report.h"

#include "content/text/json.h"

#include <math.h>

static const char *const BUCKET_KEYS[EARSHOT_BUCKETS] = {"high", "medium", "low", "cull"};
static const char *const CULPRITS[] = {
    [BOTTLENECK_NONE] = "none", [BOTTLENECK_SERVER] = "server", [BOTTLENECK_BOTS] = "bots"};

static void add_samples(Arena *arena, Json *parent, const char *key, const Samples *samples)
{
    Json *json = json_add_new(arena, parent, key, JSON_OBJECT);
    json_add_figure(arena, json, "p50", samples_quantile(samples, 0.5));
    json_add_figure(arena, json, "p99", samples_quantile(samples, 0.99));
    json_add_figure(arena, json, "max", samples_quantile(samples, 1));
    json_add_figure(arena, json, "samples", (double)samples->count);
}

static void add_counts(Arena *arena, Json *json, const Counts *counts)
{
    Json *hints = json_add_new(arena, json, "hints", JSON_OBJECT);
    for (int bucket = 0; bucket < EARSHOT_BUCKETS; bucket++) {
        json_add_figure(arena, hints, BUCKET_KEYS[bucket], (double)counts->hints[bucket]);
    }
    json_add_figure(arena, json, "alerts_seen", (double)counts->alerts_seen);
    json_add_figure(arena, json, "sounds_made", (double)counts->sounds_made);
    json_add_figure(arena, json, "sounds_heard", (double)counts->sounds_heard);
    json_add_figure(arena, json, "walked_m", round(counts->walked_m));
    json_add_figure(arena, json, "corrections", (double)counts->corrections);
    json_add_figure(arena, json, "rejections", (double)counts->rejections);
    json_add_figure(arena, json, "joins", (double)counts->joins);
    json_add_figure(arena, json, "leaves", (double)counts->leaves);
    add_samples(arena, json, "join_ms", &counts->join);
}

// The two rates that scripts compare first are numbers even where the run was too short to have any.
static void add_speeds(Arena *arena, Json *json, const Period *period)
{
    json_add_figure(arena, json, "seconds", period->seconds);
    json_add_figure(arena, json, "bytes_per_client_per_s",
                    fmax(round(period_per_client_per_s(period, period->bytes_received)), 0));
    json_add_figure(arena, json, "bytes_sent_per_client_per_s",
                    round(period_per_client_per_s(period, period->bytes_sent)));
    add_samples(arena, json, "sound_to_hint_ms", &period->sound_to_hint);
    add_samples(arena, json, "server_tick_ms", &period->server_tick);
    json_add_figure(arena, json, "late_ticks_pct", fmax(period_late_pct(period), 0));
    json_add_figure(arena, json, "longest_silence_s", period->silence_s);
    add_samples(arena, json, "bots_lag_ms", &period->bots_lag);
    json_add_figure(arena, json, "bots_cpu_pct", period_cpu_pct(period));
}

static void add_server(Arena *arena, Json *json, const Trial *trial)
{
    json_add_new(arena, json, "server_stopped", JSON_BOOL)->number = trial->stopped_s > 0;
    json_add_figure(arena, json, "shed", trial->shed);
    Json *memory = json_add_new(arena, json, "server_memory_mb", JSON_OBJECT);
    json_add_figure(arena, memory, "first", trial->memory.first_mb);
    json_add_figure(arena, memory, "peak", trial->memory.peak_mb);
    json_add_figure(arena, memory, "last", trial->memory.last_mb);
    json_add_figure(arena, memory, "growth", trial->memory.growth_mb);
}

static void add_verdict(Arena *arena, Json *json, const Trial *trial)
{
    json_add_new(arena, json, "held", JSON_BOOL)->number = !trial->broken;
    Json *broken = json_add_new(arena, json, "broken", JSON_ARRAY);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        if (trial->broken >> measure & 1) {
            json_add_text(arena, broken, NULL, MEASURES[measure].key);
        }
    }
    json_add_text(arena, json, "bottleneck", CULPRITS[trial->bottleneck]);
    json_add_new(arena, json, "bots_were_the_bottleneck", JSON_BOOL)->number = trial->bottleneck == BOTTLENECK_BOTS;
}

static Json *json_of_trial(Arena *arena, const Trial *trial)
{
    Json *json = json_new(arena, JSON_OBJECT);
    json_add_figure(arena, json, "bots", trial->bots);
    json_add_figure(arena, json, "joined", trial->census.joined);
    json_add_figure(arena, json, "dropped", trial->counts.dropped);
    add_counts(arena, json, &trial->counts);
    add_speeds(arena, json, &trial->period);
    add_server(arena, json, trial);
    add_verdict(arena, json, trial);
    return json;
}

static void add_search(Arena *arena, Json *json, const Results *results)
{
    const Trial *chosen = results_chosen(results);
    const Trial *broken = results_first_broken(results);
    json_add_figure(arena, json, "largest_load", chosen->broken ? 0 : chosen->bots);
    json_add_text(arena, json, "limited_by", CULPRITS[broken ? broken->bottleneck : BOTTLENECK_NONE]);
    Json *steps = json_add_new(arena, json, "steps", JSON_ARRAY);
    for (uint32_t i = 0; i < results->trials.count; i++) {
        json_add(arena, steps, NULL, json_of_trial(arena, &results->trials.items[i]));
    }
}

void report_json(const Results *results, FILE *out)
{
    Arena arena = {0};
    Json *json = json_of_trial(&arena, results_chosen(results));
    json_add_text(&arena, json, "profile", results->options->profile.name);
    json_add_figure(&arena, json, "seed", (double)results->options->seed);
    if (results->is_search) {
        add_search(&arena, json, results);
    }
    json_write(out, json, false);
    fputc('\n', out);
    arena_free(&arena);
}
