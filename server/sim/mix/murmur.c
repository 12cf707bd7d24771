// A crowd's culled footsteps blend into a murmur, which sounds the same with fewer of them. So most are never carried.
#include "sim/mix/mix_state.h"

// At least so many culled steps are played, and one of each walker this often.
#define MURMUR_STEPS_PER_S 10.0
#define WALKER_EVERY_S 1.0
#define BURST_S 0.3
// A mix that plays them louder than this needs them all.
#define LOUDEST_GAIN_DB (-15.0F)

void murmur_note_step(const Sim *sim, MixListener *listener)
{
    listener->murmurs_until_s =
        fmin(fmax(listener->murmurs_until_s, sim->now_s) + 1 / MURMUR_STEPS_PER_S, sim->now_s + 2 * BURST_S);
}

static float lowest_ranked_score(const MixListener *listener)
{
    float lowest = INFINITY;
    for (const RankEntry *standing = listener->standings; standing < listener->standings + listener->count;
         standing++) {
        lowest = standing->bucket < EARSHOT_BUCKET_CULL ? min_f(lowest, standing->score) : lowest;
    }
    return lowest;
}

// No route is shorter than the straight line, and a newcomer needs a lead to be ranked.
static bool could_be_ranked(const Sim *sim, const MixListener *listener, uint32_t place, float direct_m)
{
    const MixSettings *settings = mix_settings(sim);
    float nearer =
        importance_nearness(settings, direct_m) - importance_nearness(settings, listener->tracks[place].route_m);
    float score = listener->standings[place].score + settings->factors[FACTOR_NEAR].weight * max_f(nearer, 0);
    return score > lowest_ranked_score(listener) + settings->hysteresis / 2;
}

bool murmur_hides_step(const Sim *sim, const Actor *player, const Sound *step, float direct_m)
{
    const MixListener *listener = voice_of(sim, player->id)->listener;
    const CategorySettings *mixed = &mix_settings(sim)->categories[sim->world->sounds.items[step->kind].mix.category];
    if (listener->murmurs_until_s < sim->now_s + BURST_S || mixed->gain_db[EARSHOT_BUCKET_CULL] > LOUDEST_GAIN_DB) {
        return false;
    }
    uint32_t place = track_find(listener, step->emitter);
    return place != NO_TRACK && listener->standings[place].bucket == EARSHOT_BUCKET_CULL &&
           sim->now_s - listener->tracks[place].heard_s < WALKER_EVERY_S &&
           !could_be_ranked(sim, listener, place, direct_m);
}
