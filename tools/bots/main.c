// earshot-bots: many real clients in one process. They know the level only through the SDK.
#include "base/command_line.h"
#include "base/memory.h"
#include "bot.h"
#include "keys/key_file.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

// Each bot acts in one slice out of three, which makes 30 frames a second, and listens in all of them.
#define SLICE_S (1.0 / 90)

enum {
    SLICES_PER_FRAME = 3,
    STARTS_PER_SLICE = 8,
    TOKEN_VALID_S = 3600,
};

typedef struct Run {
    const char *host, *key_file, *match;
    int port, bot_count, teams, seed;
    double seconds, wait_s;
    bool json;

    char key[KEY_TEXT_SIZE];
    Bot *bots;
    uint32_t started;
    bool said_loading;
    Tally tally;
} Run;

static volatile sig_atomic_t interrupted;

static void on_signal(int number)
{
    (void)number;
    interrupted = 1;
}

static bool parse(Run *run, int argc, char **argv, ExitStatus *status)
{
    const Argument arguments[] = {
        {"--host", "H", "the server's name or IPv4 address", .text = &run->host},
        {"--port", "N", "its UDP port", .integer = &run->port, .min = 1, .max = 65535},
        {"--bots", "N", "how many", .integer = &run->bot_count, .min = 1, .max = 4000},
        {"--seconds", "N", "to play, from the first join; 0 for until a signal", .number = &run->seconds, .max = 1e9},
        {"--teams", "N", "to deal the bots into; 0 for none", .integer = &run->teams, .max = EARSHOT_MAX_TEAM},
        {"--seed", "N", "for the bots' choices", .integer = &run->seed, .max = INT32_MAX},
        {"--wait", "S", "at most, for a server that is loading", .number = &run->wait_s, .min = 0.1, .max = 3000},
        {"--key-file", "F", "the server's, to make tokens with", .text = &run->key_file},
        {"--match", "NAME", "the server's --match", .text = &run->match},
        {"--json", NULL, "report as one JSON object", .on = &run->json},
        {0},
    };
    const CommandLine line = {"earshot-bots", "Walks many real clients round a server's level, and measures.",
                              "earshot-bots --bots 100 --seconds 20 --json\n"
                              "earshot-bots --host 192.0.2.7 --key-file earshot.key\n",
                              arguments};
    return command_line_parse(&line, argc - 1, argv + 1, status);
}

static bool prepare(Run *run, Error *error)
{
    Keyring keys;
    if (run->key_file) {
        if (!key_file_read(run->key_file, &keys, error)) {
            return false;
        }
        key_to_text(&keys.keys[0], run->key);
    }
    struct rlimit files; // each bot has a socket
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    signal(SIGINT, on_signal);
    signal(SIGTERM, on_signal);

    run->bots = NEW_ARRAY(Bot, run->bot_count);
    run->tally.bots = (uint32_t)run->bot_count;
    run->tally.first_sound_id = (uint32_t)hash_u64((uint64_t)getpid());
    return true;
}

static EarshotStatus connect_bot(const Run *run, Bot *bot, uint32_t number)
{
    EarshotOptions options = {.size = sizeof options,
                              .wants = EARSHOT_WANT_TICKS,
                              .loading_patience_s = (float)run->wait_s,
                              .team = run->teams ? number % (uint32_t)run->teams + 1 : 0};
    snprintf(options.name, sizeof options.name, "bot_%u", number + 1);
    EarshotGrant grant = {.size = sizeof grant, .team = options.team, .valid_s = TOKEN_VALID_S};
    snprintf(grant.player, sizeof grant.player, "bot_%u@%d", number + 1, (int)getpid());
    snprintf(grant.match, sizeof grant.match, "%s", run->match);

    char token[EARSHOT_TOKEN_SIZE] = "";
    EarshotStatus status = run->key_file ? earshot_make_token(run->key, &grant, token) : EARSHOT_OK;
    status = status == EARSHOT_OK ? earshot_create(&options, &bot->client) : status;
    return status == EARSHOT_OK ? earshot_connect(bot->client, run->host, (uint16_t)run->port, token) : status;
}

// The first bot goes alone, so that a server that is absent or loading is asked only once.
static void start_more(Run *run)
{
    uint32_t wanted = run->tally.joined ? min_u32(run->started + STARTS_PER_SLICE, run->tally.bots) : 1;
    for (; run->started < wanted; run->started++) {
        Bot *bot = &run->bots[run->started];
        bot->random = random_stream((uint64_t)run->seed, run->started);
        bot->reason = connect_bot(run, bot, run->started);
        bot->has_ended = bot->reason != EARSHOT_OK;
    }
    EarshotConnection first = {.size = sizeof first};
    earshot_get_connection(run->bots[0].client, &first);
    if (first.reason == EARSHOT_SERVER_LOADING && !run->said_loading) {
        fprintf(stderr, "earshot-bots: the server is loading; waiting for up to %g s\n", run->wait_s);
        run->said_loading = true;
    }
}

// Returns false once every bot has ended.
static bool run_slice(Run *run, uint64_t slice, double due_s)
{
    bool any_left = false;
    for (uint32_t i = 0; i < run->started; i++) {
        Bot *bot = &run->bots[i];
        if (bot->has_ended) {
            continue;
        }
        if ((slice + i) % SLICES_PER_FRAME == 0) {
            bot_act(bot, &run->tally, due_s);
        }
        bot_listen(bot, &run->tally, earshot_clock_s());
        any_left = true;
    }
    return any_left;
}

static void sleep_until(double due_s)
{
    double wait_s = due_s - earshot_clock_s();
    if (wait_s > 0) {
        nanosleep(&(struct timespec){.tv_nsec = (long)(wait_s * 1e9)}, NULL);
    }
}

static void play(Run *run)
{
    double due_s = earshot_clock_s();
    double ends_s = INFINITY;
    for (uint64_t slice = 0; !interrupted && due_s < ends_s; slice++) {
        sleep_until(due_s);
        start_more(run);
        if (!run_slice(run, slice, due_s)) {
            return;
        }
        if (run->tally.joined && run->seconds > 0) {
            ends_s = fmin(ends_s, due_s + run->seconds);
        }
        // A slice that there was no time for is skipped, and its lag still counts.
        double now_s = earshot_clock_s();
        do {
            samples_add(&run->tally.own_lag, (now_s - due_s) * 1000);
            due_s += SLICE_S;
        } while (due_s + SLICE_S < now_s);
    }
}

static void explain_failure(const Run *run)
{
    const char *reason = "the run ended first";
    for (uint32_t i = 0; i < run->started; i++) {
        const Bot *bot = &run->bots[i];
        reason = bot->reason != EARSHOT_OK && (!bot->has_joined || bot->was_dropped) ? earshot_status_text(bot->reason)
                                                                                     : reason;
    }
    Error line;
    if (run->tally.joined) {
        error_set(&line, "%u bots did not join and %u were dropped: %s", run->tally.bots - run->tally.joined,
                  run->tally.dropped, reason);
    } else {
        error_set(&line, "cannot join %s, UDP port %d: %s", run->host, run->port, reason);
    }
    fprintf(stderr, "earshot-bots: %s\n", line.message);
}

static ExitStatus finish(Run *run)
{
    if (run->tally.joined || run->json) {
        tally_print(&run->tally, run->json);
    }
    if (tally_blames_the_bots(&run->tally)) {
        fputs("earshot-bots: the bots themselves ran late, so sound to hint is not the server's figure\n", stderr);
    }
    bool succeeded = run->tally.joined == run->tally.bots && !run->tally.dropped;
    if (!succeeded) {
        explain_failure(run);
    }
    for (uint32_t i = 0; i < run->started; i++) {
        earshot_destroy(run->bots[i].client);
    }
    free(run->bots);
    return succeeded ? EXIT_OK : EXIT_BAD_INPUT;
}

int main(int argc, char **argv)
{
    Run run = {.host = "127.0.0.1",
               .match = "",
               .port = EARSHOT_DEFAULT_PORT,
               .bot_count = 8,
               .teams = 2,
               .seed = 1,
               .wait_s = 600};
    ExitStatus status;
    if (!parse(&run, argc, argv, &status)) {
        return status;
    }
    Error error;
    if (!prepare(&run, &error)) {
        fprintf(stderr, "earshot-bots: %s\n", error.message);
        return EXIT_BAD_INPUT;
    }

    play(&run);
    return finish(&run);
}
