#include "cli.h"

#include "content/world_arguments.h"
#include "netbench/bare.h"
#include "netbench/real.h"
#include "os/clock.h"
#include "os/sockets.h"
#include "workload/workload.h"

#include <stdio.h>

enum {
    WARM_UP_TICKS = NET_TICK_HZ
};

typedef struct Options {
    WorldSource source;
    int clients;
    double seconds;
    bool as_json;
} Options;

typedef struct Race {
    uint32_t ticks;
    NetCost real, bare;
} Race;

// The two take turns, so that whatever else the machine is doing falls on both alike.
static bool run_race(Real *real, Bare *bare, Race *race, Error *error)
{
    for (uint32_t i = 0; i < race->ticks; i++) {
        const TickTraffic *traffic = real_tick(real, &race->real, error);
        if (!traffic) {
            return false;
        }
        bare_tick(bare, traffic, &race->bare);
    }
    return true;
}

static bool measure(const LoadedWorld *world, uint32_t clients, Race *race, Error *error)
{
    Sim *sim = sim_create(world->def, &world->level, &(SimConfig){NET_TICK_HZ, .seed = 1}, error);
    Real *real = sim ? real_create(sim, clients, clock_thread_cpu_s, error) : NULL;
    Bare *bare = real ? bare_create(clients, clock_thread_cpu_s, error) : NULL;
    bool ran =
        bare && run_race(real, bare, &(Race){.ticks = WARM_UP_TICKS}, error) && run_race(real, bare, race, error);
    real_destroy(real);
    bare_destroy(bare);
    sim_destroy(sim);
    return ran;
}

static double total_s(const NetCost *cost)
{
    return cost->receive_s + cost->seal_s + cost->send_s;
}

typedef struct Row {
    const char *key, *label;
    double real, bare; // for each tick
} Row;

#define ROW(key, label, field, scale)                                                                                  \
    {                                                                                                                  \
        key, label, (scale) * (double)race->real.field / race->ticks, (scale) * (double)race->bare.field / race->ticks \
    }

static void report(const Race *race, const Options *options)
{
    const Row rows[] = {
        {"cpu_ms_per_tick", "CPU, ms", 1e3 * total_s(&race->real) / race->ticks,
         1e3 * total_s(&race->bare) / race->ticks},
        ROW("receive_ms_per_tick", "  receiving", receive_s, 1e3),
        ROW("seal_ms_per_tick", "  sealing", seal_s, 1e3),
        ROW("send_ms_per_tick", "  sending", send_s, 1e3),
        ROW("messages_in_per_tick", "Messages in", messages_in, 1),
        ROW("messages_out_per_tick", "Messages out", messages_out, 1),
        ROW("datagrams_in_per_tick", "Datagrams in", datagrams_in, 1),
        ROW("datagrams_out_per_tick", "Datagrams out", datagrams_out, 1),
        ROW("kb_in_per_tick", "kB in", bytes_in, 1e-3),
        ROW("kb_out_per_tick", "kB out", bytes_out, 1e-3),
    };
    double ratio = rows[0].real / rows[0].bare;
    if (options->as_json) {
        printf("{\"clients\":%d,\"ticks\":%u,\"ratio\":%.3f", options->clients, race->ticks, ratio);
        for (const Row *row = rows; row < rows + COUNT_OF(rows); row++) {
            printf(",\"%s\":%.3f,\"bare_enet_%s\":%.3f", row->key, row->real, row->key, row->bare);
        }
        puts("}");
        return;
    }
    printf("%-16s%10s%12s\n", "For each tick", "Earshot", "Bare ENet");
    for (const Row *row = rows; row < rows + COUNT_OF(rows); row++) {
        printf("%-16s%10.2f%12.2f\n", row->label, row->real, row->bare);
    }
    printf("With %d clients, Earshot takes %.2f times bare ENet's CPU.\n", options->clients, ratio);
}

static bool run(const Invocation *invocation, Error *error)
{
    Options options = {.clients = 100, .seconds = 3};
    const Argument arguments[] = {
        WORLD_ARGUMENTS(&options.source, false),
        {"--clients", "N", "the number of clients (100)", .integer = &options.clients, .min = 1, .max = 4000},
        {"--seconds", "N", "simulated time to measure (3)", .number = &options.seconds, .min = 0, .max = 3600},
        {.name = "--json", .on = &options.as_json, .about = "print one JSON object"},
        {0},
    };
    cli_parse(invocation, arguments);
    uint32_t clients = (uint32_t)options.clients;
    if (!sockets_make_room(2 * clients, error)) {
        return false;
    }
    Arena arena = {0};
    LoadedWorld *world = workload_load_world(options.source, clients, &arena, error);
    Race race = {.ticks = max_u32((uint32_t)(options.seconds * NET_TICK_HZ), 1)};
    bool ran = world && measure(world, clients, &race, error);
    if (ran) {
        report(&race, &options);
    }
    world_free(world);
    arena_free(&arena);
    return ran;
}

const Subcommand COMMAND_BENCH_NET = {
    .name = "bench net",
    .summary = "time the server's network code beside bare ENet",
    .about = "Times the server's network code over loopback: receiving, decrypting, validating and applying real "
             "clients' messages, and encrypting and sending their snapshots. A bare ENet loop with packets of the same "
             "number, size and reliability gives the baseline. The clients, the simulation and building snapshots are "
             "not timed; `bench tick` covers the last two.",
    .examples = "earshot bench net --clients 1000\n",
    .run = run,
};
