// What a character might speak of: only what it perceives itself.
#include "sim/mix/mix_state.h"

#define IN_VIEW_COSINE 0.3F
#define BEHIND_COSINE (-0.3F)
#define ABOVE_M 2.5F
#define ABOVE_SINE 0.15F

enum {
    MAX_ENEMIES_SPOKEN_OF = 8
};

typedef struct Enemies {
    const Actor *items[MAX_ENEMIES_SPOKEN_OF];
    uint32_t count;
} Enemies;

static float cosine_off_gaze(const Actor *looker, const Actor *target)
{
    return vec3_dot(actor_gaze(looker), vec3_unit_or(vec3_sub(actor_eye(target), actor_eye(looker)), looker->facing));
}

static bool sees_clearly(const Sim *sim, const Actor *looker, const Actor *target)
{
    return sim_clear_view(sim, actor_eye(looker), actor_eye(target)) > 0.5F;
}

static void add_if_enemy(const Sim *sim, const Actor *speaker, const Actor *other, Enemies *enemies)
{
    if (other && other->life == EARSHOT_LIFE_AWAKE && enemies->count < MAX_ENEMIES_SPOKEN_OF &&
        sim_relation(sim, speaker, other) == RELATION_ENEMY) {
        enemies->items[enemies->count++] = other;
    }
}

static Enemies enemies_seen_by(const Sim *sim, const Actor *speaker)
{
    Enemies enemies = {.count = 0};
    const MixListener *listener = voice_of(sim, speaker->id)->listener;
    for (uint32_t i = 0; listener && i < listener->ranked_count; i++) {
        const Track *track = &listener->tracks[listener->by_rank[i]];
        const Actor *other = track->in_view ? actor_find(sim, track->hint.emitter) : NULL;
        if (other && cosine_off_gaze(speaker, other) > IN_VIEW_COSINE) {
            add_if_enemy(sim, speaker, other, &enemies);
        }
    }
    SightingList sightings = sim_sightings(sim, speaker->id);
    for (uint32_t i = 0; i < sightings.count; i++) {
        if (sightings.items[i].in_view && sightings.items[i].awareness >= 1) {
            add_if_enemy(sim, speaker, actor_find(sim, sightings.items[i].target), &enemies);
        }
    }
    return enemies;
}

static bool say(Sim *sim, LineTrigger trigger, const Actor *speaker, const Actor *subject, const Actor *addressee)
{
    return dialogue_say(sim, &(PendingLine){trigger, NO_NAME, speaker->id, subject->id, addressee->id, 0, 0});
}

static bool is_comrade(const Sim *sim, const Actor *speaker, const Actor *other)
{
    return other && other != speaker && other->life == EARSHOT_LIFE_AWAKE &&
           sim_relation(sim, speaker, other) == RELATION_ALLY;
}

static void warn_of_enemy_behind(Sim *sim, const Actor *speaker, const Actor *enemy)
{
    IdArray *near = &sim->scratch->near;
    sim_actors_near(sim, enemy->at, mix_settings(sim)->line_range_m, near);
    for (uint32_t i = 0; i < near->count; i++) {
        const Actor *ally = actor_find(sim, near->items[i]);
        if (is_comrade(sim, speaker, ally) && voice_of(sim, ally->id)->speaker.cooldowns_s &&
            cosine_off_gaze(ally, enemy) < BEHIND_COSINE && sees_clearly(sim, enemy, ally) &&
            say(sim, TRIGGER_ENEMY_BEHIND_ALLY, speaker, enemy, ally)) {
            return;
        }
    }
}

static bool is_above(const Actor *speaker, const Actor *enemy)
{
    float rise_m = enemy->at.y - speaker->at.y;
    return rise_m >= ABOVE_M && rise_m >= ABOVE_SINE * vec3_distance(enemy->at, speaker->at);
}

static bool is_at_ease(const Sim *sim, const Actor *actor)
{
    const Mind *mind = sim_mind(sim, actor->id);
    const MixActorState *voice = voice_of(sim, actor->id);
    return actor->character != NO_NAME && (!mind || mind->level == EARSHOT_IDLE) &&
           sim->now_s - voice->speaker.disturbed_s >= mix_settings(sim)->lull_s;
}

static void banter(Sim *sim, const Actor *speaker)
{
    IdArray *near = &sim->scratch->near;
    sim_actors_near(sim, speaker->at, mix_settings(sim)->line_range_m, near);
    const Actor *partner = NULL;
    uint32_t candidates = 0;
    for (uint32_t i = 0; i < near->count; i++) {
        const Actor *other = actor_find(sim, near->items[i]);
        if (is_comrade(sim, speaker, other) && is_at_ease(sim, other) &&
            random_below(&voice_of(sim, speaker->id)->speaker.random, ++candidates) == 0) {
            partner = other;
        }
    }
    if (partner && sees_clearly(sim, speaker, partner)) {
        say(sim, TRIGGER_LULL, speaker, partner, partner);
    }
}

void triggers_find(Sim *sim, const Actor *speaker)
{
    Enemies enemies = enemies_seen_by(sim, speaker);
    for (uint32_t i = 0; i < enemies.count; i++) {
        const Actor *enemy = enemies.items[i];
        voice_of(sim, speaker->id)->speaker.disturbed_s = sim->now_s;
        warn_of_enemy_behind(sim, speaker, enemy);
        if (is_above(speaker, enemy)) {
            say(sim, TRIGGER_ENEMY_ABOVE, speaker, enemy, speaker);
        }
        say(sim, TRIGGER_ENEMY_SEEN, speaker, enemy, speaker);
    }
    if (is_at_ease(sim, speaker)) {
        banter(sim, speaker);
    }
}
