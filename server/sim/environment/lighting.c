#include "sim/environment/lighting.h"

#include "sim/environment/placement_state.h"
#include "sim/environment/zones.h"
#include "sim/retune.h"
#include "sim/saving/hooks.h"

#include <assert.h>
#include <string.h>

enum {
    MAX_GAME_LIGHTS = 4096
};

#define CELL_M 12.0F

typedef struct Lighting {
    ARRAY(Light) lights;   // the world's own, and then the game's
    ARRAY(Light) of_parts; // as the placements had them when `shining` was built
    SpatialHash *shining;  // by place in the room for `lights`, and beyond that in `of_parts`
    bool has_lamps;        // the world file names some
    const Light **carried; // by actor: the first that shines
    float longest_range_m, longest_carried_m;
    bool stale; // a light has changed, or one may have moved
} Lighting;

static uint32_t own_count(const Sim *sim)
{
    return world_own_count(sim->world, PART_LIGHTS);
}

// Null where the game has removed it since the last step.
static Light *light_at(const Lighting *lighting, uint32_t place)
{
    return place >= lighting->lights.capacity ? &lighting->of_parts.items[place - lighting->lights.capacity]
           : place < lighting->lights.count   ? &lighting->lights.items[place]
                                              : NULL;
}

static Vec3 from_frame(const EyeFrame *frame, Vec3 local)
{
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(frame->left, local.x), frame->up, local.y), frame->ahead,
                           local.z);
}

// False where its carrier is gone.
static bool place(const Sim *sim, Light *light)
{
    const Actor *carrier = actor_find(sim, light->follows);
    light->at = light->lamp.at;
    light->facing = light->lamp.facing;
    light->cone_cosine = cone_cosine(light->lamp.cone_deg);
    if (carrier) {
        EyeFrame frame = actor_frame(carrier);
        light->at = vec3_add(frame.origin, from_frame(&frame, light->lamp.at));
        light->facing = from_frame(&frame, light->lamp.facing);
    }
    return carrier || light->follows == NO_ACTOR;
}

static void gather_from_parts(Sim *sim)
{
    sim->lighting->of_parts.count = 0;
    for (uint32_t i = 0; i < sim_placement_count(sim); i++) {
        const Placement *placement = sim_placement_at(sim, i);
        for (const LightDef *def = placement->contents.lights.items; def < END_OF(placement->contents.lights); def++) {
            ActorId carrier = def->follows == NO_NAME ? NO_ACTOR : placement->actors[def->follows];
            if (def->follows == NO_NAME || carrier != NO_ACTOR) {
                ARRAY_PUSH(&sim->lighting->of_parts, (Light){.lamp = def->lamp, .follows = carrier});
            }
        }
    }
}

static void shine(Sim *sim, uint32_t number)
{
    Lighting *lighting = sim->lighting;
    Light *light = light_at(lighting, number);
    if (!light->lamp.on || !place(sim, light)) {
        return;
    }
    lighting->longest_range_m = max_f(lighting->longest_range_m, light->lamp.range_m);
    spatial_hash_add(lighting->shining, number, light->at);
    if (light->follows != NO_ACTOR) {
        lighting->stale = true;
        lighting->longest_carried_m = max_f(lighting->longest_carried_m, light->lamp.range_m);
        light->next_carried = lighting->carried[actor_index(light->follows)];
        lighting->carried[actor_index(light->follows)] = light;
    }
}

static void place_all(Sim *sim)
{
    Lighting *lighting = sim->lighting;
    lighting->stale = false;
    lighting->longest_range_m = lighting->longest_carried_m = 0;
    spatial_hash_clear(lighting->shining);
    memset((void *)lighting->carried, 0, sim->slot_count * sizeof *lighting->carried);
    gather_from_parts(sim);
    for (uint32_t i = 0; i < lighting->lights.count; i++) {
        shine(sim, i);
    }
    for (uint32_t i = 0; i < lighting->of_parts.count; i++) {
        shine(sim, lighting->lights.capacity + i);
    }
    spatial_hash_build(lighting->shining);
}

void lighting_refresh(Sim *sim)
{
    sim->lighting->stale = true;
}

const Light *lighting_carried_by(const Sim *sim, const Actor *actor)
{
    return sim->lighting->carried[actor_index(actor->id)];
}

float lighting_longest_carried_m(const Sim *sim)
{
    return sim->lighting->longest_carried_m;
}

bool lighting_is_aimed_at(const Light *light, Vec3 at)
{
    Vec3 beam = vec3_sub(at, light->at);
    return vec3_dot(beam, light->facing) >= light->cone_cosine * vec3_length(beam);
}

float lighting_from(const Sim *sim, const Light *light, Vec3 at)
{
    float distance_m = vec3_distance(at, light->at);
    if (distance_m >= light->lamp.range_m || !lighting_is_aimed_at(light, at)) {
        return 0;
    }
    // A lamp that is mounted on a ceiling is not shadowed by it.
    Vec3 clear = vec3_lerp(light->at, at, min_f(0.05F / max_f(distance_m, 1e-6F), 1));
    bool shadowed = obstacles_blocked(sim->obstacles, clear, at, STOPS_SIGHT);
    return shadowed ? 0 : light->lamp.brightness * (1 - square_f(distance_m / light->lamp.range_m));
}

// A world that says nothing of light is not meant to be dark.
static float ambient_light(const Sim *sim)
{
    return sim->world->has_ambient_light || sim->lighting->has_lamps ? sim->world->ambient_light : 1;
}

// Each lamp counts at the first of the points that it reaches.
static float measure(const Sim *sim, const Vec3 *points, size_t count, const Light *ignored, IdArray *near)
{
    const Lighting *lighting = sim->lighting;
    float light = ambient_light(sim) * zones_ambient_share(sim, *points);
    if (light >= 1) {
        return 1;
    }
    spatial_hash_find(lighting->shining, *points, lighting->longest_range_m, near);
    for (uint32_t i = 0; i < near->count && light < 1; i++) {
        const Light *each = light_at(lighting, near->items[i]);
        bool counts = each && each != ignored;
        float added = 0;
        for (size_t point = 0; counts && point < count && added == 0; point++) {
            added = lighting_from(sim, each, points[point]);
        }
        light += added;
    }
    return min_f(light, 1);
}

float lighting_at(const Sim *sim, Vec3 at, const Light *ignored, SimScratch *scratch)
{
    return measure(sim, &at, 1, ignored, &scratch->more_near);
}

// A face above cover is lit although the chest is in its shadow.
static float measure_actor(const Sim *sim, const Actor *actor, SimScratch *scratch)
{
    const Vec3 points[] = {actor_chest(actor), actor_eye(actor)};
    return measure(sim, points, COUNT_OF(points), NULL, &scratch->more_near);
}

// Many NPCs look at each player, so players are measured once a tick; anything else when somebody looks.
static void measure_player(const Sim *sim, uint32_t item, SimScratch *scratch)
{
    Actor *player = actor_get(sim, sim->of_kind[EARSHOT_KIND_PLAYER].items[item]);
    if (player->given_light < 0) {
        player->light = measure_actor(sim, player, scratch);
    }
}

void lighting_step(Sim *sim)
{
    if (sim->lighting->stale) {
        place_all(sim);
    }
    sim_share(sim, sim->of_kind[EARSHOT_KIND_PLAYER].count, measure_player);
}

float lighting_on(const Sim *sim, const Actor *actor, SimScratch *scratch)
{
    if (actor->given_light >= 0) {
        return actor->given_light;
    }
    return actor->kind == EARSHOT_KIND_PLAYER ? actor->light : measure_actor(sim, actor, scratch);
}

static Light *game_light(const Sim *sim, int32_t id)
{
    Light *end = END_OF(sim->lighting->lights);
    Light *light = sim->lighting->lights.items + own_count(sim);
    while (light < end && light->id != id) {
        light++;
    }
    return light < end ? light : NULL;
}

bool apply_light(Sim *sim, const LightCommand *command, Error *error)
{
    Lighting *lighting = sim->lighting;
    Light *light = game_light(sim, command->id);
    if (!light && lighting->lights.count - own_count(sim) == MAX_GAME_LIGHTS) {
        return FAIL_FULL(error, "the game has already added %d lights", MAX_GAME_LIGHTS);
    }
    assert(lighting->lights.items); // with room for all of the game's
    light = light ? light : &lighting->lights.items[lighting->lights.count++];
    *light = (Light){.id = command->id, .lamp = command->lamp, .follows = command->follows};
    place(sim, light);
    lighting->stale = true;
    return true;
}

static void remove_light(Lighting *lighting, Light *light)
{
    *light = lighting->lights.items[--lighting->lights.count];
    lighting->stale = true;
}

bool apply_remove_light(Sim *sim, const RemoveLightCommand *command, Error *error)
{
    Light *light = game_light(sim, command->id);
    if (light) {
        remove_light(sim->lighting, light);
    }
    return light || FAIL(error, "no light has the id %d", command->id);
}

bool apply_switch_light(Sim *sim, const SwitchLightCommand *command, Error *error)
{
    (void)error;
    uint32_t index;
    Placement *holder = placements_holder(sim, PART_LIGHTS, command->name, &index);
    Lamp *lamp = holder ? &holder->contents.lights.items[index].lamp : &sim->lighting->lights.items[command->name].lamp;
    lamp->on = command->on;
    sim->lighting->stale = true;
    return true;
}

// The game's lights go with their carrier.
static void removing(Sim *sim, Actor *actor)
{
    Lighting *lighting = sim->lighting;
    for (uint32_t i = lighting->lights.count; i-- > own_count(sim);) {
        if (lighting->lights.items[i].follows == actor->id) {
            remove_light(lighting, &lighting->lights.items[i]);
        }
    }
}

static Light light_of(const LightDef *def)
{
    return (Light){.lamp = def->lamp,
                   .follows = def->follows == NO_NAME ? NO_ACTOR : id_of_world_npc((uint32_t)def->follows)};
}

static void retuned(Sim *sim, const WorldDef *before)
{
    for (uint32_t i = 0; i < own_count(sim); i++) {
        Light *light = &sim->lighting->lights.items[i];
        bool on = light->lamp.on;
        *light = light_of(&sim->world->lights.items[i]);
        light->lamp.on = FOLLOW_SETTING(on, before->lights.items[i].lamp.on, light->lamp.on);
    }
    place_all(sim);
}

static void create(Sim *sim)
{
    Lighting *lighting = sim->lighting = NEW(Lighting);
    lighting->shining = spatial_hash_create(CELL_M);
    lighting->carried = NEW_ARRAY(const Light *, sim->config.max_actors);
    lighting->stale = true;
    lighting->has_lamps = sim->world->lights.count > 0;
    for (const PartDef *part = sim->world->parts.items; part < END_OF(sim->world->parts); part++) {
        lighting->has_lamps |= part->contents.lights.count > 0;
    }
    ARRAY_RESERVE(&lighting->lights, own_count(sim) + MAX_GAME_LIGHTS);
    for (uint32_t i = 0; i < own_count(sim); i++) {
        ARRAY_PUSH(&lighting->lights, light_of(&sim->world->lights.items[i]));
    }
}

static void destroy(Sim *sim)
{
    spatial_hash_destroy(sim->lighting->shining);
    ARRAY_FREE(&sim->lighting->lights);
    ARRAY_FREE(&sim->lighting->of_parts);
    free((void *)sim->lighting->carried);
    free(sim->lighting);
}

static void archive_lights(Sim *sim, Archive *archive)
{
    Light *lights = sim->lighting->lights.items;
    uint32_t own = own_count(sim);
    for (ArchiveList list = archive_by_name(archive, "switched", "lights", own); archive_next(&list);) {
        ARCHIVE_CHANGED(archive, "on", lights[list.index].lamp.on, sim->world->lights.items[list.index].lamp.on,
                        AS_FLAG);
    }
    uint32_t count = sim->lighting->lights.count - own;
    for (ArchiveList list = archive_list(archive, "added", count, MAX_GAME_LIGHTS); archive_next(&list);) {
        Light light = list.index < count ? lights[own + list.index] : (Light){0};
        LightCommand command = {light.id, light.lamp, light.follows};
        saving_settings(archive, command_table(COMMAND_LIGHT), &command);
        if (archive_has_loaded(archive)) { // sim_apply() would round its facing once more
            apply_light(sim, &command, &(Error){0});
        }
    }
}

const SimModule LIGHTING_MODULE = {.create = create,
                                   .destroy = destroy,
                                   .removing = removing,
                                   .retuned = retuned,
                                   .saved_as = "lights",
                                   .archive = archive_lights};
