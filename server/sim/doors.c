// Doors, windows, walls that can be destroyed, and the boxes that a game moves about.
#include "sim/parts.h"
#include "sim/saving/parts.h"
#include "sim/sound/sound.h"

// A door that the game swings over many ticks sounds once: it has to rest this long first.
#define REST_S 0.4
// How far in front of each face its sound starts.
#define CLEARANCE_M 0.15F

typedef struct Door {
    bool locked, destroyed;
    double rested_s;
} Door;

typedef struct Doors {
    Door *items;
} Doors;

DoorState sim_door(const Sim *sim, uint32_t door)
{
    const Door *state = &sim->doors->items[door];
    return (DoorState){obstacles_door_open(sim->obstacles, door), state->locked, state->destroyed};
}

static void report(Sim *sim, int32_t door, ActorId by)
{
    DoorState state = sim_door(sim, (uint32_t)door);
    sim_emit(sim, &(Event){EVENT_DOOR, .door = {door, state.open, state.locked, state.destroyed, by}});
}

static void sound_on_both_sides(Sim *sim, int32_t door, int32_t kind, ActorId by)
{
    const DoorDef *def = &sim->world->level.doors.items[door];
    const Box *box = &def->box;
    int thinnest = door_thin_axis(def);
    Vec3 out = vec3_scale(box->axes[thinnest], box->half_m[thinnest] + CLEARANCE_M);
    Sound sound = sound_placed(sim, actor_find(sim, by), kind, vec3_sub(box->centre, out));
    sound.far_side = vec3_scale(out, 2);
    sound.door = (uint32_t)door + 1;
    sound_make(sim, &sound);
}

bool apply_door(Sim *sim, const DoorCommand *command, Error *error)
{
    const DoorDef *def = &sim->world->level.doors.items[command->name];
    Door *door = &sim->doors->items[command->name];
    if (command->open == obstacles_door_open(sim->obstacles, (uint32_t)command->name)) {
        return true;
    }
    if (door->destroyed || def->kind == DOOR_KIND_WALL) {
        return FAIL(error, "\"%s\" %s", def->name,
                    door->destroyed ? "is destroyed" : "is a wall: it can only be destroyed");
    }
    obstacles_set_door(sim->obstacles, (uint32_t)command->name, command->open);
    report(sim, command->name, command->who);
    if (!command->silent && sim->now_s >= door->rested_s) {
        sound_on_both_sides(sim, command->name, SOUND_DOOR, command->who);
    }
    door->rested_s = sim->now_s + REST_S;
    return true;
}

bool apply_lock(Sim *sim, const LockCommand *command, Error *error)
{
    (void)error;
    Door *door = &sim->doors->items[command->name];
    if (door->locked != command->locked && !door->destroyed) {
        door->locked = command->locked;
        report(sim, command->name, NO_ACTOR);
    }
    return true;
}

bool apply_destroy(Sim *sim, const DestroyCommand *command, Error *error)
{
    (void)error;
    Door *door = &sim->doors->items[command->name];
    if (door->destroyed) {
        return true;
    }
    *door = (Door){.destroyed = true};
    obstacles_set_door(sim->obstacles, (uint32_t)command->name, 1);
    report(sim, command->name, command->who);
    if (!command->silent) {
        sound_on_both_sides(sim, command->name, SOUND_BREAKAGE, command->who);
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

static void create(Sim *sim)
{
    sim->doors = NEW(Doors);
    sim->doors->items = NEW_ARRAY(Door, sim->world->level.doors.count);
    for (uint32_t i = 0; i < sim->world->level.doors.count; i++) {
        sim->doors->items[i].locked = sim->world->level.doors.items[i].locked;
    }
}

static void destroy(Sim *sim)
{
    free(sim->doors->items);
    free(sim->doors);
}

static void archive_door(Sim *sim, Archive *archive, uint32_t place)
{
    typedef Door Self;
    static const SavedField ROWS[] = {SAVED_APART(locked), SAVED_APART(destroyed), SAVED_APART(rested_s)};
    const DoorDef *def = &sim->world->level.doors.items[place];
    Door *door = &sim->doors->items[place];
    float open = obstacles_door_open(sim->obstacles, place);
    ARCHIVE_FIELDS(archive, ROWS, door);
    ARCHIVE_CHANGED(archive, "open", open, def->open, AS_SHARE);
    ARCHIVE_CHANGED(archive, "locked", door->locked, def->locked, AS_FLAG);
    ARCHIVE_CHANGED(archive, "destroyed", door->destroyed, false, AS_FLAG);
    ARCHIVE_CHANGED(archive, "rested_s", door->rested_s, 0, AS_TIME);
    if (archive_has_loaded(archive)) {
        door->locked &= !door->destroyed;
        obstacles_set_door(sim->obstacles, place, door->destroyed ? 1 : def->kind == DOOR_KIND_WALL ? def->open : open);
    }
}

static void archive_doors(Sim *sim, Archive *archive)
{
    uint32_t count = sim->world->level.doors.count;
    for (ArchiveList doors = archive_by_name(archive, "doors", "doors", count); archive_next(&doors);) {
        archive_door(sim, archive, doors.index);
    }
    count = obstacles_box_count(sim->obstacles);
    for (ArchiveList boxes = archive_list(archive, "boxes", count, OBSTACLES_MAX_BOXES); archive_next(&boxes);) {
        AddedBox added = boxes.index < count ? obstacles_box(sim->obstacles, boxes.index) : (AddedBox){0};
        saving_command(sim, archive,
                       (Command){COMMAND_BOX, .box = {(int32_t)added.id, added.box, (int32_t)added.material}});
    }
}

const SimPart DOORS_PART = {.create = create, .destroy = destroy, .saved_as = "obstacles", .archive = archive_doors};
