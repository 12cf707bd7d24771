// The only file that names Embree.
#include "level/rays.h"

#if EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif
#include <string.h>

enum {
    STOPS_COMBINATIONS = 16
};

// One Embree geometry for each combination of Stops, which is both its id and its ray mask.
struct Rays {
    RTCDevice device;
    RTCScene scene;
    IdArray materials[STOPS_COMBINATIONS]; // of each geometry's triangles
};

static void add_geometry(Rays *rays, const LevelDef *def, unsigned stops)
{
    const Mesh *mesh = &def->mesh;
    ARRAY(Vec3) corners = {0};
    for (uint32_t triangle = 0; triangle < mesh->triangles.count; triangle++) {
        uint32_t material = mesh->triangles.items[triangle].material;
        if (material_stops(&def->materials.items[material]) == stops) {
            ARRAY_PUSH(&rays->materials[stops], material);
            for (int corner = 0; corner < 3; corner++) {
                ARRAY_PUSH(&corners, mesh_corner(mesh, triangle, corner));
            }
        }
    }
    if (corners.count == 0) {
        return;
    }
    RTCGeometry geometry = rtcNewGeometry(rays->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    Vec3 *vertices =
        rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(Vec3), corners.count);
    uint32_t *indices = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                                3 * sizeof(uint32_t), corners.count / 3);
    for (uint32_t i = 0; vertices && indices && i < corners.count; i++) {
        vertices[i] = corners.items[i];
        indices[i] = i;
    }
    rtcSetGeometryMask(geometry, stops);
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(rays->scene, geometry, stops);
    rtcReleaseGeometry(geometry);
    ARRAY_FREE(&corners);
}

Rays *rays_create(const LevelDef *def, Error *error)
{
    // One thread builds the same tree every time, and leaves no pool behind.
    RTCDevice device = rtcNewDevice("threads=1");
    if (!device || !rtcGetDeviceProperty(device, RTC_DEVICE_PROPERTY_RAY_MASK_SUPPORTED)) {
        error_set(error, device ? "this build of Embree lacks ray masks" : "Embree does not run on this processor");
        return NULL;
    }
    Rays *rays = NEW(Rays);
    rays->device = device;
    rays->scene = rtcNewScene(device);
    rtcSetSceneFlags(rays->scene, RTC_SCENE_FLAG_ROBUST); // or rays slip between neighbouring triangles
    rtcSetSceneBuildQuality(rays->scene, RTC_BUILD_QUALITY_HIGH);
    for (unsigned stops = 1; stops < STOPS_COMBINATIONS; stops++) {
        add_geometry(rays, def, stops);
    }
    rtcCommitScene(rays->scene);

    enum RTCError failure = rtcGetDeviceError(device);
    if (failure != RTC_ERROR_NONE) {
        error_set(error, "Embree could not take the level (error %d)", failure);
        rays_destroy(rays);
        return NULL;
    }
    return rays;
}

void rays_destroy(Rays *rays)
{
    if (!rays) {
        return;
    }
    for (unsigned stops = 0; stops < STOPS_COMBINATIONS; stops++) {
        ARRAY_FREE(&rays->materials[stops]);
    }
    rtcReleaseScene(rays->scene);
    rtcReleaseDevice(rays->device);
    free(rays);
}

static struct RTCRay ray_between(Vec3 from, Vec3 to, unsigned stops)
{
    return (struct RTCRay){
        .org_x = from.x,
        .org_y = from.y,
        .org_z = from.z,
        .dir_x = to.x - from.x,
        .dir_y = to.y - from.y,
        .dir_z = to.z - from.z,
        .tfar = 1,
        .mask = stops,
    };
}

bool rays_blocked(const Rays *rays, Vec3 from, Vec3 to, unsigned stops)
{
    struct RTCRay ray = ray_between(from, to, stops);
#if EMBREE_MAJOR >= 4
    rtcOccluded1(rays->scene, &ray, NULL);
#else
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcOccluded1(rays->scene, &context, &ray);
#endif
    return ray.tfar < 0;
}

bool rays_first_hit(const Rays *rays, Vec3 from, Vec3 to, unsigned stops, RayHit *hit)
{
    struct RTCRayHit query = {.ray = ray_between(from, to, stops), .hit.geomID = RTC_INVALID_GEOMETRY_ID};
#if EMBREE_MAJOR >= 4
    rtcIntersect1(rays->scene, &query, NULL);
#else
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(rays->scene, &context, &query);
#endif
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) {
        return false;
    }
    Vec3 front = vec3_unit_or(vec3(query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z), vec3(0, 1, 0));
    hit->from_behind = vec3_dot(front, vec3_sub(to, from)) > 0;
    hit->normal = vec3_scale(front, hit->from_behind ? -1 : 1);
    hit->at = vec3_lerp(from, to, query.ray.tfar);
    hit->distance_m = vec3_distance(from, to) * query.ray.tfar;
    hit->material = rays->materials[query.hit.geomID].items[query.hit.primID];
    return true;
}
