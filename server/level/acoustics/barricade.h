// Boxes and parts that the game puts in a doorway. The reflected field knows nothing of them until they are baked, so
// it loses by how much of the opening they cover.
#pragma once

#include "level/obstacles.h"

// Raises `loss_db` to that of any opening near the box that the leg passes through. `found` is scratch.
void barricade_raise_loss(const Obstacles *obstacles, Vec3 from, Vec3 to, const Box *near, IdArray *found,
                          float loss_db[BAND_COUNT]);
