#include "level/level.h"

#define DOOR_SEAL_M 0.04F
#define ON_DOOR_M 0.003F
#define THINNEST_DOOR_M 0.01F

int door_thin_axis(const DoorDef *door)
{
    const float *half_m = door->box.half_m;
    int thinner = half_m[1] < half_m[0] ? 1 : 0;
    return half_m[2] < half_m[thinner] ? 2 : thinner;
}

Box door_sealed_box(const DoorDef *door)
{
    Box box = door->box;
    int through = door_thin_axis(door);
    for (int axis = 0; axis < 3; axis++) {
        box.half_m[axis] =
            axis == through ? max_f(box.half_m[axis], THINNEST_DOOR_M / 2) : box.half_m[axis] + DOOR_SEAL_M;
    }
    return box;
}

bool door_holds(const DoorDef *door, Vec3 point)
{
    Box box = door_sealed_box(door);
    box.half_m[door_thin_axis(door)] += ON_DOOR_M;
    return box_contains(&box, point);
}

Mesh level_door_mesh(const LevelDef *def)
{
    Mesh mesh = {0};
    for (uint32_t door = 0; door < def->doors.count; door++) {
        Box box = door_sealed_box(&def->doors.items[door]);
        mesh_add_box(&mesh, &box, door);
    }
    return mesh;
}
