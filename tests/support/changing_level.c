#include "support/changing_level.h"

#include "sim/level_bakes.h"
#include "support/testing.h"

SimFixture game_open_walkable(const char *world_json)
{
    SimFixture fixture = {.world = test_world(world_json, WORLD_ALL)};
    fixture_restart(&fixture, NULL);
    return fixture;
}

void game_step(SimFixture *fixture, double seconds)
{
    for (long tick = lround(seconds * 30); tick > 0; tick--) {
        assert_true(sim_bake_in_step(fixture->sim, &(Error){0}));
        sim_step(fixture->sim);
    }
}

int32_t game_name(const SimFixture *fixture, const char *list, const char *name)
{
    return name_list_find(world_names(fixture->world->def, list), name, &(uint32_t){0});
}

void game_set_box(SimFixture *fixture, int32_t id, Bounds bounds, Vec3 shift)
{
    Box box = box_from_bounds(bounds);
    box.centre = vec3_add(box.centre, shift);
    fixture_apply(fixture, (Command){COMMAND_BOX, .box = {id, box, game_name(fixture, "materials", "concrete")}});
}

void game_remove_box(SimFixture *fixture, int32_t id)
{
    fixture_apply(fixture, (Command){COMMAND_REMOVE_BOX, .remove_box = {id}});
}

void game_place(SimFixture *fixture, int32_t id, const char *part, Vec3 at, float yaw_deg)
{
    PlaceCommand command = {.id = id, .part = game_name(fixture, "parts", part), .at = at, .yaw_deg = yaw_deg};
    fixture_apply(fixture, (Command){COMMAND_PLACE, .place = command});
}

Propagation game_hear(const SimFixture *fixture, Vec3 source, Vec3 ear)
{
    return sim_audibility(fixture->sim, SOUND_GUNSHOT, source, ARCHETYPE_GUARD, ear).propagation;
}

float game_loss_db(const SimFixture *fixture, Vec3 source, Vec3 ear)
{
    return game_hear(fixture, source, ear).loss_db.total[BAND_MID];
}
