// Embree's devices, for all of a process's levels and parts. Each takes one of its 1,024 keys for thread-local storage,
// so trees share them. But a device builds one tree at a time, and a tick must not wait for a bake's.
#pragma once

#include "base/error.h"

typedef struct RayDevice RayDevice;

// For one more tree. No other thread builds with it until ray_device_end_build().
RayDevice *ray_device_begin_build(Error *error);
// Fails if Embree has.
bool ray_device_end_build(RayDevice *device, Error *error);
// Once the tree has gone.
void ray_device_release(RayDevice *device);

struct RTCDeviceTy *ray_device_embree(const RayDevice *device);
