#include "match/returning.h"

// Since the next match began.
#define EXPECTED_S 30.0
#define AWAITED_S 5.0 // by when a client that is coming has come

typedef struct ReturningClient {
    Join join;
    Key secret;
    bool has_joined; // or else `join` is not known
    bool is_awaited; // it was connected, and is not back yet
} ReturningClient;

// How many of them still count, where each does for so long.
static uint32_t count_within(const Match *match, double seconds)
{
    return !match->sim || (double)sim_steps(match->sim) < seconds * sim_config(match->sim)->tick_hz
               ? match->returning.count
               : 0;
}

static ReturningClient *find(const Match *match, const Join *join)
{
    for (uint32_t i = 0; i < count_within(match, EXPECTED_S); i++) {
        if (match->returning.items[i].has_joined && is_same_client(&match->returning.items[i].join, join)) {
            return &match->returning.items[i];
        }
    }
    return NULL;
}

void returning_note_reset(Match *match)
{
    if (!count_within(match, EXPECTED_S)) { // or else those of the reset before may still be on their way
        returning_forget(match);
    }
    for (uint32_t i = 0; i < match->sessions.count; i++) {
        const Session *session = match->sessions.items[i];
        ReturningClient client = {session->join, session->pass.secret, .has_joined = true,
                                  .is_awaited = session->connection};
        ReturningClient *earlier = find(match, &session->join);
        if (earlier) {
            *earlier = client;
        } else {
            ARRAY_PUSH(&match->returning, client);
        }
    }
}

void returning_note_waiting(Match *match, const Key *secret)
{
    if (!returning_have_token(match, secret) && match->returning.count < 2 * match->options.max_connections) {
        ARRAY_PUSH(&match->returning, (ReturningClient){.secret = *secret});
    }
}

void returning_note_return(Match *match, const Join *join)
{
    ReturningClient *client = find(match, join);
    if (client) {
        client->is_awaited = false;
    }
}

void returning_forget(Match *match)
{
    for (uint32_t i = 0; i < match->returning.count; i++) {
        crypto_wipe(&match->returning.items[i], sizeof(ReturningClient));
    }
    ARRAY_FREE(&match->returning);
}

bool returning_have_token(const Match *match, const Key *secret)
{
    for (uint32_t i = 0; i < count_within(match, EXPECTED_S); i++) {
        if (key_equals(&match->returning.items[i].secret, secret)) {
            return true;
        }
    }
    return false;
}

bool returning_have_claim(const Match *match, const Claim *claim)
{
    for (uint32_t i = 0; i < count_within(match, EXPECTED_S); i++) {
        const ReturningClient *client = &match->returning.items[i];
        if (client->is_awaited && client_hash(&client->join) == claim->client) {
            return true;
        }
    }
    return false;
}

bool returning_have_client(const Match *match, const Join *join)
{
    return find(match, join);
}

uint32_t match_clients_awaited(const Match *match)
{
    uint32_t awaited = 0;
    for (uint32_t i = 0; i < count_within(match, AWAITED_S); i++) {
        awaited += match->returning.items[i].is_awaited;
    }
    return awaited;
}
