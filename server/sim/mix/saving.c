// What a save keeps of each player's mix, and of the dialogue.
#include "sim/mix/mix_state.h"
#include "sim/saving/hooks.h"

// ---- A listener ----

static void archive_acoustics(Archive *archive, void *acoustics)
{
    typedef HintAcoustics Self;
    static const SavedField ROWS[] = {
        SAVED(apparent_at, AS_POINT),
        SAVED(loss_db, AS_NUMBER),
        SAVED(loss_without_distance_db, AS_NUMBER),
        SAVED(direct_loss_db, AS_NUMBER),
        SAVED(reflected_loss_db, AS_NUMBER),
        SAVED(decay.listener_decay_s, AS_NUMBER),
        SAVED(decay.source_decay_s, AS_NUMBER),
        SAVED(decay.treble_decay_ratio, AS_NUMBER),
        SAVED(decay.bass_decay_ratio, AS_NUMBER),
        SAVED(obstruction, AS_SHARE),
        SAVED(occlusion, AS_SHARE),
        SAVED(low_pass_hz, AS_FLOAT(0, OPEN_LOW_PASS_HZ)),
        SAVED(high_pass_hz, AS_FLOAT(0, OPEN_LOW_PASS_HZ)),
        SAVED(enclosure, AS_SHARE),
        SAVED(tap_delay_ms, AS_NUMBER),
        SAVED(tap_gain_db, AS_NUMBER),
    };
    ARCHIVE_FIELDS(archive, ROWS, acoustics);
}

static void archive_hint(Archive *archive, void *hint)
{
    typedef Hint Self;
    static const SavedField ROWS[] = {
        SAVED(emitter, AS_ACTOR),
        SAVED(bucket, AS_CHOICE(BUCKET_NAMES)),
        SAVED(relation, AS_CHOICE(MIX_RELATION_NAMES)),
        SAVED(importance, AS_FLOAT(0, MAX_IMPORTANCE)),
        SAVED(acoustics, AS_GROUP(archive_acoustics)),
    };
    ARCHIVE_FIELDS(archive, ROWS, hint);
}

static void archive_script(Archive *archive, void *script)
{
    typedef Script Self;
    static const SavedField ROWS[] = {SAVED(strength, AS_SHARE), SAVED(until_s, AS_TIME)};
    ARCHIVE_FIELDS(archive, ROWS, script);
}

static void archive_memory(Archive *archive, void *memory)
{
    typedef FactorMemory Self;
    static const SavedField ROWS[] = {
        SAVED(peak.strength, AS_SHARE), SAVED(peak.tick, AS_TICK), SAVED(latest.strength, AS_SHARE),
        SAVED(latest.tick, AS_TICK),    SAVED(pause_s, AS_NUMBER), SAVED(paused_tick, AS_TICK),
    };
    // Most factors never apply.
    if (archive_is_loading(archive) || ((const FactorMemory *)memory)->latest.strength > 0) {
        ARCHIVE_FIELDS(archive, ROWS, memory);
    }
}

static void archive_track(Archive *archive, Track *track)
{
    typedef Track Self;
    static const SavedField ROWS[] = {
        SAVED(hint, AS_GROUP(archive_hint)),
        SAVED(told, AS_CHOICE(BUCKET_NAMES)),
        SAVED(script, AS_GROUP(archive_script)),
        SAVED(scripted_before, AS_SHARE),
        SAVED(ultimate_until_s, AS_TIME),
        SAVED(source, AS_POINT),
        SAVED(routed_from, AS_POINT),
        SAVED(routed_to, AS_POINT),
        SAVED(routed_revision, AS_REVISION),
        SAVED(route_m, AS_NUMBER),
        SAVED(heard_s, AS_TIME),
        SAVED(looked_s, AS_TIME),
        SAVED(known_s, AS_TIME),
        SAVED(in_view, AS_FLAG),
        SAVED_BY(memories, FACTOR_NAMES, AS_GROUP(archive_memory)),
        SAVED_APART(remembered),
    };
    ARCHIVE_FIELDS(archive, ROWS, track);
    ArchiveGroup outer = archive_enter(archive, "remembered");
    for (Factor factor = 0; factor < FACTOR_COUNT; factor++) {
        bool is_remembered = track->remembered >> factor & 1;
        ARCHIVE_CHANGED(archive, FACTOR_NAMES[factor], is_remembered, false, AS_FLAG);
        track->remembered |= is_remembered ? 1U << factor : 0;
    }
    archive_leave(archive, outer);
}

static void archive_standing(Archive *archive, RankEntry *standing)
{
    static const char *const THREATS[] = {"none", "stirring", "looming", "sporadic", "attack", "ultimate", NULL};
    typedef RankEntry Self;
    static const SavedField ROWS[] = {
        SAVED(score, AS_FLOAT(0, INFINITY)),   SAVED(threat, AS_CHOICE(THREATS)),
        SAVED(new_threat, AS_CHOICE(THREATS)), SAVED(bucket, AS_CHOICE(BUCKET_NAMES)),
        SAVED(safe_until_s, AS_TIME),
    };
    ARCHIVE_FIELDS(archive, ROWS, standing);
}

static void archive_tracks(Archive *archive, MixListener *listener, ActorId player)
{
    for (ArchiveList list = archive_list(archive, "tracks", listener->count, MIX_MAX_HINTS); archive_next(&list);) {
        uint32_t place = archive_is_loading(archive) ? listener->count : list.index;
        Track *track = &listener->tracks[place];
        bool is_touched = listener->touched & place_bit(place);
        archive_track(archive, track);
        archive_standing(archive, &listener->standings[place]);
        ARCHIVE_VALUE(archive, "touched", is_touched, AS_FLAG);
        if (track->hint.emitter == player || listener->standings[place].bucket == EARSHOT_BUCKET_NONE) {
            archive_refuse(archive, "the save is damaged: a player's mix has an emitter that cannot be ranked");
        } else if (archive_is_loading(archive)) {
            listener->emitters[listener->count++] = track->hint.emitter;
            listener->touched |= is_touched ? place_bit(place) : 0;
        }
    }
}

static void archive_loop(Archive *archive, void *loop)
{
    typedef LoopingSound Self;
    static const SavedField ROWS[] = {
        SAVED(emitter, AS_ACTOR),
        SAVED(kind, AS_NEEDED_NAME("sounds")),
        SAVED(game_id, AS_INTEGER(INT32_MIN, INT32_MAX)),
        SAVED(instance, AS_BITS),
        SAVED(heard_s, AS_TIME),
    };
    ARCHIVE_FIELDS(archive, ROWS, loop);
}

static void archive_listener(Sim *sim, Actor *player, Archive *archive)
{
    typedef MixListener Self;
    static const SavedField ROWS[] = {
        SAVED(ranked_count, AS_COUNT),
        SAVED(surveys, AS_BITS),
        SAVED(murmurs_until_s, AS_TIME),
        SAVED(own, AS_GROUP(archive_hint)),
        SAVED(walls.wall_m, AS_FLOAT(0, INFINITY)),
        SAVED(walls.delay_ms, AS_NUMBER),
        SAVED(walls.enclosure, AS_SHARE),
        SAVED(walls.outdoors, AS_FLAG),
        SAVED(walls_at, AS_POINT),
        SAVED(walls_facing, AS_DIRECTION),
        SAVED(walls_revision, AS_REVISION),
        SAVED_LIST(loops, loop_count, AS_GROUP(archive_loop)),
        SAVED_APART(count),
        SAVED_APART(touched),
        SAVED_APART(standings),
        SAVED_APART(tracks),
        NOT_SAVED(emitters),
        NOT_SAVED(by_rank),
    };
    MixListener *listener = voice_of(sim, player->id)->listener;
    ARCHIVE_FIELDS(archive, ROWS, listener);
    archive_tracks(archive, listener, player->id);
    if (archive_has_loaded(archive)) {
        listener->own.emitter = player->id;
        tracks_order_by_bucket(listener, min_u32(listener->ranked_count, listener->count));
    }
}

// ---- Dialogue ----

// A line that is gone ends at once.
static void archive_saying(Archive *archive, Speaker *speaker, ActorId id)
{
    typedef LineEvent Self;
    static const SavedField ROWS[] = {
        SAVED(line, AS_NEEDED_NAME("lines")),
        SAVED(character, AS_NEEDED_NAME("characters")),
        SAVED(variant, AS_INTEGER(0, UINT8_MAX)),
        SAVED(audience, AS_CHOICE(AUDIENCE_NAMES)),
        SAVED(priority, AS_INTEGER(INT32_MIN, INT32_MAX)),
    };
    LineEvent saying = speaker->saying;
    for (ArchiveList list = archive_list(archive, "saying", saying.speaker != NO_ACTOR, 1); archive_next(&list);) {
        archive_fields(archive, ROWS, COUNT_OF(ROWS), &saying);
        if (archive_has_loaded(archive)) {
            speaker->saying = saying;
            speaker->saying.speaker = id;
        }
    }
}

static void archive_speaker(const Sim *sim, Archive *archive, ActorId id)
{
    typedef Speaker Self;
    static const SavedField ROWS[] = {
        SAVED(busy_until_s, AS_TIME), SAVED(disturbed_s, AS_TIME), SAVED(speech_tick, AS_TICK),
        SAVED(random, AS_BITS),       SAVED_APART(saying),         SAVED_APART(cooldowns_s),
    };
    Speaker *speaker = &voice_of(sim, id)->speaker;
    ARCHIVE_FIELDS(archive, ROWS, speaker);
    archive_saying(archive, speaker, id);
    uint32_t count = sim->world->mix.lines.count;
    for (ArchiveList lines = archive_by_name(archive, "cooldowns", "lines", count); archive_next(&lines);) {
        ARCHIVE_CHANGED(archive, "until_s", speaker->cooldowns_s[lines.index], 0, AS_TIME);
    }
}

// They speak in the order of their list, so the load makes that afresh. Whom a patch gave a character comes last.
static void archive_speakers(Sim *sim, Archive *archive)
{
    IdArray *speakers = &sim->mix->speakers;
    while (archive_is_loading(archive) && speakers->count > 0) {
        Speaker *speaker = &voice_of(sim, speakers->items[--speakers->count])->speaker;
        free(speaker->cooldowns_s);
        speaker->cooldowns_s = NULL;
    }
    uint32_t present = 0;
    for (uint32_t i = 0; i < speakers->count; i++) {
        present += actor_find(sim, speakers->items[i]) != NULL;
    }
    uint32_t next = 0;
    for (ArchiveList list = archive_list(archive, "speakers", present, sim->slot_count); archive_next(&list);) {
        ActorId id = NO_ACTOR;
        while (!archive_is_loading(archive) && !actor_find(sim, id)) {
            id = speakers->items[next++];
        }
        ARCHIVE_VALUE(archive, "actor", id, AS_ACTOR);
        if (actor_find(sim, id)) {
            dialogue_list_speaker(sim, actor_get(sim, id));
            archive_speaker(sim, archive, id);
        }
    }
    for (const Actor *actor = NULL; archive_is_loading(archive) && (actor = sim_next_actor(sim, actor));) {
        dialogue_add_speaker(sim, actor);
    }
}

static void archive_prompt(Archive *archive, void *value)
{
    typedef PendingLine Self;
    static const SavedField ROWS[] = {
        SAVED(trigger, AS_CHOICE(TRIGGER_NAMES)),
        SAVED(speaker, AS_ACTOR),
        SAVED(subject, AS_ACTOR),
        SAVED(addressee, AS_ACTOR),
        SAVED(from_s, AS_TIME),
        SAVED(until_s, AS_TIME),
        SAVED_APART(key),
    };
    PendingLine *prompt = value;
    ARCHIVE_FIELDS(archive, ROWS, prompt);
    ARCHIVE_VALUE(archive, "key", prompt->key, AS_NAME(prompt->trigger == TRIGGER_CUE ? "cues" : "lines"));
}

// ---- The whole ----

static void archive_voice(Sim *sim, Actor *actor, Archive *archive)
{
    typedef MixActorState Self;
    static const SavedField ROWS[] = {
        SAVED(character_given, AS_FLAG),
        SAVED(script, AS_GROUP(archive_script)),
        SAVED(aim, AS_DIRECTION),
        SAVED(aimed_s, AS_TIME),
        SAVED(ultimate_s, AS_NUMBER),
        SAVED_APART(listener),
        SAVED_APART(speaker),
        SAVED_APART(drive),
    };
    MixActorState *voice = voice_of(sim, actor->id);
    ARCHIVE_FIELDS(archive, ROWS, voice);
    saving_settings(archive, command_table(COMMAND_DRIVE), &voice->drive);
    if (voice->character_given) {
        ARCHIVE_VALUE(archive, "character", actor->character, AS_NAME("characters"));
    }
}

void mix_archive(Sim *sim, Archive *archive)
{
    typedef Mix Self;
    static const SavedField ROWS[] = {
        SAVED(all_have_news, AS_FLAG),
        SAVED(somebody_left, AS_FLAG),
        SAVED_GROWING(prompts, AS_GROUP(archive_prompt)),
        SAVED_APART(voices),
        SAVED_APART(speakers),
        SAVED_APART(last_variants),
        NOT_SAVED(stopped),
    };
    ARCHIVE_FIELDS(archive, ROWS, sim->mix);
    saving_actors(sim, archive, "voices", KIND_ANY, archive_voice);
    saving_actors(sim, archive, "listeners", KIND_PLAYER, archive_listener);
    archive_speakers(sim, archive);
    const DialogueLine *lines = sim->world->mix.lines.items;
    for (ArchiveList list = archive_by_name(archive, "lines", "lines", sim->world->mix.lines.count);
         archive_next(&list);) {
        ARCHIVE_CHANGED(archive, "last_variant", sim->mix->last_variants[list.index], 0,
                        AS_INTEGER(0, lines[list.index].variants - 1));
    }
}
