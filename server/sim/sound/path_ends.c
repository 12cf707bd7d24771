#include "sim/sound/path_ends.h"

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
    return path_end_near(sim, listener, actor_eye(listener));
}

PathEnd path_end_of_sound(const Sim *sim, const Sound *sound)
{
    bool walks = sound->kind == SOUND_FOOTSTEP && sound->speed_m_per_s > WALKING_M_PER_S;
    return (PathEnd){sound->at, walks && !sim->config.no_shortcuts, EAR_HEIGHT_M};
}

void path_ends_reset(const Sim *sim, Propagator *propagator)
{
    uint32_t count = FEWEST_SITES;
    while (count < min_u32(SITES_PER_ACTOR * sim->config.max_actors, MOST_SITES)) {
        count *= 2;
    }
    propagator_keep_sites(propagator, count);
}
