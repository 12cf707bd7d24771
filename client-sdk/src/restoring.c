// Brings the server up to date after a host's link has broken: with what it missed, or with all that it has lost.
#include "client.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// What was sent this long before the server was last heard from has arrived.
#define IN_FLIGHT_S 1.0
#define SHORTEST_TIMER_S 0.01
#define RESTORED_IMPORTANCE 1.0F // so that anything new takes the NPC's attention

enum {
    UPDATES_PER_TIDYING = 32
};

typedef enum Loss {
    LOST_THE_LINK,   // and with it the latest commands
    LOST_THE_ACTORS, // the server gave the host up, and the rest of the world went on
    LOST_THE_WORLD,  // the server restarted
} Loss;

void restoring_update(EarshotClient *client)
{
    Logbook *logbook = &client->logbook;
    if (logbook->is_open && client->state == EARSHOT_CONNECTED) {
        logbook->safe_s = client->answered_s - IN_FLIGHT_S;
        logbook_tidy(logbook, 1 + logbook->deeds.count / UPDATES_PER_TIDYING, client->heard_s);
    }
}

// ---- When the link breaks ----

// What the server showed under the id of a new actor may have been the one that had the id before.
static bool is_settled(const Logbook *logbook, EarshotId actor)
{
    const Deed *spawn = logbook_find(logbook, RECORD_SPAWN, actor);
    return logbook_has_actor(logbook, actor) && (!spawn || spawn->sent_s < logbook->safe_s);
}

// An NPC that only had its level back would search where it stands.
static void observe_beliefs(Logbook *logbook, const Knowledge *knowledge)
{
    const Mirror *beliefs = knowledge_mirror(knowledge, RECORD_BELIEF);
    for (uint32_t i = 0; i < beliefs->rows.count; i++) {
        const EarshotBelief *belief = mirror_at(beliefs, i);
        const EarshotActor *npc = mirror_find(knowledge_mirror(knowledge, RECORD_ACTOR), state_key(belief->npc, 0));
        const Deed *rival = logbook_find(logbook, RECORD_STIMULUS, belief->npc);
        AnyRecord record = {0};
        if (rival) {
            memcpy(&record, rival->record, sizeof rival->record);
        }
        // Of an NPC's beliefs the surest wins.
        float importance = RESTORED_IMPORTANCE * belief->certainty;
        if (npc && npc->alert != EARSHOT_IDLE && is_settled(logbook, npc->id) &&
            importance > record.stimulus.importance) {
            record.stimulus = (EarshotStimulus){.npc = npc->id,
                                                .source = belief->target,
                                                .at = belief->at,
                                                .level = npc->alert,
                                                .importance = importance};
            logbook_observe(logbook, RECORD_STIMULUS, &record);
        }
    }
}

static void observe_places(Logbook *logbook, const Mirror *actors)
{
    for (uint32_t i = 0; i < actors->rows.count; i++) {
        const EarshotActor *actor = mirror_at(actors, i);
        const Deed *teleport = logbook_find(logbook, RECORD_TELEPORT, actor->id);
        bool game_knows_better =
            logbook_find(logbook, RECORD_POSE, actor->id) || (teleport && teleport->sent_s >= logbook->safe_s);
        if (is_settled(logbook, actor->id) && !game_knows_better) {
            logbook_observe(logbook, RECORD_TELEPORT,
                            &(AnyRecord){.teleport = {0, actor->id, actor->at, actor->facing, .keeps_post = 1}});
        }
    }
}

static void observe_alerts(Logbook *logbook, const Mirror *actors)
{
    for (uint32_t i = 0; i < actors->rows.count; i++) {
        const EarshotActor *actor = mirror_at(actors, i);
        if (actor->alert != EARSHOT_IDLE && is_settled(logbook, actor->id)) {
            logbook_observe(logbook, RECORD_SET_ALERT, &(AnyRecord){.set_alert = {0, actor->id, actor->alert, 0}});
        }
    }
}

static void observe_doors(Logbook *logbook, const Rows *doors)
{
    for (uint32_t i = 0; i < doors->count; i++) {
        const EarshotDoor *door = &((const DoorRow *)rows_at(doors, i))->door;
        EarshotDoorMove move = {
            .door = door->door, .open = door->open, .flags = door->destroyed ? EARSHOT_DOOR_DESTROY : 0};
        logbook_observe(logbook, RECORD_MOVE_DOOR, &(AnyRecord){.move_door = move});
        logbook_observe(logbook, RECORD_LOCK_DOOR, &(AnyRecord){.lock_door = {0, door->door, door->locked}});
    }
}

void restoring_prepare(EarshotClient *client)
{
    Logbook *logbook = &client->logbook;
    if (!logbook->is_open) {
        return;
    }
    logbook_tidy(logbook, logbook->deeds.count, client->heard_s);
    const Mirror *actors = knowledge_mirror(&client->knowledge, RECORD_ACTOR);
    observe_places(logbook, actors);
    observe_doors(logbook, &client->knowledge.doors);
    observe_beliefs(logbook, &client->knowledge);
    observe_alerts(logbook, actors);
}

// ---- When it is back ----

static bool is_needed(const Logbook *logbook, const Deed *deed, Loss loss)
{
    bool is_own = deed->actor && deed->actor < EARSHOT_FIRST_SERVER_ID;
    if (!logbook_still_matters(logbook, deed)) {
        return false;
    }
    if (loss == LOST_THE_WORLD) {
        return deed->span != SPAN_UNDOING && (!deed->actor || logbook_has_actor(logbook, deed->actor));
    }
    if (loss == LOST_THE_ACTORS && is_own) {
        return deed->span != SPAN_UNDOING;
    }
    // A new connection starts without poses.
    return deed->type == RECORD_POSE || (deed->span != SPAN_OBSERVED && deed->sent_s >= logbook->safe_s);
}

// The server may have had the command already, and time has passed since.
static void adapt(const EarshotClient *client, const Deed *deed, AnyRecord *record)
{
    if (deed->until_s != 0) {
        record->impair.amount = (float)fmax(deed->until_s - client->now_s, SHORTEST_TIMER_S);
    } else if (deed->type == RECORD_SPAWN) {
        record->spawn.flags |= SPAWN_UNLESS_THERE;
    } else if (deed->type == RECORD_REMOVE) {
        record->remove.value = REMOVE_IF_THERE;
    } else if (deed->type == RECORD_MOVE_DOOR) {
        record->move_door.actor = 0;
        record->move_door.flags |= EARSHOT_DOOR_SILENT;
    } else if (deed->type == RECORD_STIMULUS && !logbook_has_actor(&client->logbook, record->stimulus.source)) {
        record->stimulus.source = 0;
    }
}

static EarshotStatus do_again(EarshotClient *client, Deed *deed, Loss loss)
{
    AnyRecord record = {0};
    memcpy(&record, deed->record, sizeof deed->record);
    adapt(client, deed, &record);
    // Should the link break again at once, this is as much in doubt as any other command.
    deed->sent_s = client->awake_s;
    deed->span = deed->span == SPAN_OBSERVED ? SPAN_PASSING : deed->span;
    if (deed->type != RECORD_POSE) {
        return send_record(client, deed->type, &record);
    }
    if (!replica_set(&client->poses, RECORD_POSE, &record, 1)) {
        return EARSHOT_OUT_OF_MEMORY;
    }
    // Or it would be heard running there from where it was first spawned.
    EarshotTeleport teleport = {0, deed->actor, record.pose.at, record.pose.facing, .keeps_post = 1};
    return loss == LOST_THE_LINK ? EARSHOT_OK : send_record(client, RECORD_TELEPORT, &teleport);
}

static int by_serial(const void *a, const void *b)
{
    uint64_t first = (*(Deed *const *)a)->serial;
    uint64_t second = (*(Deed *const *)b)->serial;
    return (first > second) - (first < second);
}

static EarshotStatus make_good(EarshotClient *client, Loss loss)
{
    Logbook *logbook = &client->logbook;
    Deed **needed = allocator_resize(client->allocator, NULL, (logbook->deeds.count + 1) * sizeof(Deed *));
    if (!needed) {
        return EARSHOT_OUT_OF_MEMORY;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < logbook->deeds.count; i++) {
        needed[count] = rows_at(&logbook->deeds, i);
        count += is_needed(logbook, needed[count], loss);
    }
    qsort(needed, count, sizeof(Deed *), by_serial);
    EarshotStatus status = EARSHOT_OK;
    for (uint32_t i = 0; i < count && status == EARSHOT_OK; i++) {
        status = do_again(client, needed[i], loss);
    }
    allocator_resize(client->allocator, needed, 0);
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
    Logbook *logbook = &client->logbook;
    uint64_t names_digest = digest_names(&client->knowledge.names);
    Loss loss = welcome->resumed ? LOST_THE_LINK : welcome->run == logbook->run ? LOST_THE_ACTORS : LOST_THE_WORLD;
    if (welcome->run == logbook->run && welcome->resets != logbook->resets) { // while the link was down
        logbook_free(logbook);
    }
    if (logbook->is_open && loss != LOST_THE_LINK && (logbook->has_gaps || names_digest != logbook->names_digest)) {
        client_log(client, EARSHOT_LOG_WARNING, "the match cannot be restored: %s",
                   logbook->has_gaps ? "memory had run out" : "the server's world now has other names");
        logbook_free(logbook);
    }
    if (welcome->role != EARSHOT_ROLE_HOST) {
        logbook_free(logbook);
    }
    welcome->restored = logbook->is_open && loss != LOST_THE_LINK;
    welcome->resumed |= welcome->restored;
    EarshotStatus status = logbook->is_open ? make_good(client, loss) : EARSHOT_OK;
    logbook->is_open = welcome->role == EARSHOT_ROLE_HOST;
    logbook->run = welcome->run;
    logbook->resets = welcome->resets;
    logbook->names_digest = names_digest;
    return status;
}
