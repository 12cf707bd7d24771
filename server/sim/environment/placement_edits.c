// Follows a saved world file's parts and placements. Where one of its placements has not changed, the game's word
// stands.
#include "sim/environment/placement_state.h"

// Its doors stay as open as they were, under their numbers.
static void reshape(Sim *sim, const Placement *placement, LevelPart *shape)
{
    const Piece *old = obstacles_part(sim->obstacles, (uint32_t)placement->id);
    Piece piece = {(uint32_t)placement->id, shape, part_pose_transform(&placement->pose),
                   .first_door = old ? old->first_door : NO_DOOR};
    uint32_t door_count = old ? piece_door_count(old) : 0;
    float *open = NEW_ARRAY(float, door_count);
    for (uint32_t door = 0; door < door_count; door++) {
        open[door] = obstacles_door_open(sim->obstacles, (uint32_t)piece.first_door + door);
    }
    obstacles_place_part(sim->obstacles, &piece, &(Error){0}); // beyond the limits it keeps its old shape
    for (uint32_t door = 0; door < door_count; door++) {
        obstacles_set_door(sim->obstacles, (uint32_t)piece.first_door + door, open[door]);
    }
    free(open);
}

static void follow_shapes(Sim *sim, const WorldDef *before)
{
    for (uint32_t place = 0; place < sim_placement_count(sim); place++) {
        const Placement *placement = sim_placement_at(sim, place);
        LevelPart *shape = placement->mesh ? NULL : sim->world->parts.items[placement->part].shape;
        if (shape && shape != before->parts.items[placement->part].shape) {
            reshape(sim, placement, shape);
        }
    }
}

void placements_follow_edits(Sim *sim, const WorldDef *before)
{
    PlacedDefs was = world_placed(before);
    PlacedDefs now = world_placed(sim->world);
    Error refusal; // the game may have removed it already, or filled the level
    for (uint32_t i = 0, guess = 0; i < was.count; i++) {
        if (!placed_find(now, was.items[i].name, &guess)) {
            apply_unplace(sim, &(UnplaceCommand){.name = was.items[i].name}, &refusal);
        }
    }
    follow_shapes(sim, before);
    for (uint32_t i = 0, guess = 0; i < now.count; i++) {
        const PlacedDef *placed = &now.items[i];
        const PlacedDef *old = placed_find(was, placed->name, &guess);
        if (!old || !placed_is_same(old, placed)) {
            const PartPose *pose = &placed->pose;
            PlaceCommand command = {placed->name,  0, placed->part, 0, pose->at, pose->yaw_deg, pose->pitch_deg,
                                    pose->roll_deg};
            apply_place(sim, &command, &refusal);
        }
    }
}
