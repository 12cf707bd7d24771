// The server's command line.
#pragma once

#include "content/world_arguments.h"
#include "inspector/inspector.h"
#include "match/match.h"

typedef struct ServerOptions {
    WorldSource world;
    const char *listen;
    uint32_t ipv4; // `listen`, in network byte order
    int port, http_port;
    int per_address;
    const char *key_file;
    const char *record; // a path, or null
    bool no_tuning, no_shedding;
    double seconds; // 0 for until a signal
    int npcs, tick_hz, seed, threads;
    bool narrate;
    InspectorOptions inspector;
    MatchOptions match;
} ServerOptions;

// As command_line_parse().
bool server_options_parse(ServerOptions *options, int word_count, char **words, ExitStatus *status);
