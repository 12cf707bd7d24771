// Finds the level's convex edges: those of its placed parts as they were found once, and the rest a cube at a time.
#include "level/acoustics/bake/edges.h"
#include "level/acoustics/bake/creases.h"
#include "level/acoustics/bake/mesh_line.h"

#include "base/bins.h"
#include "base/random.h"

#define CUBE_M 8.0F
// So that it is a job of its own, whose reach is thin.
#define CUBE_OF_LONG_SIDE_M 0.1F
#define DOORS_MEET_M 0.04F
// Nothing farther off changes an edge's shape.
#define NEAR_EDGE_M 0.05F

enum {
    MOST_CREASES_KEPT = 16384,
    // The parts of a result.
    CREASE_COUNT = 0,
    EDGE_PIECES = 1,
    WHOLE_EDGES = 2, // which need no joining
};

typedef struct EdgeScratch {
    ARRAY(TriangleSide) sides;
    uint32_t crease_count;
    EdgeArray pieces, whole;
} EdgeScratch;

typedef struct EdgeSearch {
    Draft *draft;
    const Mesh *mesh;
    unsigned stops;
    uint32_t instance_count;
    EdgeArray *set_aside; // or null: where the creases go, untraced

    Bins cubes;         // of sides, each as three times its triangle plus its corner
    bool wants_creases; // of open ground, and not the other edges
    uint32_t crease_count;
    EdgeArray pieces;
    EdgeScratch scratch[WORKERS_MAX];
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

static void deal_sides(EdgeSearch *search)
{
    const Mesh *mesh = search->mesh;
    for (uint32_t triangle = 0; triangle < mesh->triangles.count; triangle++) {
        bool has_area = vec3_length(mesh_area_normal(mesh, triangle)) >= 1e-7F;
        for (int corner = 0; has_area && corner < 3; corner++) {
            Vec3 from = mesh_corner(mesh, triangle, corner);
            Vec3 to = mesh_corner(mesh, triangle, (corner + 1) % 3);
            float cube_m = vec3_distance(from, to) < 2 * CUBE_M ? CUBE_M : CUBE_OF_LONG_SIDE_M;
            bins_add(&search->cubes, job_cube_key(vec3_scale(vec3_add(from, to), 0.5F), cube_m),
                     3 * triangle + (uint32_t)corner);
        }
    }
    bins_close(&search->cubes);
}

static uint64_t cube_key(void *context, const Job *job)
{
    const EdgeSearch *search = context;
    IdList sides = bins_items(&search->cubes, job->index);
    uint64_t key = 0;
    for (const uint32_t *side = sides.items; side < END_OF(sides); side++) {
        key = hash_chain(key, mesh_triangle_hash(search->mesh, *side / 3) + *side % 3);
    }
    return key;
}

static void list_sides(const EdgeSearch *search, uint32_t cube, EdgeScratch *scratch)
{
    IdList sides = bins_items(&search->cubes, cube);
    scratch->sides.count = 0;
    for (const uint32_t *side = sides.items; side < END_OF(sides); side++) {
        uint64_t key = place_hash(mesh_corner(search->mesh, *side / 3, (int)(*side % 3))) +
                       place_hash(mesh_corner(search->mesh, *side / 3, (int)((*side + 1) % 3)));
        ARRAY_PUSH(&scratch->sides, (TriangleSide){key, *side / 3, *side % 3});
    }
    qsort(scratch->sides.items, scratch->sides.count, sizeof(TriangleSide), compare_sides);
}

static EdgeScratch *begin_job(EdgeSearch *search, const Job *job)
{
    EdgeScratch *scratch = &search->scratch[job->worker];
    scratch->crease_count = scratch->pieces.count = scratch->whole.count = 0;
    return scratch;
}

static void end_job(const EdgeScratch *scratch, const Job *job)
{
    JOB_FINISH(job, {(void *)&scratch->crease_count, sizeof scratch->crease_count}, BYTES_OF(scratch->pieces),
               BYTES_OF(scratch->whole));
}

static bool is_wanted(const EdgeSearch *search, const Job *job, const DiffractionEdge *edge, EdgeScratch *scratch)
{
    bool is_crease = crease_is_of_open_ground(job->level->rays, edge, edge_point(edge, edge->length_m / 2));
    scratch->crease_count += is_crease;
    return is_crease == search->wants_creases;
}

static void trace_cube(void *context, const Job *job)
{
    EdgeSearch *search = context;
    EdgeScratch *scratch = begin_job(search, job);
    list_sides(search, job->index, scratch);
    for (const TriangleSide *first = scratch->sides.items, *end = first; first < END_OF(scratch->sides); first = end) {
        while (end < END_OF(scratch->sides) && end->key == first->key) {
            end++;
        }
        MeshLine line = mesh_line_of(search->mesh, first, (uint32_t)(end - first));
        DiffractionEdge whole;
        if (!mesh_line_as_edge(&line, &whole)) {
            continue;
        }
        if (is_wanted(search, job, &whole, scratch)) {
            mesh_line_trace(&(EdgeTracer){job->level->rays, search->stops}, &line, &scratch->pieces);
        } else if (search->set_aside) {
            ARRAY_PUSH(&scratch->whole, whole);
        }
    }
    end_job(scratch, job);
}

static uint64_t instance_key(void *context, const Job *job)
{
    return ((const EdgeSearch *)context)->draft->instances.list.items[job->index].key;
}

// Other faces can only cut an edge or change its shape, so the part's own edges are all the lines to look at.
static void place_edges(void *context, const Job *job)
{
    EdgeSearch *search = context;
    EdgeScratch *scratch = begin_job(search, job);
    const Instance *instance = &search->draft->instances.list.items[job->index];
    *job->reach = instance->bounds;
    const Transform *transform = &instance->piece->transform;
    for (uint32_t i = 0; i < instance->edges->count; i++) {
        DiffractionEdge edge = instance->edges->items[i];
        Bounds bounds = bounds_including((Bounds){edge.start, edge.start}, edge_point(&edge, edge.length_m));
        edge.start = transform_point(transform, edge.start);
        edge.along = transform_direction(transform, edge.along);
        edge.inward = transform_direction(transform, edge.inward);
        if (!is_wanted(search, job, &edge, scratch)) {
            continue;
        }
        if (i < instance->edges->traced_count && instance_is_clear(instance, bounds_grown(bounds, NEAR_EDGE_M))) {
            ARRAY_PUSH(&scratch->whole, edge_forwards(edge));
        } else {
            MeshLine line = mesh_line_of_edge(&edge);
            mesh_line_trace(&(EdgeTracer){job->level->rays, search->stops}, &line, &scratch->pieces);
        }
    }
    end_job(scratch, job);
}

static void append_edges(const JobResult *result, uint32_t part, EdgeArray *edges)
{
    LIST(const DiffractionEdge) found;
    JOB_LIST(result, part, &found);
    for (const DiffractionEdge *edge = found.items; edge < END_OF(found); edge++) {
        ARRAY_PUSH(edges, *edge);
    }
}

static void run_jobs(EdgeSearch *search, const BakeStep *step, uint32_t count, EdgeArray *whole)
{
    JobResult *const *results = reuse_run(search->draft->reuse, step, search, count);
    for (uint32_t i = 0; i < count; i++) {
        search->crease_count += *(const uint32_t *)job_part(results[i], CREASE_COUNT);
        append_edges(results[i], EDGE_PIECES, &search->pieces);
        append_edges(results[i], WHOLE_EDGES, whole);
    }
}

// A pass that is not needed still takes its place in the notes.
static void run_pass(EdgeSearch *search, bool is_needed)
{
    static const BakeStep CUBES = {cube_key, .run = trace_cube};
    static const BakeStep INSTANCES = {instance_key, .run = place_edges};
    EdgeArray *edges = &search->draft->edges;
    run_jobs(search, &CUBES, is_needed ? search->cubes.keys.count : 0, search->set_aside ? search->set_aside : edges);
    run_jobs(search, &INSTANCES, is_needed ? search->instance_count : 0, edges);
}

static void find_edges(EdgeSearch *search)
{
    Draft *draft = search->draft;
    uint32_t first_edge = draft->edges.count;
    deal_sides(search);
    run_pass(search, true);
    // Where open ground is the smaller part of a level, its creases cost little and make routes smoother.
    uint32_t most_kept = min_u32(search->pieces.count + draft->edges.count - first_edge, MOST_CREASES_KEPT);
    search->wants_creases = !search->set_aside && search->crease_count > 0 && search->crease_count <= most_kept;
    draft->open_crease_count += search->wants_creases ? 0 : search->crease_count;
    run_pass(search, search->wants_creases);
    edges_join(draft->level->rays, search->stops, &search->pieces, &draft->edges);

    for (EdgeScratch *scratch = search->scratch; scratch < search->scratch + WORKERS_MAX; scratch++) {
        ARRAY_FREE(&scratch->sides);
        ARRAY_FREE(&scratch->pieces);
        ARRAY_FREE(&scratch->whole);
    }
    ARRAY_FREE(&search->pieces);
    bins_free(&search->cubes);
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
    find_edges(&(EdgeSearch){draft, &doors, .stops = STOPS_WITH_DOORS_SHUT});
    mesh_free(&doors);
    for (uint32_t i = first; i < draft->edges.count; i++) {
        DiffractionEdge *edge = &draft->edges.items[i];
        edge->of_door = 1 + nearest_door(def, edge_point(edge, edge->length_m / 2));
    }
    for (uint32_t door = 0; door < def->doors.count; door++) {
        add_edges_between_doors(draft, door);
    }
}

void draft_find_edges_apart(Draft *draft, EdgeArray *creases)
{
    const LevelDef *def = draft->level->def;
    Mesh airtight = {.vertices = def->mesh.vertices};
    for (uint32_t i = 0; i < def->mesh.triangles.count; i++) {
        if (rays_stops_air(draft->level->rays, i) && !instances_of_triangle(&draft->instances, i)) {
            ARRAY_PUSH(&airtight.triangles, def->mesh.triangles.items[i]);
        }
    }
    // A frame's edges matter once its door is open, so the doors are left out here.
    find_edges(&(EdgeSearch){draft, &airtight, STOPS_AIR, draft->instances.list.count, .set_aside = creases});
    ARRAY_FREE(&airtight.triangles);
}

void draft_find_mesh_edges(Draft *draft)
{
    draft_find_edges_apart(draft, NULL);
}

void draft_find_other_edges(Draft *draft)
{
    find_edges(&(EdgeSearch){draft, rays_seam_patches(draft->level->rays), .stops = STOPS_AIR});
    find_edges_of_doors(draft);

    draft_sort_edges(draft);
    draft->edge_marks = acoustic_graph_edge_marks(draft->edges.items, draft->edges.count);
    edges_find_neighbours(&draft->edges, draft->edge_marks);
}
