#include "server.h"

#include "keys/key_file.h"
#include "loader.h"
#include "match/governor.h"
#include "narrator.h"
#include "status.h"

#include <time.h>
#include <unistd.h>
#include <uv.h>

#define NS_PER_S 1000000000U
#define NS_PER_MS 1000000U

enum {
    // Each wake-up between ticks starts with cold caches, but many clients would soon fill a small socket buffer.
    DRAIN_INTERVAL_MS = 10,
    CROWDED_DRAIN_INTERVAL_MS = 4,
    CROWDED_CLIENTS = 200,
    MAX_TICKS_BEHIND = 4, // beyond which time is let go, and not made up
};

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

typedef struct Server {
    const ServerOptions *options;
    uv_loop_t loop;
    uv_timer_t timer;
    uv_signal_t signals[COUNT_OF(SIGNALS)];
    Transport *transport;
    Http *http;
    Inspector *inspector;
    StatusBoard board;
    Keyring keys;

    Loader loader;
    Match *match; // null while loading
    Narrator *narrator;

    Status status;
    TickReport report;
    Governor governor;
    uint64_t lap_ns;
    uint64_t ready_ns, due_ns;
    uint64_t work_ns; // since the last tick finished
} Server;

static void on_connected(void *user, uint32_t connection, size_t max_message_size)
{
    Server *server = user;
    if (server->match) {
        match_connect(server->match, connection, max_message_size);
    } else {
        Outlet outlet = transport_outlet(server->transport);
        refuse_through(&outlet, connection, EARSHOT_SERVER_LOADING);
    }
}

static void on_received(void *user, uint32_t connection, Channel channel, Reader message)
{
    match_receive(((Server *)user)->match, connection, channel, message);
}

static void on_disconnected(void *user, uint32_t connection, uint32_t reason)
{
    match_disconnect(((Server *)user)->match, connection, reason == EARSHOT_LEFT);
}

static void start_match(Server *server, uint64_t now_ns)
{
    MatchOptions options = server->options->match;
    crypto_random(&options.entropy, sizeof options.entropy);
    server->match = match_create(server->loader.sim, &options, transport_outlet(server->transport));
    match_set_keys(server->match, &server->keys);
    server->narrator = server->options->narrate ? narrator_create(server->loader.sim, stdout) : NULL;
    server->loader.journal.inspector = server->inspector;
    inspector_open_live(server->inspector, server->loader.sim, server->loader.world->name);
    server->ready_ns = server->due_ns = now_ns;
    fprintf(stderr, "earshot-server: ready: %s, with %u NPCs, at %d Hz\n", server->loader.world->name,
            server->loader.world->def->npcs.count + (uint32_t)server->options->npcs, server->options->tick_hz);
}

static void post_status(Server *server, uint64_t now_ns)
{
    Status *status = &server->status;
    status->ready = true;
    status->posted_ns = now_ns;
    status->ticks++;
    status->late_ticks = server->report.late_ticks;
    status->tick_work_s += (double)server->work_ns / NS_PER_S;
    status->match = *match_counts(server->match);
    status->strain = sim_strain(server->loader.sim);
    status->sim = sim_counts(server->loader.sim);
    status->transport = transport_counts(server->transport);
    status_post(&server->board, status);
}

static void end_phase(void *user, uint32_t phase)
{
    Server *server = user;
    uint64_t now_ns = uv_hrtime();
    server->status.phases_s[phase] += (double)(now_ns - server->lap_ns) / NS_PER_S;
    server->lap_ns = now_ns;
}

static void tick(Server *server)
{
    uint64_t started_ns = uv_hrtime();
    inspector_before_tick(server->inspector, server->loader.sim);
    journal_before_tick(&server->loader.journal, server->match);
    end_phase(server, TICK_INGEST);
    sim_step_watched(server->loader.sim, (PhaseWatcher){end_phase, server});
    journal_after_tick(&server->loader.journal);
    match_publish(server->match, &server->report);
    end_phase(server, TICK_PUBLISH);
    transport_flush(server->transport);
    end_phase(server, TICK_SEND);
    inspector_after_tick(server->inspector, server->loader.sim);
    uint64_t finished_ns = uv_hrtime();

    uint64_t period_ns = NS_PER_S / (uint64_t)server->options->tick_hz;
    server->work_ns += finished_ns - started_ns;
    server->due_ns += period_ns;
    server->report.work_us = (uint32_t)(server->work_ns / 1000);
    server->report.late_ticks += finished_ns > server->due_ns;
    if (finished_ns > server->due_ns + MAX_TICKS_BEHIND * period_ns) {
        server->due_ns = finished_ns;
    }
    if (!server->options->no_shedding) {
        governor_note(&server->governor, server->loader.sim, (double)server->work_ns / NS_PER_S);
    }
    post_status(server, finished_ns);
    server->work_ns = 0;
    if (server->narrator) {
        narrator_tell(server->narrator);
    }
}

// Returns the milliseconds until it should next be called.
static uint64_t serve(Server *server)
{
    uint64_t started_ns = uv_hrtime();
    match_set_time(server->match, (double)(started_ns - server->ready_ns) / NS_PER_S, (uint64_t)time(NULL));
    server->lap_ns = started_ns;
    transport_drain(server->transport);
    end_phase(server, TICK_INGEST);
    uint64_t now_ns = server->lap_ns;
    server->work_ns += now_ns - started_ns;
    if (now_ns + NS_PER_MS / 2 >= server->due_ns) {
        tick(server);
        now_ns = uv_hrtime();
    }
    if (server->options->seconds > 0 && (double)(now_ns - server->ready_ns) >= server->options->seconds * NS_PER_S) {
        uv_stop(&server->loop);
    }
    // With a timeout of 0, libuv would run the timer again without ever looking for signals.
    uint64_t wait_ms = now_ns < server->due_ns ? (server->due_ns - now_ns + NS_PER_MS / 2) / NS_PER_MS : 0;
    bool is_crowded = match_counts(server->match)->clients > CROWDED_CLIENTS;
    uint64_t longest_ms = is_crowded ? CROWDED_DRAIN_INTERVAL_MS : DRAIN_INTERVAL_MS;
    return wait_ms < 1 ? 1 : wait_ms > longest_ms ? longest_ms : wait_ms;
}

// A repeating timer would drift, so each wait is aimed afresh.
static void on_timer(uv_timer_t *timer)
{
    Server *server = timer->data;
    uint64_t wait_ms = DRAIN_INTERVAL_MS;
    if (server->match) {
        wait_ms = serve(server);
    } else if (!atomic_load(&server->loader.finished)) {
        transport_drain(server->transport);
    } else if (server->loader.sim) {
        start_match(server, uv_hrtime());
    } else {
        uv_stop(&server->loop);
    }
    uv_update_time(&server->loop);
    uv_timer_start(timer, on_timer, wait_ms, 0);
}

static void reread_keys(Server *server)
{
    Error error;
    if (!key_file_read(server->options->key_file, &server->keys, &error)) {
        fprintf(stderr, "earshot-server: keeping the old keys: %s\n", error.message);
        return;
    }
    if (server->match) {
        match_set_keys(server->match, &server->keys);
    }
    fprintf(stderr, "earshot-server: read the keys again: %u in all\n", server->keys.count);
}

static void on_signal(uv_signal_t *handle, int number)
{
    Server *server = handle->data;
    if (number == SIGHUP && server->options->key_file) {
        reread_keys(server);
    } else if (atomic_load(&server->loader.finished)) {
        uv_stop(&server->loop);
    } else {
        fputs("earshot-server: stopped while loading\n", stderr);
        _exit(EXIT_OK); // a bake cannot be interrupted, and leaves nothing behind that matters
    }
}

static bool open_ports(Server *server, Error *error)
{
    const ServerOptions *options = server->options;
    TransportOptions udp = {options->ipv4, (uint16_t)options->port, options->match.max_connections,
                            (uint32_t)options->per_address};
    server->transport =
        transport_create(&udp, (TransportHandler){server, on_connected, on_received, on_disconnected}, error);
    server->inspector = server->transport ? inspector_create(&options->inspector, error) : NULL;
    if (server->inspector) {
        HttpSite site = {STATUS_ROUTES, &server->board, inspector_answer, server->inspector};
        server->http = http_start(options->ipv4, (uint16_t)options->http_port, &site, error);
    }
    return server->http;
}

static void open_loop(Server *server)
{
    uv_timer_init(&server->loop, &server->timer);
    server->timer.data = server;
    uv_timer_start(&server->timer, on_timer, 1, 0);
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        uv_signal_init(&server->loop, &server->signals[i]);
        server->signals[i].data = server;
        uv_signal_start(&server->signals[i], on_signal, SIGNALS[i]);
    }
}

static void close_loop(Server *server)
{
    uv_close((uv_handle_t *)&server->timer, NULL);
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        uv_close((uv_handle_t *)&server->signals[i], NULL);
    }
    uv_run(&server->loop, UV_RUN_DEFAULT);
    uv_loop_close(&server->loop);
}

static void say_where_to_inspect(const Server *server)
{
    const ServerOptions *options = server->options;
    const char *host = options->ipv4 == INADDR_ANY ? "127.0.0.1" : options->listen;
    if (options->inspector.mode != INSPECTOR_OFF) {
        fprintf(stderr, "earshot-server: the inspector is at http://%s:%u/\n", host, http_port(server->http));
    }
}

static bool load_and_serve(Server *server, Error *error)
{
    if (!loader_start(&server->loader, server->options, error)) {
        return false;
    }
    fprintf(stderr, "earshot-server: listening on %s, UDP port %u, HTTP port %u\n", server->options->listen,
            transport_port(server->transport), http_port(server->http));
    say_where_to_inspect(server);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    inspector_close(server->inspector);
    if (server->match) {
        fprintf(stderr, "earshot-server: stopped after %llu ticks, %u of them late\n",
                (unsigned long long)server->status.ticks, server->report.late_ticks);
    }
    narrator_destroy(server->narrator);
    match_destroy(server->match);
    transport_flush(server->transport);
    bool loaded = server->loader.sim;
    *error = server->loader.error;
    loader_free(&server->loader);
    return loaded;
}

bool server_run(const ServerOptions *options, Error *error)
{
    Server server = {.options = options, .board.lock = PTHREAD_MUTEX_INITIALIZER};
    if (!crypto_start() || uv_loop_init(&server.loop) != 0) {
        return FAIL(error, "the system refused an event loop or random numbers");
    }
    open_loop(&server);
    bool served = (!options->key_file || key_file_read(options->key_file, &server.keys, error)) &&
                  open_ports(&server, error) && load_and_serve(&server, error);
    http_stop(server.http);
    inspector_destroy(server.inspector);
    transport_destroy(server.transport);
    close_loop(&server);
    return served;
}
