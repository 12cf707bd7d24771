// Carrying on when the level is swapped for a changed one.
#include "motion/state.h"

#include <assert.h>

enum {
    FOOTINGS_PER_TICK = 400, // each takes about ten rays
};

MotionLevel *motion_level_create(const Level *level, uint32_t worker_count)
{
    MotionLevel *made = NEW(MotionLevel);
    *made = (MotionLevel){
        .level = *level,
        .owns_navmesh = level->navmesh && level->def->doors.count > 0,
        .doors = passage_of_doors_at_start(level->def),
        .worker_count = worker_count,
    };
    if (made->owns_navmesh) {
        made->level.navmesh = navmesh_copy(level->navmesh);
    }
    if (level->navmesh) {
        made->searcher = nav_query_create(&made->level);
        for (uint32_t i = 0; i < worker_count; i++) {
            made->queries[i] = nav_query_create(&made->level);
        }
    }
    return made;
}

void motion_level_destroy(MotionLevel *level)
{
    if (!level) {
        return;
    }
    for (uint32_t i = 0; i < level->worker_count; i++) {
        nav_query_destroy(level->queries[i]);
    }
    nav_query_destroy(level->searcher);
    if (level->owns_navmesh) {
        navmesh_close(level->level.navmesh);
    }
    free(level->doors);
    free(level);
}

void motion_share_level(Motion *motion)
{
    MotionLevel *current = motion->current;
    assert(current->worker_count == motion->def.worker_count);
    for (uint32_t i = 0; i < current->worker_count; i++) {
        Terrain *terrain = &motion->moments[i].terrain;
        terrain->level = &current->level;
        terrain->doors = current->doors;
        terrain->query = current->queries[i];
    }
}

MotionLevel *motion_swap_level(Motion *motion, MotionLevel *next)
{
    MotionLevel *before = motion->current;
    motion->current = next;
    motion->searching_for = NOBODY;
    motion_share_level(motion);
    for (uint32_t rank = 0; rank < motion->present.count; rank++) {
        Walker *walker = &motion->walkers[motion->present.items[rank]];
        walker->doors = (DoorUse){.opening = NO_DOOR, .to_shut = NO_DOOR};
        walker->route.wants_search = false;
        walker->body.nav.polygon = 0;
        walker->body.ground = walker->body.ground == GROUND_NAVMESH ? GROUND_FLOOR : walker->body.ground;
        walker->body.footing_in_ticks = 1 + rank / FOOTINGS_PER_TICK;
    }
    return before;
}
