#include "content/bakes.h"

#include "content/text/text.h"
#include "level/acoustics/part_edges.h"
#include "level/rays.h"
#include "level/reuse.h"
#include "os/files.h"
#include "os/worker_pool.h"

#include <string.h>

typedef struct Baking {
    const char *name; // of the world
    Level *level;
    const NavSettings *body;
    AbsorptionZones zones;
    const LevelPart *part; // in hand
    uint64_t graph_digest; // differs wherever the acoustic graph does
    BakeContext context;
    BakeContext callers;           // for its progress
    const struct BakeStage *stage; // in hand
    Workers *own_workers;
    Arena scratch;
    Cache cache;
    bool cached;
    Error *cache_trouble;
    BakeBlobList shipped;
    LevelBakes *bakes; // null while retuning
} Baking;

typedef struct BakeStage {
    const char *kind;
    Digest (*key)(const Baking *baking);
    bool (*bake)(const Baking *baking, Baked *baked, Error *error);
    bool (*open)(const Baking *baking, const void *bytes, size_t size, Error *error);
    float done_before, done_after; // of all the bakes, for a progress bar
    bool has_notes;
    bool is_of_level; // and so starts from the world's latest; or of one of its many parts
} BakeStage;

static Digest version_key(void)
{
    return digest_more((Digest){0}, EARSHOT_VERSION_TEXT, sizeof EARSHOT_VERSION_TEXT);
}

// All that a bake's result depends on. Its jobs may depend on less: see reuse_create().
typedef uint32_t Quality(const Material *material);

// Of a material only one quality goes in, so that tuning the others, or adding another material, costs no bake.
static Digest geometry_key(const LevelDef *def, uint32_t revision, Quality *quality)
{
    uint32_t qualities[LEVEL_MAX_MATERIALS];
    for (uint32_t i = 0; i < def->materials.count; i++) {
        qualities[i] = quality(&def->materials.items[i]);
    }
    const Mesh *mesh = &def->mesh;
    Digest key = version_key();
    key = digest_more(key, &revision, sizeof revision);
    key = digest_more(key, mesh->vertices.items, mesh->vertices.count * sizeof(Vec3));
    Triangle *triangles = NEW_ARRAY(Triangle, mesh->triangles.count);
    for (uint32_t i = 0; i < mesh->triangles.count; i++) {
        triangles[i] = mesh->triangles.items[i];
        triangles[i].material = qualities[triangles[i].material];
    }
    key = digest_more(key, triangles, mesh->triangles.count * sizeof *triangles);
    free(triangles);
    for (const DoorDef *door = def->doors.items; door < END_OF(def->doors); door++) {
        uint32_t traits[] = {door->kind, qualities[door->material]};
        key = digest_more(digest_more(key, &door->box, sizeof door->box), traits, sizeof traits);
    }
    return key;
}

// The same triangles bake a little differently as a part's.
static Digest with_pieces(Digest key, const LevelDef *def)
{
    for (const Piece *piece = def->pieces.items; piece < END_OF(def->pieces); piece++) {
        const uint64_t keys[] = {piece->key, piece->part ? part_edges_key(piece->part, def) : 0};
        key = digest_more(key, keys, sizeof keys);
    }
    return key;
}

static Digest part_key(const Baking *baking)
{
    const uint64_t keys[] = {part_edges_key(baking->part, baking->level->def), ACOUSTIC_GRAPH_REVISION};
    return digest_more(version_key(), keys, sizeof keys);
}

static bool bake_part(const Baking *baking, Baked *baked, Error *error)
{
    return part_edges_bake(baking->part, baking->level->def, baking->context.workers, &baking->bakes->part_rays, baked,
                           error);
}

static bool open_part(const Baking *baking, const void *bytes, size_t size, Error *error)
{
    KeyedBake bake = {part_edges_key(baking->part, baking->level->def), {(void *)bytes, size}};
    if (!part_edges_are_valid(baking->part, bake.baked)) {
        return FAIL(error, "a part's bake is damaged, or from another version");
    }
    ARRAY_PUSH(&baking->bakes->parts, bake);
    baking->level->bytes.parts.items = baking->bakes->parts.items;
    baking->level->bytes.parts.count = baking->bakes->parts.count;
    return true;
}

static uint32_t quality_for_routes(const Material *material)
{
    return material->airtight ? 1 + material_is_thin(material) : 0;
}

static Digest acoustics_key(const Baking *baking)
{
    return with_pieces(geometry_key(baking->level->def, ACOUSTIC_GRAPH_REVISION, quality_for_routes),
                       baking->level->def);
}

static bool bake_acoustics(const Baking *baking, Baked *baked, Error *error)
{
    (void)error;
    *baked = acoustic_graph_bake(baking->level, &baking->context);
    return true;
}

static bool open_acoustics(const Baking *baking, const void *bytes, size_t size, Error *error)
{
    Level *level = baking->level;
    level->bytes.acoustic_graph = (Baked){(void *)bytes, size};
    level->acoustic_graph = acoustic_graph_open(level->def, bytes, size, error);
    return level->acoustic_graph != NULL;
}

static uint32_t quality_for_reflections(const Material *material)
{
    Digest digest = digest_more((Digest){0}, material->loss_db, sizeof material->loss_db);
    digest = digest_more(digest, &material->thickness_m, sizeof material->thickness_m);
    return (uint32_t)digest_more(digest, material->absorption, sizeof material->absorption).low;
}

static Digest reverb_key(const Baking *baking)
{
    const LevelDef *def = baking->level->def;
    Digest key = geometry_key(def, REVERB_REVISION, quality_for_reflections);
    key = digest_more(key, &baking->graph_digest, sizeof baking->graph_digest);
    key = digest_more(key, def->acoustics.air_db_per_km, sizeof def->acoustics.air_db_per_km);
    return digest_more(key, baking->zones.items, baking->zones.count * sizeof(AbsorptionZone));
}

static bool bake_reverb(const Baking *baking, Baked *baked, Error *error)
{
    (void)error;
    *baked = reverb_bake(baking->level, &baking->zones, &baking->context);
    return true;
}

static bool open_reverb(const Baking *baking, const void *bytes, size_t size, Error *error)
{
    Level *level = baking->level;
    level->bytes.reverb = (Baked){(void *)bytes, size};
    level->reverb = reverb_open(level->acoustic_graph, bytes, size, error);
    return level->reverb != NULL;
}

static uint32_t quality_for_walking(const Material *material)
{
    return (uint32_t)digest_checksum(material->solid, &material->walking, sizeof material->walking);
}

static Digest navmesh_key(const Baking *baking)
{
    const LevelDef *def = baking->level->def;
    Digest key = geometry_key(def, NAVMESH_REVISION, quality_for_walking);
    for (const AreaDef *area = def->areas.items; area < END_OF(def->areas); area++) {
        key = digest_more(digest_more(key, &area->box, sizeof area->box), &area->walking, sizeof area->walking);
    }
    return digest_more(key, baking->body, sizeof *baking->body);
}

static bool bake_navmesh(const Baking *baking, Baked *baked, Error *error)
{
    return navmesh_bake(baking->level, baking->body, &baking->context, baked, error);
}

static bool open_navmesh(const Baking *baking, const void *bytes, size_t size, Error *error)
{
    Level *level = baking->level;
    level->bytes.navmesh = (Baked){(void *)bytes, size};
    level->navmesh = navmesh_open(level->def, bytes, size, error);
    return level->navmesh != NULL;
}

static const BakeStage PART = {"part", part_key, bake_part, open_part, .has_notes = false};
static const BakeStage ACOUSTICS = {"acoustics", acoustics_key, bake_acoustics, open_acoustics, 0, 0.55F, true, true};
static const BakeStage REVERB = {"reverb", reverb_key, bake_reverb, open_reverb, 0.55F, 0.95F, true, true};
static const BakeStage NAVMESH = {"navmesh", navmesh_key, bake_navmesh, open_navmesh, 0.95F, 1, false, true};

static bool open_cached(Baking *baking, const BakeStage *stage, Digest key, CacheEntry *entry)
{
    if (baking->cached && cache_open(&baking->cache, stage->kind, key, entry) &&
        stage->open(baking, entry->bytes, entry->size, &(Error){0})) {
        return true;
    }
    cache_close(entry);
    return false;
}

// The cache remembers each world's latest bake of a kind under its name, so that an edit can start from it.
static Digest latest_key(const Baking *baking, const BakeStage *stage)
{
    char *path = file_real_path(baking->name);
    const char *name = path ? path : baking->name;
    Digest key = digest_more(version_key(), stage->kind, strlen(stage->kind));
    key = digest_more(key, name, strlen(name));
    free(path);
    return key;
}

static CacheEntry open_latest(const Baking *baking, const BakeStage *stage)
{
    CacheEntry key = {0};
    CacheEntry latest = {0};
    if (baking->cached && stage->is_of_level && cache_open(&baking->cache, "latest", latest_key(baking, stage), &key) &&
        key.size == sizeof(Digest)) {
        cache_open(&baking->cache, stage->kind, *(const Digest *)key.bytes, &latest);
    }
    cache_close(&key);
    return latest;
}

static void note_latest(const Baking *baking, const BakeStage *stage, Digest key)
{
    if (stage->is_of_level) {
        cache_store(&baking->cache, "latest", latest_key(baking, stage), &key, sizeof key, &(Error){0});
    }
}

static void report_progress(void *user, const char *step, float done)
{
    const Baking *baking = user;
    bake_report(&baking->callers, step, lerp_f(baking->stage->done_before, baking->stage->done_after, done));
}

static bool bake_from_latest(Baking *baking, const BakeStage *stage, BakeStorage *storage, Error *error)
{
    if (!baking->context.workers) {
        baking->context.workers = baking->own_workers = workers_create(0);
    }
    baking->stage = stage;
    storage->mapped = open_latest(baking, stage); // where it is closed if the bake is cancelled
    baking->context.earlier = (Baked){(void *)storage->mapped.bytes, storage->mapped.size};
    bool is_baked = stage->bake(baking, &storage->unstored, error);
    cache_close(&storage->mapped);
    return is_baked;
}

// What was just stored is read back from the cache, so that the next process shares these pages. It is freed first,
// since both together would be the bake's peak of memory.
static bool bake_stage(Baking *baking, const BakeStage *stage, Digest key, BakeStorage *storage, Error *error)
{
    Baked *baked = &storage->unstored;
    if (!bake_from_latest(baking, stage, storage, error)) {
        return false;
    }
    if (baking->cached && (stage->is_of_level ? cache_store : cache_add)(&baking->cache, stage->kind, key, baked->bytes,
                                                                         baked->size, baking->cache_trouble)) {
        free(baked->bytes);
        *baked = (Baked){0};
        if (open_cached(baking, stage, key, &storage->mapped)) {
            note_latest(baking, stage, key);
            return true;
        }
        if (!bake_from_latest(baking, stage, storage, error)) { // another process has removed it
            return false;
        }
    }
    return stage->open(baking, baked->bytes, baked->size, error);
}

static bool open_shipped(Baking *baking, const BakeStage *stage, BakeBlob *blob)
{
    for (const BakeBlob *shipped = baking->shipped.items; shipped < END_OF(baking->shipped); shipped++) {
        if (memcmp(&shipped->key, &blob->key, sizeof blob->key) == 0 && strcmp(shipped->kind, blob->kind) == 0) {
            *blob = *shipped;
            // Notes are trusted more than such a file can be, and it is written without them.
            size_t notes_size = blob->size - reuse_skip_notes(blob->bytes, blob->size).bytes_left;
            return (!stage->has_notes || notes_size == sizeof REUSE_NO_NOTES) &&
                   stage->open(baking, blob->bytes, blob->size, &(Error){0});
        }
    }
    return false;
}

static bool load_stage(Baking *baking, const BakeStage *stage, BakeStorage *storage, BakeReport *report, Error *error)
{
    BakeBlob blob = {stage->kind, .key = stage->key(baking)};
    bool is_shipped = open_shipped(baking, stage, &blob);
    report->was_cached = is_shipped || open_cached(baking, stage, blob.key, &storage->mapped);
    if (!report->was_cached && !bake_stage(baking, stage, blob.key, storage, error)) {
        return false;
    }
    report->is_stored = storage->mapped.bytes != NULL;
    if (!is_shipped) {
        blob.bytes = report->is_stored ? storage->mapped.bytes : storage->unstored.bytes;
        blob.size = report->is_stored ? storage->mapped.size : storage->unstored.size;
    }
    report->size = blob.size;
    blob.notes_size = stage->has_notes ? blob.size - reuse_skip_notes(blob.bytes, blob.size).bytes_left : 0;
    storage->checksum =
        digest_more((Digest){0}, (const char *)blob.bytes + blob.notes_size, blob.size - blob.notes_size);
    if (baking->bakes) {
        ARRAY_PUSH(&baking->bakes->blobs, blob);
        baking->bakes->lacked_shipped |= !is_shipped;
    }
    return true;
}

static bool wants(const WorldOptions *options, WorldBakes bakes)
{
    return (options->bakes & bakes) == bakes;
}

static bool baking_start(Baking *baking, const WorldDef *def, const WorldOptions *options, Error *error)
{
    baking->callers = options->bake;
    baking->context = (BakeContext){options->bake.workers, report_progress, .user = baking};
    baking->cached = !options->no_cache;
    for (const ZoneDef *zone = def->zones.items; zone < END_OF(def->zones); zone++) {
        if (zone->absorption_scale != 1) {
            ARRAY_PUSH(&baking->zones, (AbsorptionZone){zone->zone.box, zone->absorption_scale});
        }
    }
    baking->shipped = options->shipped;
    bool has_cache = !baking->cached || cache_from_environment(&baking->scratch, &baking->cache, error);
    baking->cache.folder = options->cache_folder ? options->cache_folder : baking->cache.folder;
    return has_cache;
}

static void baking_end(Baking *baking)
{
    workers_destroy(baking->own_workers);
    ARRAY_FREE(&baking->zones);
    arena_free(&baking->scratch);
}

static void add_report(BakeReport *sum, BakeReport more)
{
    *sum = (BakeReport){sum->size + more.size, sum->was_cached && more.was_cached, sum->is_stored && more.is_stored};
}

// Also those that the world does not place, so that a host can without waiting for them.
static bool load_parts(Baking *baking, LoadedWorld *world, LevelBakes *bakes, Error *error)
{
    ARRAY_RESERVE(&bakes->of_parts, world->def->parts.count);
    for (uint32_t i = 0; i < world->def->parts.count; i++) {
        baking->part = world->def->parts.items[i].shape;
        if (!baking->part || level_find_part_edges(baking->level, part_edges_key(baking->part, baking->level->def))) {
            continue;
        }
        BakeReport report;
        ARRAY_PUSH(&bakes->of_parts, (BakeStorage){0});
        if (!load_stage(baking, &PART, END_OF(bakes->of_parts) - 1, &report, error)) {
            return false;
        }
        bakes->parts_digest += END_OF(bakes->of_parts)[-1].checksum.low;
        add_report(&world->acoustics, report);
    }
    return true;
}

static bool load_acoustics(Baking *baking, LoadedWorld *world, LevelBakes *bakes, Error *error)
{
    BakeReport graph, reverb;
    world->acoustics = (BakeReport){0, true, true};
    if (!load_parts(baking, world, bakes, error) || !load_stage(baking, &ACOUSTICS, &bakes->acoustics, &graph, error)) {
        return false;
    }
    baking->graph_digest = bakes->acoustics.checksum.low;
    if (!load_stage(baking, &REVERB, &bakes->reverb, &reverb, error)) {
        return false;
    }
    add_report(&world->acoustics, graph);
    add_report(&world->acoustics, reverb);
    return true;
}

bool bakes_load(LoadedWorld *world, const NavSettings *body, const WorldOptions *options, LevelBakes *bakes,
                Error *error)
{
    Level *level = &world->level;
    if (!wants(options, WORLD_RAYS)) {
        return true;
    }
    level->rays = level->rays ? level->rays : rays_create(level->def, error);
    Baking baking = {world->name, .level = level, .body = body, .cache_trouble = &bakes->cache_trouble, .bakes = bakes};
    bool loaded =
        level->rays && baking_start(&baking, world->def, options, error) &&
        (!wants(options, WORLD_ACOUSTICS) || level->acoustic_graph || load_acoustics(&baking, world, bakes, error)) &&
        (!wants(options, WORLD_NAVMESH) || level->navmesh ||
         load_stage(&baking, &NAVMESH, &bakes->navmesh, &world->navmesh, error));
    world->bake_digest =
        bakes->acoustics.checksum.low ^ bakes->reverb.checksum.low ^ bakes->navmesh.checksum.high ^ bakes->parts_digest;
    world->blobs = (BakeBlobList){bakes->blobs.items, bakes->blobs.count};
    world->no_cache = options->no_cache;
    world->cache_folder = options->cache_folder;
    baking_end(&baking);
    return loaded;
}

Cache bakes_cache(const LoadedWorld *world, Arena *arena)
{
    Cache cache;
    if (world->no_cache || !cache_from_environment(arena, &cache, &(Error){0})) {
        return (Cache){0};
    }
    cache.folder = world->cache_folder ? text_format(arena, "%s", world->cache_folder) : cache.folder;
    return cache;
}

// No recording holds a digest of these bytes, so they have to be what this processor would bake.
static bool load_copy(Baking *baking, const BakeStage *stage, Baked *copy, Error *error)
{
    KernelName kernels = rays_kernels();
    Digest key = digest_more(stage->key(baking), kernels.text, strlen(kernels.text));
    CacheEntry entry;
    if (cache_open(&baking->cache, stage->kind, key, &entry)) {
        *copy = (Baked){memory_copy(entry.bytes, entry.size), entry.size};
        cache_close(&entry);
        if (stage->open(baking, copy->bytes, copy->size, &(Error){0})) {
            return true;
        }
        free(copy->bytes);
        *copy = (Baked){0};
    }
    if (!stage->bake(baking, copy, error)) {
        return false;
    }
    cache_store(&baking->cache, stage->kind, key, copy->bytes, copy->size, &(Error){0});
    return stage->open(baking, copy->bytes, copy->size, error);
}

bool bakes_load_interior(const Cache *cache, Level *level, BakeContext context, Error *error)
{
    Baking baking = {.level = level, .context = context, .cache = *cache};
    Baked *graph = &level->bytes.acoustic_graph;
    if (!load_copy(&baking, &ACOUSTICS, graph, error)) {
        return false;
    }
    baking.graph_digest = digest_more((Digest){0}, graph->bytes, graph->size).low;
    return load_copy(&baking, &REVERB, &level->bytes.reverb, error);
}

static void storage_free(BakeStorage *storage)
{
    cache_close(&storage->mapped);
    free(storage->unstored.bytes);
}

void bakes_free(Level *level, LevelBakes *bakes)
{
    navmesh_close(level->navmesh);
    reverb_close(level->reverb);
    acoustic_graph_close(level->acoustic_graph);
    rays_destroy(level->rays);
    storage_free(&bakes->acoustics);
    storage_free(&bakes->reverb);
    storage_free(&bakes->navmesh);
    for (BakeStorage *storage = bakes->of_parts.items; storage < END_OF(bakes->of_parts); storage++) {
        storage_free(storage);
    }
    ARRAY_FREE(&bakes->of_parts);
    ARRAY_FREE(&bakes->parts);
    rays_destroy(bakes->part_rays);
    ARRAY_FREE(&bakes->blobs);
}

void bakes_retune(const LoadedWorld *world, const WorldDef *before, const WorldDef *after, RetunedReverb *retuned)
{
    const Level *level = &world->level;
    if (!level->reverb) {
        return;
    }
    Level old = *level;
    Level new = *level;
    old.def = &before->level;
    new.def = &after->level;
    Error error;
    WorldOptions options = {
        .bake.workers = workers_create(1), .no_cache = world->no_cache, .cache_folder = world->cache_folder};
    Baking was = {.level = &old, .graph_digest = world->bake_digest};
    Baking is = {world->name, .level = &new, .graph_digest = world->bake_digest, .cache_trouble = &error};
    if (baking_start(&was, before, &options, &error) && baking_start(&is, after, &options, &error) &&
        reverb_key(&was).low != reverb_key(&is).low &&
        load_stage(&is, &REVERB, &retuned->storage, &(BakeReport){0}, &error)) {
        retuned->reverb = new.reverb;
    }
    baking_end(&was);
    baking_end(&is);
    workers_destroy(options.bake.workers);
}

void bakes_free_retuned_reverb(RetunedReverb *retuned)
{
    reverb_close(retuned->reverb);
    storage_free(&retuned->storage);
}
