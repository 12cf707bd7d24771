#include "level/acoustics/transmission.h"
#include "level/live/state.h"

static LiveDoor *door_of(const Obstacles *obstacles, uint32_t number)
{
    return number < obstacles->doors.count ? obstacles->doors.items[number] : NULL;
}

static void update_loss(LiveDoor *door)
{
    door->loss = transmission_of_door(&door->def, door->occupant.obstacle.material, door->occupant.obstacle.open);
}

void live_doors_add(Obstacles *obstacles, uint32_t number, const DoorDef *def, LivePiece *owner)
{
    LiveDoor *door = NEW(LiveDoor);
    Obstacle leaf = {def->box, &obstacles->level->def->materials.items[def->material], (int32_t)number,
                     .open = def->open};
    *door = (LiveDoor){{occupant_handle(OCCUPANT_DOOR, number), .obstacle = leaf}, *def, .owner = owner};
    door->occupant.leaf = bounds_tree_add(&obstacles->door_tree, box_bounds(&def->box), door);
    door->occupant.revision = ++obstacles->revision;
    update_loss(door);
    while (obstacles->doors.count <= number) {
        ARRAY_PUSH(&obstacles->doors, NULL);
    }
    obstacles->doors.items[number] = door;
}

void live_doors_move(Obstacles *obstacles, uint32_t number, const DoorDef *def)
{
    LiveDoor *door = obstacles->doors.items[number];
    door->def = *def;
    door->occupant.revision = ++obstacles->revision;
    door->occupant.obstacle.box = def->box;
    door->occupant.obstacle.material = &obstacles->level->def->materials.items[def->material];
    bounds_tree_move(&obstacles->door_tree, door->occupant.leaf, box_bounds(&def->box));
}

void live_doors_remove(Obstacles *obstacles, uint32_t number)
{
    bounds_tree_remove(&obstacles->door_tree, obstacles->doors.items[number]->occupant.leaf);
    free(obstacles->doors.items[number]);
    obstacles->doors.items[number] = NULL;
    while (obstacles->doors.count > 0 && !obstacles->doors.items[obstacles->doors.count - 1]) {
        obstacles->doors.count--;
    }
}

int32_t live_doors_find_room(const Obstacles *obstacles, int32_t wanted, uint32_t count, const LivePiece *leaving)
{
    uint32_t first = wanted == NO_DOOR || count == 0 ? 0 : (uint32_t)wanted;
    for (uint32_t number = first; (uint64_t)first + count <= LEVEL_MAX_DOORS; number++) {
        if (number == first + count) {
            return (int32_t)first;
        }
        const LiveDoor *door = door_of(obstacles, number);
        if (door && !(leaving && door->owner == leaving)) {
            first = wanted == NO_DOOR ? number + 1 : LEVEL_MAX_DOORS;
        }
    }
    return NO_DOOR;
}

uint32_t obstacles_door_count(const Obstacles *obstacles)
{
    return obstacles->doors.count;
}

const DoorDef *obstacles_door(const Obstacles *obstacles, uint32_t door)
{
    return door_of(obstacles, door) ? &door_of(obstacles, door)->def : NULL;
}

void obstacles_set_door(Obstacles *obstacles, uint32_t door, float open)
{
    LiveDoor *live = door_of(obstacles, door);
    if (!live) {
        return;
    }
    live->occupant.obstacle.open = clamp_f(open, 0, 1);
    update_loss(live);
    live->occupant.revision = ++obstacles->revision;
    if (live->owner && live->owner->interior) {
        obstacles_set_door(live->owner->interior, door - (uint32_t)live->owner->piece.first_door, open);
        live->owner->interior->revision = obstacles->revision; // which no other interior has
    }
}

float obstacles_door_open(const Obstacles *obstacles, uint32_t door)
{
    return door_of(obstacles, door) ? door_of(obstacles, door)->occupant.obstacle.open : 1;
}

const DoorLoss *obstacles_door_loss(const Obstacles *obstacles, uint32_t baked_door)
{
    return obstacles->baked_doors.items[baked_door];
}

void obstacles_touch(Obstacles *obstacles)
{
    for (uint32_t door = 0; door < obstacles->doors.count; door++) {
        if (obstacles->doors.items[door]) {
            update_loss(obstacles->doors.items[door]);
        }
    }
    obstacles->touched_revision = ++obstacles->revision;
}
