#include "level/acoustics/reverb/bake/patches.h"

#include "base/heap.h"
#include "base/random.h"
#include "base/sort.h"

#include <assert.h>

// The finest patches grow with the level, between these sizes, so that a small one gets what it can afford.
#define FINEST_PATCH_M 2.0F
#define COARSEST_FINE_PATCH_M 6.0F
#define GROWTH_PER_DOUBLING 1.25F
// From an opening's middle to its corner, at most.
#define OPENING_REACH_M 3.0F
#define FLUSH_M 0.002F
#define SLIVER_SHARE 0.2F

enum {
    MOST_ANCHORS_AT_FINEST = 1200,
    FINE_SIZES = PATCH_SIZES - 1, // each twice the one before
    OPEN_GROUND_SIZE = 16,        // in the finest, for what is far from every anchor
    SLABS_IN_CELL = 3,            // along the normal
    MOST_IN_CELL = 16,
    MOST_MERGE_RAYS = 5,
};

static uint64_t grid_key(Vec3 at, Vec3 cell_m, uint64_t kind)
{
    uint64_t x = (uint32_t)floor_to_int((at.x + GRID_SHIFT_M) / cell_m.x);
    uint64_t y = (uint32_t)floor_to_int((at.y + GRID_SHIFT_M) / cell_m.y);
    uint64_t z = (uint32_t)floor_to_int((at.z + GRID_SHIFT_M) / cell_m.z);
    return hash_u64(x << 32 | y) ^ (z << 32 | kind);
}

static Bounds grid_cell(Vec3 at, Vec3 cell_m)
{
    Vec3 low = {cell_m.x * (float)floor_to_int((at.x + GRID_SHIFT_M) / cell_m.x) - GRID_SHIFT_M,
                cell_m.y * (float)floor_to_int((at.y + GRID_SHIFT_M) / cell_m.y) - GRID_SHIFT_M,
                cell_m.z * (float)floor_to_int((at.z + GRID_SHIFT_M) / cell_m.z) - GRID_SHIFT_M};
    return (Bounds){low, vec3_add(low, cell_m)};
}

float patches_nth_size_m(const Patches *patches, uint32_t size)
{
    return patches->finest_m * (float)(size < FINE_SIZES ? 1U << size : OPEN_GROUND_SIZE);
}

static float cube_m(const Patches *patches, uint32_t size)
{
    return PATCHES_IN_CUBE * patches_nth_size_m(patches, size);
}

static uint64_t cube_key(const Patches *patches, Vec3 at, uint32_t size)
{
    float side_m = cube_m(patches, size);
    return grid_key(at, vec3(side_m, side_m, side_m), size);
}

static void mark_cubes_round(Patches *patches, const Node *anchor)
{
    for (uint32_t size = anchor->tier > 0 ? anchor->tier - 1 : 0; size < FINE_SIZES; size++) {
        Box near = box_from_bounds(bounds_grown((Bounds){anchor->at, anchor->at}, cube_m(patches, size) / 2));
        for (unsigned corner = 0; corner < 8; corner++) {
            uint64_t key = cube_key(patches, box_corner(&near, corner), size);
            if (id_map_get(&patches->fine_cubes, key) == NO_ID) {
                id_map_set(&patches->fine_cubes, key, 0);
                Vec3 sides_m = vec3_scale(vec3(1, 1, 1), cube_m(patches, size));
                ARRAY_PUSH(&patches->cube_marks, (Mark){key, grid_cell(box_corner(&near, corner), sides_m)});
            }
        }
    }
}

Patches patches_create(const Level *level)
{
    const AcousticGraph *graph = level->acoustic_graph;
    const Node *end = graph->nodes + graph->counts.node_count;
    uint32_t anchor_count = 0;
    for (const Node *node = graph->nodes; node < end; node++) {
        anchor_count += node->edge == NO_EDGE;
    }
    // In steps, so that an edit seldom changes them.
    Patches patches = {level, .finest_m = FINEST_PATCH_M, .is_small = anchor_count <= MOST_ANCHORS_AT_FINEST};
    for (; anchor_count > MOST_ANCHORS_AT_FINEST; anchor_count /= 2) {
        patches.finest_m = min_f(patches.finest_m * GROWTH_PER_DOUBLING, COARSEST_FINE_PATCH_M);
    }
    for (const Node *node = graph->nodes; node < end; node++) {
        if (node->edge == NO_EDGE) {
            mark_cubes_round(&patches, node);
        }
    }
    return patches;
}

void patches_free(Patches *patches)
{
    id_map_free(&patches->fine_cubes);
    ARRAY_FREE(&patches->cube_marks);
    id_map_free(&patches->cells);
    ARRAY_FREE(&patches->found);
    ARRAY_FREE(&patches->openings);
    ARRAY_FREE(&patches->near);
}

bool patches_fill_cube(const Patches *patches, Vec3 at, uint32_t size)
{
    return size == FINE_SIZES || id_map_get(&patches->fine_cubes, cube_key(patches, at, size)) != NO_ID;
}

float patches_size_m(const Patches *patches, Vec3 at)
{
    uint32_t size = 0;
    while (!patches_fill_cube(patches, at, size)) {
        size++;
    }
    return patches_nth_size_m(patches, size);
}

// A leaf may be larger than its opening, and is a door only where no wall stands behind it.
static int32_t door_faced(const Level *level, const RayHit *hit)
{
    if (hit->door == NO_DOOR) {
        return NO_DOOR;
    }
    const DoorDef *door = &level->def->doors.items[hit->door];
    int thin = door_thin_axis(door);
    Vec3 behind = vec3_add_scaled(hit->at, hit->normal, -2 * door->box.half_m[thin] - EDGE_STANDOFF_M);
    Vec3 before = vec3_add_scaled(hit->at, hit->normal, FLUSH_M); // so that a wall which is flush with it counts
    bool is_face = fabsf(vec3_dot(hit->normal, door->box.axes[thin])) > 0.5F;
    return is_face && !rays_blocked(level->rays, before, behind, STOPS_AIR) ? hit->door : NO_DOOR;
}

Spot patches_spot(const Patches *patches, const RayHit *hit, Vec3 from)
{
    // Back along the ray is sure to be in the same air.
    float height_m = vec3_dot(vec3_sub(from, hit->at), hit->normal);
    float length_m = vec3_distance(from, hit->at);
    float share = min_f(0.5F, PATCH_LIFT_M / max_f(height_m, length_m / 3 + 1e-6F));
    return (Spot){hit->at,
                  hit->normal,
                  vec3_lerp(hit->at, from, share),
                  hit->material,
                  door_faced(patches->level, hit),
                  patches_size_m(patches, hit->at)};
}

static uint32_t axis_of(const Spot *spot)
{
    const float normal[] = {spot->normal.x, spot->normal.y, spot->normal.z};
    // A wall at 45 degrees must not flicker between two axes.
    uint32_t axis = fabsf(normal[1]) > 1.01F * fabsf(normal[0]) ? 1 : 0;
    return fabsf(normal[2]) > 1.02F * fabsf(normal[axis]) ? 2 : axis;
}

static Vec3 cell_sides_m(const Spot *spot, uint32_t axis)
{
    float sides_m[] = {spot->size_m, spot->size_m, spot->size_m};
    sides_m[axis] /= SLABS_IN_CELL;
    return vec3(sides_m[0], sides_m[1], sides_m[2]);
}

static uint64_t cell_key(const Spot *spot)
{
    uint32_t axis = axis_of(spot);
    bool is_positive = (const float[]){spot->normal.x, spot->normal.y, spot->normal.z}[axis] > 0;
    uint32_t kind = (uint32_t)(spot->door + 1) << 16 | (uint32_t)spot->size_m << 3 | axis << 1 | is_positive;
    return grid_key(spot->at, cell_sides_m(spot, axis), kind);
}

static Bounds cell_round(const Spot *spot)
{
    return grid_cell(spot->at, cell_sides_m(spot, axis_of(spot)));
}

// A floor that ran on through a doorway would carry more sound than the doorway does.
static bool belongs_to(const Patches *patches, const Spot *spot, const Patch *patch)
{
    for (uint32_t i = 0; i < patch->opening_count; i++) {
        if (aperture_is_crossed(&patches->openings.items[patch->first_opening + i], spot->lifted, patch->seed.lifted)) {
            return false;
        }
    }
    return !rays_blocked(patches->level->rays, spot->lifted, patch->seed.lifted, STOPS_ANY_SOUND);
}

static void find_openings(Patches *patches, Patch *patch)
{
    const AcousticGraph *graph = patches->level->acoustic_graph;
    Bounds cell = bounds_grown(cell_round(&patch->seed), PATCH_LIFT_M);
    spatial_hash_find(graph->opening_places, vec3_lerp(cell.min, cell.max, 0.5F),
                      vec3_distance(cell.min, cell.max) / 2 + OPENING_REACH_M, &patches->near);
    patch->first_opening = patches->openings.count;
    for (const uint32_t *id = patches->near.items; id < END_OF(patches->near); id++) {
        Aperture frame = graph->openings[*id];
        frame.half_width_m += EDGE_STANDOFF_M;
        frame.half_height_m += EDGE_STANDOFF_M;
        if (bounds_overlap(cell, aperture_upright_bounds(&frame))) {
            ARRAY_PUSH(&patches->openings, frame);
        }
    }
    patch->opening_count = patches->openings.count - patch->first_opening;
}

// As the last of its cell.
void patches_add(Patches *patches, Patch patch)
{
    uint64_t key = cell_key(&patch.seed);
    uint32_t last = id_map_get(&patches->cells, key);
    if (last == NO_PATCH) {
        id_map_set(&patches->cells, key, patches->found.count);
    } else {
        while (patches->found.items[last].next_in_cell != NO_PATCH) {
            last = patches->found.items[last].next_in_cell;
        }
        patches->found.items[last].next_in_cell = patches->found.count;
    }
    patch.next_in_cell = patch.merged = NO_PATCH;
    find_openings(patches, &patch);
    ARRAY_PUSH(&patches->found, patch);
}

// Also counts those that it is not.
static uint32_t find_in_cell(const Patches *patches, const Spot *spot, uint32_t *count)
{
    uint32_t patch = id_map_get(&patches->cells, cell_key(spot));
    for (; patch != NO_PATCH && !belongs_to(patches, spot, &patches->found.items[patch]); ++*count) {
        patch = patches->found.items[patch].next_in_cell;
    }
    return patch;
}

uint32_t patches_find(const Patches *patches, const Spot *spot)
{
    return find_in_cell(patches, spot, &(uint32_t){0});
}

uint32_t patches_find_or_add(Patches *patches, const Spot *spot)
{
    uint32_t count = 0;
    uint32_t patch = find_in_cell(patches, spot, &count);
    if (patch != NO_PATCH || count == MOST_IN_CELL) {
        return patch;
    }
    patches_add(patches, (Patch){.seed = *spot});
    return patches->found.count - 1;
}

typedef struct Merging {
    Patches *patches;
    SpatialHash *seeds;
    IdArray near;
    Heap likeliest;
} Merging;

// The patch itself where it has to stay. Until the end, `merged` names the patch that stays in its place.
static uint32_t choose_host(Merging *merging, uint32_t index)
{
    const Patch *found = merging->patches->found.items;
    const Spot *seed = &found[index].seed;
    if (seed->door != NO_DOOR || found[index].area_m2 > SLIVER_SHARE * square_f(seed->size_m)) {
        return index;
    }
    spatial_hash_find(merging->seeds, seed->lifted, merging->patches->finest_m, &merging->near);
    merging->likeliest.count = 0;
    for (const uint32_t *other = merging->near.items; other < END_OF(merging->near); other++) {
        const Spot *host = &found[*other].seed;
        float alike = vec3_dot(host->normal, seed->normal);
        if (found[*other].merged == *other && host->door == NO_DOOR && alike > -0.3F) {
            heap_push(&merging->likeliest, *other, vec3_distance(host->at, seed->at) + (1.1F - alike) * seed->size_m);
        }
    }
    for (int rays = 0; rays < MOST_MERGE_RAYS && merging->likeliest.count > 0; rays++) {
        uint32_t host = heap_pop(&merging->likeliest).id;
        if (belongs_to(merging->patches, seed, &found[host])) {
            return host;
        }
    }
    return index;
}

static uint32_t number_by_place(Patches *patches)
{
    Patch *found = patches->found.items;
    KeyArray hosts = {0};
    for (uint32_t i = 0; i < patches->found.count; i++) {
        found[i].is_host = found[i].merged == i;
        if (found[i].is_host) {
            ARRAY_PUSH(&hosts, (uint64_t)spatial_hash_place_key(found[i].seed.at) << 32 | i);
        }
    }
    sort_keys(&hosts);
    uint32_t count = hosts.count;
    uint32_t *numbers = NEW_ARRAY(uint32_t, patches->found.count);
    for (uint32_t i = 0; i < count; i++) {
        numbers[(uint32_t)hosts.items[i]] = i;
    }
    for (uint32_t i = 0; i < patches->found.count; i++) {
        assert(found[i].merged != NO_PATCH);
        found[i].merged = numbers[found[i].merged];
    }
    free(numbers);
    ARRAY_FREE(&hosts);
    return count;
}

uint32_t patches_merge_slivers(Patches *patches)
{
    Merging merging = {patches, .seeds = spatial_hash_create(patches->finest_m)};
    Heap largest_first = {0};
    for (uint32_t i = 0; i < patches->found.count; i++) {
        spatial_hash_add(merging.seeds, i, patches->found.items[i].seed.lifted);
        heap_push(&largest_first, i, 1 / (1 + patches->found.items[i].area_m2));
    }
    spatial_hash_freeze(merging.seeds);
    while (largest_first.count > 0) {
        uint32_t index = heap_pop(&largest_first).id;
        patches->found.items[index].merged = choose_host(&merging, index);
    }
    ARRAY_FREE(&largest_first);
    ARRAY_FREE(&merging.near);
    ARRAY_FREE(&merging.likeliest);
    spatial_hash_destroy(merging.seeds);
    return number_by_place(patches);
}

static uint64_t patch_hash(const Patch *patch)
{
    return hash_u64(place_hash(patch->seed.lifted) + (uint64_t)patch->seed.size_m) + (patch->seed.door != NO_DOOR);
}

static uint64_t openings_hash(const Patches *patches, const Patch *patch)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < patch->opening_count; i++) {
        hash += hash_more(0, &patches->openings.items[patch->first_opening + i], sizeof(Aperture));
    }
    return hash;
}

Renumbering patches_compare(Patches *patches, Reuse *reuse, Mark *surfaces, uint32_t surface_count)
{
    for (const Patch *patch = patches->found.items; patch < END_OF(patches->found); patch++) {
        if (patch->is_host) {
            surfaces[patch->merged] = (Mark){patch_hash(patch), {patch->seed.lifted, patch->seed.lifted}};
        }
    }
    Marks marks = {0};
    for (const Patch *patch = patches->found.items; patch < END_OF(patches->found); patch++) {
        ARRAY_PUSH(&marks,
                   (Mark){hash_u64(patch_hash(patch)) + surfaces[patch->merged].hash + openings_hash(patches, patch),
                          cell_round(&patch->seed)});
    }
    reuse_compare(reuse, &marks);
    for (uint32_t i = 0; i < surface_count; i++) {
        ARRAY_PUSH(&marks, surfaces[i]);
    }
    return reuse_compare(reuse, &marks);
}
