#include "map/cover.h"

#include "plan/field.h"
#include "sim/senses/sight/preview.h"

#include <string.h>

#define INSTANTS_PER_S 2
#define TOLERANCE 8.0F

enum {
    MOST_GLANCES = 4000,
    MEASUREMENTS = 50000,
};

static void note_glances(CoverRun *cover)
{
    for (const Actor *npc = NULL; (npc = sim_next_actor(cover->sim, npc));) {
        if (npc->kind == EARSHOT_KIND_NPC && actor_can_sense(npc, EARSHOT_SIGHT, sim_time_s(cover->sim))) {
            ARRAY_PUSH(&cover->samples, (GuardSample){cover->instants, *npc});
        }
    }
    for (uint32_t door = 0; door < sim_world(cover->sim)->level.doors.count; door++) {
        ARRAY_PUSH(&cover->doors_open, sim_door(cover->sim, door).open);
    }
    cover->instants++;
}

CoverRun cover_run(Sim *sim, double seconds)
{
    CoverRun cover = {.sim = sim};
    note_glances(&cover);
    uint32_t instants = min_u32((uint32_t)(seconds * INSTANTS_PER_S), MOST_GLANCES / max_u32(cover.samples.count, 1));
    for (uint32_t instant = 1; instant < instants; instant++) {
        while (sim_time_s(sim) < seconds * instant / instants) {
            sim_step(sim);
        }
        note_glances(&cover);
    }
    return cover;
}

void cover_free(CoverRun *cover)
{
    ARRAY_FREE(&cover->samples);
    ARRAY_FREE(&cover->doors_open);
}

static void set_doors(const CoverRun *cover, uint32_t instant)
{
    uint32_t count = sim_world(cover->sim)->level.doors.count;
    for (uint32_t door = 0; door < count; door++) {
        DoorCommand move = {(int32_t)door, cover->doors_open.items[instant * count + door], .silent = true};
        sim_apply(cover->sim, &(Command){COMMAND_DOOR, .door = move}, &(Error){0});
    }
}

static void measure_cover(void *user, const Vec3 *places, uint32_t count, GaugeReading *readings)
{
    const CoverRun *cover = user;
    bool *is_seen = NEW_ARRAY(bool, count);
    const GuardSample *sample = cover->samples.items;
    for (uint32_t instant = 0; instant < cover->instants; instant++) {
        set_doors(cover, instant);
        memset(is_seen, 0, count * sizeof *is_seen);
        for (; sample < END_OF(cover->samples) && sample->instant == instant; sample++) {
            sim_preview_sight(cover->sim, &sample->npc, places, count, is_seen);
        }
        for (uint32_t i = 0; i < count; i++) {
            readings[i].value += (float)is_seen[i];
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        readings[i].value = readings[i].value > 0 ? max_f(100 * readings[i].value / (float)cover->instants, 1) : 0;
    }
    free(is_seen);
}

uint8_t *cover_shares(CoverRun *cover, const Grid *grid, const Storey *storey)
{
    return field_measure(grid, storey, &(Gauge){measure_cover, cover, TOLERANCE, MEASUREMENTS});
}
