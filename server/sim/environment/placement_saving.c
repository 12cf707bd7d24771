// Saving and loading what the game has placed, moved, removed and switched. Doors and actors are saved with the others.
#include "sim/environment/placement_state.h"

static void archive_listed(Sim *sim, Archive *archive, uint32_t place)
{
    int32_t id = FIRST_WORLD_PLACEMENT + (int32_t)place;
    const Placement *placement = sim_placement(sim, id);
    bool is_there = placement;
    bool has_moved = placement && placement->has_moved;
    PartPose pose = placement ? placement->pose : (PartPose){0};
    ARCHIVE_CHANGED(archive, "is_there", is_there, true, AS_FLAG);
    ARCHIVE_CHANGED(archive, "has_moved", has_moved, false, AS_FLAG);
    if (has_moved) {
        saving_settings(archive, &PART_POSE_SETTINGS, &pose);
    }
    Error error;
    PlaceCommand move = {NULL, id, NO_NAME, 0, pose.at, pose.yaw_deg, pose.pitch_deg, pose.roll_deg};
    if (archive_has_loaded(archive) && placement &&
        !(is_there ? !has_moved || apply_place(sim, &move, &error)
                   : apply_unplace(sim, &(UnplaceCommand){.id = id}, &error))) {
        archive_refuse(archive, "the save cannot be loaded: %s", error.message);
    }
}

// One whose part a patch has dropped is left out.
static void archive_added(Sim *sim, Archive *archive, uint32_t place)
{
    typedef Placement Self;
    static const SavedField ROWS[] = {
        SAVED(id, AS_INTEGER(1, EARSHOT_MAX_PLACEMENT_ID)),
        SAVED(name, AS_TEXT),
        SAVED(part, AS_NAME("parts")),
        SAVED(mesh, AS_COUNT),
        SAVED(has_moved, AS_FLAG),
        SAVED_APART(pose),
        SAVED_APART(contents),
        SAVED_APART(actors),
        NOT_SAVED(moved_tick),
        NOT_SAVED(memory),
    };
    Placement saved = archive_is_loading(archive) ? (Placement){1, .part = NO_NAME} : *sim_placement_at(sim, place);
    const Piece *piece = archive_is_loading(archive) ? NULL : obstacles_part(sim->obstacles, (uint32_t)saved.id);
    int32_t first_door = piece ? piece->first_door : NO_DOOR;
    ARCHIVE_FIELDS(archive, ROWS, &saved);
    saving_settings(archive, &PART_POSE_SETTINGS, &saved.pose);
    ARCHIVE_VALUE(archive, "first_door", first_door, AS_INTEGER(NO_DOOR, LEVEL_MAX_DOORS));
    if (!archive_has_loaded(archive) || (saved.part == NO_NAME && !saved.mesh)) {
        return;
    }
    Error error = {.message = "two placements have one id"};
    if (sim_placement(sim, saved.id) ||
        !placements_restore(sim, &saved, archive_is_rebaked(archive) ? NO_DOOR : first_door, &error)) {
        archive_refuse(archive, "the save cannot be loaded: %s", error.message);
    }
}

static void archive_switches(Sim *sim, Archive *archive)
{
    CommandArray switches = {0};
    placements_add_switches(sim, PART_LIGHTS, &switches);
    placements_add_switches(sim, PART_ZONES, &switches);
    for (ArchiveList list = archive_list(archive, "switched", switches.count, WORLD_MAX_LIGHTS + WORLD_MAX_ZONES);
         archive_next(&list);) {
        Command command = list.index < switches.count ? switches.items[list.index] : (Command){0};
        bool is_zone = command.kind == COMMAND_SWITCH_ZONE;
        ARCHIVE_VALUE(archive, "is_zone", is_zone, AS_FLAG);
        command.kind = is_zone ? COMMAND_SWITCH_ZONE : COMMAND_SWITCH_LIGHT;
        saving_command(sim, archive, command);
    }
    ARRAY_FREE(&switches);
}

void placements_archive(Sim *sim, Archive *archive)
{
    for (ArchiveList list = archive_by_name(archive, "listed", "placed", sim->world->placed.count);
         archive_next(&list);) {
        archive_listed(sim, archive, list.index);
    }
    uint32_t count = placements_place_of(sim->placements, FIRST_WORLD_PLACEMENT);
    for (ArchiveList list = archive_list(archive, "added", count, EARSHOT_MAX_PLACEMENT_ID); archive_next(&list);) {
        archive_added(sim, archive, list.index);
    }
    archive_switches(sim, archive);
}
