#include "map/cover.h"

#include "plan/field.h"

#define CHEST_M 1.3F
#define INSTANTS_PER_S 2
#define TOLERANCE 8.0F

enum {
    MOST_GLANCES = 4000,
    MEASUREMENTS = 50000,
};

static void note_glances(Watch *watch)
{
    for (const Actor *npc = NULL; (npc = sim_next_actor(watch->sim, npc));) {
        if (npc->kind == ACTOR_NPC && actor_can_sense(npc, SENSE_SIGHT, sim_time_s(watch->sim))) {
            ARRAY_PUSH(&watch->glances, (Glance){watch->instants, actor_frame(npc), &npc->traits->sight});
        }
    }
    watch->instants++;
}

Watch watch_guards(Sim *sim, double seconds)
{
    Watch watch = {.sim = sim};
    note_glances(&watch);
    uint32_t instants = min_u32((uint32_t)(seconds * INSTANTS_PER_S), MOST_GLANCES / max_u32(watch.glances.count, 1));
    for (uint32_t instant = 1; instant < instants; instant++) {
        while (sim_time_s(sim) < seconds * instant / instants) {
            sim_step(sim);
        }
        note_glances(&watch);
    }
    return watch;
}

void watch_free(Watch *watch)
{
    ARRAY_FREE(&watch->glances);
}

static bool is_in_field(const Glance *glance, Vec3 point)
{
    const SightSettings *sight = glance->sight;
    Vec3 line = vec3_sub(point, glance->frame.origin);
    float distance_m = vec3_length(line);
    if (distance_m > sight->range_m) {
        return false;
    }
    float aside = atan2f(fabsf(vec3_dot(line, glance->frame.left)), vec3_dot(line, glance->frame.ahead));
    float rise_m = fabsf(vec3_dot(line, glance->frame.up));
    return aside <= radians_from_degrees(sight->fov_deg / 2) &&
           rise_m <= distance_m * sinf(radians_from_degrees(sight->vertical_fov_deg / 2));
}

static float measure_cover(void *user, Vec3 at)
{
    const Watch *watch = user;
    Vec3 chest = vec3_raised(at, CHEST_M);
    uint32_t watched = 0;
    uint32_t next_instant = 0;
    for (const Glance *glance = watch->glances.items; glance < END_OF(watch->glances); glance++) {
        if (glance->instant >= next_instant && is_in_field(glance, chest) &&
            (glance->sight->x_ray || sim_clear_view(watch->sim, glance->frame.origin, chest) > 0)) {
            watched++;
            next_instant = glance->instant + 1;
        }
    }
    return watched > 0 ? max_f(100.0F * (float)watched / (float)watch->instants, 1) : 0;
}

uint8_t *watch_cover(Watch *watch, const Grid *grid, const Storey *storey)
{
    return field_measure(grid, storey, &(Gauge){measure_cover, watch, TOLERANCE, MEASUREMENTS});
}
