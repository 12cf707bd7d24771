#include "plan/crossings.h"

#define GENTLE_COSINE 0.64F

// Triangles are scanned twice: to count each cell's crossings, and then, with `items`, to store them.
typedef struct Scan {
    const Grid *grid;
    Crossing *items;
    uint32_t *ends;
} Scan;

// The first cell whose middle is at or beyond the place.
static uint32_t cell_from(double place_m, float start_m, float cell_m, uint32_t count)
{
    return (uint32_t)fmin(fmax(ceil((place_m - start_m) / cell_m - 0.5), 0), count);
}

// Two triangles get the very same point on an edge that they share, so no cell falls to both or to neither.
static Vec3 along_edge(Vec3 near, Vec3 far, float z_m)
{
    return vec3_lerp(near, far, far.z > near.z ? (z_m - near.z) / (far.z - near.z) : 0);
}

static void scan_row(const Scan *scan, uint32_t row, Vec3 a, Vec3 b, Crossing crossing)
{
    const Grid *grid = scan->grid;
    uint32_t end = cell_from(max_f(a.x, b.x), grid->x_m, grid->cell_m, grid->columns);
    for (uint32_t column = cell_from(min_f(a.x, b.x), grid->x_m, grid->cell_m, grid->columns); column < end; column++) {
        uint32_t cell = row * grid->columns + column;
        if (scan->items) {
            crossing.y_m = lerp_f(a.y, b.y, clamp_f((grid_centre(grid, cell, 0).x - a.x) / (b.x - a.x), 0, 1));
            scan->items[scan->ends[cell]] = crossing;
        }
        scan->ends[cell]++;
    }
}

static void order_by_z(Vec3 *near, Vec3 *far)
{
    if (far->z < near->z) {
        Vec3 held = *near;
        *near = *far;
        *far = held;
    }
}

static void scan_triangle(const Scan *scan, const Mesh *mesh, uint32_t triangle)
{
    const Grid *grid = scan->grid;
    float upness = vec3_unit_or(mesh_area_normal(mesh, triangle), vec3(1, 0, 0)).y;
    if (fabsf(upness) < 1e-4F) {
        return;
    }
    Vec3 a = mesh_corner(mesh, triangle, 0);
    Vec3 b = mesh_corner(mesh, triangle, 1);
    Vec3 c = mesh_corner(mesh, triangle, 2);
    order_by_z(&a, &b);
    order_by_z(&b, &c);
    order_by_z(&a, &b);
    Crossing crossing = {.faces_up = upness > 0, .is_gentle = fabsf(upness) > GENTLE_COSINE};
    uint32_t end = cell_from(c.z, grid->z_m, grid->cell_m, grid->rows);
    for (uint32_t row = cell_from(a.z, grid->z_m, grid->cell_m, grid->rows); row < end; row++) {
        float z_m = grid_centre(grid, row * grid->columns, 0).z;
        scan_row(scan, row, along_edge(a, c, z_m), z_m < b.z ? along_edge(a, b, z_m) : along_edge(b, c, z_m), crossing);
    }
}

// At one height the upper side comes first, so that a sheet with two sides is a solid of no thickness.
static int highest_first(const void *left, const void *right)
{
    const Crossing *a = left;
    const Crossing *b = right;
    return a->y_m != b->y_m ? (a->y_m < b->y_m) - (a->y_m > b->y_m) : b->faces_up - a->faces_up;
}

static void scan_mesh(const Scan *scan, const Mesh *mesh)
{
    for (uint32_t triangle = 0; triangle < mesh->triangles.count; triangle++) {
        scan_triangle(scan, mesh, triangle);
    }
}

Crossings crossings_find(const Mesh *mesh, const Grid *grid)
{
    uint32_t cells = grid_size(grid);
    uint32_t *first = NEW_ARRAY(uint32_t, cells + 2);
    scan_mesh(&(Scan){grid, NULL, first + 2}, mesh);
    for (uint32_t cell = 0; cell < cells; cell++) {
        first[cell + 2] += first[cell + 1];
    }
    Crossing *items = NEW_ARRAY(Crossing, first[cells + 1] + 1);
    scan_mesh(&(Scan){grid, items, first + 1}, mesh);
    for (uint32_t cell = 0; cell < cells; cell++) {
        qsort(items + first[cell], first[cell + 1] - first[cell], sizeof *items, highest_first);
    }
    return (Crossings){items, first};
}

void crossings_free(Crossings *crossings)
{
    free(crossings->items);
    free(crossings->first);
}
