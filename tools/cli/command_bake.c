#include "cli.h"

#include "content/cache/cache.h"
#include "content/world_arguments.h"
#include "os/files.h"
#include "recording/format/baked_level.h"

static void print_part(const char *name, const BakeReport *part)
{
    const char *fate = part->was_cached ? "already in the cache" : part->is_stored ? "baked" : "baked, but not stored";
    printf("%-15s %7.2f MiB  %s\n", name, (double)part->size / MEBIBYTE, fate);
}

// The reason is among the world's warnings, unless each bake has pushed the one before out of the cache.
static bool check_stored(const LoadedWorld *world, Error *error)
{
    if (!world->acoustics.is_stored || !world->navmesh.is_stored) {
        return FAIL(error, "%s: the bake could not be stored", world->name);
    }
    Arena arena = {0};
    Cache cache;
    double size = (double)(world->acoustics.size + world->navmesh.size);
    bool fits =
        cache_from_environment(&arena, &cache, error) &&
        (size <= (double)cache.max_bytes ||
         FAIL(error, "%s: the bake could not be stored: it takes %.2f MiB, and EARSHOT_CACHE_MAX_MB allows %.2f",
              world->name, size / MEBIBYTE, (double)cache.max_bytes / MEBIBYTE));
    arena_free(&arena);
    return fits;
}

static bool write_out(const LoadedWorld *world, const char *path, Error *error)
{
    if (!baked_level_write(world, path, error)) {
        return false;
    }
    printf("%-15s %7.2f MiB  %s\n", "baked level", (double)file_status(path).st_size / MEBIBYTE, path);
    return true;
}

static bool run(const Invocation *invocation, Error *error)
{
    WorldSource source = {0};
    const char *out = NULL;
    const Argument arguments[] = {
        WORLD_ARGUMENTS(&source, true),
        {"--out", "FILE", "also write the world with its bakes as one file, for a game to ship", .text = &out,
         .is_path = true},
        {0},
    };
    cli_parse(invocation, arguments);
    LoadedWorld *world = world_load_with_progress(&source, WORLD_ALL, error);
    if (!world) {
        return false;
    }
    print_part("acoustics", &world->acoustics);
    print_part("navmesh", &world->navmesh);
    Arena arena = {0};
    const char *folder = cache_usual_folder(&arena);
    printf("%-15s %s\n", "cache", folder ? folder : "none");
    arena_free(&arena);
    bool is_stored = out ? write_out(world, out, error) : check_stored(world, error);
    world_free(world);
    return is_stored;
}

const Subcommand COMMAND_BAKE = {
    .name = "bake",
    .summary = "bake a world into the cache ahead of time",
    .about = "Bakes a world's acoustic graph, reflected field and navmesh into the cache, so that a server starts "
             "at once.",
    .examples = "earshot bake keep.json\nearshot bake keep.json --out keep.baked\n"
                "EARSHOT_CACHE_DIR=/srv/earshot/cache earshot bake keep.obj --scale 0.01\n",
    .run = run,
};
