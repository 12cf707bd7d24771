#include "cli.h"
#include "schema_calls.h"

#include "content/settings/describe.h"
#include "content/world_file.h"
#include "scene/record.h"
#include "scene/scene.h"

static const char WORLD_PREFACE[] =
    "# World settings\n"
    "\n"
    "Every key of a world file. [README.md](README.md) explains how files, lists and catalogues work. A point or a\n"
    "direction is `[x, y, z]`, in metres, right-handed, Y up. A key with no default may be left out.\n"
    "\n"
    "`earshot schema --markdown` writes this page from the tables that read the files, so edit those.\n";

static const char SCENE_PREFACE[] =
    "# Scene reference\n"
    "\n"
    "Every key of a scene file, every step of its script, and the simulation's events. For completion in an editor,\n"
    "point the key `\"$schema\"` at [scene.schema.json](scene.schema.json).\n"
    "\n"
    "`earshot schema --scene --markdown` writes this page from the tables that read the files, so edit those.\n";

static void print_reference(const Variants *steps)
{
    fputs(steps ? SCENE_PREFACE : WORLD_PREFACE, stdout);
    settings_write_reference(stdout, steps ? &SCENE_SETTINGS : &WORLD_FILE_SETTINGS);
    if (steps) {
        fputs("\n## Steps\n\nEach item of `script` has `do`, the keys of that verb, and these.\n", stdout);
        settings_write_variants(stdout, steps, schema_calls_write);
        fputs("\n## Events\n\nEach has `t`, in seconds.\n", stdout);
        settings_write_variants(stdout, &(Variants){"event", EVENT_NAMES, scene_record_table, NULL}, NULL);
    }
}

static void print_schema(const Variants *steps)
{
    Arena arena = {0};
    Json *schema = steps ? settings_schema(&SCENE_SETTINGS, "Earshot scene", &arena)
                         : settings_schema(&WORLD_FILE_SETTINGS, "Earshot world", &arena);
    if (steps) {
        settings_schema_add_variants(schema, "script", steps, &WORLD_FILE_SETTINGS, &arena);
    }
    json_write(stdout, schema, true);
    putchar('\n');
    arena_free(&arena);
}

static bool run(const Invocation *invocation, Error *error)
{
    (void)error;
    bool of_scenes = false;
    bool as_markdown = false;
    const Argument arguments[] = {
        {.name = "--scene", .on = &of_scenes, .about = "describe scene files instead"},
        {.name = "--markdown", .on = &as_markdown, .about = "print the reference page instead"},
        {0},
    };
    cli_parse(invocation, arguments);
    const Variants *steps = of_scenes ? &STEP_VARIANTS : NULL;
    if (as_markdown) {
        print_reference(steps);
    } else {
        print_schema(steps);
    }
    return true;
}

const Subcommand COMMAND_SCHEMA = {
    .name = "schema",
    .summary = "print the JSON Schema or reference of world or scene files",
    .about = "Prints the JSON Schema of world files, with which an editor completes and checks them.",
    .examples = "earshot schema > world.schema.json\nearshot schema --scene --markdown | less\n",
    .run = run,
};
