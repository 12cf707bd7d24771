#include "sim/sound/pool.h"

#include "sim/props/props.h"
#include "sim/retune.h"
#include "sim/sound/seeds.h"

#include <assert.h>

enum {
    MAX_RUNNING_PER_ACTOR = 16
};

static float gain_db(float multiplier)
{
    return db_from_amplitude(max_f(multiplier, 1e-10F));
}

Sound sound_placed(const Sim *sim, const Actor *cause, int32_t kind, Vec3 at)
{
    assert((uint32_t)kind < sim->world->sounds.count);
    bool is_prop = cause && cause->prop;
    const Actor *culprit = is_prop ? blame_culprit(sim, cause) : cause;
    return (Sound){.kind = kind,
                   .emitter = cause ? cause->id : NO_ACTOR,
                   .detached = true,
                   .at = at,
                   .level_db = sim->world->sounds.items[kind].level_db,
                   .surface = NO_NAME,
                   .culprit = culprit ? culprit->id : NO_ACTOR,
                   .distracts = is_prop && cause->prop->distraction && !props_is_settling(sim, cause)};
}

Sound sound_from(const Sim *sim, const Actor *emitter, int32_t kind)
{
    Sound sound = sound_placed(sim, emitter, kind, actor_chest(emitter));
    sound.detached = false;
    sound.gait = emitter->gait;
    sound.speed_m_per_s = vec3_length(emitter->velocity);
    sound.ignore_reason = emitter->detectable[EARSHOT_HEARING] ? IGNORE_NONE : IGNORE_UNDETECTABLE;
    if (emitter->prop) {
        sound.level_db += gain_db(emitter->prop->volume);
        sound.detection_gain_db = gain_db(emitter->prop->detection_multiplier) - gain_db(emitter->prop->volume);
    }
    return sound;
}

bool sound_always_masks(const Sim *sim, const Sound *sound)
{
    return sound->running || sound->level_db + sound->detection_gain_db >= sim->world->noise.class_db[EARSHOT_LOUD];
}

static SoundEvent describe(const Sound *sound)
{
    return (SoundEvent){sound->emitter, sound->kind, sound->at,      sound->level_db,
                        sound->surface, sound->blow, sound->running, sound->game_id};
}

static void report(Sim *sim, EventKind kind, const Sound *sound)
{
    sim_emit(sim, &(Event){kind, .sound = describe(sound)});
}

// By the kind's importance, and then by whole decibels.
static uint32_t rank_of(const Sim *sim, const Sound *sound)
{
    float level_db = sound->level_db + max_f(sound->detection_gain_db, 0);
    return (uint32_t)sound_kind(sim, sound)->importance << 8 | (uint32_t)clamp_f(level_db, 0, 255);
}

// In a flood most sounds share the lowest rank, so going on from the last find is quick.
static LiveSound *least_important(Sounds *pool)
{
    LiveSound *least = pool->items;
    for (uint32_t tried = 0; tried < pool->count; tried++) {
        pool->cursor = (pool->cursor + 1) % pool->count;
        least = pool->items[pool->cursor].rank < least->rank ? &pool->items[pool->cursor] : least;
        if (least->rank <= pool->floor_rank) {
            break;
        }
    }
    assert(least->rank >= pool->floor_rank);
    pool->floor_rank = least->rank;
    return least;
}

// Null where the new sound is the one to drop.
static LiveSound *find_room(Sim *sim, const Sound *sound)
{
    Sounds *pool = sim->sounds;
    if (pool->count < (uint32_t)sim->world->noise.max_sounds) {
        return &pool->items[pool->count++];
    }
    sim->scratch->counts.sounds_dropped++;
    LiveSound *least = least_important(pool);
    // Between equals, one that has been carried gives way.
    uint32_t rank = rank_of(sim, sound);
    if (rank < least->rank || (rank == least->rank && (least->turns == 0 || least->sound.running))) {
        report(sim, EVENT_SOUND_DROPPED, sound);
        return NULL;
    }
    report(sim, EVENT_SOUND_DROPPED, &least->sound);
    if (least->sound.running) {
        report(sim, EVENT_SOUND_STOPPED, &least->sound);
    }
    return least;
}

static void begin(Sim *sim, LiveSound *live, const Sound *sound, uint32_t serial, uint32_t seed)
{
    *live = (LiveSound){.sound = *sound, .rank = rank_of(sim, sound), .ends_s = INFINITY};
    live->sound.serial = serial;
    live->sound.seed = seed;
    sim->sounds->floor_rank = min_u32(sim->sounds->floor_rank, live->rank);
    report(sim, EVENT_SOUND, sound);
}

void sound_make(Sim *sim, const Sound *sound)
{
    assert(!sim->is_shared);
    sim->scratch->counts.sounds++;
    LiveSound *live = find_room(sim, sound);
    if (live) {
        begin(sim, live, sound, ++sim->sounds->serial, seeds_next(sim, sound));
    }
}

// A stopped sound stays in the pool until the end of the tick, and is carried no more.
static void stop(Sim *sim, LiveSound *live)
{
    assert(live->sound.running);
    report(sim, EVENT_SOUND_STOPPED, &live->sound);
    live->sound.running = false;
    live->ends_s = 0;
    live->due_s = INFINITY;
}

// `count` gets how many others the emitter has running, if there is none with the game_id.
static LiveSound *find_running(const Sim *sim, ActorId emitter, int32_t game_id, uint32_t *count)
{
    *count = 0;
    for (LiveSound *live = sim->sounds->items; live < END_OF(*sim->sounds); live++) {
        if (live->sound.running && live->sound.emitter == emitter) {
            if (live->sound.game_id == game_id) {
                return live;
            }
            ++*count;
        }
    }
    return NULL;
}

bool sound_start(Sim *sim, Sound sound, Error *error)
{
    uint32_t others;
    LiveSound *live = find_running(sim, sound.emitter, sound.game_id, &others);
    sound.running = true;
    if (live && (live->sound.kind != sound.kind || live->sound.level_db != sound.level_db)) {
        begin(sim, live, &sound, live->sound.serial, live->sound.seed);
    } else if (!live && others < MAX_RUNNING_PER_ACTOR) {
        sound_make(sim, &sound);
    } else if (!live) {
        return FAIL_FULL(error, "an actor has at most %d running sounds", MAX_RUNNING_PER_ACTOR);
    }
    return true;
}

bool sound_stop(Sim *sim, ActorId emitter, int32_t game_id)
{
    uint32_t others;
    LiveSound *live = find_running(sim, emitter, game_id, &others);
    if (live) {
        stop(sim, live);
    }
    return live;
}

bool sim_next_running_sound(const Sim *sim, uint32_t *cursor, SoundEvent *sound)
{
    while (*cursor < sim->sounds->count) {
        const Sound *candidate = &sim->sounds->items[(*cursor)++].sound;
        if (candidate->running) {
            *sound = describe(candidate);
            return true;
        }
    }
    return false;
}

void sounds_expire(Sim *sim)
{
    Sounds *pool = sim->sounds;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pool->count; i++) {
        if (pool->items[i].ends_s > sim->now_s + sim->tick_s) {
            pool->items[kept++] = pool->items[i];
        }
    }
    pool->count = kept;
}

static void stop_all_of(Sim *sim, Actor *actor)
{
    for (LiveSound *live = sim->sounds->items; live < END_OF(*sim->sounds); live++) {
        if (live->sound.running && live->sound.emitter == actor->id) {
            stop(sim, live);
        }
    }
}

// A running sound keeps the gain that the game gave it. The others will soon be over.
static void follow_settings(Sim *sim, LiveSound *live, float usual_before_db, bool varies_otherwise)
{
    Sound sound = live->sound;
    Sound usual = sound_from(sim, actor_get(sim, sound.emitter), sound.kind);
    sound.level_db = usual.level_db + (sound.level_db - usual_before_db);
    sound.detection_gain_db = usual.detection_gain_db;
    if (varies_otherwise || usual.level_db != usual_before_db ||
        sound.detection_gain_db != live->sound.detection_gain_db || rank_of(sim, &live->sound) != live->rank) {
        begin(sim, live, &sound, sound.serial, varies_otherwise ? seeds_next(sim, &sound) : sound.seed);
    }
}

void sound_restore(Sim *sim, const LiveSound *saved, float usual_db)
{
    LiveSound *live = find_room(sim, &saved->sound);
    if (live) {
        *live = *saved;
        sim->sounds->floor_rank = min_u32(sim->sounds->floor_rank, live->rank);
    }
    if (live && live->sound.running) {
        follow_settings(sim, live, usual_db, false);
    }
}

static void retune_running(Sim *sim, const WorldDef *before, LiveSound *live)
{
    const Actor *emitter = actor_get(sim, live->sound.emitter);
    const SoundKind *was = &before->sounds.items[live->sound.kind];
    const SoundKindMix *is = &sound_kind(sim, &live->sound)->mix;
    float usual_db = was->level_db + (emitter->prop ? gain_db(retune_prop_traits(sim, before, emitter)->volume) : 0);
    follow_settings(sim, live, usual_db, was->mix.fixed != is->fixed || was->mix.ultimate != is->ultimate);
}

static void retuned(Sim *sim, const WorldDef *before)
{
    for (LiveSound *live = sim->sounds->items; live < END_OF(*sim->sounds); live++) {
        if (live->sound.running) {
            retune_running(sim, before, live);
        }
    }
}

static void create(Sim *sim)
{
    sim->sounds = NEW(Sounds);
    sim->sounds->items = NEW_ARRAY(LiveSound, (size_t)sim->world->noise.max_sounds);
}

static void destroy(Sim *sim)
{
    free(sim->sounds->items);
    free(sim->sounds);
}

const SimModule SOUNDS_MODULE = {.create = create,
                                 .destroy = destroy,
                                 .removing = stop_all_of,
                                 .retuned = retuned,
                                 .saved_as = "sounds",
                                 .archive = sounds_archive};
