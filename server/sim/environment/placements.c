// Placing, moving and removing parts.
#include "sim/carrying.h"
#include "sim/environment/lighting.h"
#include "sim/environment/placement_state.h"
#include "sim/environment/zones.h"
#include "sim/modules.h"
#include "sim/npcs/npcs.h"
#include "sim/retune.h"

#include <stdio.h>
#include <string.h>

static const PartContents *contents_of(const WorldDef *world, int32_t part)
{
    static const PartContents NONE;
    return part == NO_NAME ? &NONE : &world->parts.items[part].contents;
}

static void move_contents(const Sim *sim, Placement *placement)
{
    Transform transform = part_pose_transform(&placement->pose);
    part_contents_move(&placement->contents, contents_of(sim->world, placement->part), &transform);
}

static void copy_contents(const Sim *sim, Placement *placement)
{
    const PartContents *contents = contents_of(sim->world, placement->part);
    placement->memory = memory_alloc(part_contents_size(contents), 1);
    placement->contents = part_contents_copy(contents, placement->name, placement->memory);
    move_contents(sim, placement);
}

static void refresh_environment(Sim *sim, const PartContents *contents)
{
    if (contents->lights.count > 0) {
        lighting_refresh(sim);
    }
    if (contents->zones.count > 0) {
        zones_refresh(sim);
    }
}

// ---- The list ----

static Placement *enter(Sim *sim, const Placement *wanted)
{
    Placements *placements = sim->placements;
    Placement *placement = memory_copy(wanted, sizeof *wanted);
    placement->moved_tick = sim->tick + 1;
    copy_contents(sim, placement);
    placement->actors = NEW_ARRAY(ActorId, placement_actor_count(placement));
    for (PartList list = 0; list < PART_LIST_COUNT; list++) {
        placements->counts[list] += part_names(&placement->contents, list).count;
    }
    uint32_t place = placements_place_of(placements, placement->id);
    ARRAY_PUSH(&placements->all, placement);
    Placement **at = &placements->all.items[place];
    memmove((void *)(at + 1), (void *)at, (placements->all.count - 1 - place) * sizeof *at);
    return *at = placement;
}

static void leave(Placements *placements, Placement *placement)
{
    for (PartList list = 0; list < PART_LIST_COUNT; list++) {
        placements->counts[list] -= part_names(&placement->contents, list).count;
    }
    uint32_t place = placements_place_of(placements, placement->id);
    Placement **at = &placements->all.items[place];
    memmove((void *)at, (void *)(at + 1), (--placements->all.count - place) * sizeof *at);
    free(placement->actors);
    free(placement->memory);
    free(placement);
}

// ---- Coming and going ----

PlacementEvent placement_event(const Placement *placement)
{
    const PartPose *pose = &placement->pose;
    return (PlacementEvent){placement->id, placement->part, placement->mesh, pose->at,
                            pose->yaw_deg, pose->pitch_deg, pose->roll_deg};
}

static void add(Sim *sim, const Placement *wanted, bool spawns)
{
    Placement *placement = enter(sim, wanted);
    sim_emit(sim, &(Event){EVENT_PLACED, .placed = placement_event(placement)});
    doors_add(sim, placement);
    if (spawns) {
        roster_add_placed(sim, placement);
    }
    refresh_environment(sim, &placement->contents);
}

// All but its triangles and its doors' leaves.
static void take_away(Sim *sim, Placement *placement)
{
    PartContents contents = placement->contents;
    for (uint32_t i = 0; i < placement_actor_count(placement); i++) {
        if (actor_find(sim, placement->actors[i])) {
            apply_remove(sim, &(RemoveCommand){placement->actors[i]}, &(Error){0});
        }
    }
    npcs_forget_routines(sim, placement_first_name(sim->world, placement->id, PART_NPCS), contents.npcs.count);
    doors_forget(sim, placement);
    sim_emit(sim, &(Event){EVENT_UNPLACED, .unplaced = placement_event(placement)});
    leave(sim->placements, placement);
    refresh_environment(sim, &contents);
}

// ---- The commands ----

static Placement *find(const Sim *sim, int32_t id, const char *name)
{
    return (Placement *)sim_placement_by(sim, id, name);
}

bool apply_unplace(Sim *sim, const UnplaceCommand *command, Error *error)
{
    Placement *placement = find(sim, command->id, command->name);
    if (!placement) {
        return command->id ? FAIL(error, "no placement has the id %d", command->id)
                           : FAIL(error, "no placement is named \"%s\"", command->name ? command->name : "");
    }
    uint32_t id = (uint32_t)placement->id;
    take_away(sim, placement);
    obstacles_remove_part(sim->obstacles, id);
    return true;
}

// From the top, away from those that a game is likely to choose. 0 where there is none.
static int32_t unused_id(const Sim *sim)
{
    int32_t id = EARSHOT_MAX_PLACEMENT_ID;
    while (id > 0 && sim_placement(sim, id)) {
        id--;
    }
    return id;
}

// The name and the id of one that is new, or that gets another part.
static bool identify(const Sim *sim, const PlaceCommand *command, const Placement *old, Placement *wanted, Error *error)
{
    if (command->id >= FIRST_WORLD_PLACEMENT) {
        return FAIL(error,
                    old ? "the world file's placement keeps its part; remove it, and use an id from 1 to %d"
                        : "the id of a new placement is from 1 to %d",
                    EARSHOT_MAX_PLACEMENT_ID);
    }
    if (command->id) {
        wanted->id = command->id;
        snprintf(wanted->name, sizeof wanted->name, "#%d", wanted->id);
        return true;
    }
    if (!command->name) {
        return FAIL(error, "a placement needs a name, or from a host an id from 1 to %d", EARSHOT_MAX_PLACEMENT_ID);
    }
    if (!part_check_name(command->name, error)) {
        return false;
    }
    wanted->id = old && old->id < FIRST_WORLD_PLACEMENT ? old->id : unused_id(sim);
    snprintf(wanted->name, sizeof wanted->name, "%s", command->name);
    return wanted->id || FAIL_FULL(error, "the game has already placed %d parts", EARSHOT_MAX_PLACEMENT_ID);
}

static uint32_t living_actors(const Sim *sim, const Placement *placement)
{
    uint32_t count = 0;
    for (uint32_t i = 0; placement && i < placement_actor_count(placement); i++) {
        count += actor_find(sim, placement->actors[i]) != NULL;
    }
    return count;
}

static bool check_totals(const Sim *sim, const PartContents *contents, const Placement *old, Error *error)
{
    for (PartList list = 0; list < PART_LIST_COUNT; list++) {
        uint32_t count = part_names(contents, list).count;
        uint32_t others = sim->placements->counts[list] - (old ? part_names(&old->contents, list).count : 0);
        if (count > EARSHOT_MAX_PART_NAMES) {
            return FAIL(error, "the part has %u %s; one that is placed during a match may have %d", count,
                        PART_LIST_KEYS[list], EARSHOT_MAX_PART_NAMES);
        }
        if (!part_check_total(list, others + count, error)) {
            return false;
        }
    }
    return true;
}

static bool check_actors(const Sim *sim, const PartContents *contents, const Placement *old, Error *error)
{
    return contents->npcs.count + contents->props.count <= roster_free_slots(sim) + living_actors(sim, old) ||
           FAIL_FULL(error, "the match is full: it holds %u actors", sim->config.max_actors);
}

static LevelPart *shape_of(const Sim *sim, const Placement *placement)
{
    return placement->mesh ? sim_mesh(sim, placement->mesh) : sim->world->parts.items[placement->part].shape;
}

static bool place_shape(Sim *sim, const Placement *placement, const PartPose *pose, int32_t first_door, Error *error)
{
    Piece piece = {(uint32_t)placement->id, shape_of(sim, placement), part_pose_transform(pose),
                   .first_door = first_door};
    return !piece.part || obstacles_place_part(sim->obstacles, &piece, error);
}

// Nobody rides a teleport, but a part's own NPCs and props would be left in the void.
static void take_actors_along(Sim *sim, const Placement *placement, const Transform *from, const Transform *to)
{
    Piece piece = {.part = shape_of(sim, placement), .transform = *from};
    if (!piece.part || vec3_distance(from->at, to->at) <= TELEPORT_M) {
        return;
    }
    Carriage carriage = {.from = *from, .to = *to, .box = piece_box(&piece)};
    for (uint32_t i = 0; i < placement_actor_count(placement); i++) {
        if (actor_find(sim, placement->actors[i])) {
            carrying_take_along(sim, actor_get(sim, placement->actors[i]), &carriage);
        }
    }
}

static bool move(Sim *sim, Placement *placement, const PartPose *pose, Error *error)
{
    Transform transform = part_pose_transform(pose);
    if (!part_check_reach(contents_of(sim->world, placement->part), &transform, error) ||
        !place_shape(sim, placement, pose, NO_DOOR, error)) {
        return false;
    }
    Transform from = part_pose_transform(&placement->pose);
    placement->pose = *pose;
    placement->has_moved = true;
    placement->moved_tick = sim->tick + 1;
    move_contents(sim, placement);
    take_actors_along(sim, placement, &from, &transform);
    refresh_environment(sim, &placement->contents);
    return true;
}

// Places its shape and removes `old`, which may be null; or fails, and changes nothing.
static bool make_room(Sim *sim, const Placement *wanted, Placement *old, int32_t first_door, Error *error)
{
    if ((wanted->part != NO_NAME) == (wanted->mesh != 0)) {
        return FAIL(error, "give either a part or a mesh");
    }
    if (wanted->mesh && !sim_mesh(sim, wanted->mesh)) {
        return FAIL(error, "no mesh has the id %d", wanted->mesh);
    }
    const PartContents *contents = contents_of(sim->world, wanted->part);
    Transform transform = part_pose_transform(&wanted->pose);
    if (!check_totals(sim, contents, old, error) ||
        !part_check_contents(contents, wanted->name, &transform, sim->world, error) ||
        !place_shape(sim, wanted, &wanted->pose, first_door, error)) {
        return false;
    }
    if (old && (old->id != wanted->id || !shape_of(sim, wanted))) {
        obstacles_remove_part(sim->obstacles, (uint32_t)old->id);
    }
    if (old) {
        take_away(sim, old);
    }
    return true;
}

bool apply_place(Sim *sim, const PlaceCommand *command, Error *error)
{
    Placement *old = find(sim, command->id, command->name);
    Placement wanted = {.part = command->part,
                        .mesh = command->mesh,
                        .pose = {command->at, command->yaw_deg, command->pitch_deg, command->roll_deg}};
    // A host's SDK keeps only the latest command for each of its ids, so that has to say it all.
    bool only_moves = wanted.part == NO_NAME && !wanted.mesh && (!command->id || command->id >= FIRST_WORLD_PLACEMENT);
    if (old && (only_moves || (old->part == wanted.part && old->mesh == wanted.mesh))) {
        return move(sim, old, &wanted.pose, error);
    }
    if (!identify(sim, command, old, &wanted, error) ||
        !check_actors(sim, contents_of(sim->world, wanted.part), old, error) ||
        !make_room(sim, &wanted, old, NO_DOOR, error)) {
        return false;
    }
    add(sim, &wanted, true);
    return true;
}

bool placements_restore(Sim *sim, const Placement *saved, int32_t first_door, Error *error)
{
    if (!make_room(sim, saved, NULL, first_door, error)) {
        return false;
    }
    add(sim, saved, false);
    return true;
}

// ---- With the simulation ----

// The level has the world's placements already, and the roster spawns their actors with the world's own.
static void create(Sim *sim)
{
    const WorldDef *world = sim->world;
    sim->placements = NEW(Placements);
    for (PartList list = 0; list < PART_LIST_COUNT; list++) {
        sim->placements->counts[list] = world_own_count(world, list);
    }
    for (uint32_t place = 0; place < world->placed.count; place++) {
        const PlacedDef *def = &world->placed.items[place];
        Placement wanted = {FIRST_WORLD_PLACEMENT + (int32_t)place, .part = def->part, .pose = def->pose};
        snprintf(wanted.name, sizeof wanted.name, "%s", def->name);
        Placement *placement = enter(sim, &wanted);
        uint32_t npc_count = placement->contents.npcs.count;
        for (uint32_t i = 0; i < placement_actor_count(placement); i++) {
            placement->actors[i] = id_of_world_npc(
                i < npc_count ? def->first[PART_NPCS] + i : world->npcs.count + def->first[PART_PROPS] + i - npc_count);
        }
    }
}

static void destroy(Sim *sim)
{
    while (sim->placements->all.count > 0) {
        leave(sim->placements, END_OF(sim->placements->all)[-1]);
    }
    ARRAY_FREE(&sim->placements->all);
    free(sim->placements);
}

// What the game has switched stays so, unless that very setting has changed.
static void retune_placement(Sim *sim, Placement *placement, const PartContents *before)
{
    Placement old = *placement;
    copy_contents(sim, placement);
    const PartContents *now = &placement->contents;
    for (uint32_t i = 0; i < now->lights.count; i++) {
        bool *on = &now->lights.items[i].lamp.on;
        *on = FOLLOW_SETTING(old.contents.lights.items[i].lamp.on, before->lights.items[i].lamp.on, *on);
    }
    for (uint32_t i = 0; i < now->zones.count; i++) {
        bool *on = &now->zones.items[i].zone.on;
        *on = FOLLOW_SETTING(old.contents.zones.items[i].zone.on, before->zones.items[i].zone.on, *on);
    }
    free(old.memory);
}

static void retuned(Sim *sim, const WorldDef *before)
{
    for (uint32_t place = 0; place < sim->placements->all.count; place++) {
        Placement *placement = sim->placements->all.items[place];
        retune_placement(sim, placement, contents_of(before, placement->part));
    }
}

const SimModule PLACEMENTS_MODULE = {
    .create = create, .destroy = destroy, .retuned = retuned, .saved_as = "parts", .archive = placements_archive};
