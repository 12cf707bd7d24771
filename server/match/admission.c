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

// By a token or a grant, so that its name is one person's alone. A grant may leave the name out.
static bool is_named(const Connection *connection)
{
    return connection->has_ticket || (connection->voucher.has_grant && connection->voucher.grant.player[0]);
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

// A save's session goes to a client of the same role and name: the very one that it had, if that is about, and else one
// of its team before one of another. A name that somebody merely claims is not one that was verified.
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
        bool is_free = is_named(connection) || !returning_have_claim(match, &session->claim);
        bool is_better = !found || (found->join.team != join->team && session->join.team == join->team);
        found = is_free && is_better ? session : found;
    }
    return found;
}

// With a token or a grant a player is known by its name, and without by the client's random identity. A game's server
// may have both kinds, and a name that somebody merely claimed is not the one in a token.
static Session *earlier_session(const Match *match, const Connection *connection, const Join *join)
{
    for (uint32_t i = 0; i < match->sessions.count; i++) {
        Session *other = match->sessions.items[i];
        bool was_named = other->is_granted || !key_equals(&other->pass.secret, &(Key){0});
        bool is_its_own = is_named(connection) ? was_named && strcmp(other->join.name, join->name) == 0
                                               : is_same_client(&other->join, join);
        if (is_its_own && !other->is_unclaimed) {
            return other;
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

// A grant or a fresh token for the same player takes over, as after a crash. The same or an older token on a second
// machine does not.
static EarshotStatus check_takeover(const Connection *connection, const Session *earlier, const Join *join)
{
    if (connection->voucher.has_grant || (earlier && is_same_client(&earlier->join, join))) {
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

// Its actor changes sides with it, or it would be told what its old team sees.
static void change_team(Match *match, Session *session, uint32_t team)
{
    if (session->actor != NO_ACTOR && session->join.team != team) {
        Error error;
        sim_apply(match->sim, &(Command){COMMAND_TEAM, .team = {session->actor, (int32_t)team}}, &error);
    }
    session->join.team = team;
}

// Null where the earlier session cannot serve the new client.
static Session *take_over(Match *match, Session *earlier, const Join *join, const SessionPass *pass)
{
    if (earlier->connection) {
        connection_refuse(match, earlier->connection, EARSHOT_REPLACED);
    }
    if (earlier->is_unclaimed) {
        change_team(match, earlier, join->team);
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

// What is lost by ending a saved session, from the least to the most.
typedef enum SavedWorth {
    WORTH_CLAIMED_NAME,
    WORTH_VERIFIED_NAME,
    WORTH_HOST, // whose actors are the match
    WORTH_ON_ITS_WAY,
} SavedWorth;

static SavedWorth worth_of(const Match *match, const Session *session)
{
    if (returning_have_claim(match, &session->claim)) {
        return WORTH_ON_ITS_WAY;
    }
    return !is_player(session) ? WORTH_HOST : session->claim.is_verified ? WORTH_VERIFIED_NAME : WORTH_CLAIMED_NAME;
}

static SavedWorth most_evictable(const Connection *connection, const Join *join)
{
    if (connection->voucher.is_local) {
        return WORTH_ON_ITS_WAY;
    }
    return join->role == EARSHOT_ROLE_HOST          ? WORTH_HOST
           : claim_of(connection, join).is_verified ? WORTH_VERIFIED_NAME
                                                    : WORTH_CLAIMED_NAME;
}

// Ends as few unclaimed sessions as give a newcomer a place, and none if that would not do it.
static bool make_room(Match *match, const Connection *connection, const Join *join)
{
    uint32_t places = match->options.max_clients;
    if (match->sessions.count < places || join->role == EARSHOT_ROLE_OBSERVER) {
        return match->sessions.count < places;
    }
    SavedWorth most = most_evictable(connection, join);
    uint32_t staying = 0;
    for (uint32_t i = 0; i < match->sessions.count; i++) {
        staying += !match->sessions.items[i]->is_unclaimed || worth_of(match, match->sessions.items[i]) > most;
    }
    for (SavedWorth worth = 0; staying < places && worth <= most; worth++) {
        for (uint32_t i = match->sessions.count; i-- > 0 && match->sessions.count >= places;) {
            if (match->sessions.items[i]->is_unclaimed && worth_of(match, match->sessions.items[i]) == worth) {
                session_end(match, match->sessions.items[i]);
            }
        }
    }
    return staying < places;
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
    if (!session && make_room(match, connection, &join)) {
        session = session_begin(match, &join, &pass, connection->lent);
    }
    if (!session) {
        return EARSHOT_SERVER_FULL;
    }
    session->claim = claim_of(connection, &join);
    session->is_granted = connection->voucher.has_grant;
    session->is_unclaimed = false;
    returning_note_return(match, &join);
    attach(match, connection, session, resumed);
    welcome(match, session, &request->receipt, resumed, is_new_client);
    return EARSHOT_OK;
}
