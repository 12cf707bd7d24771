// What a match counts, for /metrics and for tests.
#pragma once

#include <stdint.h>

#define MATCH_COUNTS(X)                                                                            \
    X(joins, "Clients that were admitted, resumptions included.")                                  \
    X(resumptions, "Clients that connected again and found their actors still there.")             \
    X(resets, "Times that the match was reset.")                                                   \
    X(malformed_messages, "Messages that made no sense, and were dropped.")                        \
    X(forged_messages, "Messages that were altered or sealed with another key, and were dropped.") \
    X(stale_messages, "Messages that were replayed, duplicated or overtaken, and were dropped.")   \
    X(commands, "Commands that were carried out.")                                                 \
    X(corrections, "Moves that were too fast, too high or through a wall.")                        \
    X(merged_impacts, "Impacts that another client had already reported.")                         \
    X(poses_shed, "Updates of a pose that a player went without, under strain.")                   \
    X(sounds_sent, "Sounds that were sent to a listener.")                                         \
    X(sounds_expired, "Sounds that found no room in a client's budget before they were too late.") \
    X(ranked_sounds_expired, "Sounds that expired unsent though they were ranked Low or better.")

enum {
    COUNTED_STATUSES = 128
};

typedef struct MatchCounts {
#define X(name, help) uint64_t name;
    MATCH_COUNTS(X)
#undef X
    // By EarshotStatus: connections that the server ended, and commands that it declined.
    uint64_t refusals[COUNTED_STATUSES], rejections[COUNTED_STATUSES];
    uint32_t clients, players, hosts; // now; the last two are among the first
    uint32_t hosted_players;          // now: the players that hosts have spawned
} MatchCounts;
