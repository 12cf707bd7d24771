#include "content/bakes.h"

#include "level/acoustics/graph.h"
#include "level/rays.h"

typedef struct Baking {
    Level *level;
    const NavSettings *body;
    BakeContext context;
    Workers *own_workers;
    Cache cache;
    bool cached;
    Error *cache_trouble;
} Baking;

typedef struct Part {
    const char *kind;
    Digest (*key)(const Baking *baking);
    bool (*bake)(const Baking *baking, Baked *baked, Error *error);
    bool (*open)(Level *level, const void *bytes, size_t size, Error *error);
} Part;

// Of a material only one quality goes in, so that tuning its losses, or adding another, costs no bake.
static Digest geometry_key(const LevelDef *def, uint32_t revision, Stops quality)
{
    const Mesh *mesh = &def->mesh;
    Digest key = digest_more((Digest){0}, EARSHOT_VERSION_TEXT, sizeof EARSHOT_VERSION_TEXT);
    key = digest_more(key, &revision, sizeof revision);
    key = digest_more(key, mesh->vertices.items, mesh->vertices.count * sizeof(Vec3));
    Triangle *triangles = NEW_ARRAY(Triangle, mesh->triangles.count);
    for (uint32_t i = 0; i < mesh->triangles.count; i++) {
        triangles[i] = mesh->triangles.items[i];
        triangles[i].material = material_stops(&def->materials.items[triangles[i].material]) & quality;
    }
    key = digest_more(key, triangles, mesh->triangles.count * sizeof *triangles);
    free(triangles);
    for (const DoorDef *door = def->doors.items; door < END_OF(def->doors); door++) {
        uint32_t traits[] = {door->kind, material_stops(&def->materials.items[door->material]) & quality};
        key = digest_more(digest_more(key, &door->box, sizeof door->box), traits, sizeof traits);
    }
    return key;
}

static Digest acoustics_key(const Baking *baking)
{
    return geometry_key(baking->level->def, ACOUSTIC_GRAPH_REVISION, STOPS_AIR);
}

static bool bake_acoustics(const Baking *baking, Baked *baked, Error *error)
{
    return acoustic_graph_bake(baking->level, &baking->context, baked, error);
}

static bool open_acoustics(Level *level, const void *bytes, size_t size, Error *error)
{
    level->acoustic_graph = acoustic_graph_open(level->def, bytes, size, error);
    return level->acoustic_graph != NULL;
}

static Digest navmesh_key(const Baking *baking)
{
    return digest_more(geometry_key(baking->level->def, NAVMESH_REVISION, STOPS_BODIES), baking->body,
                       sizeof *baking->body);
}

static bool bake_navmesh(const Baking *baking, Baked *baked, Error *error)
{
    return navmesh_bake(baking->level, baking->body, &baking->context, baked, error);
}

static bool open_navmesh(Level *level, const void *bytes, size_t size, Error *error)
{
    level->navmesh = navmesh_open(level->def, bytes, size, error);
    return level->navmesh != NULL;
}

static const Part ACOUSTICS = {"acoustics", acoustics_key, bake_acoustics, open_acoustics};
static const Part NAVMESH = {"navmesh", navmesh_key, bake_navmesh, open_navmesh};

static bool open_cached(Baking *baking, const Part *part, Digest key, CacheEntry *entry)
{
    if (baking->cached && cache_open(&baking->cache, part->kind, key, entry) &&
        part->open(baking->level, entry->bytes, entry->size, &(Error){0})) {
        return true;
    }
    cache_close(entry);
    return false;
}

// What was just stored is read back from the cache, so that the next process shares these pages.
static bool bake_part(Baking *baking, const Part *part, Digest key, BakeStorage *storage, Error *error)
{
    Baked *baked = &storage->unstored;
    if (!baking->context.workers) {
        baking->context.workers = baking->own_workers = workers_create(0);
    }
    if (!part->bake(baking, baked, error)) {
        return false;
    }
    if (baking->cached &&
        cache_store(&baking->cache, part->kind, key, baked->bytes, baked->size, baking->cache_trouble) &&
        open_cached(baking, part, key, &storage->mapped)) {
        free(baked->bytes);
        *baked = (Baked){0};
        return true;
    }
    return part->open(baking->level, baked->bytes, baked->size, error);
}

static bool load_part(Baking *baking, const Part *part, BakeStorage *storage, BakeReport *report, Error *error)
{
    Digest key = part->key(baking);
    report->was_cached = open_cached(baking, part, key, &storage->mapped);
    if (!report->was_cached && !bake_part(baking, part, key, storage, error)) {
        return false;
    }
    const Baked *unstored = &storage->unstored;
    report->is_stored = storage->mapped.bytes != NULL;
    report->size = report->is_stored ? storage->mapped.size : unstored->size;
    storage->checksum =
        report->is_stored ? storage->mapped.checksum : digest_more((Digest){0}, unstored->bytes, unstored->size);
    return true;
}

static bool wants(const WorldOptions *options, WorldParts part)
{
    return (options->parts & part) == part;
}

bool bakes_load(LoadedWorld *world, const NavSettings *body, const WorldOptions *options, LevelBakes *bakes,
                Error *error)
{
    Level *level = &world->level;
    if (!wants(options, WORLD_RAYS)) {
        return true;
    }
    level->rays = level->rays ? level->rays : rays_create(level->def, error);
    Arena scratch = {0};
    Baking baking = {.level = level,
                     .body = body,
                     .context = options->bake,
                     .cached = !options->no_cache,
                     .cache_trouble = &bakes->cache_trouble};
    bool loaded = level->rays && cache_from_environment(&scratch, &baking.cache, error) &&
                  (!wants(options, WORLD_ACOUSTICS) || level->acoustic_graph ||
                   load_part(&baking, &ACOUSTICS, &bakes->acoustics, &world->acoustics, error)) &&
                  (!wants(options, WORLD_NAVMESH) || level->navmesh ||
                   load_part(&baking, &NAVMESH, &bakes->navmesh, &world->navmesh, error));
    world->bake_digest = bakes->acoustics.checksum.low ^ bakes->navmesh.checksum.high;
    workers_destroy(baking.own_workers);
    arena_free(&scratch);
    return loaded;
}

void bakes_free(Level *level, LevelBakes *bakes)
{
    navmesh_close(level->navmesh);
    acoustic_graph_close(level->acoustic_graph);
    rays_destroy(level->rays);
    cache_close(&bakes->acoustics.mapped);
    cache_close(&bakes->navmesh.mapped);
    free(bakes->acoustics.unstored.bytes);
    free(bakes->navmesh.unstored.bytes);
}
