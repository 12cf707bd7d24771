#include "match/ingest.h"

#include "match/connection.h"
#include "match/directory.h"
#include "match/fair_play.h"
#include "match/host_poses.h"
#include "match/receipts.h"
#include "match/relevancy.h"
#include "match/renewals.h"
#include "match/translate.h"
#include "sim/environment/placements.h"

#include <stdio.h>
#include <string.h>

static const Rate PLAYER_COMMANDS = {.per_s = 100, .burst = 200};
static const Rate PLAYER_REJECTIONS = {.per_s = 5, .burst = 20};

void ingest_fail(IngestRequest *request, EarshotStatus status)
{
    request->status = request->status == EARSHOT_OK ? status : request->status;
}

// Otherwise a player could try ids, and learn from the answers who exists.
static bool may_name(const Match *match, const Session *session, ActorId actor)
{
    if (!is_player(session) || actor == NO_ACTOR || actor == session->actor || !match->options.withholds) {
        return true;
    }
    const PlayerView *view = rows_at(&session->views, 0);
    const Actor *player = sim_actor(match->sim, session->actor);
    return rows_find(&view->relevant, actor) ||
           sim_relation(match->sim, player, sim_actor(match->sim, actor)) == RELATION_ALLY;
}

ActorId ingest_actor(IngestRequest *request, EarshotId id)
{
    ActorId actor = directory_actor(request->match, request->session, id);
    actor = may_name(request->match, request->session, actor) ? actor : NO_ACTOR;
    if (id && actor == NO_ACTOR) {
        ingest_fail(request, EARSHOT_UNKNOWN_ACTOR);
        error_set(&request->error, "no actor has the id %u", id);
    }
    return actor;
}

ActorId ingest_subject(IngestRequest *request, EarshotId id)
{
    if (!is_player(request->session)) {
        return ingest_actor(request, id);
    }
    ingest_fail(request, id > EARSHOT_SELF ? EARSHOT_BEYOND_ROLE : EARSHOT_OK);
    return ingest_actor(request, EARSHOT_SELF);
}

int32_t ingest_name(IngestRequest *request, const char *list_key, EarshotName name)
{
    if (name && !sim_has_name(request->match->sim, list_key, (int32_t)(name - 1))) {
        ingest_fail(request, EARSHOT_UNKNOWN_NAME);
        return NO_NAME;
    }
    return (int32_t)name - 1;
}

bool ingest_apply(IngestRequest *request, Command command)
{
    if (request->status != EARSHOT_OK || (is_player(request->session) && !fair_play_allows(request, &command))) {
        return false;
    }
    if (!sim_apply(request->match->sim, &command, &request->error)) {
        ingest_fail(request, request->error.is_full ? EARSHOT_WORLD_FULL : EARSHOT_NOT_POSSIBLE);
    }
    return request->status == EARSHOT_OK;
}

// Every rejection is reported, but for those that a player can cause without limit.
static bool is_worth_reporting(const IngestRequest *request)
{
    bool is_unlimited = request->status == EARSHOT_TOO_OFTEN || request->status == EARSHOT_BEYOND_ROLE;
    return !is_player(request->session) || !is_unlimited ||
           rate_limiter_take(&request->session->connection->rejections, PLAYER_REJECTIONS, request->match->now_s, 1);
}

void ingest_reject(const IngestRequest *request, RecordType type)
{
    request->match->counts.rejections[request->status]++;
    if (!is_worth_reporting(request)) {
        return;
    }
    EarshotRejected rejected = {.reason = request->status, .subject = request->subject};
    snprintf(rejected.command, sizeof rejected.command, "%s", record_info(type)->name);
    snprintf(rejected.detail, sizeof rejected.detail, "%.*s", (int)sizeof rejected.detail - 1, request->error.message);
    if (request->is_numbered) {
        connection_queue(request->session->connection, RECORD_SERIAL, &request->serial);
    }
    connection_queue(request->session->connection, RECORD_REJECTED, &rejected);
    if (request->is_numbered && type != RECORD_POSE) {
        receipts_keep_rejection(request->session, request->serial.number, &rejected);
    }
}

typedef void Handler(IngestRequest *request, const AnyRecord *record);

static Handler *const HANDLERS[RECORD_LIMIT] = {
#define ON_HANDLER(RECORD, lower) [RECORD_##RECORD] = handle_##lower,
#include "schema/commands.def"
};

// What a record without a handler becomes.
static const struct {
    bool is_set;
    CommandKind kind;
} DEFAULTS[RECORD_LIMIT] = {
#define ON_DEFAULT_HANDLER(RECORD, UPPER) [RECORD_##RECORD] = {true, COMMAND_##UPPER},
#include "schema/commands.def"
};

static void handle_record(IngestRequest *request, RecordType type, const AnyRecord *record)
{
    Connection *connection = request->session->connection;
    if (is_player(request->session) &&
        !rate_limiter_take(&connection->commands, PLAYER_COMMANDS, request->match->now_s, 1)) {
        ingest_fail(request, EARSHOT_TOO_OFTEN);
        return;
    }
    if (HANDLERS[type]) {
        HANDLERS[type](request, record);
    } else if (DEFAULTS[type].is_set) {
        ingest_apply(request, translate_command(request, DEFAULTS[type].kind, record));
    } else {
        ingest_fail(request, EARSHOT_WRONG_STATE);
    }
    request->match->counts.commands += request->status == EARSHOT_OK;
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

void ingest_pose(Match *match, ActorId actor, const EarshotPose *pose, bool teleports)
{
    Error ignored; // poses have no answer, and the next may do better
    Vec3 at = from_wire(pose->at);
    Vec3 facing = from_wire(pose->facing);
    if (teleports) {
        sim_apply(match->sim, &(Command){COMMAND_TELEPORT, .teleport = {actor, at, .facing = facing}}, &ignored);
        relevancy_lose_sight_of(match, actor);
    }
    sim_apply(match->sim, &(Command){COMMAND_POSE, .pose = {actor, at, facing, pose->gait, pose->stance}}, &ignored);
    if (says_anything(&pose->posture) || sim_actor(match->sim, actor)->has_posture) {
        Command posture = {COMMAND_POSTURE, .posture = {actor, posture_from_wire(&pose->posture)}};
        sim_apply(match->sim, &posture, &ignored);
    }
}

static void on_player_pose(void *context, const void *value, void *note)
{
    (void)note;
    IngestRequest *request = context;
    const EarshotPose *pose = value;
    if (pose->actor != EARSHOT_SELF) {
        ingest_fail(request, EARSHOT_BEYOND_ROLE);
    } else if (directory_actor(request->match, request->session, pose->actor) != NO_ACTOR) {
        fair_play_move(request->match, request->session, pose);
    }
}

static void take_command(IngestRequest *request, RecordType type, const AnyRecord *record)
{
    request->subject = record_subject(type, record);
    if (request->session->join.role == EARSHOT_ROLE_HOST) {
        host_poses_catch_up(request->match, request->session, request->subject);
    }
    if (!request->is_numbered || receipts_is_new(request->session, request->serial.number)) {
        handle_record(request, type, record);
    }
    list_buffer_clear(&request->session->connection->list);
}

// False where the record is malformed.
static bool act_on(IngestRequest *request, Channel channel, RecordType type, Reader body)
{
    const RecordInfo *info = record_info(type);
    Connection *connection = request->session->connection;
    if (!(info->senders >> request->session->join.role & 1)) {
        ingest_fail(request, EARSHOT_BEYOND_ROLE);
        return true;
    }
    if ((channel == CHANNEL_STATE) != (type == RECORD_ACK || type == RECORD_POSE)) {
        return false;
    }
    if (type == RECORD_POSE) {
        return mirror_read(&connection->poses, body, is_player(request->session) ? on_player_pose : host_poses_receive,
                           request);
    }
    AnyRecord record;
    if (!layout_read(info->layout, body, &record)) {
        return false;
    }
    if (type == RECORD_SERIAL) {
        request->serial = record.serial;
    } else if (type == RECORD_RECEIPT) {
        receipts_acknowledge(request->session, record.receipt.number);
    } else if (translate_item_table(type)) {
        list_buffer_add(&connection->list, request, type, &record);
    } else if (type != RECORD_ACK) {
        take_command(request, type, &record);
    } else if (record.ack.newest <= connection->envelope.last_sent[CHANNEL_STATE]) {
        ack_log_merge(&connection->delivered, &record.ack);
    }
    return true;
}

static bool read_records(Match *match, Session *session, Channel channel, Reader payload)
{
    IngestRequest request; // its error is large, so only the first byte is cleared
    request.match = match;
    request.session = session;
    request.serial = (Serial){0};
    request.is_numbered = false;
    Reader body;
    for (uint32_t type; bytes_read_record(&payload, &type, &body);) {
        request.subject = 0;
        request.status = EARSHOT_OK;
        request.error.message[0] = '\0';
        if (record_info(type) && !act_on(&request, channel, (RecordType)type, body)) {
            return false;
        }
        if (request.status != EARSHOT_OK) {
            ingest_reject(&request, (RecordType)type);
        }
        request.is_numbered = type == RECORD_SERIAL && session->receipts.are_wanted;
    }
    return !payload.failed;
}

bool ingest_payload(Match *match, Connection *connection, Channel channel, Reader payload)
{
    Session *session = connection->session;
    session->has_spoken = true;
    renewals_issue(match, connection);
    if (channel == CHANNEL_STATE) {
        fair_play_note_silence(match, session);
        session->heard_s = match->now_s;
    }
    bool is_valid = read_records(match, session, channel, payload);
    if (channel == CHANNEL_CONTROL) {
        host_poses_catch_up_all(match, session);
    } else if (is_valid) {
        ack_log_add(&connection->received, connection->envelope.last_received[CHANNEL_STATE]);
    }
    return is_valid;
}
