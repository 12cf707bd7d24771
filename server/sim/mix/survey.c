// What a listener learns between sounds, by looking round twice a second.
#include "sim/mix/acoustics.h"
#include "sim/mix/attention.h"
#include "sim/spatialise.h"

#include <string.h>

enum {
    CULLED_SURVEYED_ONE_IN = 4,
    STRANGERS_PER_SURVEY = 12,
    ROOM_LEFT_FOR_SOUNDS = 16,
};

static void survey(const Attention *on, bool clear, SimScratch *scratch)
{
    const MixSettings *settings = mix_settings(on->sim);
    Track *track = on->track;
    track->hint.relation = mix_relation(on->sim, on->player, on->emitter);
    attention_exchange_looks(on, clear);
    note(on, FACTOR_HUNTING_ME, attention_hunting_strength(sim_mind(on->sim, on->emitter->id), on->player->id));

    if (track->in_view && on->emitter->life != EARSHOT_LIFE_AWAKE) {
        memset(track->memories, 0, sizeof track->memories); // whoever is seen to be down is no danger
        track->remembered = 0;
    }

    // Its own sounds keep a noisy emitter's route fresh, and a culled one is not worth a search round corners.
    bool quiet = on->sim->now_s - track->heard_s >= SURVEY_S;
    bool watched = track->in_view && on->emitter->kind != EARSHOT_KIND_PROP &&
                   on->emitter->life == EARSHOT_LIFE_AWAKE &&
                   vec3_distance(on->emitter->at, on->player->at) <= settings->notice_m;
    if (quiet && (watched || track->hint.bucket != EARSHOT_BUCKET_CULL || track->route_m < 0)) {
        track->source = watched ? actor_chest(on->emitter) : track->source;
        attention_refresh_route(on, scratch);
    }
    if (watched) {
        track->known_s = on->sim->now_s;
        note(on, FACTOR_NEAR, importance_nearness(settings, track->route_m));
    }
}

// Tries a few of the characters nearby, and others the next time.
static void notice_strangers(const Sim *sim, const Actor *player, MixListener *listener, SimScratch *scratch)
{
    sim_actors_near(sim, player->at, mix_settings(sim)->notice_m, &scratch->near);
    uint32_t tries = 0;
    for (uint32_t i = 0; i < scratch->near.count && tries < STRANGERS_PER_SURVEY; i++) {
        uint32_t turn = (i + listener->surveys * STRANGERS_PER_SURVEY) % scratch->near.count;
        const Actor *stranger = actor_find(sim, scratch->near.items[turn]);
        if (!stranger || stranger == player || stranger->kind == EARSHOT_KIND_PROP ||
            stranger->life != EARSHOT_LIFE_AWAKE || !attention_could_see(sim, player, stranger) ||
            track_find(listener, stranger->id) != NO_TRACK) {
            continue;
        }
        tries++;
        if (attention_has_line_to(sim, player, stranger)) {
            Attention on = attend(sim, player, stranger, track_open(sim, player, stranger, 0));
            survey(&on, true, scratch);
        }
    }
}

void survey_emitters(const Sim *sim, const Actor *player, SimScratch *scratch)
{
    MixListener *listener = voice_of(sim, player->id)->listener;
    listener->surveys++;
    for (uint32_t place = 0; place < listener->count; place++) {
        Attention on = attend(sim, player, actor_find(sim, listener->emitters[place]), place);
        bool due = on.track->hint.bucket != EARSHOT_BUCKET_CULL || listener->count <= STRANGERS_PER_SURVEY ||
                   (place + listener->surveys) % CULLED_SURVEYED_ONE_IN == 0;
        if (on.emitter && due) {
            survey(&on, attention_has_line_to(sim, player, on.emitter), scratch);
        }
    }
    if (listener->count + STRANGERS_PER_SURVEY + ROOM_LEFT_FOR_SOUNDS <= MIX_MAX_HINTS) {
        notice_strangers(sim, player, listener, scratch);
    }
    listener->own.acoustics.apparent_at = actor_eye(player);
    spatialise_echoes(&listener->own.acoustics, attention_listener_walls(sim, player, true), NULL, mix_settings(sim));
}

void survey_new_emitters(const Sim *sim, const Actor *player, SimScratch *scratch)
{
    const MixListener *listener = voice_of(sim, player->id)->listener;
    for (uint64_t rest = listener->touched; rest; rest &= rest - 1) {
        uint32_t place = (uint32_t)__builtin_ctzll(rest);
        Attention on = attend(sim, player, actor_find(sim, listener->emitters[place]), place);
        if (on.emitter && on.track->route_m < 0) {
            survey(&on, attention_has_line_to(sim, player, on.emitter), scratch);
        }
    }
}
