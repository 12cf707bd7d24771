// What a player is told about each sound that reaches them: the hint, and what to vary it by.
#include "sim/mix/acoustics.h"
#include "sim/mix/mix_state.h"
#include "sim/sound/seeds.h"
#include "sim/spatialise.h"

// A surface or footwear that is this much louder, or quieter, than usual counts as wholly hard, or soft.
#define HARDNESS_REACH_DB 8.0F
#define FULL_FORCE_N 2000.0F
#define PROP_KG_PER_M3 400.0F
#define USUAL_SHARE 0.5F
#define OUT_OF_EARSHOT_S 1.0 // a running sound that has not arrived for so long

static float hardness(float gain_db)
{
    return clamp_f(USUAL_SHARE + gain_db / (2 * HARDNESS_REACH_DB), 0, 1);
}

static float force_of(const Sound *sound, Category category)
{
    static const float OF_GAIT[GAIT_COUNT] = {
        [EARSHOT_GAIT_CROUCH] = 0.1F, [EARSHOT_GAIT_WALK] = USUAL_SHARE, [EARSHOT_GAIT_RUN] = 0.9F};
    if (category == EARSHOT_CATEGORY_FOOTSTEPS) {
        return OF_GAIT[sound->gait];
    }
    return sound->force_n > 0 ? sqrtf(min_f(sound->force_n / FULL_FORCE_N, 1)) : USUAL_SHARE;
}

static void describe_maker(const Sim *sim, const Actor *maker, const Sound *sound, PlayEvent *play)
{
    float *parameters = play->parameters;
    if (maker->traits) {
        play->footwear = play->category == EARSHOT_CATEGORY_FOOTSTEPS ? maker->traits->body.footwear : NO_NAME;
        parameters[EARSHOT_PARAMETER_WEIGHT] = maker->traits->body.weight_kg;
    } else {
        parameters[EARSHOT_PARAMETER_WEIGHT] = PROP_KG_PER_M3 * square_f(maker->prop->size_m) * maker->prop->size_m;
    }
    if (play->footwear != NO_NAME) {
        parameters[EARSHOT_PARAMETER_FOOTWEAR] = hardness(sim->world->footwear.items[play->footwear].gain_db);
    }
    if (sound->running) {
        const DriveCommand *drive = &voice_of(sim, maker->id)->drive;
        parameters[EARSHOT_PARAMETER_SPEED] =
            drive->speed_m_per_s >= 0 ? drive->speed_m_per_s : vec3_length(maker->velocity);
        parameters[EARSHOT_PARAMETER_FORCE] = drive->force;
        parameters[EARSHOT_PARAMETER_WEIGHT] =
            drive->weight_kg > 0 ? drive->weight_kg : parameters[EARSHOT_PARAMETER_WEIGHT];
    }
}

static PlayEvent describe(const Sim *sim, const Sound *sound)
{
    const SoundKindMix *kind = &sim->world->sounds.items[sound->kind].mix;
    const Actor *maker = actor_find(sim, sound->emitter);
    PlayEvent play = {
        .game_id = (uint32_t)sound->game_id,
        .instance = sound->running ? sound->serial : 0,
        .flags = (seeds_are_fixed(kind) ? EARSHOT_SOUND_FIXED : 0) | (kind->ultimate ? EARSHOT_SOUND_ULTIMATE : 0) |
                 (sound->running ? EARSHOT_SOUND_RUNNING : 0) |
                 (sound->detached || !maker ? EARSHOT_SOUND_DETACHED : 0) |
                 (sound->blow == EARSHOT_BLOW_SOFT ? EARSHOT_SOUND_SOFT : 0) |
                 (sound->under_way ? EARSHOT_SOUND_UNDER_WAY : 0),
        .seed = sound->seed,
        .category = kind->category,
        .kind = sound->kind,
        .recipe = seeds_are_fixed(kind) ? NO_NAME : kind->recipe,
        .surface = sound->surface,
        .footwear = NO_NAME,
        .level_db = sound->level_db,
        .parameters = {[EARSHOT_PARAMETER_SPEED] = sound->speed_m_per_s,
                       [EARSHOT_PARAMETER_FORCE] = force_of(sound, kind->category),
                       [EARSHOT_PARAMETER_SURFACE] = USUAL_SHARE,
                       [EARSHOT_PARAMETER_FOOTWEAR] = USUAL_SHARE},
        .door = sound->door,
    };
    if (sound->surface != NO_NAME) {
        play.parameters[EARSHOT_PARAMETER_SURFACE] =
            hardness(sim->world->level.materials.items[sound->surface].footstep_db);
    }
    if (maker && !sound->detached) {
        describe_maker(sim, maker, sound, &play);
    }
    return play;
}

// For an emitter that has no track: the listener itself, nobody, or one for which there was no room.
static Hint unranked_hint(const Sim *sim, const Actor *player, ActorId emitter_id)
{
    const Actor *emitter = actor_find(sim, emitter_id);
    return (Hint){
        .emitter = emitter_id,
        .bucket = emitter && emitter != player ? EARSHOT_BUCKET_CULL : EARSHOT_BUCKET_NONE,
        .relation = emitter ? mix_relation(sim, player, emitter) : EARSHOT_RELATION_NEUTRAL,
    };
}

static void add_line(const Sim *sim, const Actor *player, const Sound *sound, SimScratch *scratch)
{
    if (sound->kind != SOUND_SPEECH || !actor_find(sim, sound->emitter)) {
        return;
    }
    const Speaker *speaker = &voice_of(sim, sound->emitter)->speaker;
    if (speaker->saying.audience == EARSHOT_AUDIENCE_EARSHOT && speaker->speech_tick == sim->tick) {
        LineEvent line = speaker->saying;
        line.listener = player->id;
        ARRAY_PUSH(&scratch->events, (Event){EVENT_LINE, .line = line});
    }
}

static void play_sound(const Sim *sim, const Actor *player, const Reception *reception, SimScratch *scratch)
{
    const Sound *sound = reception->sound;
    MixListener *listener = voice_of(sim, player->id)->listener;
    uint32_t place = track_find(listener, sound->emitter);
    Track *track = place == NO_TRACK ? NULL : &listener->tracks[place];

    PlayEvent play = describe(sim, sound);
    play.listener = player->id;
    play.hint = track ? track->hint : unranked_hint(sim, player, sound->emitter);
    acoustics_set_route(&play.hint.acoustics, &reception->propagation);
    play.level_fade_db = fading_by_level_db(sim, player, reception);
    spatialise_sound(sim, &play, sound->at, attention_listener_walls(sim, player, spatialise_echo_is_noticed(&play)));
    if (sound->kind == SOUND_FOOTSTEP && play.hint.bucket == EARSHOT_BUCKET_CULL) {
        murmur_note_step(sim, listener);
    }
    if (play.flags & EARSHOT_SOUND_ULTIMATE) {
        bool own_side = play.hint.relation == EARSHOT_RELATION_ALLY || play.hint.relation == EARSHOT_RELATION_SELF;
        play.ultimate = own_side ? ULTIMATE_ALLY_LINE : ULTIMATE_ENEMY_LINE;
        play.flags |= own_side ? EARSHOT_SOUND_ALLY_LINE : 0;
        play.hint.importance = MAX_IMPORTANCE;
    }
    if (track && vec3_distance_squared(track->source, sound->at) == 0) {
        track->hint.acoustics = play.hint.acoustics;
    } else if (play_is_own_sound(&play)) {
        acoustics_set_own_room(&listener->own.acoustics, &reception->propagation);
    }
    ARRAY_PUSH(&scratch->events, (Event){EVENT_PLAY, .play = play});
    add_line(sim, player, sound, scratch);
}

static void remember_loop(const Sim *sim, MixListener *listener, const Sound *sound)
{
    uint32_t place = 0;
    while (place < listener->loop_count && listener->loops[place].instance != sound->serial) {
        place++;
    }
    if (place < MIX_MAX_LOOPS) {
        listener->loops[place] = (LoopingSound){sound->emitter, sound->kind, sound->game_id, sound->serial, sim->now_s};
        listener->loop_count = max_u32(listener->loop_count, place + 1);
    }
}

static bool has_ended(const Sim *sim, const LoopingSound *loop)
{
    for (uint32_t i = 0; i < sim->mix->stopped.count; i++) {
        if (sim->mix->stopped.items[i].emitter == loop->emitter &&
            sim->mix->stopped.items[i].game_id == loop->game_id) {
            return true;
        }
    }
    return sim->now_s - loop->heard_s > OUT_OF_EARSHOT_S;
}

void playback_stop_sounds(const Sim *sim, const Actor *player, SimScratch *scratch)
{
    MixListener *listener = voice_of(sim, player->id)->listener;
    for (uint32_t place = listener->loop_count; place-- > 0;) {
        const LoopingSound *loop = &listener->loops[place];
        if (!has_ended(sim, loop)) {
            continue;
        }
        const Hint *hint = mix_find_hint(sim, player->id, loop->emitter);
        Sound sound = {.kind = loop->kind, .emitter = loop->emitter, .game_id = loop->game_id, .surface = NO_NAME};
        PlayEvent stop = describe(sim, &sound);
        stop.listener = player->id;
        stop.instance = loop->instance;
        stop.flags |= EARSHOT_SOUND_STOPPED;
        stop.hint = hint ? *hint : listener->own;
        stop.hint.emitter = loop->emitter;
        ARRAY_PUSH(&scratch->events, (Event){EVENT_PLAY, .play = stop});
        listener->loops[place] = listener->loops[--listener->loop_count];
    }
}

void playback_start_sounds(const Sim *sim, const Actor *player, ReceptionList receptions, SimScratch *scratch)
{
    for (uint32_t i = 0; i < receptions.count; i++) {
        play_sound(sim, player, receptions.items[i], scratch);
        if (receptions.items[i]->sound->running) {
            remember_loop(sim, voice_of(sim, player->id)->listener, receptions.items[i]->sound);
        }
    }
}
