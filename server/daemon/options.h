// The server's settings: one table gives the flags, the environment variables and the keys of the file.
#pragma once

#include "content/world_arguments.h"
#include "library/dedicated.h"

typedef struct ServerOptions {
    WorldSource world;
    const char *listen;
    uint32_t ipv4; // `listen`, in network byte order
    int port, http_port;
    const char *key_file;
    double seconds; // 0 for until a signal
    double drain_s;
    double end_when_empty_s; // 0 for never
    bool agones;
    int agones_port;
    bool only_checks;
    bool narrate;
    InspectorOptions inspector;
    EarshotServerDef server;
    Arena arena; // holds the texts from the file
} ServerOptions;

// As command_line_parse(). Whatever it returns, the caller frees the arena.
bool server_options_parse(ServerOptions *options, int word_count, char **words, ExitStatus *status);
