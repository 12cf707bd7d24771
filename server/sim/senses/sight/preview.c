#include "sim/senses/sight/preview.h"

#include "sim/senses/sight/view.h"

void sim_preview_sight(Sim *sim, const Actor *npc, const Vec3 *places, uint32_t count, bool *is_seen)
{
    Actor player = {.kind = EARSHOT_KIND_PLAYER,
                    .facing = {0, 0, 1},
                    .traits = &sim->world->archetypes.items[ARCHETYPE_PLAYER].traits,
                    .given_light = 1};
    SightView view = view_of(sim, npc, sim->scratch);
    for (uint32_t i = 0; i < count; i++) {
        if (!is_seen[i]) {
            SightReport report = {0};
            player.at = places[i];
            view_assess(&view, &player, false, &report);
            is_seen[i] = report.verdict == SIGHT_NOTICING;
        }
    }
}
