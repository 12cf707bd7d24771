#include "level/ray_trees.h"

#include <stdatomic.h>

enum {
    MOST_BUILDING = 256, // at once; any more wait
    IS_BUILDING = 1 << 30,
};

struct RayDevice {
    atomic_uint state; // how many trees it has, and IS_BUILDING
    RTCDevice embree;  // while it has any
};

static RayDevice devices[MOST_BUILDING];

static RTCDevice create_embree(Error *error)
{
    // One thread builds the same tree every time, and leaves no pool behind.
    RTCDevice embree = rtcNewDevice("threads=1");
    if (!embree) {
        enum RTCError failure = rtcGetDeviceError(NULL);
        error_set(error, "Embree cannot start (error %d)%s", failure,
                  failure == RTC_ERROR_UNSUPPORTED_CPU ? ": it does not run on this processor" : "");
        return NULL;
    }
    if (!rtcGetDeviceProperty(embree, RTC_DEVICE_PROPERTY_RAY_MASK_SUPPORTED) ||
        !rtcGetDeviceProperty(embree, RTC_DEVICE_PROPERTY_FILTER_FUNCTION_SUPPORTED)) {
        error_set(error, "this build of Embree lacks ray masks or filters");
        rtcReleaseDevice(embree);
        return NULL;
    }
    return embree;
}

RayDevice *ray_device_begin_build(Error *error)
{
    for (uint32_t i = 0;; i++) {
        RayDevice *device = &devices[i % MOST_BUILDING];
        unsigned tree_count = atomic_load(&device->state) & ~(unsigned)IS_BUILDING;
        if (!atomic_compare_exchange_strong(&device->state, &tree_count, IS_BUILDING + tree_count + 1)) {
            continue;
        }
        if (tree_count == 0 && !(device->embree = create_embree(error))) {
            atomic_store(&device->state, 0);
            return NULL;
        }
        return device;
    }
}

bool ray_device_end_build(RayDevice *device, Error *error)
{
    enum RTCError failure = rtcGetDeviceError(device->embree);
    atomic_fetch_sub(&device->state, IS_BUILDING);
    return failure == RTC_ERROR_NONE || FAIL(error, "Embree could not take the level (error %d)", failure);
}

void ray_device_release(RayDevice *device)
{
    RTCDevice embree = device->embree;
    if (atomic_fetch_sub(&device->state, 1) == 1) {
        rtcReleaseDevice(embree);
    }
}

RTCDevice ray_device_embree(const RayDevice *device)
{
    return device->embree;
}
