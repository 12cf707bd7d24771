// The bake cache: a file's header, and behind its checksum the acoustic graph and the navmesh, which are used if they
// open. Bytes made from nothing would never get that far, so an input is a list of edits to a real bake.
#include "content/cache/cache.h"
#include "content/text/files.h"
#include "fuzz.h"
#include "level/acoustics/graph.h"
#include "level/acoustics/propagation.h"
#include "level/acoustics/reverb/reverb.h"
#include "level/reuse.h"
#include "nav/walking.h"
#include "support/scratch_files.h"
#include "support/test_world.h"

#include <glob.h>
#include <string.h>

typedef enum Subject {
    GRAPH,
    REVERB,
    NAVMESH,
    CACHE_FILE,
    SUBJECT_COUNT
} Subject;

typedef struct Edit {
    uint8_t kind, scale;
    uint16_t place;
    uint32_t value;
} Edit;

// Two rooms with a door between them, a pillar and a step.
static const char LEVEL[] = JSON({
    "boxes": [{"min": [-4, -1, -2], "max": [4, 0, 2]}, {"min": [-4, 2.4, -2], "max": [4, 2.6, 2]},
              {"min": [0, 0, -2], "max": [0.2, 2.4, -0.5]}, {"min": [0, 0, 0.5], "max": [0.2, 2.4, 2]},
              {"min": [2, 0, -0.5], "max": [2.4, 2.4, 2]}, {"min": [-4, 0, -2], "max": [-3, 0.3, 2]}],
    "doors": [{"name": "gate", "min": [0, 0, -0.5], "max": [0.2, 2.4, 0.5], "open": 0.5}]
});
static const Vec3 PLACES[] = {{-3.5F, 0.3F, 1}, {3, 0, 1.5F}, {-1, 0, -1.5F}, {1, 0, 1.5F}, {3, 3, 0}};

static LoadedWorld *world;
static Baked sound[SUBJECT_COUNT];
static Cache cache;
static const char *entry_path;

static void store_an_entry(void)
{
    Error error;
    glob_t found;
    cache = (Cache){scratch_path("entries"), MEBIBYTE};
    FUZZ_REQUIRE(cache_store(&cache, "kind", (Digest){0}, LEVEL, 32, &error));
    FUZZ_REQUIRE(glob(scratch_path("entries/*"), 0, NULL, &found) == 0);
    entry_path = text_format(scratch_arena(), "%s", found.gl_pathv[0]);
    globfree(&found);
    sound[CACHE_FILE].bytes = file_read_whole(entry_path, MEBIBYTE, &sound[CACHE_FILE].size, &error);
}

void fuzz_prepare(void)
{
    Error error;
    world = test_world(LEVEL, WORLD_ACOUSTICS);
    BakeContext context = {0};
    sound[GRAPH] = acoustic_graph_bake(&world->level, &context);
    sound[REVERB] = reverb_bake(&world->level, &(AbsorptionZones){0}, &context);
    FUZZ_REQUIRE(navmesh_bake(&world->level, &world->def->navigation.body, &context, &sound[NAVMESH], &error));
    store_an_entry();
    for (uint8_t i = 0; i < (uint8_t)(16 * SUBJECT_COUNT); i++) {
        fuzz_seed((uint8_t[]){i, i, 0, 37 * i, i, 1, 0, 0, 0}, 1 + sizeof(Edit));
    }
}

// `first` is where the header starts.
static void apply(Edit edit, size_t first, Baked *bake)
{
    static const float REALS[] = {0, -1, 1, 1e-30F, 0.01F, 63, 1023, 8000, 19999, -19999, 3e38F, INFINITY, NAN};
    size_t width = (size_t[]){4, 4, 4, 4, 2, 2, 1, 1}[edit.kind % 8];
    if (bake->size < 4) {
        return;
    }
    // Headers are small, and say most.
    size_t place = first / width + (edit.scale % 4 ? (size_t)edit.place * (edit.scale / 4 + 1) : edit.place % 32);
    uint8_t *at = (uint8_t *)bake->bytes + place % (bake->size / width) * width;
    uint32_t value = 0;
    memcpy(&value, at, width);
    if (edit.kind == UINT8_MAX) {
        bake->size = (size_t)(at - (uint8_t *)bake->bytes);
    } else if (edit.kind % 8 == 2) {
        memcpy(at, &REALS[edit.value % COUNT_OF(REALS)], width);
    } else {
        value = edit.kind % 2 ? value + (uint32_t)(int8_t)edit.value : edit.value;
        memcpy(at, &value, width);
    }
}

static void listen_through(Level *level, Baked reverb)
{
    if (!(level->reverb = reverb_open(level->acoustic_graph, reverb.bytes, reverb.size, &(Error){0}))) {
        return;
    }
    Obstacles *obstacles = obstacles_create(level);
    Propagator *propagator = propagator_create(level, obstacles);
    for (size_t source = 0; source < COUNT_OF(PLACES); source++) {
        propagator_set_source(propagator, vec3_raised(PLACES[source], 1), PROPAGATION_MAX_RANGE_M);
        for (size_t listener = 0; listener < source; listener++) {
            propagator_reach(propagator, vec3_raised(PLACES[listener], 1.6F), &(Propagation){0});
            propagator_air_path(propagator);
        }
    }
    propagator_destroy(propagator);
    obstacles_destroy(obstacles);
    reverb_close(level->reverb);
}

static void walk_from(NavQuery *query, NavPoint from, Vec3 to)
{
    Random random = {1};
    NavRights rights = {PASSAGE_SHUT, .links = (1U << LINK_KIND_COUNT) - 1};
    NavRoute route = {0};
    NavPoint end;
    int32_t budget = 1000;
    nav_route(query, from, to, &route);
    ARRAY_FREE(&route);
    nav_random_point(query, &random, &end);
    nav_random_point_near(query, from, 5, &random, &end);
    nav_step(query, from, to, &(NavRoom){0});
    nav_line_is_clear(query, from, to, rights);
    nav_places_near(query, from, 5, rights, &random, (NavPlace[4]){0}, 4, &budget);
    if (nav_nearest_reachable(query, from, to, rights, &end)) {
        nav_search_begin(query, from, end, rights);
        nav_search_continue(query, &budget);
        nav_search_corners(query, (Vec3[8]){0}, 8, &(NavLink){0});
    }
}

static void walk_over(const Level *level)
{
    NavQuery *query = nav_query_create(level);
    for (size_t i = 0; i + 1 < COUNT_OF(PLACES); i++) {
        NavPoint from;
        if (nav_nearest(query, PLACES[i], 2, &from)) {
            walk_from(query, from, PLACES[i + 1]);
        }
    }
    nav_query_destroy(query);
}

static Baked bake_from(Subject subject, Baked earlier)
{
    BakeContext context = {.earlier = earlier};
    Baked baked = subject == GRAPH ? acoustic_graph_bake(&world->level, &context)
                                   : reverb_bake(&world->level, &(AbsorptionZones){0}, &context);
    free(earlier.bytes);
    return baked;
}

static void open_and_use(Subject subject, Baked bake)
{
    Error error;
    Level level = world->level;
    CacheEntry entry;
    if (subject == GRAPH && (level.acoustic_graph = acoustic_graph_open(level.def, bake.bytes, bake.size, &error))) {
        listen_through(&level, sound[REVERB]);
        acoustic_graph_close(level.acoustic_graph);
    } else if (subject == REVERB) {
        listen_through(&level, bake);
    } else if (subject == NAVMESH && (level.navmesh = navmesh_open(level.def, bake.bytes, bake.size, &error))) {
        walk_over(&level);
        navmesh_close(level.navmesh);
    } else if (subject == CACHE_FILE) {
        fuzz_put(entry_path, bake.bytes, bake.size);
        bool is_whole = bake.size == sound[subject].size && memcmp(bake.bytes, sound[subject].bytes, bake.size) == 0;
        FUZZ_REQUIRE(cache_open(&cache, "kind", (Digest){0}, &entry) == is_whole);
        cache_close(&entry);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Subject subject = size ? data[0] % SUBJECT_COUNT : GRAPH;
    Baked bake = {NEW_ARRAY(uint8_t, sound[subject].size), sound[subject].size};
    memcpy(bake.bytes, sound[subject].bytes, bake.size);
    bool has_notes = subject == GRAPH || subject == REVERB;
    size_t notes_size = has_notes ? bake.size - reuse_skip_notes(bake.bytes, bake.size).bytes_left : 0;
    bool is_earlier = has_notes && size > 0 && data[0] >= UINT8_MAX - SUBJECT_COUNT; // seldom, since a bake is slow
    for (size_t at = 1; at + sizeof(Edit) <= size; at += sizeof(Edit)) {
        Edit edit;
        memcpy(&edit, data + at, sizeof edit);
        apply(edit, is_earlier ? 0 : notes_size, &bake);
    }
    bake = is_earlier ? bake_from(subject, bake) : bake;
    // So that reading beyond a shortened bake is noticed.
    Baked exact = {NEW_ARRAY(uint8_t, bake.size), bake.size};
    memcpy(exact.bytes, bake.bytes, bake.size);
    open_and_use(subject, exact);
    free(exact.bytes);
    free(bake.bytes);
    return 0;
}
