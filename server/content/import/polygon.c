// Ear clipping, in the plane of the two axes along which the polygon spreads most.
#include "content/import/polygon.h"

typedef struct Corner {
    double u, v;
    uint32_t vertex;
    struct Corner *before, *after;
} Corner;

// Positive where a, b and c run anticlockwise.
static double turn(const Corner *a, const Corner *b, const Corner *c)
{
    return (b->u - a->u) * (c->v - a->v) - (b->v - a->v) * (c->u - a->u);
}

static bool coincide(const Corner *a, const Corner *b)
{
    return a->u == b->u && a->v == b->v;
}

static Vec3 polygon_normal(const Mesh *mesh, const uint32_t *corners, uint32_t count)
{
    const Vec3 *vertices = mesh->vertices.items;
    Vec3 normal = {0};
    for (uint32_t i = 2; i < count; i++) {
        normal = vec3_add(normal, vec3_cross(vec3_sub(vertices[corners[i - 1]], vertices[corners[0]]),
                                             vec3_sub(vertices[corners[i]], vertices[corners[0]])));
    }
    return normal;
}

// The ring runs anticlockwise.
static void flatten(const Mesh *mesh, const uint32_t *corners, uint32_t count, Corner *ring)
{
    Vec3 normal = polygon_normal(mesh, corners, count);
    const float normals[] = {normal.x, normal.y, normal.z};
    int across = fabsf(normal.x) > fabsf(normal.y) ? 0 : 1;
    across = fabsf(normal.z) > fabsf(normals[across]) ? 2 : across;
    for (uint32_t i = 0; i < count; i++) {
        Vec3 at = mesh->vertices.items[corners[i]];
        const float xyz[] = {at.x, at.y, at.z};
        ring[i] = (Corner){xyz[(across + 1) % 3], normals[across] < 0 ? -xyz[(across + 2) % 3] : xyz[(across + 2) % 3],
                           corners[i], &ring[(i + count - 1) % count], &ring[(i + 1) % count]};
    }
}

// Where a doubled edge brings the outline back to one of the ear's corners, it matters only if it heads inside.
static bool heads_inside(const Corner *twin, const Corner *corner, const Corner *next, const Corner *previous)
{
    return (turn(corner, next, twin->after) > 0 && turn(previous, corner, twin->after) > 0) ||
           (turn(corner, next, twin->before) > 0 && turn(previous, corner, twin->before) > 0);
}

static bool intrudes(const Corner *other, const Corner *a, const Corner *b, const Corner *c)
{
    if (turn(a, b, other) < 0 || turn(b, c, other) < 0 || turn(c, a, other) < 0) {
        return false;
    }
    return coincide(other, a)   ? heads_inside(other, a, b, c)
           : coincide(other, b) ? heads_inside(other, b, c, a)
           : coincide(other, c) ? heads_inside(other, c, a, b)
                                : true;
}

static bool is_ear(const Corner *tip)
{
    double area = turn(tip->before, tip, tip->after);
    if (area <= 0) {
        // A corner on a straight edge stays, as a neighbour may meet it. A repeated one or a spike can go.
        double onward =
            (tip->u - tip->before->u) * (tip->after->u - tip->u) + (tip->v - tip->before->v) * (tip->after->v - tip->v);
        return area == 0 && onward <= 0;
    }
    const Corner *other = tip->after->after;
    while (other != tip->before && !intrudes(other, tip->before, tip, tip->after)) {
        other = other->after;
    }
    return other == tip->before;
}

static void clip_ears(Mesh *mesh, Corner *ring, uint32_t count, uint32_t material)
{
    Corner *tip = ring->after;
    uint32_t misses = 0;
    // A tangled outline could have every corner tried for every triangle.
    for (uint32_t tries_left = 32 * count; count > 2; tries_left -= tries_left > 0) {
        if (count > 3 && misses < count && tries_left > 0 && !is_ear(tip)) {
            misses++;
            tip = tip->after;
            continue;
        }
        ARRAY_PUSH(&mesh->triangles, (Triangle){{tip->before->vertex, tip->vertex, tip->after->vertex}, material});
        tip->before->after = tip->after;
        tip->after->before = tip->before;
        tip = tip->after->after; // skipping one avoids a fan of slivers
        misses = 0;
        count--;
    }
}

void polygon_triangulate(Mesh *mesh, const uint32_t *corners, uint32_t count, uint32_t material)
{
    if (count == 3) {
        ARRAY_PUSH(&mesh->triangles, (Triangle){{corners[0], corners[1], corners[2]}, material});
    } else if (count > 3) {
        Corner *ring = NEW_ARRAY(Corner, count);
        flatten(mesh, corners, count, ring);
        clip_ears(mesh, ring, count, material);
        free(ring);
    }
}
