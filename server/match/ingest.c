#include "match/ingest.h"

#include "match/connection.h"
#include "match/directory.h"
#include "match/fair_play.h"
#include "match/interest.h"
#include "match/session.h"

#include <stdio.h>
#include <string.h>

static const Rate PLAYER_COMMANDS = {.per_s = 100, .burst = 200};
static const Rate PLAYER_REJECTIONS = {.per_s = 5, .burst = 20};
static const Rate TRUSTED_REJECTIONS = {.per_s = 1000, .burst = 1000};

void order_fail(Order *order, EarshotStatus status)
{
    order->status = order->status == EARSHOT_OK ? status : order->status;
}

// Otherwise a player could try ids, and learn from the answers who exists.
static bool may_name(const Match *match, const Session *session, ActorId actor)
{
    if (!is_player(session) || actor == NO_ACTOR || actor == session->actor || !match->options.withholds) {
        return true;
    }
    const View *view = rows_at(&session->views, 0);
    const Actor *player = sim_actor(match->sim, session->actor);
    return rows_find(&view->acquaintances, actor) ||
           sim_relation(match->sim, player, sim_actor(match->sim, actor)) == RELATION_ALLY;
}

ActorId order_actor(Order *order, EarshotId id)
{
    ActorId actor = actor_for(order->match, order->session, id);
    actor = may_name(order->match, order->session, actor) ? actor : NO_ACTOR;
    if (id && actor == NO_ACTOR) {
        order_fail(order, EARSHOT_UNKNOWN_ACTOR);
        error_set(&order->error, "no actor has the id %u", id);
    }
    return actor;
}

ActorId order_subject(Order *order, EarshotId id)
{
    if (!is_player(order->session)) {
        return order_actor(order, id);
    }
    order_fail(order, id > EARSHOT_SELF ? EARSHOT_BEYOND_ROLE : EARSHOT_OK);
    return order_actor(order, EARSHOT_SELF);
}

int32_t order_name(Order *order, uint32_t table, EarshotName name)
{
    if (name > table_names(order->match, table).count) {
        order_fail(order, EARSHOT_UNKNOWN_NAME);
        return NO_NAME;
    }
    return (int32_t)name - 1;
}

bool order_apply(Order *order, Command command)
{
    if (order->status != EARSHOT_OK || (is_player(order->session) && !fair_play_allows(order, &command))) {
        return false;
    }
    order_fail(order, sim_apply(order->match->sim, &command, &order->error) ? EARSHOT_OK : EARSHOT_NOT_POSSIBLE);
    return order->status == EARSHOT_OK;
}

static void reject(const Order *order, RecordType type)
{
    Connection *connection = order->session->connection;
    order->match->counts.rejections[order->status]++;
    Rate rate = is_player(order->session) ? PLAYER_REJECTIONS : TRUSTED_REJECTIONS;
    if (allowance_take(&connection->rejections, rate, order->match->now_s, 1)) {
        EarshotRejected rejected = {.reason = order->status, .subject = order->subject};
        snprintf(rejected.command, sizeof rejected.command, "%s", record_info(type)->name);
        snprintf(rejected.detail, sizeof rejected.detail, "%.*s", (int)sizeof rejected.detail - 1,
                 order->error.message);
        connection_queue(connection, RECORD_REJECTED, &rejected);
    }
}

static void obey(Order *order, RecordType type, const AnyRecord *record)
{
    Connection *connection = order->session->connection;
    if (is_player(order->session) && !allowance_take(&connection->commands, PLAYER_COMMANDS, order->match->now_s, 1)) {
        order_fail(order, EARSHOT_TOO_OFTEN);
        return;
    }
    switch (type) {
#define X(number, UPPER, lower, Struct, senders) \
    case RECORD_##UPPER:                         \
        obey_##lower(order, &record->lower);     \
        break;
        COMMAND_RECORDS(X)
#undef X
    default:
        order_fail(order, EARSHOT_WRONG_STATE);
    }
    order->match->counts.commands += order->status == EARSHOT_OK;
}

static Posture posture_from_wire(const EarshotPosture *from)
{
    return (Posture){from_wire(from->eye),  from_wire(from->gaze),  from_wire(from->head), from_wire(from->chest),
                     from_wire(from->left), from_wire(from->right), from_wire(from->legs)};
}

static bool says_anything(const EarshotPosture *posture)
{
    static const uint8_t ZEROES[sizeof *posture];
    return memcmp((const uint8_t *)posture, ZEROES, sizeof ZEROES) != 0;
}

void pose_apply(Match *match, ActorId actor, const EarshotPose *pose, bool teleports)
{
    Error ignored; // poses have no answer, and the next may do better
    Vec3 at = from_wire(pose->at);
    Vec3 facing = from_wire(pose->facing);
    if (teleports) {
        sim_apply(match->sim, &(Command){COMMAND_TELEPORT, .teleport = {actor, at, .facing = facing}}, &ignored);
        views_lose_sight_of(match, actor);
    }
    sim_apply(match->sim, &(Command){COMMAND_POSE, .pose = {actor, at, facing, pose->gait, pose->stance}}, &ignored);
    if (says_anything(&pose->posture) || sim_actor(match->sim, actor)->has_posture) {
        Command posture = {COMMAND_POSTURE, .posture = {actor, posture_from_wire(&pose->posture)}};
        sim_apply(match->sim, &posture, &ignored);
    }
}

static void on_pose(void *context, const void *value, void *extra)
{
    Order *order = context;
    const EarshotPose *pose = value;
    ActorId actor = actor_for(order->match, order->session, pose->actor);
    ((PoseNote *)extra)->is_early = actor == NO_ACTOR;
    Entry *entry = is_player(order->session) ? NULL : directory_find(order->match, actor);
    if (is_player(order->session) ? pose->actor != EARSHOT_SELF
                                  : entry && entry->owner && entry->owner != order->session) {
        order_fail(order, EARSHOT_BEYOND_ROLE);
    } else if (is_player(order->session) && actor != NO_ACTOR) {
        fair_play_move(order->match, order->session, pose);
    } else if (entry) {
        pose_apply(order->match, actor, pose, pose->teleports != entry->teleports);
        entry->teleports = pose->teleports;
    }
}

// False where the record is malformed.
static bool act_on(Order *order, Channel channel, RecordType type, Reader body)
{
    const RecordInfo *info = record_info(type);
    Connection *connection = order->session->connection;
    if (!(info->senders >> order->session->join.role & 1)) {
        order_fail(order, EARSHOT_BEYOND_ROLE);
        return true;
    }
    if ((channel == CHANNEL_STATE) != (type == RECORD_ACK || type == RECORD_POSE)) {
        return false;
    }
    if (type == RECORD_POSE) {
        return mirror_read(&connection->poses, body, on_pose, order);
    }
    AnyRecord record;
    if (!layout_read(info->layout, body, &record)) {
        return false;
    }
    if (type != RECORD_ACK) {
        order->subject = record_subject(&record);
        obey(order, type, &record);
    } else if (record.ack.newest <= connection->envelope.last_sent[CHANNEL_STATE]) {
        ack_log_merge(&connection->delivered, &record.ack);
    }
    return true;
}

bool ingest(Match *match, Connection *connection, Channel channel, Reader payload)
{
    uint32_t type;
    Reader body;
    if (channel == CHANNEL_STATE) {
        fair_play_note_silence(match, connection->session);
        connection->session->heard_s = match->now_s;
    }
    while (read_record(&payload, &type, &body)) {
        Order order; // its error is large, so only the first byte is cleared
        order.match = match;
        order.session = connection->session;
        order.subject = 0;
        order.status = EARSHOT_OK;
        order.error.message[0] = '\0';
        if (record_info(type) && !act_on(&order, channel, (RecordType)type, body)) {
            return false;
        }
        if (order.status != EARSHOT_OK) {
            reject(&order, (RecordType)type);
        }
    }
    if (channel == CHANNEL_STATE && !payload.failed) {
        ack_log_add(&connection->received, connection->envelope.last_received[CHANNEL_STATE]);
    }
    return !payload.failed;
}
