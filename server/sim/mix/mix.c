#include "sim/crowd.h"
#include "sim/mix/mix_state.h"
#include "sim/sound/dispatch.h"

#include <assert.h>

// With no news, scores only fade.
#define REVIEW_S 0.25F

static void create(Sim *sim)
{
    Mix *mix = sim->mix = NEW(Mix);
    mix->voices = NEW_ARRAY(MixActorState, sim->config.max_actors);
    mix->last_variants = NEW_ARRAY(int32_t, sim->world->mix.lines.count + 1);
    dispatch_thin_steps(sim, murmur_hides_step);
}

static void release(MixActorState *voice)
{
    free(voice->listener);
    free(voice->speaker.cooldowns_s);
    *voice = (MixActorState){0};
}

static void destroy(Sim *sim)
{
    Mix *mix = sim->mix;
    for (uint32_t index = 0; index < sim->slot_count; index++) {
        release(&mix->voices[index]);
    }
    free(mix->voices);
    free(mix->last_variants);
    ARRAY_FREE(&mix->stopped);
    ARRAY_FREE(&mix->speakers);
    ARRAY_FREE(&mix->prompts);
    free(mix);
}

static void changed(Sim *sim, Actor *actor)
{
    if (!voice_of(sim, actor->id)->character_given) {
        actor->character = actor->traits ? actor->traits->mix.character : NO_NAME;
    }
    dialogue_add_speaker(sim, actor);
}

static MixListener *listener_create(const Actor *player)
{
    MixListener *listener = NEW(MixListener);
    listener->own = (Hint){
        .emitter = player->id,
        .bucket = EARSHOT_BUCKET_NONE,
        .relation = EARSHOT_RELATION_SELF,
        .acoustics = {.apparent_at = actor_eye(player),
                      .reflected_loss_db = -SILENT_DB,
                      .low_pass_hz = OPEN_LOW_PASS_HZ,
                      .high_pass_hz = OPEN_HIGH_PASS_HZ},
    };
    return listener;
}

static void spawned(Sim *sim, Actor *actor)
{
    *voice_of(sim, actor->id) = (MixActorState){
        .aimed_s = LONG_AGO_S,
        .drive = {.speed_m_per_s = -1, .force = 0.5F},
        .listener = actor->kind == EARSHOT_KIND_PLAYER ? listener_create(actor) : NULL,
    };
    changed(sim, actor);
}

static void removing(Sim *sim, Actor *actor)
{
    release(voice_of(sim, actor->id));
    sim->mix->somebody_left = true;
}

const SimModule MIX_MODULE = {.create = create,
                              .destroy = destroy,
                              .spawned = spawned,
                              .removing = removing,
                              .changed = changed,
                              .saved_as = "mix",
                              .archive = mix_archive};

static void read_events(Sim *sim)
{
    sim->mix->stopped.count = 0;
    for (uint32_t i = 0; i < sim->events.count; i++) {
        const Event *event = &sim->events.items[i];
        if (event->kind == EVENT_SOUND_STOPPED) {
            ARRAY_PUSH(&sim->mix->stopped, event->sound_stopped);
        } else if (event->kind == EVENT_ALERT) {
            attention_find_hunters(sim, event->alert.npc);
        } else if (event->kind == EVENT_FOCUS) {
            attention_find_hunters(sim, event->focus.npc);
        }
    }
}

static bool has_lost_an_emitter(const Sim *sim, const MixListener *listener)
{
    for (uint32_t place = 0; sim->mix->somebody_left && place < listener->count; place++) {
        if (!actor_find(sim, listener->emitters[place])) {
            return true;
        }
    }
    return false;
}

static void prefetch_listener(const Sim *sim, ActorId player)
{
    const MixListener *listener = voice_of(sim, player)->listener;
    prefetch(listener, offsetof(MixListener, loops));
    receptions_prefetch(sound_receptions(sim, player));
}

// A listener's tracks fill 25 kB, and a thousand listeners' are never in the cache.
static void prefetch_tracks(const Sim *sim, const Actor *player, ReceptionList receptions)
{
    const MixListener *listener = voice_of(sim, player->id)->listener;
    for (uint32_t i = 0; i < receptions.count; i++) {
        ActorId emitter = receptions.items[i]->sound->emitter;
        uint32_t place = track_find(listener, emitter);
        prefetch(&listener->tracks[place % MIX_MAX_HINTS], sizeof(Track));
        actor_prefetch_mind(sim, emitter);
    }
    if (is_turn_of(sim, player, REVIEW_S) || is_turn_of(sim, player, SURVEY_S)) {
        for (uint32_t place = 0; place < listener->count; place++) {
            actor_prefetch(sim, listener->emitters[place]);
            __builtin_prefetch(&voice_of(sim, listener->emitters[place])->script);
        }
    }
}

// Ranking comes between hearing and playing, so a sound is played by the hint that it brought about.
static void mix_for_player(const Sim *sim, uint32_t item, SimScratch *scratch)
{
    const IdArray *players = crowd_players_by_place(sim);
    if (item + 1 < players->count) {
        prefetch_listener(sim, players->items[item + 1]);
    }
    const Actor *player = actor_get(sim, players->items[item]);
    const MixListener *listener = voice_of(sim, player->id)->listener;
    ReceptionList receptions = sound_receptions(sim, player->id);
    prefetch_tracks(sim, player, receptions);
    listening_take_sounds(sim, player, receptions);
    if (listener->surveys == 0 || is_turn_of(sim, player, SURVEY_S)) {
        survey_emitters(sim, player, scratch);
    }
    survey_new_emitters(sim, player, scratch);
    bool reviews = sim->mix->all_have_news || is_turn_of(sim, player, REVIEW_S) || has_lost_an_emitter(sim, listener);
    if (reviews) {
        tracks_review(sim, player, scratch);
    }
    tracks_rank(sim, player, reviews, scratch);
    playback_stop_sounds(sim, player, scratch);
    playback_start_sounds(sim, player, receptions, scratch);
}

void mix_step(Sim *sim)
{
    Mix *mix = sim->mix;
    read_events(sim);
    sim_share(sim, crowd_players_by_place(sim)->count, mix_for_player);
    dialogue_step(sim);
    mix->all_have_news = mix->somebody_left = false;
}

static const MixListener *listener_of(const Sim *sim, ActorId id)
{
    return actor_find(sim, id) ? voice_of(sim, id)->listener : NULL;
}

uint32_t mix_hint_count(const Sim *sim, ActorId listener)
{
    const MixListener *found = listener_of(sim, listener);
    return found ? found->ranked_count + 1 : 0;
}

const Hint *mix_hint(const Sim *sim, ActorId listener, uint32_t place)
{
    const MixListener *found = listener_of(sim, listener);
    assert(found && place <= found->ranked_count);
    return place < found->ranked_count ? &found->tracks[found->by_rank[place]].hint : &found->own;
}

static const Track *find_track(const Sim *sim, ActorId listener, ActorId emitter)
{
    const MixListener *found = listener_of(sim, listener);
    uint32_t place = found ? track_find(found, emitter) : NO_TRACK;
    return place == NO_TRACK ? NULL : &found->tracks[place];
}

const Hint *mix_find_hint(const Sim *sim, ActorId listener, ActorId emitter)
{
    if (listener == emitter && listener_of(sim, listener)) {
        return &listener_of(sim, listener)->own;
    }
    const Track *track = find_track(sim, listener, emitter);
    return track ? &track->hint : NULL;
}

const Reflections *mix_listener_walls(const Sim *sim, ActorId listener)
{
    return &voice_of(sim, listener)->listener->walls;
}

bool mix_explain(const Sim *sim, ActorId listener, ActorId emitter, float points[FACTOR_COUNT])
{
    const Track *track = find_track(sim, listener, emitter);
    for (Factor factor = 0; track && factor < FACTOR_COUNT; factor++) {
        points[factor] = importance_factor_points(sim, track, factor);
    }
    return track != NULL;
}
