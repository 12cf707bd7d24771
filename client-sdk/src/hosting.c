// A host's lasting commands and poses, on their way from the game through the server's answer into the command log.
#include "client.h"

#include <assert.h>
#include <string.h>

// By when the state shows what a command did; and, of a server that gives no receipts, by when it has had one.
#define IN_FLIGHT_S 1.0

enum {
    UPDATES_PER_TIDYING = 32,
    OLDEST_POSE_SERIAL = 1 << 30, // behind the latest, so that the server can still tell which is later
};

void hosting_forget(EarshotClient *client)
{
    command_log_free(&client->command_log);
    unconfirmed_free(&client->unconfirmed);
    rows_free(&client->host_poses);
}

// ---- Poses ----

void hosting_drop_pose(EarshotClient *client, EarshotId actor)
{
    rows_remove(&client->host_poses, actor);
    replica_remove(&client->poses, RECORD_POSE, state_key(actor, 0));
}

static bool is_zero(EarshotVec3 vector)
{
    return vector.x == 0 && vector.y == 0 && vector.z == 0;
}

// A pose in the frame of the spawn says where the actor starts, and makes no footstep however late it arrives.
static bool is_just_spawned(const EarshotClient *client, EarshotId actor)
{
    const StoredCommand *presence = unconfirmed_presence(&client->unconfirmed, actor);
    return presence && presence->is_sent && presence->sent_s == client->awake_s;
}

// A pose keeps its serial while it can, so that it waits for no command that it does not depend on.
EarshotStatus hosting_pose(EarshotClient *client, const EarshotPose *pose)
{
    HostPose *row = rows_find_or_add(&client->host_poses, pose->actor);
    if (!row) {
        return EARSHOT_OUT_OF_MEMORY;
    }
    EarshotPose before = row->pose;
    row->came_with_spawn |= !before.actor && is_just_spawned(client, pose->actor);
    row->pose = *pose;
    row->pose.teleports += row->came_with_spawn;
    row->follows = unconfirmed_last_serial(&client->unconfirmed);
    row->set_s = client->awake_s;
    bool continues = row->is_current && (uint32_t)row->follows - before.serial < OLDEST_POSE_SERIAL;
    row->pose.serial = continues ? before.serial : (uint32_t)row->follows;
    if (continues && is_zero(pose->facing)) {
        row->pose.facing = before.facing; // which may not have been sent yet
    }
    row->is_current = true;
    row->was_reached = false;
    bool is_on_its_way = client->state != EARSHOT_CONNECTED || replica_set(&client->poses, RECORD_POSE, &row->pose, 1);
    return is_on_its_way ? EARSHOT_OK : EARSHOT_OUT_OF_MEMORY;
}

// These undo some of a pose, so the next one has to be sent and has to wait, even if it is the same.
static void outdate_pose(EarshotClient *client, const StoredCommand *stored)
{
    bool undoes_pose =
        stored->type == RECORD_SPAWN || stored->type == RECORD_TELEPORT || stored->type == RECORD_SET_LIFE;
    HostPose *row = undoes_pose ? rows_find(&client->host_poses, stored->actor) : NULL;
    if (row) {
        row->is_current = false;
    } else if (stored->type == RECORD_REMOVE) {
        hosting_drop_pose(client, stored_command_subject(stored));
    }
}

// ---- Commands ----

void hosting_send(EarshotClient *client, StoredCommand *stored, const AnyRecord *record)
{
    assert(client->state == EARSHOT_CONNECTED);
    if (stored->list) {
        client_send_list(client, stored->type, record, stored_lists_items(&client->command_log.lists, stored->list));
    }
    client_send_numbered(client, (uint32_t)stored->serial, stored->type, record);
    stored->is_sent = true;
    stored->sent_s = client->awake_s;
}

StoredCommand *hosting_add(EarshotClient *client, const StoredCommand *stored)
{
    StoredCommand *added = unconfirmed_add(&client->unconfirmed, stored);
    if (added) {
        outdate_pose(client, added);
    }
    return added;
}

EarshotStatus hosting_command(EarshotClient *client, RecordType type, const AnyRecord *record, const void *items)
{
    assert(client->command_log.is_open);
    bool is_connected = client->state == EARSHOT_CONNECTED;
    if (is_connected && client_send_is_backed_up(client)) {
        return EARSHOT_BUSY;
    }
    if (!is_connected) {
        unconfirmed_thin(&client->unconfirmed);
    }
    StoredCommand given = stored_command_of(type, record, client->now_s);
    size_t item_size = record_list(type).item_size;
    if (item_size) {
        given.list = stored_lists_add(&client->command_log.lists, items, record_list_length(type, record) * item_size);
    }
    StoredCommand *stored = given.list || !item_size ? hosting_add(client, &given) : NULL;
    if (!stored) {
        stored_lists_remove(&client->command_log.lists, given.list);
    } else if (is_connected) {
        hosting_send(client, stored, record);
    }
    return stored ? EARSHOT_OK : EARSHOT_OUT_OF_MEMORY;
}

// ---- The server's answers ----

// So that the pose can be sent again without undoing the command.
static void amend_earlier_pose(EarshotClient *client, const StoredCommand *stored)
{
    HostPose *row = rows_find(&client->host_poses, stored->actor);
    if (!row || row->follows >= stored->serial) {
        return;
    }
    if (stored->type == RECORD_TELEPORT) {
        EarshotTeleport teleport = stored_command_record(stored).teleport;
        row->pose.at = teleport.to;
        row->was_reached = false;
        row->pose.facing = is_zero(teleport.facing) ? row->pose.facing : teleport.facing;
    } else if (stored->type == RECORD_SPAWN && !command_log_has_actor(&client->command_log, stored->actor)) {
        hosting_drop_pose(client, stored->actor); // it was for nobody
    }
}

static void confirm_oldest(EarshotClient *client)
{
    StoredCommand *stored = unconfirmed_at(&client->unconfirmed, 0);
    if (stored_command_took_effect(stored)) {
        amend_earlier_pose(client, stored);
        stored->sent_s = client->awake_s;
        command_log_write(&client->command_log, stored);
    } else {
        stored_lists_remove(&client->command_log.lists, stored->list);
    }
    unconfirmed_pop(&client->unconfirmed);
}

void hosting_learn_receipt(EarshotClient *client, uint32_t serial)
{
    Unconfirmed *queue = &client->unconfirmed;
    client->sealed.has_receipts = true;
    const StoredCommand *last = unconfirmed_find(queue, serial);
    bool had_rejections = false;
    for (uint64_t until = last ? last->serial : 0; queue->count && unconfirmed_at(queue, 0)->serial <= until;) {
        had_rejections |= unconfirmed_at(queue, 0)->is_rejected;
        confirm_oldest(client);
    }
    const Mirror *actors = replicated_state_mirror(&client->replicated, RECORD_ACTOR);
    if (queue->count == 0 && client->command_log.placed_actors.count > 2 * actors->rows.count) {
        command_log_forget_departed(&client->command_log, actors);
    }
    if (had_rejections) { // which the server keeps until it hears this
        client_send_record(client, RECORD_RECEIPT, &(Serial){.number = serial});
    }
}

// All that can be done where the server does not say which it means.
static StoredCommand *likeliest_cause(const Unconfirmed *queue, const EarshotRejected *rejected)
{
    for (uint32_t i = queue->count; i-- > 0;) {
        StoredCommand *stored = unconfirmed_at(queue, i);
        if (!stored->is_rejected && stored_command_subject(stored) == rejected->subject &&
            strcmp(record_info(stored->type)->name, rejected->command) == 0) {
            return stored;
        }
    }
    return NULL;
}

// Otherwise the pose came late, after the game itself had removed its actor.
static bool learn_of_rejected_pose(EarshotClient *client, EarshotId actor, uint32_t serial)
{
    const HostPose *row = rows_find(&client->host_poses, actor);
    bool is_the_latest = row && row->pose.serial == serial;
    if (is_the_latest) {
        hosting_drop_pose(client, actor);
    }
    return is_the_latest;
}

bool hosting_learn_rejection(EarshotClient *client, const EarshotRejected *rejected)
{
    SealedConnection *sealed = &client->sealed;
    Serial serial = sealed->rejected_serial;
    sealed->rejected_serial = (Serial){0};
    if (serial.size && strcmp(rejected->command, record_info(RECORD_POSE)->name) == 0) {
        return learn_of_rejected_pose(client, rejected->subject, serial.number);
    }
    StoredCommand *stored = serial.size            ? unconfirmed_find(&client->unconfirmed, serial.number)
                            : sealed->has_receipts ? NULL
                                                   : likeliest_cause(&client->unconfirmed, rejected);
    if (!stored) {
        return true;
    }
    bool is_news = !stored->is_rejected && !stored->is_observed;
    stored->is_rejected = true;
    return is_news;
}

void hosting_update(EarshotClient *client)
{
    CommandLog *command_log = &client->command_log;
    if (!command_log->is_open || client->state != EARSHOT_CONNECTED) {
        return;
    }
    command_log->safe_s = client->answered_s - IN_FLIGHT_S;
    while (!client->sealed.has_receipts && client->unconfirmed.count &&
           unconfirmed_at(&client->unconfirmed, 0)->sent_s < command_log->safe_s) {
        confirm_oldest(client);
    }
    command_log_tidy(command_log, 1 + command_log->commands.count / UPDATES_PER_TIDYING, client->heard_s);
}
