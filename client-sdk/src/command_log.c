#include "command_log.h"

enum {
    MAX_STORED_COMMANDS = 1 << 20
};

typedef struct PlacedActor {
    uint64_t key; // the server's id
    EarshotId by_name;
} PlacedActor;

CommandLog command_log_create(Allocator allocator)
{
    return (CommandLog){.commands = rows_create(allocator, sizeof(StoredCommand), MAX_STORED_COMMANDS),
                        .lists = stored_lists_create(allocator),
                        .placed_actors = rows_create(allocator, sizeof(PlacedActor), MAX_STORED_COMMANDS)};
}

void command_log_free(CommandLog *command_log)
{
    rows_free(&command_log->commands);
    rows_free(&command_log->placed_actors);
    stored_lists_free(&command_log->lists);
    *command_log = command_log_create(command_log->commands.allocator);
}

const StoredCommand *command_log_find(const CommandLog *command_log, RecordType type, uint32_t subject)
{
    return rows_find(&command_log->commands, stored_command_key(type, subject, 0));
}

// ---- Actors ----

void command_log_note_actor(CommandLog *command_log, const EarshotActor *actor)
{
    if (actor->name < EARSHOT_FIRST_PLACED_NAME) {
        bool is_later = actor->name && actor->id > command_log->last_placed;
        command_log->last_placed = is_later ? actor->id : command_log->last_placed;
        return;
    }
    PlacedActor *row = command_log->is_open ? rows_find_or_add(&command_log->placed_actors, actor->id) : NULL;
    if (row) {
        row->by_name = (actor->kind == EARSHOT_KIND_PROP ? PROP_BY_NAME : ACTOR_BY_NAME) | actor->name;
    }
}

EarshotId command_log_lasting_id(const CommandLog *command_log, EarshotId actor)
{
    const PlacedActor *row = rows_find(&command_log->placed_actors, actor);
    return row ? row->by_name : actor;
}

static uint32_t placement_of_actor(EarshotId actor)
{
    return actor >= ACTOR_BY_NAME ? stored_command_placement(NAME_OF_ACTOR(actor)) : 0;
}

// What came before the id got its part was done to another's contents.
static bool is_placed_since(const CommandLog *command_log, uint32_t id, uint64_t serial)
{
    const StoredCommand *place = command_log_find(command_log, RECORD_PLACE, id);
    return place && place->type == RECORD_PLACE && place->serial <= serial;
}

// Whether restoring brings it back by itself, with the world file or with a part.
static bool is_listed(const CommandLog *command_log, EarshotId actor)
{
    return placement_of_actor(actor) ? is_placed_since(command_log, placement_of_actor(actor), UINT64_MAX)
                                     : actor >= EARSHOT_FIRST_SERVER_ID && actor <= command_log->last_placed;
}

bool command_log_has_actor(const CommandLog *command_log, EarshotId actor)
{
    actor = command_log_lasting_id(command_log, actor);
    if (!is_listed(command_log, actor)) {
        return command_log_find(command_log, RECORD_SPAWN, actor) != NULL;
    }
    const StoredCommand *removal = command_log_find(command_log, RECORD_REMOVE, actor);
    return !removal || !command_log_still_matters(command_log, removal, 0);
}

StoredCommand command_log_with_lasting_ids(const CommandLog *command_log, const StoredCommand *stored)
{
    StoredCommand lasting = *stored;
    const Layout *layout = record_info(stored->type)->layout;
    for (const WireField *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        EarshotId *id = &lasting.record[field->offset / sizeof *id];
        *id = field->type == FIELD_ID ? command_log_lasting_id(command_log, *id) : *id;
    }
    if (!record_info(stored->type)->restore.thing) {
        lasting.key += (uint64_t)command_log_lasting_id(command_log, stored_command_subject(stored)) -
                       stored_command_subject(stored);
    }
    lasting.actor = command_log_lasting_id(command_log, stored->actor);
    return lasting;
}

EarshotId command_log_server_id(const CommandLog *command_log, EarshotId actor)
{
    for (uint32_t i = command_log->placed_actors.count; actor >= ACTOR_BY_NAME && i-- > 0;) {
        const PlacedActor *row = rows_at(&command_log->placed_actors, i);
        if (row->by_name == actor) {
            return (EarshotId)row->key;
        }
    }
    return actor;
}

bool command_log_is_newly_placed(const CommandLog *command_log, EarshotId actor)
{
    uint32_t placement = placement_of_actor(command_log_lasting_id(command_log, actor));
    const StoredCommand *place = placement ? command_log_find(command_log, RECORD_PLACE, placement) : NULL;
    return place && place->sent_s >= command_log->safe_s;
}

void command_log_forget_departed(CommandLog *command_log, const Mirror *actors)
{
    for (uint32_t i = command_log->placed_actors.count; i-- > 0;) {
        uint64_t id = ((const PlacedActor *)rows_at(&command_log->placed_actors, i))->key;
        if (!mirror_find(actors, state_key((EarshotId)id, 0))) {
            rows_remove(&command_log->placed_actors, id);
        }
    }
}

// ---- Commands ----

void command_log_write(CommandLog *command_log, const StoredCommand *given)
{
    StoredCommand stored = command_log_with_lasting_ids(command_log, given);
    if (stored.type == RECORD_SPAWN && command_log_has_actor(command_log, stored.actor)) {
        return; // a repeat, which did nothing
    }
    if (stored.type == RECORD_REMOVE) {
        rows_remove(&command_log->commands, stored_command_key(RECORD_SPAWN, stored_command_subject(&stored), 0));
    }
    StoredCommand *row = rows_find_or_add(&command_log->commands, stored.key);
    command_log->has_gaps |= !row;
    if (!row) {
        return;
    }
    if (stored_commands_place_alike(row, &stored)) {
        stored.serial = row->serial; // so that it still comes before all that was done to its contents
        stored.sent_s = row->sent_s;
    }
    stored_lists_remove(&command_log->lists, row->list);
    *row = stored;
}

bool command_log_still_matters(const CommandLog *command_log, const StoredCommand *stored, double now_s)
{
    uint32_t subject = stored_command_subject(stored);
    uint32_t with_actor = placement_of_actor(stored->type == RECORD_REMOVE ? subject : stored->actor);
    if ((stored->until_s != 0 && stored->until_s < now_s) ||
        (stored->placement && !is_placed_since(command_log, stored->placement, stored->serial)) ||
        (with_actor && !is_placed_since(command_log, with_actor, stored->serial))) {
        return false;
    }
    if (restore_kind(stored->type) == RESTORE_KIND_UNDO) { // but a restart brings back what the world file has
        return (stored->type == RECORD_REMOVE && is_listed(command_log, subject)) ||
               (stored->type == RECORD_UNPLACE && subject > EARSHOT_MAX_PLACEMENT_ID);
    }
    // An id may be used again, so what came before the latest spawn was done to somebody else.
    const StoredCommand *spawn = command_log_find(command_log, RECORD_SPAWN, stored->actor);
    return !stored->actor ||
           (spawn ? spawn->serial <= stored->serial : command_log_has_actor(command_log, stored->actor));
}

void command_log_tidy(CommandLog *command_log, uint32_t count, double now_s)
{
    for (; count && command_log->commands.count; count--) {
        command_log->tidied =
            (command_log->tidied && command_log->tidied <= command_log->commands.count ? command_log->tidied
                                                                                       : command_log->commands.count) -
            1;
        const StoredCommand *stored = rows_at(&command_log->commands, command_log->tidied);
        // Until then, the state may not have said which actors are the world file's.
        if (stored->sent_s < command_log->safe_s && !command_log_still_matters(command_log, stored, now_s)) {
            stored_lists_remove(&command_log->lists, stored->list);
            rows_remove(&command_log->commands, stored->key);
        }
    }
}
