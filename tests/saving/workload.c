#include "saving/workload.h"

#include "sim/environment/placements.h"
#include "support/test_world.h"

#define YARD_M 14.0F

enum {
    USUAL_ACTORS = 36
};

// The few nodes for each tick leave searches half done.
// clang-format off
const char WORKLOAD_WORLD[] = JSON({
    "version": 1,
    "ambient_light": 0.5,
    "navigation": {"path_nodes_per_tick": 64},
    "noise": {"max_sounds": 48},
    "boxes": [{"min": [-16, -1, -16], "max": [16, 0, 16], "material": "gravel"},
              {"min": [-9, 0, -9], "max": [9, 3, -8.8]}, {"min": [-9, 0, -9], "max": [-8.8, 3, 0]},
              {"min": [8.8, 0, -9], "max": [9, 3, 0]},
              {"min": [-9, 0, 0], "max": [-5, 3, 0.2]}, {"min": [-3.5, 0, 0], "max": [4, 3, 0.2]},
              {"min": [5.5, 0, 0], "max": [9, 3, 0.2]},
              {"min": [0, 0, -9], "max": [0.2, 3, -5]}, {"min": [0, 0, -3.5], "max": [0.2, 3, 0]},
              {"min": [-7, 0, 6], "max": [-1, 2, 6.4], "material": "wood"}, {"min": [5, 0, 7], "max": [6, 1.2, 8]},
              {"min": [10, 0, 3], "max": [13, 0.25, 9], "material": "wood"}],
    "doors": [{"name": "west", "min": [-5, 0, 0.05], "max": [-3.5, 2.3, 0.1]},
              {"name": "east", "min": [4, 0, 0.05], "max": [5.5, 2.3, 0.1], "open": 1},
              {"name": "inner", "min": [0.05, 0, -5], "max": [0.1, 2.3, -3.5], "locked": true}],
    "links": [{"kind": "vault", "from": [-4, 0, 5.4], "to": [-4, 0, 7]}],
    "parts": {"crate": {"boxes": [{"min": [-0.6, 0, -0.6], "max": [0.6, 1, 0.6], "material": "wood"}]},
              "booth": {"boxes": [{"min": [-1, 0, -1], "max": [1, 0.2, 1]}, {"min": [-1, 0, -1], "max": [1, 2.4, -0.9]}],
                        "doors": [{"name": "hatch", "min": [-1, 0.2, 0.9], "max": [1, 2.4, 1]}],
                        "lights": [{"name": "bulb", "at": [0, 2, 0]}],
                        "npcs": [{"name": "clerk", "at": [0, 0.2, 0]}], "props": [{"name": "cup", "at": [0.5, 0.2, 0]}]}},
    "placed": [{"name": "kiosk", "part": "booth", "at": [-12, 0, -6]}],
    "lights": [{"name": "porch", "at": [0, 2.8, 1]}, {"name": "torch", "follows": "rounds", "cone_deg": 50}],
    "zones": [{"name": "fog", "min": [-14, 0, 8], "max": [-8, 3, 14], "obscurance_per_m": 0.3},
              {"name": "pump", "min": [10, 0, -14], "max": [14, 3, -10], "noise_db": 50}],
    "factions": {"rats": {}},
    "characters": {"ann": {}, "bob": {}},
    "archetypes": {"guard": {"character": "ann", "shuts_doors": true}, "player": {"character": "bob"},
                   "dog": {"like": "guard", "moves": "sight", "faction": "rats"}},
    "npcs": [{"name": "rounds", "at": [-4, 0, 3], "patrol": [[-4, 0, 3], [-4, 0, -4], [12, 0, -12], [11, 0.25, 6]]},
             {"name": "inside", "at": [4, 0, -4], "patrol_order": "back_and_forth",
              "patrol": [{"at": [4, 0, -4], "wait_s": 1, "looks_around": true}, [5, 0, 4], [-12, 0, -12]]},
             {"name": "idler", "at": [-11, 0, 3], "wander_m": 12},
             {"name": "vaulter", "at": [-4, 0, 4.5], "patrol": [[-4, 0, 8], [-4, 0, 4.5]]},
             {"name": "sentry", "at": [2, 0, 10], "facing": [0, 0, -1]},
             {"name": "rex", "archetype": "dog", "at": [12, 0, 12], "patrol": [[12, 0, 12], [-4, 0, -12]]},
             {"name": "eye", "archetype": "camera", "at": [0, 2.8, 0.5]}],
    "props": [{"name": "can", "at": [1, 0, 3]}, {"name": "bottle", "kind": "bottle", "at": [2, 0, 3]},
              {"name": "generator", "at": [7, 0, 3], "running_sound": "engine"}]
});
// clang-format on

static Vec3 some_place(Random *random)
{
    float x = random_between(random, -YARD_M, YARD_M);
    return vec3(x, 0, random_between(random, -YARD_M, YARD_M));
}

static Vec3 some_offset(Random *random)
{
    return vec3_raised(vec3_scale(some_place(random), 1 / YARD_M), random_unit(random));
}

static ActorId some_actor(Random *random, const Sim *sim, unsigned kinds)
{
    ActorId chosen = NO_ACTOR;
    uint32_t count = 0;
    for (const Actor *actor = NULL; (actor = sim_next_actor(sim, actor));) {
        chosen = kinds >> actor->kind & 1 && random_below(random, ++count) == 0 ? actor->id : chosen;
    }
    return chosen;
}

static uint32_t some_name(Random *random, const Sim *sim, const Setting *row)
{
    unsigned kinds = setting_actor_kinds(row);
    if (setting_is_optional(row) && random_below(random, 3) == 0) {
        return kinds ? NO_ACTOR : (uint32_t)NO_NAME;
    }
    return kinds ? some_actor(random, sim, kinds) : random_below(random, world_names(sim_world(sim), row->among).count);
}

static uint32_t some_choice(Random *random, const Setting *row)
{
    uint32_t count = 0;
    while (row->choices[count]) {
        count++;
    }
    return random_below(random, count);
}

static float some_number(Random *random, const Setting *row)
{
    return random_between(random, (float)fmax(row->min, -6), (float)fmin(row->max, row->max > 1e6 ? 500 : 6));
}

static Box some_box(Random *random)
{
    Vec3 centre = some_place(random);
    Box box = box_from_bounds(bounds_grown((Bounds){centre, centre}, random_between(random, 0.3F, 1.5F)));
    return box_turned_about_y(&box, random_unit(random));
}

static void fill(Random *random, const Sim *sim, const SettingTable *table, char *fields)
{
    for (const Setting *row = table->rows; row < table->rows + table->row_count; row++) {
        void *field = fields + row->offset;
        if (row->type == SETTING_GROUP) {
            fill(random, sim, row->table, field);
        } else if (row->type == SETTING_FLOAT) {
            *(float *)field = some_number(random, row);
        } else if (row->type == SETTING_POINT || row->type == SETTING_DIRECTION) {
            *(Vec3 *)field = setting_is_required(row) ? some_place(random) : some_offset(random);
        } else if (row->type == SETTING_BOX) {
            *(Box *)field = some_box(random);
        } else if (row->type == SETTING_BOOL) {
            *(bool *)field = random_below(random, 2);
        } else if (row->type == SETTING_INT) {
            *(uint32_t *)field = random_below(random, 4);
        } else if (row->type == SETTING_CHOICE) {
            *(uint32_t *)field = some_choice(random, row);
        } else if (row->type == SETTING_NAME) {
            *(uint32_t *)field = some_name(random, sim, row);
        }
    }
}

static void give(Workload *workload, Sim *sim, CommandKind kind)
{
    if (kind == COMMAND_BAKE && !workload->bakes) {
        return;
    }
    Command command;
    memset(&command, 0, sizeof command);
    command.kind = kind;
    fill(&workload->random, sim, command_table(kind), (char *)&command + offsetof(Command, fields));
    MeshTriangle wall = {some_offset(&workload->random), {2, 0, 0}, {0, 2, 1}, 0};
    Waypoint round[3];
    if (kind == COMMAND_PATROL) {
        for (uint32_t i = 0; i < COUNT_OF(round); i++) {
            fill(&workload->random, sim, &WAYPOINT_ITEM_SETTINGS, (char *)&round[i]);
        }
        command.patrol.points.items = round;
        command.patrol.points.count = COUNT_OF(round);
    } else if (kind == COMMAND_MESH) {
        command.mesh.triangles.items = &wall;
        command.mesh.triangles.count = 1;
    } else if (kind == COMMAND_PLACE) {
        command.place.at = some_place(&workload->random);
        command.place.mesh *= command.place.part == NO_NAME;
    }
    workload->accepted[kind] += sim_apply(sim, &command, &(Error){0});
}

// Some kinds are seldom valid by chance.
static void insist(Workload *workload, Sim *sim, CommandKind kind)
{
    int tries = 0;
    do {
        give(workload, sim, kind);
    } while (workload->accepted[kind] == 0 && ++tries < 50);
}

// These would soon leave nothing going on.
static bool is_disruptive(CommandKind kind)
{
    return kind == COMMAND_DESTROY || kind == COMMAND_LIFE || kind == COMMAND_POST || kind == COMMAND_FORGET ||
           kind == COMMAND_STRAIN;
}

static uint32_t walk_players(Workload *workload, Sim *sim)
{
    uint32_t count = 0;
    for (const Actor *actor = NULL; (actor = sim_next_actor(sim, actor)); count++) {
        if (actor->kind == EARSHOT_KIND_PLAYER && (sim_tick(sim) / 50 + actor->id) % 3 != 0) {
            bool is_far = vec3_length(actor->at) > YARD_M;
            Vec3 course = vec3_unit_or(vec3_flat(is_far ? vec3_scale(actor->at, -1) : actor->facing), vec3(1, 0, 0));
            course = vec3_turned_about_y(course, random_between(&workload->random, -0.3F, 0.3F));
            PoseCommand pose = {actor->id, vec3_add_scaled(actor->at, course, 0.1F), course, actor->gait,
                                actor->stance};
            sim_apply(sim, &(Command){COMMAND_POSE, .pose = pose}, &(Error){0});
        }
    }
    return count;
}

// It carries whoever is in it, and stops now and then.
static void drive_kiosk(Sim *sim)
{
    const Placement *kiosk = sim_placement_by(sim, 0, "kiosk");
    if (kiosk && sim_tick(sim) % 50 < 30) {
        Vec3 to = vec3_add_scaled(kiosk->pose.at, vec3(0, 0, 0.05F), sim_tick(sim) / 100 % 2 ? -1 : 1);
        PlaceCommand move = {"kiosk", .part = NO_NAME, .at = to, .yaw_deg = (float)(sim_tick(sim) % 50) / 4};
        sim_apply(sim, &(Command){COMMAND_PLACE, .place = move}, &(Error){0});
    }
}

void workload_give(Workload *workload, Sim *sim)
{
    Random *random = &workload->random;
    if (walk_players(workload, sim) < USUAL_ACTORS) {
        give(workload, sim, random_below(random, 4) ? COMMAND_SPAWN : COMMAND_SPAWN_PROP);
    }
    drive_kiosk(sim);
    if (sim_tick(sim) % 3 == 0) {
        give(workload, sim, COMMAND_BAKE);
    }
    // In a lull, searches run their course and patrols go on.
    bool is_lull = sim_tick(sim) / 150 % 2;
    for (uint32_t left = is_lull ? random_below(random, 10) == 0 : random_below(random, 6); left > 0; left--) {
        CommandKind kind = (CommandKind)random_below(random, COMMAND_KIND_COUNT);
        insist(workload, sim, is_disruptive(kind) && random_below(random, 3) ? COMMAND_CONTACT : kind);
    }
}

void workload_run(Workload *workload, Sim *sim, uint32_t ticks)
{
    for (uint32_t tick = 0; tick < ticks; tick++) {
        workload_give(workload, sim);
        sim_step(sim);
    }
}

void workload_restore_level(Sim *sim)
{
    while (obstacles_box_count(sim_obstacles(sim)) > 0) {
        RemoveBoxCommand removal = {(int32_t)obstacles_box(sim_obstacles(sim), 0).id};
        sim_apply(sim, &(Command){COMMAND_REMOVE_BOX, .remove_box = removal}, &(Error){0});
    }
    while (sim_placement_count(sim) > 1) {
        sim_apply(sim, &(Command){COMMAND_UNPLACE, .unplace.id = sim_placement_at(sim, 0)->id}, &(Error){0});
    }
    PlaceCommand back = {"kiosk", .part = NO_NAME, .at = sim_world(sim)->placed.items->pose.at};
    sim_apply(sim, &(Command){COMMAND_PLACE, .place = back}, &(Error){0});
    for (int tick = 0; tick < 70; tick++) {
        sim_step(sim);
    }
}
