#include "match/occluders.h"

enum {
    MAX_IDLE_LOOKS = 3,
};

static void drop(Occluders *occluders, uint32_t place)
{
    occluders->faces.items[place] = occluders->faces.items[--occluders->faces.count];
}

void occluders_age(Occluders *occluders)
{
    for (uint32_t i = occluders->faces.count; i-- > 0;) {
        if (occluders->faces.items[i].idle_looks++ >= MAX_IDLE_LOOKS) {
            drop(occluders, i);
        }
    }
}

void occluders_follow(Occluders *occluders, const Obstacles *obstacles)
{
    if (occluders->revision == obstacles_revision(obstacles)) {
        return;
    }
    for (uint32_t i = occluders->faces.count; i-- > 0;) {
        if (!obstacles_faces_stand(obstacles, occluders->faces.items[i].owner, occluders->revision)) {
            drop(occluders, i);
        }
    }
    occluders->revision = obstacles_revision(obstacles);
}

static Vec3 corner_of(const ShadowCaster *face, uint32_t corner)
{
    return vec3(face->x[corner], face->y[corner], face->z[corner]);
}

// Where `known` is the other half of a flat, convex quad, it becomes that quad.
static bool join_triangles(ShadowCaster *known, const RayFace *triangle)
{
    for (uint32_t i = 0; i < 9; i++) {
        const Vec3 *ours = triangle->corners;
        uint32_t side = i / 3;
        RayFace quad = {{ours[(i + 1) % 3], ours[(i + 2) % 3], ours[i % 3], corner_of(known, (side + 2) % 3)},
                        .corner_count = 4};
        if (vec3_equal(quad.corners[0], corner_of(known, side)) &&
            vec3_equal(quad.corners[2], corner_of(known, (side + 1) % 3)) && rays_is_flat_and_convex(quad.corners)) {
            *known = shadow_caster(&quad);
            return true;
        }
    }
    return false;
}

uint32_t occluders_add(Occluders *occluders, const RayFace *face)
{
    ShadowCaster added = shadow_caster(face);
    for (uint32_t i = 0; face->corner_count == 3 && i < occluders->faces.count; i++) {
        Occluder *known = &occluders->faces.items[i];
        if (known->face.corner_count == 3 && known->owner == face->owner &&
            vec3_dot(known->face.normal, added.normal) > 0.9999F && join_triangles(&known->face, face)) {
            known->idle_looks = 0;
            return i;
        }
    }
    if (occluders->faces.count == MAX_OCCLUDERS) {
        return MAX_OCCLUDERS;
    }
    ARRAY_PUSH(&occluders->faces, (Occluder){added, .owner = face->owner});
    return occluders->faces.count - 1;
}
