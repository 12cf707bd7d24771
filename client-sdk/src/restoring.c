// Brings the server up to date after a host's link has broken: with what it missed, or with all that it has lost.
// What it has lost leaves the command log and becomes unconfirmed again, so another break midway loses nothing.
#include "client.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define SHORTEST_TIMER_S 0.01

typedef enum Loss {
    LOST_THE_LINK,   // and with it the latest commands
    LOST_THE_ACTORS, // the server gave the host up, and the rest of the world went on
    LOST_THE_WORLD,  // the server restarted
} Loss;

// ---- For a new session, everything is numbered afresh ----

typedef struct StoredCommands {
    StoredCommand *items;
    uint32_t count;
} StoredCommands;

static void take_from_command_log(CommandLog *command_log, Loss loss, double now_s, StoredCommands *commands)
{
    for (uint32_t i = 0; i < command_log->commands.count; i++) {
        const StoredCommand *stored = rows_at(&command_log->commands, i);
        bool is_lost = loss == LOST_THE_WORLD || (stored->actor && stored->actor < EARSHOT_FIRST_SERVER_ID);
        if (is_lost && command_log_still_matters(command_log, stored, now_s)) {
            commands->items[commands->count++] = *stored;
        }
    }
    for (uint32_t i = 0; i < commands->count; i++) {
        rows_remove(&command_log->commands, commands->items[i].key);
    }
}

// A server that has restarted gives the ids of its players to others.
static bool is_about_a_stranger(const CommandLog *command_log, const StoredCommand *stored, Loss loss)
{
    EarshotId actor = stored->type == RECORD_REMOVE ? stored_command_subject(stored) : stored->actor;
    return loss == LOST_THE_WORLD && actor >= EARSHOT_FIRST_SERVER_ID && actor > command_log->last_placed &&
           actor < ACTOR_BY_NAME;
}

static void report_dropped(EarshotClient *client, const StoredCommand *stored)
{
    EarshotRejected rejected = {sizeof rejected, EARSHOT_UNKNOWN_ACTOR, .detail = "the server has restarted",
                                .subject = stored_command_subject(stored)};
    snprintf(rejected.command, sizeof rejected.command, "%s", record_info(stored->type)->name);
    event_queue_push(&client->events, EARSHOT_EVENT_REJECTED, &rejected, sizeof rejected);
}

static void take_unconfirmed(EarshotClient *client, Loss loss, StoredCommands *commands)
{
    for (uint32_t i = 0; i < client->unconfirmed.count; i++) {
        const StoredCommand *given = unconfirmed_at(&client->unconfirmed, i);
        StoredCommand stored =
            loss == LOST_THE_WORLD ? command_log_with_lasting_ids(&client->command_log, given) : *given;
        if (!stored_command_took_effect(&stored)) {
            stored_lists_remove(&client->command_log.lists, stored.list);
        } else if (is_about_a_stranger(&client->command_log, &stored, loss)) {
            report_dropped(client, &stored);
            stored_lists_remove(&client->command_log.lists, stored.list);
        } else {
            commands->items[commands->count++] = stored;
        }
    }
    unconfirmed_free(&client->unconfirmed);
}

static void take_poses(EarshotClient *client, Loss loss, StoredCommands *commands)
{
    for (uint32_t i = 0; i < client->host_poses.count; i++) {
        const HostPose *row = rows_at(&client->host_poses, i);
        StoredCommand *stored = &commands->items[commands->count];
        *stored = stored_command_of(RECORD_POSE, &(AnyRecord){.pose = row->pose}, client->now_s);
        stored->serial = row->follows;
        commands->count += !is_about_a_stranger(&client->command_log, stored, loss);
    }
    rows_free(&client->host_poses);
}

// Under one serial: the command itself, what was observed, and a pose. An NPC's attention comes after its other
// beliefs.
static int rank_of(const StoredCommand *stored)
{
    if (stored->type == RECORD_POSE) {
        return 3;
    }
    bool takes_attention = stored->key == stored_command_key(RECORD_STIMULUS, stored->actor, 0);
    return !stored->is_observed || stored->is_sent ? 0 : 1 + takes_attention;
}

static int in_order(const void *a, const void *b)
{
    const StoredCommand *first = a;
    const StoredCommand *second = b;
    return first->serial != second->serial ? (first->serial > second->serial) - (first->serial < second->serial)
                                           : rank_of(first) - rank_of(second);
}

static EarshotStatus give_again(EarshotClient *client, const StoredCommand *stored)
{
    if (stored->type != RECORD_POSE) {
        return hosting_add(client, stored) ? EARSHOT_OK : EARSHOT_OUT_OF_MEMORY;
    }
    // Or it would be heard running there from where it was first spawned.
    EarshotPose pose = stored_command_record(stored).pose;
    StoredCommand teleport = stored_command_of(
        RECORD_TELEPORT, &(AnyRecord){.teleport = {0, pose.actor, pose.at, pose.facing, .keeps_post = 1}},
        client->now_s);
    teleport.is_observed = true;
    return hosting_add(client, &teleport) ? hosting_pose(client, &pose) : EARSHOT_OUT_OF_MEMORY;
}

static EarshotStatus start_afresh(EarshotClient *client, Loss loss)
{
    size_t most = (size_t)client->command_log.commands.count + client->unconfirmed.count + client->host_poses.count;
    StoredCommands commands = {allocator_resize(client->allocator, NULL, (most + 1) * sizeof(StoredCommand)), 0};
    if (!commands.items) {
        return EARSHOT_OUT_OF_MEMORY;
    }
    take_from_command_log(&client->command_log, loss, client->now_s, &commands);
    take_unconfirmed(client, loss, &commands);
    take_poses(client, loss, &commands);
    if (loss == LOST_THE_WORLD) {
        rows_free(&client->command_log.placed_actors);
    }
    qsort(commands.items, commands.count, sizeof(StoredCommand), in_order);
    EarshotStatus status = EARSHOT_OK;
    for (uint32_t i = 0; i < commands.count && status == EARSHOT_OK; i++) {
        status = give_again(client, &commands.items[i]);
    }
    allocator_resize(client->allocator, commands.items, 0);
    client->command_log.has_gaps |= status != EARSHOT_OK;
    return status;
}

// ---- Sending ----

// Time has passed since the game gave it. A server that gives no receipts also cannot tell that it has had it.
static AnyRecord adapt(const EarshotClient *client, const StoredCommand *stored)
{
    AnyRecord record = stored_command_record(stored);
    bool is_in_doubt = stored->is_sent && !client->sealed.has_receipts;
    if (stored->until_s != 0) {
        float *seconds = (float *)((char *)&record + record_info(stored->type)->restore.seconds);
        *seconds = (float)fmax(stored->until_s - client->now_s, SHORTEST_TIMER_S);
    } else if (stored->type == RECORD_SPAWN && is_in_doubt) {
        record.spawn.flags |= SPAWN_UNLESS_THERE;
    } else if (stored->type == RECORD_REMOVE && is_in_doubt) {
        record.remove.if_there = REMOVE_IF_THERE;
    } else if (stored->type == RECORD_MOVE_DOOR) {
        record.move_door.actor = 0;
        record.move_door.flags |= EARSHOT_DOOR_SILENT;
    }
    return record;
}

// A new connection starts without poses.
static EarshotStatus make_good(EarshotClient *client, Loss loss)
{
    EarshotStatus status = loss == LOST_THE_LINK ? EARSHOT_OK : start_afresh(client, loss);
    for (uint32_t i = 0; status == EARSHOT_OK && i < client->host_poses.count; i++) {
        const HostPose *row = rows_at(&client->host_poses, i);
        status = replica_set(&client->poses, RECORD_POSE, &row->pose, 1) ? EARSHOT_OK : EARSHOT_OUT_OF_MEMORY;
    }
    for (uint32_t i = 0; status == EARSHOT_OK && i < client->unconfirmed.count; i++) {
        StoredCommand *stored = unconfirmed_at(&client->unconfirmed, i);
        AnyRecord record = adapt(client, stored);
        hosting_send(client, stored, &record);
    }
    return status;
}

// FNV-1a. The server lists its names in the world file's order.
static uint64_t digest_names(const Rows *names)
{
    uint64_t digest = 0xCBF29CE484222325U;
    for (uint32_t i = 0; i < names->count; i++) {
        const NameRow *row = rows_at(names, i);
        digest ^= row->key;
        for (const char *letter = row->text; *letter; letter++) {
            digest = (digest ^ (uint8_t)*letter) * 0x100000001B3U;
        }
    }
    return digest;
}

EarshotStatus restoring_finish(EarshotClient *client, EarshotConnected *welcome)
{
    CommandLog *command_log = &client->command_log;
    uint64_t names_digest = digest_names(&client->replicated.names);
    Loss loss = welcome->run != command_log->run ? LOST_THE_WORLD : welcome->resumed ? LOST_THE_LINK : LOST_THE_ACTORS;
    bool is_same_run = welcome->run == command_log->run;
    // While the link was down, the match was reset, or another was loaded.
    if (is_same_run ? welcome->resets != command_log->resets : welcome->loaded) {
        hosting_forget(client);
    }
    if (command_log->began_loaded && loss != LOST_THE_LINK) {
        client_log(client, EARSHOT_LOG_WARNING, "the match cannot be restored: it was loaded from a save");
        hosting_forget(client);
    }
    if (command_log->is_open && loss != LOST_THE_LINK &&
        (command_log->has_gaps || names_digest != command_log->names_digest)) {
        client_log(client, EARSHOT_LOG_WARNING, "the match cannot be restored: %s",
                   command_log->has_gaps ? "memory had run out" : "the server's world now has other names");
        hosting_forget(client);
    }
    if (welcome->role != EARSHOT_ROLE_HOST) {
        hosting_forget(client);
    }
    welcome->restored = command_log->is_open && loss != LOST_THE_LINK;
    welcome->resumed |= welcome->restored;
    EarshotStatus status = command_log->is_open ? make_good(client, loss) : EARSHOT_OK;
    command_log->is_open = welcome->role == EARSHOT_ROLE_HOST;
    command_log->began_loaded = command_log->is_open && welcome->loaded;
    command_log->run = welcome->run;
    command_log->resets = welcome->resets;
    command_log->names_digest = names_digest;
    return status;
}
