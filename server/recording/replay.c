#include "recording/replay.h"

#include "recording/format/stored_world.h"
#include "recording/recorder.h"
#include "recording/state.h"
#include "recording/stored_save.h"
#include "sim/saving/saving.h"

// In a world with other NPCs, the same actor has another id.
typedef struct Alias {
    ActorId recorded, here;
} Alias;

struct Replay {
    Recording *recording;
    ReplayOptions options;
    Sim *sim;
    RecordCursor records;
    Alias *aliases;  // by the actor_index() of the recorded id
    ActorId spawned; // by the latest command, or NO_ACTOR
    Tunings tunings;
    Refusals refusals;
};

// The world's props take the slots after its NPCs.
static void alias_by_name(Replay *replay, const char *list, uint32_t first_recorded, uint32_t first_here)
{
    NameList recorded = world_names(replay->recording->world->def, list);
    NameList here = world_names(replay->options.world->def, list);
    uint32_t guess = 0;
    for (uint32_t place = 0; place < recorded.count; place++) {
        int32_t found = name_list_find(here, name_list_at(recorded, (int32_t)place), &guess);
        replay->aliases[first_recorded + place] =
            (Alias){id_of_world_npc(first_recorded + place),
                    found == NO_NAME ? NO_ACTOR : id_of_world_npc(first_here + (uint32_t)found)};
    }
}

static uint32_t own_actors(const WorldDef *world)
{
    return world->npcs.count + world->props.count;
}

// Each actor of the save keeps its generation, in whichever slot this world gives it.
static void alias_the_saved(Replay *replay, const Sim *sim, const IdArray *slots)
{
    ActorId *by_slot = NEW_ARRAY(ActorId, sim_config(sim)->max_actors);
    for (const Actor *actor = NULL; (actor = sim_next_actor(sim, actor));) {
        by_slot[actor_index(actor->id)] = actor->id;
    }
    for (uint32_t slot = 0; slot < slots->count; slot++) {
        ActorId here = by_slot[slots->items[slot]];
        replay->aliases[slot] = (Alias){here - actor_index(here) + slot, here};
    }
    free(by_slot);
}

static Sim *load_sim(Replay *replay, Bytes save, const SimConfig *config, Error *error)
{
    const LoadedWorld *world = replay->options.world;
    Archive *archive = archive_open(save.items, save.count, world->bake_digest, error);
    Sim *sim = archive ? sim_load(world->def, &world->level, config, archive, error) : NULL;
    if (sim) {
        alias_the_saved(replay, sim, &archive_scope(archive)->slots);
    }
    archive_close(archive);
    return sim;
}

static Sim *create_sim(Replay *replay, Error *error)
{
    Recording *recording = replay->recording;
    const ReplayOptions *options = &replay->options;
    SimConfig config = recording->info.config;
    uint32_t before = own_actors(recording->world->def);
    config.max_actors =
        min_u32(config.max_actors + max_u32(own_actors(options->world->def), before) - before, SIM_MAX_ACTORS);
    config.workers = options->workers;
    config.explain = options->explain;
    Bytes save = {0};
    Sim *sim = !stored_save_read(recording, &save, error) ? NULL
               : save.count > 0                           ? load_sim(replay, save, &config, error)
                                : sim_create(options->world->def, &options->world->level, &config, error);
    ARRAY_FREE(&save);
    return sim;
}

Replay *replay_create(Recording *recording, const ReplayOptions *options, Error *error)
{
    Replay *replay = NEW(Replay);
    *replay = (Replay){recording, *options, .aliases = NEW_ARRAY(Alias, SIM_MAX_ACTORS)};
    replay->records = (RecordCursor){recording, .decoder = decoder_create(recording->head, options->world, error)};
    replay->sim = replay->records.decoder ? create_sim(replay, error) : NULL;
    if (!replay->sim) {
        replay_destroy(replay);
        return NULL;
    }
    if (!sim_is_loaded(replay->sim)) {
        alias_by_name(replay, "npcs", 0, 0);
        alias_by_name(replay, "props", recording->world->def->npcs.count, options->world->def->npcs.count);
    }
    if (options->copy) {
        recorder_start(options->copy, replay->sim, options->world,
                       &(RecorderOptions){recording->info.started, true, options->what_if});
    }
    return replay;
}

void replay_destroy(Replay *replay)
{
    if (!replay) {
        return;
    }
    sim_destroy(replay->sim);
    tunings_free(&replay->tunings);
    decoder_destroy(replay->records.decoder);
    ARRAY_FREE(&replay->records.plain);
    free(replay->aliases);
    free(replay);
}

static void refuse(Replay *replay, const Error *reason)
{
    if (replay->refusals.count++ == 0) {
        replay->refusals.first_tick = sim_steps(replay->sim) + 1;
        replay->refusals.first = *reason;
    }
}

// One whom this world lacks becomes nobody, which the command's own table allows or refuses.
static void translate_actors(const Replay *replay, Command *command)
{
    const RecordShape *shape = &replay_shapes(replay)->by_kind[command->kind];
    for (const ShapeField *field = shape->fields.items; field < END_OF(shape->fields); field++) {
        if (field->encoding == ENCODING_ACTOR) {
            ActorId *id = (ActorId *)((char *)command + offsetof(Command, fields) + field->offset);
            const Alias *alias = &replay->aliases[actor_index(*id)];
            *id = alias->recorded == *id ? alias->here : NO_ACTOR;
        }
    }
}

static void apply_recorded(Replay *replay, Command command)
{
    Error reason;
    translate_actors(replay, &command);
    bool is_applied = sim_apply(replay->sim, &command, &reason);
    replay->spawned = is_applied ? sim_newest_actor(replay->sim) : NO_ACTOR;
    if (!is_applied) {
        refuse(replay, &reason);
    }
}

static void skip_stranger(Replay *replay, RecordKind kind)
{
    if (is_command_record(kind)) {
        Error reason;
        error_set(&reason, "%s: it names something that this world does not have", record_kind_name(kind));
        refuse(replay, &reason);
        replay->spawned = NO_ACTOR;
    }
}

static void alias_placed(Replay *replay, const PlacedActorRecord *record)
{
    const Placement *placement = sim_placement(replay->sim, record->placement);
    bool is_here = placement && (uint32_t)record->index < placement_actor_count(placement);
    replay->aliases[actor_index(record->id)] =
        (Alias){record->id, is_here ? placement->actors[record->index] : NO_ACTOR};
}

static void act_on(Replay *replay, const Record *record)
{
    if (is_command_record(record->kind)) {
        apply_recorded(replay, record->command);
    } else if (record->kind == STATE_NEWEST) {
        replay->aliases[actor_index(record->newest.id)] = (Alias){record->newest.id, replay->spawned};
    } else if (record->kind == STATE_PLACED_ACTOR) {
        alias_placed(replay, &record->placed_actor);
    } else if (record->kind == STATE_STEP) {
        sim_step(replay->sim);
        if (replay->options.copy) {
            recorder_tick(replay->options.copy);
        }
    }
}

static bool retune(Replay *replay, Error *error)
{
    Arena arena = {0};
    const ReplayOptions *options = &replay->options;
    LoadedWorld *changed = tunings_add(&replay->tunings, options->world, &replay->records,
                                       record_cursor_chunk(&replay->records), options->overrides, &arena, error);
    if (changed) {
        sim_retune(replay->sim, &tunings_latest(&replay->tunings)->file.def);
    }
    if (changed && options->copy) {
        if (tunings_latest(&replay->tunings)->edits.has_meshes) {
            recorder_new_meshes(options->copy, sim_world(replay->sim));
        }
        recorder_retuned(options->copy, stored_world_text(changed));
    }
    world_free(changed);
    arena_free(&arena);
    return changed != NULL;
}

static bool act_on_chunk(Replay *replay, Error *error)
{
    uint32_t kind = record_cursor_chunk(&replay->records)->kind;
    if (!replay->options.follows_tuning) {
        return true;
    }
    if (replay->options.copy && (kind == CHUNK_NOTE || kind == CHUNK_ERROR)) {
        recorder_note(replay->options.copy, kind == CHUNK_ERROR, (const char *)replay->records.plain.items);
    }
    return kind != CHUNK_SETTINGS || retune(replay, error);
}

bool replay_run(Replay *replay, ReplayWatcher *watch, void *user, Error *error)
{
    for (;;) {
        Record record;
        CursorResult played = record_cursor_next(&replay->records, &record, error);
        if (played >= CURSOR_END || (played == CURSOR_CHUNK && !act_on_chunk(replay, error))) {
            return played == CURSOR_END;
        }
        if (played == CURSOR_UNKNOWN_RECORD) {
            skip_stranger(replay, record.kind);
        } else if (played == CURSOR_RECORD) {
            act_on(replay, &record);
            if (!watch(user, &record)) {
                return true;
            }
        }
    }
}

Sim *replay_sim(const Replay *replay)
{
    return replay->sim;
}

const Shapes *replay_shapes(const Replay *replay)
{
    return decoder_shapes(replay->records.decoder);
}

const Refusals *replay_refusals(const Replay *replay)
{
    return &replay->refusals;
}
