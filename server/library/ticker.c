#include "library/state.h"

#include "match/saving.h"
#include "os/clock.h"

#define MOST_BEHIND_S 0.25 // beyond which time is let go, and not made up
#define TIMER_SLACK_S 0.0005
#define JITTER_S 0.2 // by which the game's clock may trail the wall's, and not count as slowed
#define KEEP_ALIVE_S 0.25
#define LONGEST_HOLD_S 2.0

enum {
    DEDICATED_MOST_TICKS_BEHIND = 4,
};

// Among them are the periods at 128, 60 and 30 Hz.
const double TICK_BUCKET_LIMITS_S[] = {0.0005, 0.001, 0.002,  0.004, 0.0078, 0.012,
                                       0.0167, 0.025, 0.0333, 0.05,  0.1,    0.5};

void ticker_begin(EarshotServer *server)
{
    double now_s = clock_steady_s();
    server->ticker = (Ticker){.origin_s = now_s, .sent_s = now_s};
}

void ticker_resume(EarshotServer *server, double until_tick_s)
{
    server->ticker.due_s = fmax(until_tick_s, 2 * TIMER_SLACK_S);
    server->ticker.hold_s = LONGEST_HOLD_S;
}

static void end_phase(void *user, uint32_t phase)
{
    EarshotServer *server = user;
    double now_s = clock_steady_s();
    server->counts.phases_s[phase] += now_s - server->ticker.lap_s;
    server->ticker.work_s += now_s - server->ticker.lap_s;
    server->ticker.lap_s = now_s;
}

static void run_phases(EarshotServer *server)
{
    Loader *loader = &server->loader;
    inspector_before_tick(server->inspector, loader->sim);
    tick_hooks_before_tick(&loader->hooks, server->match);
    end_phase(server, TICK_INGEST);
    sim_step_watched(loader->sim, (PhaseWatcher){end_phase, server});
    tick_hooks_after_tick(&loader->hooks);
    match_publish(server->match, &server->ticker.report);
    end_phase(server, TICK_PUBLISH);
    ports_flush(server);
    end_phase(server, TICK_SEND);
    inspector_after_tick(server->inspector, loader->sim);
    end_phase(server, TICK_PUBLISH);
}

static void count_tick(EarshotServer *server, bool is_late)
{
    Ticker *ticker = &server->ticker;
    ServerCounts *counts = &server->counts;
    ticker->report.work_us = (uint32_t)(ticker->work_s * 1e6);
    ticker->report.late_ticks += is_late;
    counts->ticks++;
    counts->late_ticks += is_late;
    counts->tick_work_s += ticker->work_s;
    for (uint32_t bucket = 0; bucket < TICK_BUCKETS; bucket++) {
        counts->ticks_within[bucket] += ticker->work_s <= TICK_BUCKET_LIMITS_S[bucket];
    }
    counts->recording_failures = server->loader.hooks.failures;
}

// A simulation counts from its own start, and the server from its own.
static void count_work(EarshotServer *server)
{
    SimCounts now = sim_counts(server->loader.sim);
    SimCounts *total = &server->counts.sim;
    const SimCounts *counted = &server->ticker.counted;
    total->sounds += now.sounds - counted->sounds;
    total->sounds_dropped += now.sounds_dropped - counted->sounds_dropped;
    total->paths += now.paths - counted->paths;
    total->looks += now.looks - counted->looks;
    total->sight_pairs += now.sight_pairs - counted->sight_pairs;
    total->sight_rays += now.sight_rays - counted->sight_rays;
    total->ears_shed += now.ears_shed - counted->ears_shed;
    total->glances_shed += now.glances_shed - counted->glances_shed;
    total->steps_thinned += now.steps_thinned - counted->steps_thinned;
    _Static_assert(sizeof now == 9 * sizeof(uint64_t), "each count is added above");
    server->ticker.counted = now;
}

static void govern(EarshotServer *server)
{
    if (server->def.sheds_work) {
        governor_note(&server->ticker.governor, server->loader.sim, server->ticker.work_s);
    }
    int32_t strain = sim_strain(server->loader.sim);
    if (strain > 0 && server->counts.strain == 0) {
        log_to(server->log, LOG_WARNING, "overloaded", NO_FIELDS, "ticks take too long, so some work is being shed");
    } else if (strain == 0 && server->counts.strain > 0) {
        log_to(server->log, LOG_INFO, "recovered", NO_FIELDS, "no more work is being shed");
    }
    server->counts.strain = strain;
}

// `at_s` on the game's clock was `started_s` on the wall's.
static void tick(EarshotServer *server, double at_s, double started_s)
{
    Ticker *ticker = &server->ticker;
    if (server->dedicated.is_dedicated) {
        // Had the process been paused while reading, clients would take this tick's sounds for expired.
        match_set_time(server->match, at_s + ticker->lap_s - started_s, (uint64_t)time(NULL));
    }
    run_phases(server);
    ticker->sent_s = ticker->lap_s;
    ticker->due_s += 1.0 / server->def.tick_hz;
    count_tick(server, at_s + ticker->lap_s - started_s > ticker->due_s);
    count_work(server);
    govern(server);
    ticker->work_s = 0;
    MatchWatcher watcher = server->dedicated.watcher;
    if (watcher.ticked) {
        watcher.ticked(watcher.user);
    }
}

static bool is_due(const Ticker *ticker)
{
    return ticker->time_s + TIMER_SLACK_S >= ticker->due_s;
}

static void serve(EarshotServer *server, double at_s)
{
    double started_s = server->ticker.lap_s = clock_steady_s();
    match_set_time(server->match, at_s, (uint64_t)time(NULL));
    ports_drain(server);
    end_phase(server, TICK_INGEST);
    if (is_due(&server->ticker)) {
        tick(server, at_s, started_s);
    } else if (!server->dedicated.is_dedicated) {
        inspector_between_ticks(server->inspector, server->loader.sim);
    }
}

static void let_go_beyond(EarshotServer *server, double most_behind_s)
{
    Ticker *ticker = &server->ticker;
    double skipped = ceil((ticker->time_s - ticker->due_s - most_behind_s) * server->def.tick_hz);
    if (skipped > 0) {
        server->counts.skipped_ticks += (uint64_t)skipped;
        ticker->due_s += skipped / server->def.tick_hz;
    }
}

// A game that has run ahead of the wall has no credit for that.
static void measure_lag(EarshotServer *server)
{
    Ticker *ticker = &server->ticker;
    double behind_s = clock_steady_s() - ticker->origin_s - ticker->time_s;
    double excess_s = behind_s - fmin(fmax(behind_s, 0), JITTER_S);
    ticker->origin_s += excess_s;
    ticker->lag_s += fmax(excess_s, 0);
    match_set_lag(server->match, ticker->lag_s);
}

// Each tick is dated as it fell due, so that frames of any length give clients even motion.
static void step_in_game(EarshotServer *server)
{
    Ticker *ticker = &server->ticker;
    let_go_beyond(server, MOST_BEHIND_S);
    measure_lag(server);
    do {
        serve(server, fmin(ticker->time_s, ticker->due_s));
    } while (is_due(ticker));
    if (ticker->lap_s - ticker->sent_s > KEEP_ALIVE_S) {
        ticker->sent_s = ticker->lap_s;
        ticker->work_s = 0; // a pause is no part of the next tick
        match_keep_alive(server->match);
        ports_flush(server);
    }
}

void ticker_step(EarshotServer *server, double elapsed_s)
{
    Ticker *ticker = &server->ticker;
    ticker->hold_s = ticker->hold_s > 0 && match_awaits_saved_clients(server->match) ? ticker->hold_s - elapsed_s : 0;
    ticker->time_s += ticker->hold_s > 0 ? 0 : elapsed_s;
    if (server->dedicated.is_dedicated) {
        let_go_beyond(server, (double)DEDICATED_MOST_TICKS_BEHIND / server->def.tick_hz);
        serve(server, server->ticker.time_s);
    } else {
        step_in_game(server);
    }
}

double server_until_tick_s(const EarshotServer *server)
{
    return server->phase == PHASE_RUNNING ? server->ticker.due_s - server->ticker.time_s : INFINITY;
}
