#include "match/governor.h"

#define OVERLOADED 0.9F
#define AT_EASE 0.6F
#define IDLE 0.25F // so little that no step down can be a mistake
#define LOAD_MEMORY_S 0.15F
// One pause of the whole process, however long, is no overload.
#define MOST_LOAD_OF_A_TICK 2.0F
#define TO_TAKE_EFFECT_S 0.2
#define EASE_BEFORE_LOWERING_S 1.0
#define RELAPSE_S 3.0

enum {
    MOST_RELAPSES = 4
};

static void set_strain(Sim *sim, int32_t level)
{
    sim_apply(sim, &(Command){COMMAND_STRAIN, .strain = {level}}, &(Error){0});
}

// Each relapse doubles the wait before the next try, or a steady overload would stutter every second.
static void raise_strain(Governor *governor, Sim *sim)
{
    double now_s = sim_time_s(sim);
    if (governor->lowered_s > governor->raised_s) {
        bool relapsed = now_s - governor->lowered_s < RELAPSE_S;
        governor->relapses = relapsed ? min_u32(governor->relapses + 1, MOST_RELAPSES) : 0;
    }
    governor->raised_s = now_s;
    set_strain(sim, sim_strain(sim) + 1);
}

void governor_note(Governor *governor, Sim *sim, double work_s)
{
    double now_s = sim_time_s(sim);
    float tick_hz = (float)sim_config(sim)->tick_hz;
    float load = min_f((float)work_s * tick_hz, MOST_LOAD_OF_A_TICK);
    governor->load = lerp_f(governor->load, load, 1 / (1 + LOAD_MEMORY_S * tick_hz));
    governor->busy_s = governor->load > AT_EASE ? now_s : governor->busy_s;

    double wait_s = EASE_BEFORE_LOWERING_S * (governor->load < IDLE ? 1 : 1 << governor->relapses);
    if (governor->load > OVERLOADED && sim_strain(sim) < STRAIN_MOST &&
        now_s - governor->raised_s >= TO_TAKE_EFFECT_S) {
        raise_strain(governor, sim);
    } else if (sim_strain(sim) > 0 && now_s - fmax(governor->busy_s, governor->lowered_s) >= wait_s) {
        governor->lowered_s = now_s;
        set_strain(sim, sim_strain(sim) - 1);
    }
}
