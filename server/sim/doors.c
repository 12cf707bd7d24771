// Doors, windows, walls that can be destroyed, and the boxes that a game moves about.
#include "sim/environment/placement_state.h"
#include "sim/modules.h"
#include "sim/saving/hooks.h"
#include "sim/sound/sound.h"

// A door that the game swings over many ticks sounds once: it has to rest this long first.
#define REST_S 0.4
// How far in front of each face its sound starts.
#define CLEARANCE_M 0.15F

typedef struct Door {
    int32_t name; // NO_NAME for a number that is free
    bool locked, destroyed;
    double rested_s;
} Door;

typedef struct Doors {
    Door items[LEVEL_MAX_DOORS]; // by number
} Doors;

int32_t sim_door_number(const Sim *sim, int32_t name)
{
    if ((uint32_t)name < LEVEL_MAX_DOORS) {
        return sim->doors->items[name].name == name ? name : NO_DOOR;
    }
    uint32_t index;
    const Placement *holder = placements_holder(sim, PART_DOORS, name, &index);
    return holder ? obstacles_part(sim->obstacles, (uint32_t)holder->id)->first_door + (int32_t)index : NO_DOOR;
}

int32_t sim_door_name(const Sim *sim, uint32_t door)
{
    return sim->doors->items[door].name;
}

DoorState sim_door(const Sim *sim, uint32_t door)
{
    const Door *state = &sim->doors->items[door];
    return (DoorState){obstacles_door_open(sim->obstacles, door), state->locked, state->destroyed};
}

static void report(Sim *sim, uint32_t door, ActorId by)
{
    DoorState state = sim_door(sim, door);
    sim_emit(sim,
             &(Event){EVENT_DOOR, .door = {sim_door_name(sim, door), state.open, state.locked, state.destroyed, by}});
}

static void sound_on_both_sides(Sim *sim, uint32_t door, int32_t kind, ActorId by)
{
    const DoorDef *def = obstacles_door(sim->obstacles, door);
    const Box *box = &def->box;
    int thinnest = door_thin_axis(def);
    Vec3 out = vec3_scale(box->axes[thinnest], box->half_m[thinnest] + CLEARANCE_M);
    Sound sound = sound_placed(sim, actor_find(sim, by), kind, vec3_sub(box->centre, out));
    sound.far_side = vec3_scale(out, 2);
    sound.door = (uint32_t)sim_door_name(sim, door) + 1;
    sound_make(sim, &sound);
}

bool apply_door(Sim *sim, const DoorCommand *command, Error *error)
{
    uint32_t number = (uint32_t)sim_door_number(sim, command->name);
    Door *door = &sim->doors->items[number];
    if (command->open == obstacles_door_open(sim->obstacles, number)) {
        return true;
    }
    if (door->destroyed || obstacles_door(sim->obstacles, number)->kind == DOOR_KIND_WALL) {
        return FAIL(error, "\"%s\" %s", sim_name_text(sim, "doors", command->name),
                    door->destroyed ? "is destroyed" : "is a wall: it can only be destroyed");
    }
    obstacles_set_door(sim->obstacles, number, command->open);
    report(sim, number, command->who);
    if (!command->silent && sim->now_s >= door->rested_s) {
        sound_on_both_sides(sim, number, SOUND_DOOR, command->who);
    }
    door->rested_s = sim->now_s + REST_S;
    return true;
}

bool apply_lock(Sim *sim, const LockCommand *command, Error *error)
{
    (void)error;
    uint32_t number = (uint32_t)sim_door_number(sim, command->name);
    Door *door = &sim->doors->items[number];
    if (door->locked != command->locked && !door->destroyed) {
        door->locked = command->locked;
        report(sim, number, NO_ACTOR);
    }
    return true;
}

bool apply_destroy(Sim *sim, const DestroyCommand *command, Error *error)
{
    (void)error;
    uint32_t number = (uint32_t)sim_door_number(sim, command->name);
    Door *door = &sim->doors->items[number];
    if (door->destroyed) {
        return true;
    }
    *door = (Door){door->name, .destroyed = true};
    obstacles_set_door(sim->obstacles, number, 1);
    report(sim, number, command->who);
    if (!command->silent) {
        sound_on_both_sides(sim, number, SOUND_BREAKAGE, command->who);
    }
    return true;
}

bool apply_box(Sim *sim, const BoxCommand *command, Error *error)
{
    return obstacles_set_box(sim->obstacles, (uint32_t)command->id, &command->box, (uint32_t)command->material) ||
           FAIL_FULL(error, "there are already %d boxes", OBSTACLES_MAX_BOXES);
}

bool apply_remove_box(Sim *sim, const RemoveBoxCommand *command, Error *error)
{
    return obstacles_remove_box(sim->obstacles, (uint32_t)command->id) ||
           FAIL(error, "no box has the id %d", command->id);
}

void doors_add(Sim *sim, const Placement *placement)
{
    int32_t first_name = placement_first_name(sim->world, placement->id, PART_DOORS);
    for (uint32_t i = 0; i < placement->contents.doors.count; i++) {
        uint32_t number = (uint32_t)obstacles_part(sim->obstacles, (uint32_t)placement->id)->first_door + i;
        sim->doors->items[number] =
            (Door){first_name + (int32_t)i, .locked = placement->contents.doors.items[i].locked};
    }
}

// Its doors' latest events go too, or they would be taken for those of the next part to get these names.
void doors_forget(Sim *sim, const Placement *placement)
{
    uint32_t first_name = (uint32_t)placement_first_name(sim->world, placement->id, PART_DOORS);
    uint32_t count = placement->contents.doors.count;
    for (Door *door = sim->doors->items; count > 0 && door < sim->doors->items + LEVEL_MAX_DOORS; door++) {
        if ((uint32_t)door->name - first_name < count) {
            *door = (Door){.name = NO_NAME};
        }
    }
    uint32_t kept = 0;
    for (const Event *event = sim->events.items; event < END_OF(sim->events); event++) {
        if (event->kind != EVENT_DOOR || (uint32_t)event->door.name - first_name >= count) {
            sim->events.items[kept++] = *event;
        }
    }
    sim->events.count = kept;
}

static void create(Sim *sim)
{
    sim->doors = NEW(Doors);
    for (uint32_t i = 0; i < LEVEL_MAX_DOORS; i++) {
        const DoorDef *def = i < sim->world->level.doors.count ? &sim->world->level.doors.items[i] : NULL;
        sim->doors->items[i] = (Door){def ? (int32_t)i : NO_NAME, .locked = def && def->locked};
    }
}

static void destroy(Sim *sim)
{
    free(sim->doors);
}

static void archive_door(Sim *sim, Archive *archive, uint32_t number)
{
    typedef Door Self;
    static const SavedField ROWS[] = {SAVED_APART(name), SAVED_APART(locked), SAVED_APART(destroyed),
                                      SAVED_APART(rested_s)};
    const DoorDef *def = obstacles_door(sim->obstacles, number);
    Door *door = &sim->doors->items[number];
    float open = obstacles_door_open(sim->obstacles, number);
    ARCHIVE_FIELDS(archive, ROWS, door);
    ARCHIVE_CHANGED(archive, "open", open, def->open, AS_SHARE);
    ARCHIVE_CHANGED(archive, "locked", door->locked, def->locked, AS_FLAG);
    ARCHIVE_CHANGED(archive, "destroyed", door->destroyed, false, AS_FLAG);
    ARCHIVE_CHANGED(archive, "rested_s", door->rested_s, 0, AS_TIME);
    if (archive_has_loaded(archive)) {
        door->locked &= !door->destroyed;
        obstacles_set_door(sim->obstacles, number,
                           door->destroyed               ? 1
                           : def->kind == DOOR_KIND_WALL ? def->open
                                                         : open);
    }
}

// Those of the parts that the game has placed.
static void archive_placed_doors(Sim *sim, Archive *archive)
{
    uint32_t count = 0;
    for (uint32_t number = 0; number < obstacles_door_count(sim->obstacles); number++) {
        count += sim_door_name(sim, number) >= FIRST_PLACED_NAME;
    }
    uint32_t next = 0;
    for (ArchiveList doors = archive_list(archive, "placed_doors", count, LEVEL_MAX_DOORS); archive_next(&doors);) {
        int32_t name = NO_NAME;
        while (!archive_is_loading(archive) && name < FIRST_PLACED_NAME) {
            name = sim_door_name(sim, next++);
        }
        ARCHIVE_VALUE(archive, "door", name, AS_NEEDED_NAME("doors"));
        if (name != NO_NAME) {
            archive_door(sim, archive, (uint32_t)sim_door_number(sim, name));
        }
    }
}

static void archive_doors(Sim *sim, Archive *archive)
{
    uint32_t count = sim->world->level.doors.count;
    for (ArchiveList doors = archive_by_name(archive, "doors", "doors", count); archive_next(&doors);) {
        if (sim_door_name(sim, doors.index) == (int32_t)doors.index) {
            archive_door(sim, archive, doors.index);
        }
    }
    archive_placed_doors(sim, archive);
}

const SimModule DOORS_MODULE = {
    .create = create, .destroy = destroy, .saved_as = "obstacles", .archive = archive_doors};
