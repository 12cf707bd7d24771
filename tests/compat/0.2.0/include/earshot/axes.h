// Between an engine's axes and units and Earshot's: metres, right-handed, Y up. Include <earshot/earshot.h>, not this.
//
//     earshot_point_from_engine(EARSHOT_ENGINE_UNITY, &position, &pose.at);
//     earshot_direction_from_engine(EARSHOT_ENGINE_UNITY, &forward, &pose.facing);
//
// These are the mappings of the world file's mesh presets, and of each engine's own glTF exporter, so actors and level
// agree. `engine` is an EarshotEngine. `result` may be the thing converted. Any thread may call them.
#ifndef EARSHOT_AXES_H
#define EARSHOT_AXES_H

#include <earshot/commands.h>

// With what the engine's (x, y, z) becomes.
enum EarshotEngine {
    EARSHOT_ENGINE_NONE = 0,   // (x, y, z)
    EARSHOT_ENGINE_UNITY = 1,  // (-x, y, z)
    EARSHOT_ENGINE_UNREAL = 2, // (x, z, y) / 100
    EARSHOT_ENGINE_GODOT = 3,  // (x, y, z)
    EARSHOT_ENGINE_BLENDER = 4 // (x, z, -y)
};

// For ranges and speeds. 0 for an unknown engine.
EARSHOT_API float earshot_metres_per_unit(uint32_t engine);

// Also for offsets and velocities.
EARSHOT_API EarshotStatus earshot_point_from_engine(uint32_t engine, const EarshotVec3 *point, EarshotVec3 *result);
EARSHOT_API EarshotStatus earshot_point_to_engine(uint32_t engine, const EarshotVec3 *point, EarshotVec3 *result);

// These keep the length.
EARSHOT_API EarshotStatus earshot_direction_from_engine(uint32_t engine, const EarshotVec3 *direction,
                                                        EarshotVec3 *result);
EARSHOT_API EarshotStatus earshot_direction_to_engine(uint32_t engine, const EarshotVec3 *direction,
                                                      EarshotVec3 *result);

// On the engine's side the half sizes are in its units, and the yaw is its own rotation about its up axis, in degrees.
EARSHOT_API EarshotStatus earshot_volume_from_engine(uint32_t engine, const EarshotVolume *volume,
                                                     EarshotVolume *result);
EARSHOT_API EarshotStatus earshot_volume_to_engine(uint32_t engine, const EarshotVolume *volume, EarshotVolume *result);

typedef struct EarshotQuaternion {
    float x, y, z, w;
} EarshotQuaternion;

// For a placement, from the engine's own quaternion, which need not be of unit length.
EARSHOT_API EarshotStatus earshot_rotation_from_engine(uint32_t engine, const EarshotQuaternion *rotation,
                                                       EarshotRotation *result);

#endif
