// The inside of a match. Each part has a header of its own: connection.h, session.h, directory.h, relevancy.h and
// fair_play_state.h.
#pragma once

#include "match/fair_play_state.h"
#include "match/match.h"
#include "match/wire.h"
#include "nav/query.h"
#include "proto/rows.h"

typedef struct Connection Connection;
typedef struct Session Session;
typedef ARRAY(struct ReturningClient) ReturningClientArray;

struct Match {
    // These outlast a reset.
    MatchOptions options;
    MessageSink sink;
    Keyring keys;
    uint32_t run; // tells clients that this is not the process that they knew
    uint64_t handshakes;
    uint64_t started_unix_s, ready_unix_s; // of the process, and of its first match
    MatchCounts counts;
    Connection **connections; // by number; null where there is none
    ReturningClientArray returning;

    Sim *sim; // null before match_begin()
    bool is_draining, has_stopped, wants_reset;
    double now_s, lag_s;
    uint64_t unix_s;
    uint32_t tick; // the simulation's; the low bits last for a year at any rate
    TickReport report;

    ARRAY(Session *) sessions;
    uint64_t arrivals;

    Rows entries;
    Rows server_ids; // of IdRow
    EarshotId last_id;

    struct Relevancy *relevancy;
    struct EventIndex *event_index;
    FairPlay fair_play;

    NavQuery *nav; // ask match_nav()
    uint64_t nav_revision;
    NavRoute route;
    Random random;
};

// For the navmesh that is in use now, or null without one.
NavQuery *match_nav(Match *match);

// As everywhere in the server, running out of memory ends the process.
#define MATCH_ALLOCATOR ((Allocator){.resize = memory_resize})

static inline void *insist(void *row)
{
    if (!row) {
        abort();
    }
    return row;
}

static inline void *rows_insist(Rows *rows, uint64_t key)
{
    return insist(rows_find_or_add(rows, key));
}

// As match_begin(), but the actors get no ids yet.
void match_take_sim(Match *match, Sim *sim);
