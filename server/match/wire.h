// The simulation's points and names as the SDK's, and back.
#pragma once

#include "base/vec3.h"

#include <earshot/base.h>

static inline Vec3 from_wire(EarshotVec3 v)
{
    return vec3(v.x, v.y, v.z);
}

static inline EarshotVec3 to_wire(Vec3 v)
{
    return (EarshotVec3){v.x, v.y, v.z};
}

// The wire counts names from 1, so that NO_NAME becomes 0.
static inline EarshotName name_to_wire(int32_t place)
{
    return (EarshotName)(place + 1);
}
