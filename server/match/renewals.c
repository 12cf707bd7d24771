#include "match/renewals.h"

#include "match/connection.h"

enum {
    RENEW_EVERY_S = 10,
    RENEWAL_LIFE_S = 180, // the SDK's 2 minutes of trying, after a stall and the silence that tells it of the crash
};

static Key proof_of(const Key *key, const Connection *connection, const Join *join, const Renewal *renewal)
{
    static const char LABEL[] = "earshot-renewal-1:";
    uint8_t bytes[sizeof LABEL + KEY_SIZE + sizeof join->identity + 10];
    Writer claim = writer_into(bytes, sizeof bytes);
    bytes_write(&claim, LABEL, sizeof LABEL);
    bytes_write(&claim, connection->ticket.secret.bytes, KEY_SIZE);
    bytes_write(&claim, join->identity, sizeof join->identity);
    bytes_write_varint(&claim, renewal->issued_unix_s);
    bytes_write_varint(&claim, renewal->run);
    Key proof = key_derive(key, bytes, claim.size);
    crypto_wipe(bytes, sizeof bytes);
    return proof;
}

void renewals_issue(const Match *match, Connection *connection)
{
    if (!connection->has_ticket || match->now_s < connection->renewal_due_s) {
        return;
    }
    connection->renewal_due_s = match->now_s + RENEW_EVERY_S;
    Renewal renewal = {.issued_unix_s = (uint32_t)match->unix_s, .run = match->run};
    memcpy(renewal.proof, proof_of(match->keys.keys, connection, &connection->session->join, &renewal).bytes, KEY_SIZE);
    connection_queue(connection, RECORD_RENEWAL, &renewal);
}

// This process knows which players it has let go, and takes back only a host, which it trusts. The renewals of another
// count only from before this one started: a later one is from a server that runs beside it.
static bool is_current(const Match *match, const Join *join, const Renewal *renewal)
{
    uint64_t issued_unix_s = renewal->issued_unix_s;
    if (renewal->run == match->run) {
        return join->role == EARSHOT_ROLE_HOST && match->unix_s <= issued_unix_s + RENEWAL_LIFE_S;
    }
    uint64_t loading_s = match->ready_unix_s > match->started_unix_s ? match->ready_unix_s - match->started_unix_s : 0;
    return issued_unix_s <= match->started_unix_s + CLOCK_SKEW_S &&
           match->unix_s <= issued_unix_s + RENEWAL_LIFE_S + loading_s;
}

bool renewals_admit(const Match *match, const Connection *connection, const Join *join, const Renewal *renewal)
{
    Key shown;
    memcpy(shown.bytes, renewal->proof, KEY_SIZE);
    for (uint32_t i = 0; i < match->keys.count; i++) {
        Key proof = proof_of(&match->keys.keys[i], connection, join, renewal);
        if (key_equals(&proof, &shown)) {
            return is_current(match, join, renewal);
        }
    }
    return false;
}
