// The server without an operating system: bytes and a time go in, and bytes come out.
//
//     Match *match = match_create(sim, &options, sink);
//     as things arrive: match_connect(), match_receive(), match_disconnect()
//     each tick:        sim_step(sim); match_publish(match, &tick);
#pragma once

#include "match/counts.h"
#include "match/message_sink.h"
#include "proto/token.h"
#include "sim/sim.h"

typedef struct Match Match;

enum {
    MATCH_MAX_HOSTED_ACTORS = 8192 // of all hosts together; the simulation needs room for them beside the players
};

typedef enum SessionEventKind {
    SESSION_EVENT_JOINED,
    SESSION_EVENT_RESUMED,
    SESSION_EVENT_LEFT, // for any reason, once it had joined
    SESSION_EVENT_REFUSED,
} SessionEventKind;

// A client's coming or going.
typedef struct SessionEvent {
    SessionEventKind kind;
    uint32_t connection;
    const char *name; // as its token or the client gives it; empty where it has none or had not joined
    uint32_t role;    // EarshotRole
    EarshotStatus reason;
} SessionEvent;

typedef struct MatchOptions {
    uint32_t max_connections;   // connections are numbered below this
    uint32_t max_clients;       // fewer, so that a full server can still say so
    uint32_t max_hosted_actors; // up to MATCH_MAX_HOSTED_ACTORS
    Key entropy;                // secret and random, for the handshake
    const char *name;           // that tokens have to carry
    bool strangers_only_play;   // where there are no keys, only a client that is vouched for may take another role
    // Optional. It may not call back into the match.
    void (*on_session_event)(void *user, const SessionEvent *session_event);
    void *user;

    // For players.
    bool withholds; // false tells them of every door, of all within `view_range_m`, and exactly where each sound is
    float view_range_m;
    float heard_step_deg; // to which the direction of what is only heard is rounded
    uint32_t bytes_per_s;
    float max_speed_m_per_s;
    float max_climb_m; // through the open air, above the last foothold
    float reach_m;     // of impacts and placed sounds
    Loudness loudest_impact;
} MatchOptions;

// All but `entropy`.
MatchOptions match_default_options(void);

// The simulation outlives the match. Without one, clients are told to wait until match_begin().
Match *match_create(Sim *sim, const MatchOptions *options, MessageSink sink);
// Tells each client that the server has stopped.
void match_destroy(Match *match);

void match_begin(Match *match, Sim *sim);
// Lets go of the simulation and of all that happened in it, and tells each client to come back for the next. Only the
// options, the keys and the counts stay, and for a short while the right of those clients to return.
void match_reset(Match *match);
// How many of those are likely to be back in a moment.
uint32_t match_clients_awaited(const Match *match);
// Whether a host has asked for a reset.
bool match_wants_reset(const Match *match);
// From now on only a client that has a session, or that a reset has just sent away, is admitted.
void match_drain(Match *match);
// Lets go of the simulation for good, and tells each client, now or later, that the server has stopped.
void match_stop(Match *match);

// With keys, only tokens admit. Without, a client may claim any role. Clients that have joined are not affected.
void match_set_keys(Match *match, const Keyring *keys);
// For what follows. `now_s` is on any steady clock; `unix_s` serves only to expire tokens. The first call
// says when the process started.
void match_set_time(Match *match, double now_s, uint64_t unix_s);

// How far the game's clock has fallen behind the wall's, by pauses and slow motion. It never falls. Remote clients live
// by the wall's, and would otherwise take every sound for late, and be taken for flooding.
void match_set_lag(Match *match, double lag_s);
// In place of ticks that are far apart: tells the remote clients that the server is still there.
void match_keep_alive(Match *match);

void match_connect(Match *match, uint32_t connection, size_t max_message_size);
// What the game that runs the server knows of a client. With either flag, the client needs no token.
typedef struct Voucher {
    bool is_local; // it is in this process, and is whatever it claims
    bool has_grant;
    EarshotGrant grant;
} Voucher;

// Straight after match_connect().
void match_vouch(Match *match, uint32_t connection, const Voucher *voucher);
// Only a hint for the cache, that a message from each is about to be received.
void match_expect(const Match *match, const uint32_t *connections, uint32_t count);
// Safe for any bytes.
void match_receive(Match *match, uint32_t connection, Channel channel, Reader message);
// Unless the client `left` on purpose, its actors wait a while for it to come back.
void match_disconnect(Match *match, uint32_t connection, bool left);

// How the server is keeping up, which it tells its clients.
typedef struct TickReport {
    uint32_t work_us; // of the tick before
    uint32_t late_ticks;
} TickReport;

// Call once after each sim_step().
void match_publish(Match *match, const TickReport *report);

// After sim_retune(): tells every client the settings that it keeps a copy of.
void match_retuned(Match *match);

const MatchCounts *match_counts(const Match *match);

// For tools: the player that joins on this connection gets an existing actor, and does not remove it on leaving.
void match_lend_actor(Match *match, uint32_t connection, ActorId actor);
// What that client means by the id, or NO_ACTOR.
ActorId match_actor_of(const Match *match, uint32_t connection, EarshotId id);
