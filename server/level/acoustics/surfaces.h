// Points that lie on a surface, where a ray cannot tell which side they are on.
#pragma once

#include "level/rays.h"

// Moves a point that is on a floor, a wall or a ceiling a centimetre into the room. Others come back unchanged.
Vec3 off_surfaces(const Rays *rays, Vec3 point);
