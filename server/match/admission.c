#include "match/admission.h"

#include "match/connection.h"
#include "match/receipts.h"
#include "match/relevancy.h"
#include "match/renewals.h"
#include "match/returning.h"
#include "match/session.h"
#include "proto/handshake.h"

#include <assert.h>
#include <string.h>

static Session *session_with_secret(const Match *match, const Key *secret)
{
    for (uint32_t i = 0; i < match->sessions.count; i++) {
        if (key_equals(&match->sessions.items[i]->pass.secret, secret)) {
            return match->sessions.items[i];
        }
    }
    return NULL;
}

static bool is_vouched_for(const Connection *connection)
{
    return connection->voucher.is_local || connection->voucher.has_grant;
}

static EarshotStatus check_ticket(const Match *match, Connection *connection, Reader sealed)
{
    if (!match->keys.count || is_vouched_for(connection)) {
        return sealed.size ? EARSHOT_TOKEN_UNWANTED : EARSHOT_OK;
    }
    if (!sealed.size) {
        return EARSHOT_TOKEN_MISSING;
    }
    Ticket *ticket = &connection->ticket;
    if (!ticket_open(&match->keys, sealed, ticket)) {
        return EARSHOT_TOKEN_INVALID;
    }
    if (strcmp(ticket->grant.match, match->options.name) != 0) {
        return EARSHOT_TOKEN_FOR_ANOTHER_MATCH;
    }
    connection->has_ticket = true;
    connection->ticket_expired = match->unix_s > ticket->issued_unix_s + ticket->grant.valid_s + CLOCK_SKEW_S &&
                                 !returning_have_token(match, &ticket->secret);
    return EARSHOT_OK;
}

EarshotStatus admission_hello(Match *match, Connection *connection, Reader message)
{
    Hello hello;
    if (!hello_read(message, &hello)) {
        match->counts.malformed_messages++;
        return EARSHOT_MALFORMED;
    }
    Challenge challenge = {.revision = handshake_agree_revision(OUR_REVISIONS, hello.revisions)};
    EarshotStatus status = challenge.revision ? check_ticket(match, connection, hello.ticket) : EARSHOT_WRONG_REVISION;
    if (!match->sim && connection->has_ticket && !connection->ticket_expired) {
        returning_note_waiting(match, &connection->ticket.secret);
    }
    if (status != EARSHOT_OK || !match->sim) {
        return status != EARSHOT_OK ? status : EARSHOT_SERVER_LOADING;
    }
    match->handshakes++;
    challenge.nonce = key_derive(&match->options.entropy, &match->handshakes, sizeof match->handshakes);
    uint8_t bytes[64];
    Writer answer = writer_into(bytes, sizeof bytes);
    challenge_write(&answer, &challenge);
    match->sink.send(match->sink.user, connection->number, CHANNEL_CONTROL, reader_of(bytes, answer.size));
    connection->envelope =
        envelope_create(SIDE_SERVER, &connection->ticket.secret, message, reader_of(bytes, answer.size));
    connection->greeted = true;
    return EARSHOT_OK;
}

static Claim claim_of(const Connection *connection, const Join *join)
{
    return (Claim){client_hash(join), connection->has_ticket || is_vouched_for(connection)};
}

// A save's session goes to a client of the same role and name: the very one that it had, if that is about. A name that
// somebody merely claims is not one that was verified.
static Session *saved_session(const Match *match, const Connection *connection, const Join *join)
{
    Claim claim = claim_of(connection, join);
    Session *found = NULL;
    for (uint32_t i = 0; i < match->sessions.count; i++) {
        Session *session = match->sessions.items[i];
        if (!session->is_unclaimed || session->join.role != join->role || strcmp(session->join.name, join->name) != 0 ||
            (session->claim.is_verified && !claim.is_verified)) {
            continue;
        }
        if (session->claim.client == claim.client) {
            return session;
        }
        bool is_free = connection->has_ticket ||
                       (session->join.team == join->team && !returning_have_claim(match, &session->claim));
        found = !found && is_free ? session : found;
    }
    return found;
}

// With tokens a player is known by its name, and without by the client's random identity. A game's server may have both
// kinds, and a name that somebody merely claimed is not the one in a token.
static Session *earlier_session(const Match *match, const Connection *connection, const Join *join)
{
    for (uint32_t i = 0; i < match->sessions.count; i++) {
        const Join *other = &match->sessions.items[i]->join;
        bool had_ticket = !key_equals(&match->sessions.items[i]->pass.secret, &(Key){0});
        bool is_its_own =
            connection->has_ticket ? had_ticket && strcmp(other->name, join->name) == 0 : is_same_client(other, join);
        if (is_its_own && !match->sessions.items[i]->is_unclaimed) {
            return match->sessions.items[i];
        }
    }
    return saved_session(match, connection, join);
}

static SessionPass pass_of(const Connection *connection)
{
    return (SessionPass){connection->ticket.secret, connection->ticket.issued_unix_s};
}

// A session outlasts its token, and so may be resumed with it. A renewal stands in for a session that is lost, unless a
// newer token has taken the player's place since.
static EarshotStatus check_expiry(const Match *match, Connection *connection, const Session *earlier, const Join *join,
                                  const Renewal *renewal)
{
    SessionPass pass = pass_of(connection);
    if (connection->ticket_expired && !(earlier && pass_supersedes(&earlier->pass, &pass))) {
        connection->ticket_expired = !renewals_admit(match, connection, join, renewal);
    }
    return connection->ticket_expired && !session_with_secret(match, &pass.secret) ? EARSHOT_TOKEN_EXPIRED : EARSHOT_OK;
}

// A fresh token for the same player takes over, as after a crash. The same or an older one on a second machine does
// not.
static EarshotStatus check_takeover(const Connection *connection, const Session *earlier, const Join *join)
{
    if (earlier && is_same_client(&earlier->join, join)) {
        return EARSHOT_OK;
    }
    if (connection->ticket_expired) {
        return EARSHOT_TOKEN_EXPIRED;
    }
    SessionPass pass = pass_of(connection);
    bool in_use = earlier && earlier->connection && !pass_supersedes(&pass, &earlier->pass);
    return in_use ? EARSHOT_TOKEN_IN_USE : EARSHOT_OK;
}

static Join granted(const Connection *connection, const Join *asked)
{
    Join join = *asked;
    if (connection->has_ticket || connection->voucher.has_grant) {
        const EarshotGrant *grant = connection->has_ticket ? &connection->ticket.grant : &connection->voucher.grant;
        join.role = grant->role;
        join.team = grant->team;
        memcpy(join.name, grant->player, sizeof join.name);
    }
    return join;
}

// Null where the earlier session cannot serve the new client.
static Session *take_over(Match *match, Session *earlier, const Join *join, const SessionPass *pass)
{
    if (earlier->connection) {
        connection_refuse(match, earlier->connection, EARSHOT_REPLACED);
    }
    if (earlier->join.role != join->role || earlier->join.team != join->team) {
        session_end(match, earlier);
        return NULL;
    }
    earlier->join = *join;
    earlier->pass = pass_supersedes(pass, &earlier->pass) ? *pass : earlier->pass;
    earlier->fair_play.teleports = 0;
    for (uint32_t i = 0; i < earlier->views.count; i++) { // so that each is told afresh
        relevancy_remove_all(rows_at(&earlier->views, i));
    }
    return earlier;
}

static void attach(Match *match, Connection *connection, Session *session, bool resumed)
{
    assert(!session->connection && !connection->session);
    session->connection = connection;
    connection->session = session;
    session->heard_s = resumed ? session->heard_s : match->now_s;
    connection->poses.rows.most = session->join.role == EARSHOT_ROLE_HOST ? 2 * SIM_MAX_ACTORS : 1;
    connection_count(match, connection, 1);
    connection_report(match, connection, resumed ? SESSION_EVENT_RESUMED : SESSION_EVENT_JOINED, EARSHOT_OK);
    match->arrivals++;
    match->counts.joins++;
    match->counts.resumptions += resumed;
}

static void welcome(Match *match, Session *session, const Serial *receipt, bool resumed, bool is_new_client)
{
    Connection *connection = session->connection;
    receipts_open(match, session, receipt->size ? receipt : NULL, is_new_client);
    renewals_issue(match, connection);
    // A host whose first welcome was lost has yet to start its match.
    session_welcome(match, session, resumed && (session->has_spoken || session->join.role != EARSHOT_ROLE_HOST));
    receipts_repeat_rejections(session);
    connection_seal_queued(connection);
    connection_post(match, connection);
    connection->downstream = (RateLimiter){0}; // the tables should not hold up the first state
}

EarshotStatus admission_join(Match *match, Connection *connection, const JoinRequest *request)
{
    Join join = granted(connection, &request->join);
    bool is_stranger = !connection->has_ticket && !is_vouched_for(connection);
    if (is_stranger && match->options.strangers_only_play && join.role != EARSHOT_ROLE_PLAYER) {
        return EARSHOT_BEYOND_ROLE;
    }
    Session *earlier = earlier_session(match, connection, &join);
    bool is_too_late = match->is_draining && !earlier && !returning_have_client(match, &join);
    EarshotStatus status = check_expiry(match, connection, earlier, &join, &request->renewal);
    if (status == EARSHOT_OK) {
        status = is_too_late ? EARSHOT_SERVER_DRAINING : check_takeover(connection, earlier, &join);
    }
    if (status != EARSHOT_OK) {
        return status;
    }
    bool is_new_client = !earlier || !is_same_client(&earlier->join, &join);
    SessionPass pass = pass_of(connection);
    Session *resumed = earlier ? take_over(match, earlier, &join, &pass) : NULL;
    Session *session = resumed;
    if (!session && match->sessions.count < match->options.max_clients) {
        session = session_begin(match, &join, &pass, connection->lent);
    }
    if (!session) {
        return EARSHOT_SERVER_FULL;
    }
    session->claim = claim_of(connection, &join);
    session->is_unclaimed = false;
    returning_note_return(match, &join);
    attach(match, connection, session, resumed);
    welcome(match, session, &request->receipt, resumed, is_new_client);
    return EARSHOT_OK;
}
