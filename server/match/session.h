// A session owns actors. It begins with a join, can outlast several connections, and ends when its client leaves or
// does not come back.
#pragma once

#include "match/state.h"
#include "proto/records.h"

#include <string.h>

enum {
    CLOCK_SKEW_S = 30 // between the clock that made a token and ours
};

// Of the newest token that a session was opened or resumed with. All zeroes without keys.
typedef struct SessionPass {
    Key secret;
    uint64_t issued_unix_s;
} SessionPass;

// Whether a backend has granted `pass` afresh. Tokens of one second have no order, and count as fresh.
static inline bool pass_supersedes(const SessionPass *pass, const SessionPass *earlier)
{
    return !key_equals(&pass->secret, &earlier->secret) && pass->issued_unix_s >= earlier->issued_unix_s;
}

typedef struct Receipts {
    bool are_wanted;
    uint32_t done;                          // the serial of the latest command
    ARRAY(struct KeptRejection) rejections; // that the host may not have had
} Receipts;

// By which a client is known after a load.
typedef struct Claim {
    uint64_t client;  // a hash of its identity, which is a secret
    bool is_verified; // a token or the game vouched for its name
} Claim;

struct Session {
    Connection *connection; // null while it waits for its client to come back
    double abandoned_s;
    double heard_s; // on the state channel
    Join join;      // with what the token grants
    SessionPass pass;
    Claim claim;
    bool is_granted;   // the game has said who it is, in place of a token
    bool is_unclaimed; // it comes from a save, and has yet to have a client
    bool has_spoken;   // since it joined, so its client has been welcomed
    Receipts receipts;
    ActorId actor; // a player's
    uint32_t place_key;
    bool borrowed; // see match_lend_actor()
    Rows own_ids;  // of IdRow
    Rows views;
    FairPlayer fair_play;
    RateLimiter questions;
    ActorId explained; // the NPC whose reasons it wants
    double explained_until_s;
};

static inline bool is_same_client(const Join *a, const Join *b)
{
    return memcmp(a->identity, b->identity, sizeof a->identity) == 0;
}

static inline uint64_t client_hash(const Join *join)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof join->identity; i++) {
        hash = hash_u64(hash + join->identity[i]);
    }
    return hash;
}

static inline bool is_player(const Session *session)
{
    return session->join.role == EARSHOT_ROLE_PLAYER;
}

// Without actors.
Session *session_create(Match *match, const Join *join);
// Null where the world has no room for the player. `lent` may be NO_ACTOR.
Session *session_begin(Match *match, const Join *join, const SessionPass *pass, ActorId lent);
// Removes its actors. It has no connection by now.
void session_end(Match *match, Session *session);
// Queues the world's tables, and then the welcome.
void session_welcome(Match *match, Session *session, bool resumed);

// `table` is an EarshotTable.
NameList session_table_names(const Match *match, uint32_t table);
// Null sends nothing, and "" says that the name is gone.
void session_queue_name(Connection *connection, uint32_t table, EarshotName name, const char *text);
