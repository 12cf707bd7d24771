#include "ticker.h"

#include "log.h"
#include "os/clock.h"

// Each wake-up between ticks starts with cold caches, but many clients would soon fill a small socket buffer.
#define READ_EVERY_S 0.010
#define CROWDED_READ_EVERY_S 0.004
#define TIMER_SLACK_S 0.0005

enum {
    CROWDED_CLIENTS = 200,
    MAX_TICKS_BEHIND = 4, // beyond which time is let go, and not made up
};

void ticker_begin(Server *server)
{
    double now_s = clock_steady_s();
    server->ticker = (Ticker){.began_s = now_s, .due_s = now_s};
}

static void end_phase(void *user, uint32_t phase)
{
    Server *server = user;
    double now_s = clock_steady_s();
    server->status.phases_s[phase] += now_s - server->ticker.lap_s;
    server->ticker.lap_s = now_s;
}

static void run_phases(Server *server)
{
    Loader *loader = &server->loader;
    inspector_before_tick(server->inspector, loader->sim);
    tick_hooks_before_tick(&loader->hooks, server->match);
    end_phase(server, TICK_INGEST);
    sim_step_watched(loader->sim, (PhaseWatcher){end_phase, server});
    tick_hooks_after_tick(&loader->hooks);
    match_publish(server->match, &server->ticker.report);
    end_phase(server, TICK_PUBLISH);
    transport_flush(server->transport);
    end_phase(server, TICK_SEND);
    inspector_after_tick(server->inspector, loader->sim);
}

static void keep_time(Server *server, double finished_s)
{
    Ticker *ticker = &server->ticker;
    double period_s = 1.0 / server->options->tick_hz;
    ticker->due_s += period_s;
    bool is_late = finished_s > ticker->due_s;
    if (finished_s > ticker->due_s + MAX_TICKS_BEHIND * period_s) {
        server->status.skipped_ticks += (uint64_t)((finished_s - ticker->due_s) / period_s);
        ticker->due_s = finished_s;
    }
    ticker->report.work_us = (uint32_t)(ticker->work_s * 1e6);
    ticker->report.late_ticks += is_late;
    status_count_tick(&server->status, finished_s, ticker->work_s, is_late);
}

// A simulation counts from its own start, and the status from the process's.
static void count_work(Server *server)
{
    SimCounts now = sim_counts(server->loader.sim);
    SimCounts *total = &server->status.sim;
    const SimCounts *counted = &server->ticker.counted;
    total->sounds += now.sounds - counted->sounds;
    total->sounds_dropped += now.sounds_dropped - counted->sounds_dropped;
    total->paths += now.paths - counted->paths;
    total->looks += now.looks - counted->looks;
    total->sight_pairs += now.sight_pairs - counted->sight_pairs;
    total->sight_rays += now.sight_rays - counted->sight_rays;
    total->ears_shed += now.ears_shed - counted->ears_shed;
    total->glances_shed += now.glances_shed - counted->glances_shed;
    _Static_assert(sizeof now == 8 * sizeof(uint64_t), "each count is added above");
    server->ticker.counted = now;
}

static void govern(Server *server)
{
    if (!server->options->no_shedding) {
        governor_note(&server->ticker.governor, server->loader.sim, server->ticker.work_s);
    }
    int32_t strain = sim_strain(server->loader.sim);
    if (strain > 0 && server->status.strain == 0) {
        LOG(LOG_WARNING, "overloaded", NO_FIELDS, "ticks take too long, so some work is being shed");
    } else if (strain == 0 && server->status.strain > 0) {
        LOG(LOG_INFO, "recovered", NO_FIELDS, "no more work is being shed");
    }
    server->status.strain = strain;
}

static void tick(Server *server)
{
    Ticker *ticker = &server->ticker;
    double started_s = ticker->lap_s;
    run_phases(server);
    double finished_s = clock_steady_s();
    ticker->work_s += finished_s - started_s;

    keep_time(server, finished_s);
    server->status.recording_failures = server->loader.hooks.failures;
    count_work(server);
    govern(server);
    ticker->work_s = 0;
    if (server->event_printer) {
        event_printer_print(server->event_printer);
    }
}

double ticker_serve(Server *server)
{
    Ticker *ticker = &server->ticker;
    double started_s = ticker->lap_s = clock_steady_s();
    match_set_time(server->match, started_s - ticker->began_s, (uint64_t)time(NULL));
    transport_drain(server->transport);
    end_phase(server, TICK_INGEST);
    ticker->work_s += ticker->lap_s - started_s;
    if (ticker->lap_s + TIMER_SLACK_S >= ticker->due_s) {
        // Had the process been paused while reading, clients would take this tick's sounds for expired.
        match_set_time(server->match, ticker->lap_s - ticker->began_s, (uint64_t)time(NULL));
        tick(server);
    }
    bool is_crowded = match_counts(server->match)->clients > CROWDED_CLIENTS;
    return fmin(ticker->due_s - clock_steady_s(), is_crowded ? CROWDED_READ_EVERY_S : READ_EVERY_S);
}
