#include "lifecycle.h"

#include "keys/key_file.h"
#include "log.h"
#include "os/clock.h"

#include <signal.h>
#include <stdlib.h>

// Each wake-up between ticks starts with cold caches, but many clients would soon fill a small socket buffer.
#define READ_EVERY_S 0.010
#define CROWDED_READ_EVERY_S 0.004
#define AGONES_PATIENCE_S 60.0 // for the SIGTERM that follows its /shutdown

enum {
    CROWDED_CLIENTS = 200
};

static void post_status(Daemon *daemon)
{
    Status *status = &daemon->status;
    status->counts = server_counts(daemon->server);
    status->was_occupied |= status->counts.match.players + status->counts.match.hosts > 0;
    status_post(&daemon->board, status);
    systemd_report(&daemon->systemd, status);
}

static void enter(Daemon *daemon, ServerState state)
{
    daemon->status.state = state;
    daemon->status.progressed_s = clock_steady_s();
    post_status(daemon);
}

static void stop(Daemon *daemon, const char *cause, const char *explanation)
{
    LOG(LOG_INFO, "stopping", FIELDS({"cause", .text = cause}), "stopping: %s", explanation);
    daemon->is_stopping = true;
    loop_stop(daemon->loop);
}

static void drain(Daemon *daemon)
{
    uint32_t clients = server_company(daemon->server);
    double seconds = daemon->options->drain_s;
    server_drain(daemon->server);
    daemon->deadline_s = clock_steady_s() + seconds;
    enter(daemon, SERVER_DRAINING);
    if (clients > 0) {
        LOG(LOG_INFO, "draining", FIELDS({"clients", .number = clients}, {"seconds", .number = seconds}),
            "draining: %u connected, for at most %g s; a second SIGTERM stops at once", clients, seconds);
    }
}

static void on_began(void *user, const Sim *sim)
{
    Daemon *daemon = user;
    const ServerOptions *options = daemon->options;
    daemon->event_printer = options->narrate ? event_printer_create(sim) : NULL;
    daemon->wanted_s = daemon->stepped_s = clock_steady_s();
    if (daemon->status.state == SERVER_LOADING) {
        daemon->time_up_s = options->seconds > 0 ? clock_steady_s() + options->seconds : INFINITY;
    }
    enter(daemon, SERVER_RUNNING);
}

static void on_ticked(void *user)
{
    Daemon *daemon = user;
    daemon->status.progressed_s = clock_steady_s();
    if (daemon->event_printer) {
        event_printer_print(daemon->event_printer);
    }
}

static void on_resetting(void *user)
{
    Daemon *daemon = user;
    event_printer_destroy(daemon->event_printer);
    daemon->event_printer = NULL;
    enter(daemon, SERVER_RESETTING);
}

MatchWatcher lifecycle_watcher(Daemon *daemon)
{
    return (MatchWatcher){on_began, on_ticked, on_resetting, daemon};
}

// Under Agones, a process that simply left would count as one that had crashed.
static void end_match(Daemon *daemon, const char *cause, const char *explanation)
{
    if (!daemon->agones) {
        stop(daemon, cause, explanation);
        return;
    }
    LOG(LOG_INFO, "ended", FIELDS({"cause", .text = cause}), "the match has ended: %s", explanation);
    event_printer_destroy(daemon->event_printer);
    daemon->event_printer = NULL;
    earshot_server_stop(daemon->server);
    daemon->deadline_s = clock_steady_s() + AGONES_PATIENCE_S;
    enter(daemon, SERVER_ENDED);
}

// An observer does not keep a match alive. A server that waits in a fleet is meant to be empty.
static bool has_been_empty_too_long(Daemon *daemon, double now_s)
{
    const MatchCounts *counts = &daemon->status.counts.match;
    if (counts->players + counts->hosts > 0 || (daemon->agones && !agones_is_allocated(daemon->agones))) {
        daemon->wanted_s = now_s;
    }
    double limit_s = daemon->options->end_when_empty_s;
    return limit_s > 0 && now_s - daemon->wanted_s >= limit_s;
}

static void go_on_running(Daemon *daemon, double now_s)
{
    if (daemon->drains_after_reset) {
        drain(daemon);
    } else if (now_s >= daemon->time_up_s) {
        end_match(daemon, "time_up", "its time is up");
    } else if (has_been_empty_too_long(daemon, now_s)) {
        end_match(daemon, "empty", "nobody is playing");
    }
}

static void go_on_draining(Daemon *daemon, double now_s)
{
    if (server_company(daemon->server) == 0) {
        stop(daemon, "drained", "nobody is connected");
    } else if (now_s >= daemon->deadline_s) {
        stop(daemon, "deadline", "the time for draining is up");
    }
}

static EarshotProgress progress_of(const Daemon *daemon)
{
    EarshotProgress progress = {.size = sizeof progress};
    earshot_level_get_progress(daemon->level, &progress);
    return progress;
}

static void show_bake(Daemon *daemon)
{
    EarshotProgress progress = progress_of(daemon);
    if (progress.state != EARSHOT_LEVEL_BAKING || !progress_bar_is_due(&daemon->bake_bar)) {
        return;
    }
    if (log_is_on_terminal()) {
        progress_bar_draw(&daemon->bake_bar, progress.stage, progress.done);
    } else {
        LOG(LOG_INFO, "baking", FIELDS({"step", .text = progress.stage}, {"done", .number = progress.done}),
            "baking: %.0f%%, %s", progress.done * 100, progress.stage);
    }
}

static void go_on(Daemon *daemon, double now_s)
{
    switch (daemon->status.state) {
    case SERVER_LOADING:
        show_bake(daemon);
        break;
    case SERVER_RESETTING:
        break;
    case SERVER_RUNNING:
        go_on_running(daemon, now_s);
        break;
    case SERVER_DRAINING:
        go_on_draining(daemon, now_s);
        break;
    case SERVER_ENDED:
        if (now_s >= daemon->deadline_s) {
            stop(daemon, "deadline", "Agones has sent no SIGTERM");
        }
        break;
    }
}

double lifecycle_wake(void *user)
{
    Daemon *daemon = user;
    double now_s = clock_steady_s();
    double elapsed_s = now_s - daemon->stepped_s;
    daemon->stepped_s = now_s;
    if (earshot_server_step(daemon->server, elapsed_s) != EARSHOT_OK && daemon->status.state != SERVER_ENDED) {
        loop_stop(daemon->loop); // it has failed, and has said why
    }
    post_status(daemon);
    go_on(daemon, clock_steady_s());
    bool is_crowded = daemon->status.counts.match.clients > CROWDED_CLIENTS;
    return fmin(daemon->stepped_s + server_until_tick_s(daemon->server) - clock_steady_s(),
                is_crowded ? CROWDED_READ_EVERY_S : READ_EVERY_S);
}

static void stop_now(Daemon *daemon)
{
    stop(daemon, "signal", "told to");
    if (progress_of(daemon).state == EARSHOT_LEVEL_BAKING) {
        log_stop();
        _Exit(EXIT_OK); // a bake may be slow to cancel, and leaves nothing behind that matters
    }
}

static void read_keys_again(Daemon *daemon)
{
    Keyring keys;
    Error error;
    if (!daemon->options->key_file) {
        LOG(LOG_WARNING, "signal_ignored", NO_FIELDS, "SIGHUP is ignored: there is no key file to read again");
    } else if (key_file_read(daemon->options->key_file, &keys, &error)) {
        server_set_keys(daemon->server, &keys);
        LOG(LOG_INFO, "keys_read", FIELDS({"keys", .number = keys.count}), "read the keys again: %u in all",
            keys.count);
    } else {
        LOG(LOG_ERROR, "keys_kept", NO_FIELDS, "keeping the old keys: %s", error.message);
    }
    crypto_wipe(&keys, sizeof keys);
}

void lifecycle_signalled(void *user, int number)
{
    Daemon *daemon = user;
    if (daemon->is_stopping) {
        return;
    }
    bool is_running = daemon->status.state == SERVER_RUNNING;
    bool is_between_rounds = daemon->status.state == SERVER_RESETTING && server_company(daemon->server) > 0;
    bool may_be_a_closed_terminal = daemon->began_on_terminal && !daemon->options->key_file;
    if (number == SIGHUP && !may_be_a_closed_terminal) {
        read_keys_again(daemon);
    } else if (number == SIGUSR1 && is_running) {
        server_reset(daemon->server, "operator");
    } else if (number == SIGUSR1) {
        LOG(LOG_WARNING, "signal_ignored", NO_FIELDS, "SIGUSR1 is ignored while the state is %s",
            SERVER_STATE_NAMES[daemon->status.state]);
    } else if (number == SIGTERM && is_running) {
        drain(daemon);
    } else if (number == SIGTERM && is_between_rounds && !daemon->drains_after_reset) {
        daemon->drains_after_reset = true;
    } else {
        stop_now(daemon);
    }
}
