#include "options.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define SEARCH_STEP_S 5.0
#define SEARCH_SOUND_TO_HINT_MS 100.0
#define SEARCH_LATE_TICKS_PCT 1.0

enum {
    MAX_BOTS = 4000,
    USUAL_BOTS = 8,
    USUAL_SEARCH_BOTS = 2000,
};

// What the table cannot write straight into the options.
typedef struct RawOptions {
    const char *profile;
    int bots, teams, seed;
    double shooters_pct, stay_s;
} RawOptions;

#define LIMIT(flag, unit, about, measure)                                        \
    {                                                                            \
        flag, unit, about, .number = &options->limits.most[measure], .max = 1e12 \
    }

static bool parse(BotsOptions *options, RawOptions *given, int word_count, char **words, ExitStatus *status)
{
    Faults *faults = &options->crowd.faults;
    // clang-format off
    const Argument arguments[] = {
        {"--host", "H", "the server's name or IPv4 address (127.0.0.1)", .text = &options->host},
        {"--port", "N", "its UDP port (7460)", .integer = &options->port, .min = 1, .max = 65535},
        {"--http-port", "N", "its HTTP port, from which to read its memory and the work that it sheds",
         .integer = &options->http_port, .min = 1, .max = 65535},
        {"--key-file", "F", "the server's key file, for making tokens", .text = &options->key_file},
        {"--match", "NAME", "the server's --match", .text = &options->crowd.match},
        {"--wait", "S", "the longest wait for a loading server (600)", .number = &options->crowd.loading_patience_s,
         .min = 0.1, .max = 3000},

        {"--bots", "N", "how many bots (8); in a search, at most (2000)", .integer = &given->bots, .min = 1, .max = MAX_BOTS},
        {"--profile", "NAME", PROFILE_NAMES " (mixed)", .text = &given->profile},
        {"--ramp", "S", "the time over which bots join; at most 400 a second", .number = &options->ramp_s,
         .max = 1e6},
        {"--seconds", "N", "time to play after the ramp (until a signal); in a search, at each step (5)",
         .number = &options->seconds, .max = 1e9},
        {"--search", NULL, "find the largest number of bots that keeps within the limits", .on = &options->searches},
        {"--seed", "N", "the random seed, for bots and network faults (1)", .integer = &given->seed, .max = INT32_MAX},
        {"--teams", "N", "the number of teams; 0 for none (2)", .integer = &given->teams, .max = EARSHOT_MAX_TEAM},
        {"--shooters", "PCT", "the share of bots that fire twice a second (100 in firefight and room, otherwise 0)",
         .number = &given->shooters_pct, .max = 100},
        {"--stay", "S", "a bot's mean stay, in the churn profile (20)", .number = &given->stay_s,
         .min = 0.1, .max = 1e6},

        {"--loss", "PCT", "packet loss, each way", .number = &faults->loss_pct, .max = 100},
        {"--delay", "MS", "added delay, each way", .number = &faults->delay_ms, .max = 1000},
        {"--jitter", "MS", "random extra delay, which reorders packets", .number = &faults->jitter_ms, .max = 1000},

        LIMIT("--max-dropped", "N", "fail if more bots are dropped (0)", MEASURE_DROPPED),
        LIMIT("--max-silence", "S", "fail if the server sends no tick for longer (2)", MEASURE_SILENCE),
        LIMIT("--max-latency", "MS", "fail if p99 sound to hint is slower (100 in a search)", MEASURE_SOUND_TO_HINT),
        LIMIT("--max-tick", "MS", "fail if the server's p99 tick is longer", MEASURE_SERVER_TICK),
        LIMIT("--max-late", "PCT", "fail if more ticks are late (1 in a search)", MEASURE_LATE_TICKS),
        LIMIT("--max-bytes", "N", "fail if a client receives more bytes a second", MEASURE_BYTES),
        LIMIT("--max-corrections", "N", "fail if more moves are corrected", MEASURE_CORRECTIONS),
        LIMIT("--max-shed", "N", "fail if more work is shed", MEASURE_SHED),
        LIMIT("--max-growth", "MB", "fail if the server's memory grows more after warming up", MEASURE_MEMORY_GROWTH),
        LIMIT("--max-lag", "MS", "fail if the bots' own p99 lag is higher", MEASURE_BOTS_LAG),

        {"--json", NULL, "report as one JSON object, in place of the table", .on = &options->json},
        {"--html", "FILE", "also write a page with plots", .text = &options->html_file},
        {"--quiet", NULL, "show no progress", .on = &options->quiet},
        {0},
    };
    const CommandLine line = {
        .program = "earshot-bots",
        .about = "Plays many real clients against a server, and measures it.",
        .examples = "earshot-bots --bots 100 --seconds 20 --html report.html\n"
                    "earshot-bots --profile firefight --search\n"
                    "earshot-bots --bots 500 --seconds 60 --loss 2 --max-latency 150 --max-late 1 --json\n"
                    "earshot-bots --host 192.0.2.7 --key-file earshot.key\n",
        .arguments = arguments,
    };
    // clang-format on
    return command_line_parse(&line, word_count, words, status);
}

static bool check(const BotsOptions *options, const RawOptions *given, Error *error)
{
    const double *most = options->limits.most;
    if (!options->http_port && (isfinite(most[MEASURE_SHED]) || isfinite(most[MEASURE_MEMORY_GROWTH]))) {
        return FAIL(error, "--max-shed and --max-growth need --http-port, where the server gives those figures");
    }
    if (given->stay_s > 0 && !options->crowd.profile.churns) {
        return FAIL(error, "--stay needs --profile churn");
    }
    if (options->crowd.profile.is_hosted && given->bots == 1) {
        return FAIL(error, "--profile host needs at least 2 bots: a player, and an actor for the host");
    }
    return strlen(options->crowd.match) < EARSHOT_TEXT_SIZE || FAIL(error, "--match takes at most 63 bytes");
}

static void settle_search(BotsOptions *options)
{
    double *most = options->limits.most;
    options->seconds = options->seconds > 0 ? options->seconds : SEARCH_STEP_S;
    options->limits.excuses_no_sounds = true;
    most[MEASURE_SOUND_TO_HINT] =
        isfinite(most[MEASURE_SOUND_TO_HINT]) ? most[MEASURE_SOUND_TO_HINT] : SEARCH_SOUND_TO_HINT_MS;
    most[MEASURE_LATE_TICKS] = isfinite(most[MEASURE_LATE_TICKS]) ? most[MEASURE_LATE_TICKS] : SEARCH_LATE_TICKS_PCT;
}

static void settle(BotsOptions *options, const RawOptions *given)
{
    CrowdOptions *crowd = &options->crowd;
    crowd->most_bots = given->bots ? (uint32_t)given->bots : options->searches ? USUAL_SEARCH_BOTS : USUAL_BOTS;
    crowd->teams = (uint32_t)given->teams;
    crowd->seed = (uint64_t)given->seed;
    crowd->stay_s = given->stay_s > 0 ? given->stay_s : crowd->stay_s;
    crowd->profile.shooters_pct = isnan(given->shooters_pct) ? crowd->profile.shooters_pct : given->shooters_pct;
    if (options->searches) {
        settle_search(options);
    }
}

bool options_parse(BotsOptions *options, int word_count, char **words, ExitStatus *status)
{
    *options = (BotsOptions){.host = "127.0.0.1",
                             .port = EARSHOT_DEFAULT_PORT,
                             .limits = trial_default_limits(),
                             .crowd = {.match = "", .loading_patience_s = 600, .stay_s = 20}};
    RawOptions given = {.profile = "mixed", .teams = 2, .seed = 1, .shooters_pct = NAN};
    if (!parse(options, &given, word_count, words, status)) {
        return false;
    }
    Error error;
    if (!profile_find(given.profile, &options->crowd.profile, &error) || !check(options, &given, &error)) {
        fprintf(stderr, "earshot-bots: %s\n", error.message);
        *status = EXIT_WRONG_USAGE;
        return false;
    }
    settle(options, &given);
    return true;
}
