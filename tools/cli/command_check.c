#include "cli.h"

#include "content/world_arguments.h"
#include "level/part.h"
#include "sim/npcs/check.h"

enum {
    NAMES_SHOWN = 20 // under each heading
};

typedef struct Findings {
    Arena arena;
    TextArray problems;
} Findings;

typedef struct Tally {
    const char *key;
    unsigned long long count;
} Tally;

static void print_texts_as_json(const char *key, const char *const *texts, uint32_t count)
{
    printf(", \"%s\": [", key);
    for (uint32_t i = 0; i < count; i++) {
        printf("%s", i > 0 ? ", " : "");
        json_write_text(stdout, texts[i]);
    }
    printf("]");
}

static void print_tallies(const LoadedWorld *world, bool as_json)
{
    const WorldDef *def = world->def;
    const Tally tallies[] = {
        {"degenerate_triangles", world->geometry.degenerate_count},
        {"ignored_triangles", world->geometry.ignored_count},
        {"markers", world->geometry.marker_count},
        {"parts", def->parts.count},
        {"placed", def->placed.count},
        {"doors", def->level.doors.count},
        {"npcs", def->npcs.count},
        {"props", def->props.count},
        {"lights", def->lights.count},
        {"zones", def->zones.count},
        {"spawns", def->spawns.count},
    };
    for (const Tally *tally = tallies; tally < tallies + COUNT_OF(tallies); tally++) {
        if (as_json || tally->count > 0) {
            printf(as_json ? ", \"%s\": %llu" : "%-21s %llu\n", tally->key, tally->count);
        }
    }
}

static Bounds bounds_of(const ImportReport *geometry)
{
    return geometry->triangle_count > 0 ? geometry->bounds : (Bounds){0};
}

static void print_names_as_json(const char *key, const NamedTrianglesArray *names)
{
    printf(", \"%s\": [", key);
    for (const NamedTriangles *named = names->items; named < END_OF(*names); named++) {
        printf("%s{\"name\": ", named > names->items ? ", " : "");
        json_write_text(stdout, named->name);
        printf(", \"triangles\": %llu", (unsigned long long)named->triangle_count);
        if (named->omission != NOT_OMITTED) {
            printf(", \"reason\": \"%s\", \"file\": ", OMISSION_TEXTS[named->omission].key);
            json_write_text(stdout, named->file);
        }
        printf("}");
    }
    printf("]");
}

static void print_json(const LoadedWorld *world, const Findings *findings)
{
    const ImportReport *geometry = &world->geometry;
    Bounds bounds = bounds_of(geometry);
    printf("{\"triangles\": %u, \"min\": [%.7g, %.7g, %.7g], \"max\": [%.7g, %.7g, %.7g]", geometry->triangle_count,
           bounds.min.x, bounds.min.y, bounds.min.z, bounds.max.x, bounds.max.y, bounds.max.z);
    print_tallies(world, true);
    print_names_as_json("unmapped", &geometry->unmapped);
    print_names_as_json("unused", &geometry->unused);
    print_texts_as_json("warnings", world->warnings.items, world->warnings.count);
    print_texts_as_json("problems", findings->problems.items, findings->problems.count);
    printf("}\n");
}

static void print_name(const NamedTriangles *named)
{
    if (named->triangle_count > 0) {
        printf("%9llu triangles  ", (unsigned long long)named->triangle_count);
    } else {
        printf("%21s", "");
    }
    if (*named->name) {
        json_write_text(stdout, named->name);
    }
    printf("%s\n", *named->name ? "" : "with no name");
}

// Under a heading for each omission.
static void print_names(const NamedTrianglesArray *names)
{
    for (uint32_t first = 0, end = 0; first < names->count; first = end) {
        Omission omission = names->items[first].omission;
        if (omission == NOT_OMITTED) {
            printf(
                "\nNo rule in \"mesh\": {\"materials\": [...]} maps these, so they get the mesh's default material:\n");
        } else {
            printf("\nNot used: %s\n", OMISSION_TEXTS[omission].about);
        }
        for (; end < names->count && names->items[end].omission == omission; end++) {
            if (end - first < NAMES_SHOWN) {
                print_name(&names->items[end]);
            }
        }
        if (end - first > NAMES_SHOWN) {
            printf("and %u more, which --json lists\n", end - first - NAMES_SHOWN);
        }
    }
}

static void print_readable(const LoadedWorld *world)
{
    Bounds bounds = bounds_of(&world->geometry);
    Vec3 size = vec3_sub(bounds.max, bounds.min);
    printf("%-21s %u\n", "triangles", world->geometry.triangle_count);
    printf("%-21s %.5g x %.5g x %.5g m, from [%.6g, %.6g, %.6g] to [%.6g, %.6g, %.6g]\n", "size", size.x, size.y,
           size.z, bounds.min.x, bounds.min.y, bounds.min.z, bounds.max.x, bounds.max.y, bounds.max.z);
    print_tallies(world, false);
    print_names(&world->geometry.unmapped);
    print_names(&world->geometry.unused);
}

static void note_problem(void *context, uint32_t npc, const char *message)
{
    (void)npc;
    Findings *findings = context;
    Error problem;
    error_set(&problem, "%s", message);
    fprintf(stderr, "earshot: %s\n", problem.message);
    ARRAY_PUSH(&findings->problems, text_as_utf8(&findings->arena, problem.message));
}

static bool has_moving_npcs(const WorldDef *def)
{
    for (uint32_t i = 0; i < def->npcs.count; i++) {
        if (def->npcs.items[i].traits.motion.moves != MOVES_NEVER) {
            return true;
        }
    }
    return false;
}

static bool report(LoadedWorld *world, bool as_json, Error *error)
{
    const LevelDef *level = world->level.def;
    if (!level_surface_fits(level_surface(&level->mesh), error) ||
        !navmesh_check(level, &world->def->navigation.body, error)) {
        error_prefix(error, "%s: ", world->name);
        return false;
    }
    Findings findings = {0};
    if (!world->is_bare_mesh && (has_moving_npcs(world->def) || world->def->level.links.count > 0)) {
        if (!world_add_bakes_with_progress(world, WORLD_NAVMESH, error)) {
            return false;
        }
        npcs_check(world->def, &world->level, note_problem, &findings);
    }
    if (as_json) {
        print_json(world, &findings);
    } else {
        print_readable(world);
    }
    *error = (Error){0}; // note_problem() has printed them
    bool is_fine = findings.problems.count == 0;
    ARRAY_FREE(&findings.problems);
    arena_free(&findings.arena);
    return is_fine;
}

static bool run(const Invocation *invocation, Error *error)
{
    WorldSource source = {0};
    bool as_json = false;
    const Argument arguments[] = {
        WORLD_ARGUMENTS(&source, true),
        {.name = "--json", .on = &as_json, .about = "print one JSON object"},
        {0},
    };
    cli_parse(invocation, arguments);
    LoadedWorld *world = world_load_with_progress(&source, WORLD_DEFINITIONS, error);
    bool passed = world && report(world, as_json, error);
    world_free(world);
    return passed;
}

const Subcommand COMMAND_CHECK = {
    .name = "check",
    .summary = "check a world file or a mesh",
    .about = "Reads a world, says what is in it, and finds NPCs that cannot stand or patrol where they were put.",
    .examples = "earshot check keep.json\nearshot check keep.obj --scale 0.01 --json\n",
    .run = run,
};
