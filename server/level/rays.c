// The only file that names Embree.
#include "level/rays.h"

#include "level/seams.h"

#if EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

enum {
    SEAM_PATCHES = 0, // stop air alone, and take the id that no surface needs
    GEOMETRY_COUNT = STOPS_AS_SHUT_DOOR + 1,
    PACKET_RAYS = 16,
};

// One Embree geometry for each combination of Stops, which is both its id and its ray mask.
struct Rays {
    const LevelDef *def;
    RTCDevice device;
    RTCScene scene;
    Mesh meshes[GEOMETRY_COUNT]; // a triangle's `material` is its door in the geometry of doors
};

static void attach_geometry(Rays *rays, unsigned stops)
{
    Mesh *mesh = &rays->meshes[stops];
    ARRAY_RESERVE(&mesh->vertices, mesh->vertices.count + 1); // Embree reads 16 bytes of the last one
    RTCGeometry geometry = rtcNewGeometry(rays->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, mesh->vertices.items, 0,
                               sizeof(Vec3), mesh->vertices.count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh->triangles.items, 0,
                               sizeof(Triangle), mesh->triangles.count);
    rtcSetGeometryMask(geometry, stops == SEAM_PATCHES ? STOPS_AIR : stops);
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(rays->scene, geometry, stops);
    rtcReleaseGeometry(geometry);
}

static void sort_into_meshes(Rays *rays, const LevelDef *def)
{
    const Mesh *mesh = &def->mesh;
    for (uint32_t i = 0; i < mesh->triangles.count; i++) {
        uint32_t material = mesh->triangles.items[i].material;
        mesh_add_triangle(&rays->meshes[material_stops(&def->materials.items[material])], mesh_corner(mesh, i, 0),
                          mesh_corner(mesh, i, 1), mesh_corner(mesh, i, 2), material);
    }
    for (uint32_t door = 0; door < def->doors.count; door++) {
        Box box = door_sealed_box(&def->doors.items[door]);
        mesh_add_box(&rays->meshes[STOPS_AS_SHUT_DOOR], &box, door);
    }
}

static enum RTCError add_seam_patches(Rays *rays)
{
    seams_patch(rays, rays->def, &rays->meshes[SEAM_PATCHES]);
    if (rays->meshes[SEAM_PATCHES].triangles.count > 0) {
        attach_geometry(rays, SEAM_PATCHES);
        rtcCommitScene(rays->scene);
    }
    return rtcGetDeviceError(rays->device);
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
    rays->def = def;
    rays->device = device;
    rays->scene = rtcNewScene(device);
    rtcSetSceneFlags(rays->scene, RTC_SCENE_FLAG_ROBUST); // or rays slip between neighbouring triangles
    rtcSetSceneBuildQuality(rays->scene, RTC_BUILD_QUALITY_HIGH);
    sort_into_meshes(rays, def);
    for (unsigned stops = 1; stops < GEOMETRY_COUNT; stops++) {
        if (rays->meshes[stops].triangles.count > 0) {
            attach_geometry(rays, stops);
        }
    }
    rtcCommitScene(rays->scene);

    enum RTCError failure = rtcGetDeviceError(device);
    if (failure == RTC_ERROR_NONE) {
        failure = add_seam_patches(rays);
    }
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
    rtcReleaseScene(rays->scene);
    rtcReleaseDevice(rays->device);
    for (unsigned stops = 0; stops < GEOMETRY_COUNT; stops++) {
        mesh_free(&rays->meshes[stops]);
    }
    free(rays);
}

const Mesh *rays_seam_patches(const Rays *rays)
{
    return &rays->meshes[SEAM_PATCHES];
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

static void cast_packet(const Rays *rays, Vec3 from, const Vec3 *to, uint32_t count, unsigned stops, bool *blocked)
{
    struct RTCRay16 packet = {0};
    _Alignas(64) int valid[PACKET_RAYS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        valid[i] = -1;
        packet.org_x[i] = from.x;
        packet.org_y[i] = from.y;
        packet.org_z[i] = from.z;
        packet.dir_x[i] = to[i].x - from.x;
        packet.dir_y[i] = to[i].y - from.y;
        packet.dir_z[i] = to[i].z - from.z;
        packet.tfar[i] = 1;
        packet.mask[i] = stops;
    }
#if EMBREE_MAJOR >= 4
    rtcOccluded16(valid, rays->scene, &packet, NULL);
#else
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcOccluded16(valid, rays->scene, &context, &packet);
#endif
    for (uint32_t i = 0; i < count; i++) {
        blocked[i] = packet.tfar[i] < 0;
    }
}

void rays_blocked_many(const Rays *rays, Vec3 from, const Vec3 *to, uint32_t count, unsigned stops, bool *blocked)
{
    for (uint32_t first = 0; first < count; first += PACKET_RAYS) {
        cast_packet(rays, from, &to[first], min_u32(PACKET_RAYS, count - first), stops, &blocked[first]);
    }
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
    hit->material = rays->meshes[query.hit.geomID].triangles.items[query.hit.primID].material;
    hit->door = NO_DOOR;
    if (query.hit.geomID == STOPS_AS_SHUT_DOOR) {
        hit->door = (int32_t)hit->material;
        hit->material = (uint32_t)rays->def->doors.items[hit->door].material;
    }
    return true;
}
