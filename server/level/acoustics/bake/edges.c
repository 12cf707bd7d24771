// Finds the convex edges of a triangle soup. Topology is only a hint: walls overlap, meet in T-junctions and are
// wound either way, so the shape round each edge is felt for with a small ring of rays.
#include "level/acoustics/bake/edges.h"
#include "level/acoustics/bake/creases.h"
#include "level/acoustics/route.h"

#include "base/random.h"

#include <string.h>

#define SAMPLE_SPACING_M 0.25F // less than the narrowest opening that must carry sound
#define SHORTEST_EDGE_M 0.02F
#define DOORS_MEET_M 0.04F
#define RING_RADIUS_M 0.02F
#define RING_START_RADIANS 0.37F
#define GENTLEST_BEND_RADIANS 0.01F
#define SAME_SHAPE_RADIANS 0.02F

enum {
    RING_CHORDS = 6,
    MOST_FACES = 32,
    MOST_CREASES_KEPT = 16384,
    SIDES_PER_JOB = 1024,
};

// One side of one triangle.
typedef struct TriangleSide {
    uint64_t key; // the same for every side between the same two points
    uint32_t triangle, corner;
} TriangleSide;

// Angles round an edge at which faces leave it.
typedef struct Faces {
    float radians[MOST_FACES];
    uint32_t count;
} Faces;

// A line of the mesh, with the axes in which angles round it are measured.
typedef struct MeshLine {
    Vec3 start, along, zero, quarter;
    float length_m;
    Faces faces;
} MeshLine;

// The widest angle between faces.
typedef struct Gap {
    float middle_radians, width_radians;
} Gap;

typedef struct Ring {
    Vec3 points[RING_CHORDS];
    Gap own_gap;     // between the line's own faces
    int first_chord; // in the middle of that
} Ring;

typedef struct EdgeSearch {
    const Rays *rays;
    const Mesh *mesh;
    unsigned stops;
    ARRAY(TriangleSide) sides; // sorted
    EdgeArray *found;          // by each job
    bool wants_creases;        // of open ground, and not the other edges
    uint32_t open_crease_counts[WORKERS_MAX];
} EdgeSearch;

static int compare_sides(const void *left, const void *right)
{
    const TriangleSide *a = left;
    const TriangleSide *b = right;
    if (a->key != b->key) {
        return a->key < b->key ? -1 : 1;
    }
    return (a->triangle > b->triangle) - (a->triangle < b->triangle);
}

static void list_sides(EdgeSearch *search)
{
    const Mesh *mesh = search->mesh;
    for (uint32_t triangle = 0; triangle < mesh->triangles.count; triangle++) {
        if (vec3_length(mesh_area_normal(mesh, triangle)) < 1e-7F) {
            continue;
        }
        for (int corner = 0; corner < 3; corner++) {
            uint64_t key = place_hash(mesh_corner(mesh, triangle, corner)) +
                           place_hash(mesh_corner(mesh, triangle, (corner + 1) % 3));
            ARRAY_PUSH(&search->sides, (TriangleSide){key, triangle, (uint32_t)corner});
        }
    }
    if (search->sides.count > 0) {
        qsort(search->sides.items, search->sides.count, sizeof(TriangleSide), compare_sides);
    }
}

static Vec3 direction_at(const MeshLine *line, float radians)
{
    return vec3_add_scaled(vec3_scale(line->zero, cosf(radians)), line->quarter, sinf(radians));
}

static void add_face(Faces *faces, const MeshLine *line, Vec3 direction)
{
    if (faces->count < MOST_FACES) {
        faces->radians[faces->count++] = atan2f(vec3_dot(direction, line->quarter), vec3_dot(direction, line->zero));
    }
}

static Gap widest_gap(const Faces *faces)
{
    Gap widest = {0, 0};
    for (uint32_t i = 0; i < faces->count; i++) {
        float width = 2 * PI_F;
        for (uint32_t j = 0; j < faces->count; j++) {
            float turn = faces->radians[j] - faces->radians[i];
            if (turn != 0) {
                width = min_f(width, turn < 0 ? turn + 2 * PI_F : turn);
            }
        }
        if (width > widest.width_radians) {
            widest = (Gap){faces->radians[i] + width / 2, width};
        }
    }
    return widest;
}

static bool is_convex(Gap gap)
{
    return gap.width_radians > PI_F + GENTLEST_BEND_RADIANS;
}

// `sides` all lie on the line.
static MeshLine line_of(const Mesh *mesh, const TriangleSide *sides, uint32_t side_count)
{
    Vec3 ends[] = {mesh_corner(mesh, sides->triangle, (int)sides->corner),
                   mesh_corner(mesh, sides->triangle, (int)(sides->corner + 1) % 3)};
    int first = route_runs_backwards(ends[0], ends[1]); // whichever triangle came first
    MeshLine line = {.start = ends[first]};
    Vec3 span = vec3_sub(ends[!first], line.start);
    line.length_m = vec3_length(span);
    line.along = vec3_unit_or(span, vec3(1, 0, 0));
    line.zero = vec3_unit_or(vec3_cross(mesh_area_normal(mesh, sides->triangle), line.along), vec3(0, 1, 0));
    line.quarter = vec3_cross(line.along, line.zero);
    for (const TriangleSide *side = sides; side < sides + side_count; side++) {
        add_face(&line.faces, &line,
                 vec3_sub(mesh_corner(mesh, side->triangle, (int)(side->corner + 2) % 3), line.start));
    }
    return line;
}

static bool feel_chord(const EdgeSearch *search, const MeshLine *line, Vec3 centre, Vec3 from, Vec3 to, Faces *faces)
{
    RayHit hit;
    if (!rays_first_hit(search->rays, from, to, search->stops, &hit)) {
        return false;
    }
    Vec3 direction = vec3_sub(hit.at, centre);
    // Far from the origin a normal is much more exact than a step of 2 cm.
    if (fabsf(vec3_dot(direction, hit.normal)) < RING_RADIUS_M / 5) {
        direction = vec3_add_scaled(direction, hit.normal, -vec3_dot(direction, hit.normal));
    }
    add_face(faces, line, direction);
    return true;
}

// Most lines lie against another surface, so it stops as soon as the gap is too narrow to matter.
static Gap feel_gap(const EdgeSearch *search, const MeshLine *line, const Ring *ring, float along_m,
                    float narrowest_radians)
{
    Vec3 centre = vec3_add_scaled(line->start, line->along, along_m);
    Faces faces = line->faces;
    Gap gap = ring->own_gap;
    for (int i = 0; i < RING_CHORDS && gap.width_radians > narrowest_radians; i++) {
        int chord = (ring->first_chord + RING_CHORDS + (i % 2 ? -(i + 1) / 2 : i / 2)) % RING_CHORDS;
        Vec3 from = vec3_add(centre, ring->points[chord]);
        Vec3 to = vec3_add(centre, ring->points[(chord + 1) % RING_CHORDS]);
        if (feel_chord(search, line, centre, from, to, &faces)) {
            feel_chord(search, line, centre, to, from, &faces);
            gap = widest_gap(&faces);
        }
    }
    return gap;
}

static bool has_shape(const EdgeSearch *search, const MeshLine *line, const Ring *ring, float along_m, Gap a)
{
    Gap b = feel_gap(search, line, ring, along_m, a.width_radians - 2 * SAME_SHAPE_RADIANS);
    return fabsf(a.width_radians - b.width_radians) < SAME_SHAPE_RADIANS &&
           fabsf(remainderf(a.middle_radians - b.middle_radians, 2 * PI_F)) < SAME_SHAPE_RADIANS;
}

// How far along the edge's line one gets from `from_m` towards `to_m`.
static float reach_m(const EdgeSearch *search, const DiffractionEdge *edge, float from_m, float to_m)
{
    float direction = to_m < from_m ? -1 : 1;
    RayHit hit;
    Vec3 beyond = edge_point(edge, to_m + direction * EDGE_CLEARANCE_M);
    if (!rays_first_hit(search->rays, edge_point(edge, from_m), beyond, search->stops, &hit)) {
        return to_m;
    }
    return from_m + direction * max_f(0, hit.distance_m - EDGE_CLEARANCE_M);
}

static DiffractionEdge whole_edge(const MeshLine *line, Gap gap)
{
    Vec3 outward = direction_at(line, gap.middle_radians);
    float half_solid = PI_F - gap.width_radians / 2;
    return (DiffractionEdge){
        .start = vec3_add_scaled(line->start, outward, EDGE_CLEARANCE_M),
        .along = line->along,
        .inward = vec3_scale(outward, -1),
        .half_cos = cosf(half_solid),
        .half_sin = sinf(half_solid),
    };
}

// Where between two places the edge stops having this shape, as it does where another wall takes over.
static float shape_ends_m(const EdgeSearch *search, const MeshLine *line, const Ring *ring, Gap gap, float like_m,
                          float other_m)
{
    if (has_shape(search, line, ring, lerp_f(like_m, other_m, 0.97F), gap)) {
        return other_m;
    }
    for (int halving = 0; halving < 6; halving++) {
        float middle_m = (like_m + other_m) / 2;
        *(has_shape(search, line, ring, middle_m, gap) ? &like_m : &other_m) = middle_m;
    }
    return other_m;
}

static Ring ring_round(const MeshLine *line)
{
    Ring ring = {.own_gap = widest_gap(&line->faces)};
    float chord_radians = 2 * PI_F / RING_CHORDS;
    for (int chord = 0; chord < RING_CHORDS; chord++) {
        ring.points[chord] =
            vec3_scale(direction_at(line, RING_START_RADIANS + 2 * PI_F * (float)chord / RING_CHORDS), RING_RADIUS_M);
    }
    ring.first_chord =
        (int)((ring.own_gap.middle_radians + 2 * PI_F - RING_START_RADIANS) / chord_radians) % RING_CHORDS;
    return ring;
}

// Each run of samples that feel alike, with nothing between them, is one edge.
static void trace_line(const EdgeSearch *search, const MeshLine *line, const Ring *ring, EdgeArray *edges)
{
    float step_m = line->length_m / ceilf(line->length_m / SAMPLE_SPACING_M);
    uint32_t sample_count = (uint32_t)lroundf(line->length_m / step_m);
    for (uint32_t sample = 0; sample < sample_count; sample++) {
        float at_m = ((float)sample + 0.5F) * step_m;
        Gap gap = feel_gap(search, line, ring, at_m, PI_F + GENTLEST_BEND_RADIANS / 2);
        if (!is_convex(gap)) {
            continue;
        }
        DiffractionEdge edge = whole_edge(line, gap);
        float first_m = reach_m(search, &edge, at_m, max_f(0, at_m - step_m));
        float last_m = reach_m(search, &edge, at_m, line->length_m);
        first_m = shape_ends_m(search, line, ring, gap, at_m, first_m);
        while (sample + 1 < sample_count && at_m + step_m <= last_m &&
               has_shape(search, line, ring, at_m + step_m, gap)) {
            at_m = ((float)++sample + 0.5F) * step_m;
        }
        last_m = shape_ends_m(search, line, ring, gap, at_m, min_f(last_m, at_m + step_m));
        edge.start = edge_point(&edge, first_m);
        edge.length_m = last_m - first_m;
        ARRAY_PUSH(edges, edge);
    }
}

static void trace_sides(void *context, uint32_t job, uint32_t worker)
{
    EdgeSearch *search = context;
    const TriangleSide *sides = search->sides.items;
    for (uint32_t first = job * SIDES_PER_JOB; first < min_u32((job + 1) * SIDES_PER_JOB, search->sides.count);
         first++) {
        if (first > 0 && sides[first - 1].key == sides[first].key) {
            continue;
        }
        uint32_t count = 1;
        while (first + count < search->sides.count && sides[first + count].key == sides[first].key) {
            count++;
        }
        MeshLine line = line_of(search->mesh, &sides[first], count);
        Gap gap = widest_gap(&line.faces);
        if (line.length_m < SHORTEST_EDGE_M || !is_convex(gap)) {
            continue;
        }
        DiffractionEdge whole = whole_edge(&line, gap);
        bool is_crease = crease_is_of_open_ground(search->rays, &whole, edge_point(&whole, line.length_m / 2));
        search->open_crease_counts[worker] += is_crease;
        if (is_crease == search->wants_creases) {
            Ring ring = ring_round(&line);
            trace_line(search, &line, &ring, &search->found[job]);
        }
    }
}

// Where open ground is the smaller part of a level, its creases cost little and make routes smoother. Returns how many
// were left out.
static uint32_t trace_all_sides(const Draft *draft, EdgeSearch *search, uint32_t job_count)
{
    workers_run(draft->context->workers, job_count, trace_sides, search);
    uint32_t crease_count = 0;
    uint32_t other_count = 0;
    for (size_t worker = 0; worker < WORKERS_MAX; worker++) {
        crease_count += search->open_crease_counts[worker];
    }
    for (uint32_t job = 0; job < job_count; job++) {
        other_count += search->found[job].count;
    }
    search->wants_creases = crease_count > 0 && crease_count <= min_u32(other_count, MOST_CREASES_KEPT);
    if (search->wants_creases) {
        workers_run(draft->context->workers, job_count, trace_sides, search);
    }
    return search->wants_creases ? 0 : crease_count;
}

static void find_edges_of(Draft *draft, const Mesh *mesh, unsigned stops)
{
    EdgeSearch search = {.rays = draft->level->rays, .mesh = mesh, .stops = stops};
    list_sides(&search);
    uint32_t job_count = search.sides.count / SIDES_PER_JOB + 1;
    search.found = NEW_ARRAY(EdgeArray, job_count);
    draft->open_crease_count += trace_all_sides(draft, &search, job_count);

    EdgeArray pieces = {0};
    for (uint32_t job = 0; job < job_count; job++) {
        for (uint32_t i = 0; i < search.found[job].count; i++) {
            ARRAY_PUSH(&pieces, search.found[job].items[i]);
        }
        ARRAY_FREE(&search.found[job]);
    }
    edges_join(search.rays, stops, &pieces, &draft->edges);
    ARRAY_FREE(&pieces);
    ARRAY_FREE(&search.sides);
    free(search.found);
}

// Where the two leaves of a double door meet there is no edge while both are shut, but there is once either opens.
static void add_edges_between_doors(Draft *draft, uint32_t door)
{
    const LevelDef *def = draft->level->def;
    Box box = door_sealed_box(&def->doors.items[door]);
    for (unsigned index = 0; index < BOX_EDGE_COUNT; index++) {
        DiffractionEdge edge = edge_of_box(&box, index);
        edge.start = vec3_add_scaled(edge.start, edge.inward, -EDGE_CLEARANCE_M);
        edge.of_door = 1 + door;
        Vec3 middle = edge_point(&edge, edge.length_m / 2);
        bool meets_another = false;
        for (uint32_t other = 0; other < def->doors.count && !meets_another; other++) {
            meets_another = other != door && box_distance_m(&def->doors.items[other].box, middle) < DOORS_MEET_M;
        }
        if (meets_another && (int)index / 4 != door_thin_axis(&def->doors.items[door])) {
            ARRAY_PUSH(&draft->edges, edge);
        }
    }
}

static uint32_t nearest_door(const LevelDef *def, Vec3 point)
{
    uint32_t nearest = 0;
    float least_m2 = INFINITY;
    for (uint32_t door = 0; door < def->doors.count; door++) {
        float distance_m2 = vec3_distance_squared(box_nearest_point(&def->doors.items[door].box, point), point);
        nearest = distance_m2 < least_m2 ? door : nearest;
        least_m2 = min_f(least_m2, distance_m2);
    }
    return nearest;
}

static void find_edges_of_doors(Draft *draft)
{
    const LevelDef *def = draft->level->def;
    uint32_t first = draft->edges.count;
    Mesh doors = level_door_mesh(def);
    find_edges_of(draft, &doors, STOPS_WITH_DOORS_SHUT);
    mesh_free(&doors);
    for (uint32_t i = first; i < draft->edges.count; i++) {
        DiffractionEdge *edge = &draft->edges.items[i];
        edge->of_door = 1 + nearest_door(def, edge_point(edge, edge->length_m / 2));
    }
    for (uint32_t door = 0; door < def->doors.count; door++) {
        add_edges_between_doors(draft, door);
    }
}

void draft_find_edges(Draft *draft)
{
    const LevelDef *def = draft->level->def;
    Mesh airtight = {.vertices = def->mesh.vertices};
    for (uint32_t i = 0; i < def->mesh.triangles.count; i++) {
        if (rays_stops_air(draft->level->rays, i)) {
            ARRAY_PUSH(&airtight.triangles, def->mesh.triangles.items[i]);
        }
    }
    // A frame's edges matter once its door is open, so the doors are left out here.
    find_edges_of(draft, &airtight, STOPS_AIR);
    ARRAY_FREE(&airtight.triangles);
    find_edges_of(draft, rays_seam_patches(draft->level->rays), STOPS_AIR);
    find_edges_of_doors(draft);

    draft_sort_edges(draft);
    draft->edge_marks = acoustic_graph_edge_marks(draft->edges.items, draft->edges.count);
    edges_find_neighbours(&draft->edges, draft->edge_marks);
}
