// When a host's link breaks: writes into the command log what the server has changed by itself, as it last stood.
#include "client.h"

#include <math.h>

#define RESTORED_IMPORTANCE 1.0F // so that anything new takes the NPC's attention
#define STRAYED_M 0.5F

static void observe(EarshotClient *client, RecordType type, const AnyRecord *record, uint32_t variant)
{
    StoredCommand stored = stored_command_of(type, record, client->now_s);
    stored.key = variant ? stored_command_key(type, stored.actor, variant) : stored.key;
    stored.serial = client->unconfirmed.confirmed;
    stored.sent_s = -INFINITY;
    stored.is_observed = true;
    command_log_write(&client->command_log, &stored);
}

// The state may still show how things were before it.
static bool is_recent(const CommandLog *command_log, RecordType type, EarshotId actor, uint32_t variant)
{
    const StoredCommand *stored = rows_find(
        &command_log->commands, stored_command_key(type, command_log_lasting_id(command_log, actor), variant));
    return stored && stored->sent_s >= command_log->safe_s;
}

// Null unless the state is known to be of this actor, and not of the one that had the id before.
static const EarshotActor *settled_actor(const EarshotClient *client, EarshotId id)
{
    id = command_log_server_id(&client->command_log, id);
    bool is_settled = !command_log_is_newly_placed(&client->command_log, id) &&
                      command_log_has_actor(&client->command_log, id) &&
                      !is_recent(&client->command_log, RECORD_SPAWN, id, 0);
    return is_settled ? mirror_find(replicated_state_mirror(&client->replicated, RECORD_ACTOR), state_key(id, 0))
                      : NULL;
}

static const EarshotActor *settled_mind(const EarshotClient *client, EarshotId id)
{
    return is_recent(&client->command_log, RECORD_SET_ALERT, id, 0) ? NULL : settled_actor(client, id);
}

static void forget_earlier_minds(EarshotClient *client)
{
    Rows *commands = &client->command_log.commands;
    for (uint32_t i = commands->count; i-- > 0;) {
        const StoredCommand *stored = rows_at(commands, i);
        if ((stored->type == RECORD_STIMULUS || stored->type == RECORD_SET_ALERT) &&
            settled_mind(client, stored->actor)) {
            rows_remove(commands, stored->key);
        }
    }
}

// Each is only noted, but for an NPC's surest, which gets its attention. Without that it would search where it stands.
static void observe_belief(EarshotClient *client, const EarshotBelief *belief, uint32_t variant)
{
    const EarshotActor *npc = settled_mind(client, belief->npc);
    if (!npc) {
        return;
    }
    bool has_source = settled_actor(client, belief->target);
    AnyRecord record = {.stimulus = {.npc = npc->id,
                                     .source = has_source ? belief->target : 0,
                                     .at = belief->at,
                                     .importance = RESTORED_IMPORTANCE * belief->certainty}};
    if (has_source || !belief->target) {
        observe(client, RECORD_STIMULUS, &record, variant);
    }
    const StoredCommand *rival =
        command_log_find(&client->command_log, RECORD_STIMULUS, command_log_lasting_id(&client->command_log, npc->id));
    if (npc->alert != EARSHOT_IDLE &&
        (!rival || record.stimulus.importance > stored_command_record(rival).stimulus.importance)) {
        record.stimulus.level = npc->alert;
        observe(client, RECORD_STIMULUS, &record, 0);
    }
}

static bool is_moved_by_the_game(const EarshotClient *client, const EarshotActor *npc)
{
    const CommandLog *command_log = &client->command_log;
    const StoredCommand *spawn = command_log_find(command_log, RECORD_SPAWN, npc->id);
    const HostPose *pose = rows_find(&client->host_poses, npc->id);
    return (spawn && stored_command_record(spawn).spawn.flags & EARSHOT_SPAWN_HOSTED) ||
           (pose && pose->set_s >= command_log->safe_s) || is_recent(command_log, RECORD_TELEPORT, npc->id, 0) ||
           is_recent(command_log, RECORD_TELEPORT, npc->id, 1);
}

static bool is_at_pose(const EarshotActor *npc, const HostPose *row)
{
    return hypotf(row->pose.at.x - npc->at.x, row->pose.at.z - npc->at.z) < STRAYED_M;
}

void observing_note_actor(EarshotClient *client, const EarshotActor *actor)
{
    command_log_note_actor(&client->command_log, actor);
    HostPose *row = actor->kind == EARSHOT_KIND_NPC ? rows_find(&client->host_poses, actor->id) : NULL;
    if (row) {
        row->was_reached |= is_at_pose(actor, row);
    }
}

// An NPC that the game once posed may have walked on since, and that pose would then pull it back.
static void observe_place(EarshotClient *client, const EarshotActor *npc)
{
    const HostPose *row = rows_find(&client->host_poses, npc->id);
    if (row) {
        const Unconfirmed *queue = &client->unconfirmed;
        bool may_be_teleported = row->follows > queue->confirmed || (!row->is_current && queue->count);
        if (may_be_teleported || !row->was_reached || is_at_pose(npc, row)) {
            return;
        }
        hosting_drop_pose(client, npc->id);
    }
    observe(client, RECORD_TELEPORT, &(AnyRecord){.teleport = {0, npc->id, npc->at, npc->facing, .keeps_post = 1}}, 0);
}

static void observe_npc(EarshotClient *client, const EarshotActor *npc)
{
    if (settled_actor(client, npc->id) && !is_moved_by_the_game(client, npc)) {
        observe_place(client, npc);
    }
    if (npc->alert != EARSHOT_IDLE && settled_mind(client, npc->id)) {
        observe(client, RECORD_SET_ALERT, &(AnyRecord){.set_alert = {.npc = npc->id, .level = npc->alert}}, 0);
    }
}

static bool is_yet_to_be_destroyed(const Unconfirmed *queue, EarshotName door)
{
    for (uint32_t i = 0; i < queue->count; i++) {
        if (stored_command_destroys_a_door(unconfirmed_at(queue, i)) &&
            stored_command_subject(unconfirmed_at(queue, i)) == door) {
            return true;
        }
    }
    return false;
}

// A door's events come before the receipt for the command that caused them, so these are never out of date. They
// may be ahead, and a door that was destroyed too early would reject the moves before that.
static void observe_door(EarshotClient *client, const EarshotDoor *door)
{
    if (door->destroyed && is_yet_to_be_destroyed(&client->unconfirmed, door->door)) {
        return;
    }
    EarshotDoorMove move = {
        .door = door->door, .open = door->open, .flags = door->destroyed ? EARSHOT_DOOR_DESTROY : 0};
    observe(client, RECORD_MOVE_DOOR, &(AnyRecord){.move_door = move}, 0);
    observe(client, RECORD_LOCK_DOOR, &(AnyRecord){.lock_door = {0, door->door, door->locked}}, 0);
}

void observing_note_break(EarshotClient *client)
{
    const ReplicatedState *replicated = &client->replicated;
    if (!client->command_log.is_open) {
        return;
    }
    command_log_tidy(&client->command_log, client->command_log.commands.count, client->heard_s);
    forget_earlier_minds(client);
    const Mirror *beliefs = replicated_state_mirror(replicated, RECORD_BELIEF);
    for (uint32_t i = 0; i < beliefs->rows.count; i++) {
        observe_belief(client, mirror_at(beliefs, i), i + 1);
    }
    const Mirror *actors = replicated_state_mirror(replicated, RECORD_ACTOR);
    for (uint32_t i = 0; i < actors->rows.count; i++) {
        const EarshotActor *actor = mirror_at(actors, i);
        if (actor->kind == EARSHOT_KIND_NPC) {
            observe_npc(client, actor);
        }
    }
    for (uint32_t i = 0; i < replicated->doors.count; i++) {
        observe_door(client, &((const DoorRow *)rows_at(&replicated->doors, i))->door);
    }
}
