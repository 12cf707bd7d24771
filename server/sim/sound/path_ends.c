#include "sim/sound/path_ends.h"

#include "sim/sound/audibility.h"

#define WALKING_M_PER_S 0.3F
#define EAR_HEIGHT_M 1.65F

enum {
    FEWEST_SITES = 4096,
    MOST_SITES = 32768,
    SITES_PER_ACTOR = 2,
};

PathEnd path_end_near(const Sim *sim, const Actor *actor, Vec3 at)
{
    bool walks = vec3_length_squared(actor->velocity) > square_f(WALKING_M_PER_S);
    return (PathEnd){at, .is_rough = walks && !sim->config.no_shortcuts};
}

PathEnd path_end_of_ear(const Sim *sim, const Actor *listener)
{
    Vec3 ear = actor_eye(listener);
    return listener->kind == EARSHOT_KIND_NPC ? path_end(ear) : path_end_near(sim, listener, ear);
}

PathEnd path_end_of_sound(const Sim *sim, const Sound *sound)
{
    bool walks = sound->kind == SOUND_FOOTSTEP && sound->speed_m_per_s > WALKING_M_PER_S;
    bool is_rough = walks && !sim->config.no_shortcuts && !crowd_has_any(sim, audibility_groups(sim, sound));
    return (PathEnd){sound->at, is_rough, EAR_HEIGHT_M};
}

uint32_t path_ends_site_count(const Sim *sim)
{
    uint32_t count = FEWEST_SITES;
    while (count < min_u32(SITES_PER_ACTOR * sim->config.max_actors, MOST_SITES)) {
        count *= 2;
    }
    return count;
}

void path_ends_reset(const Sim *sim)
{
    for (uint32_t worker = 0; worker < workers_count(sim->config.workers); worker++) {
        propagator_keep_sites(sim->scratch[worker].propagator, path_ends_site_count(sim));
    }
}
