#include "cli.h"

#include "content/settings/describe.h"
#include "content/world_file.h"

static const char WORLD_PREFACE[] =
    "# World settings\n"
    "\n"
    "Every key of a world file. [README.md](README.md) explains how files, lists and catalogues work. A point or a\n"
    "direction is `[x, y, z]`, in metres, right-handed, Y up. A key with no default may be left out.\n"
    "\n"
    "`earshot schema --markdown` writes this page from the tables that read the files, so edit those.\n";

static ExitStatus run(int word_count, char **words)
{
    bool as_markdown = false;
    const Argument arguments[] = {
        {.name = "--markdown", .on = &as_markdown, .about = "print the reference page instead"},
        {0},
    };
    const CommandLine line = {
        .program = "earshot schema",
        .about = "Prints the JSON Schema of world files, with which an editor completes and checks them.",
        .examples = "earshot schema > world.schema.json\nearshot schema --markdown | less\n",
        .arguments = arguments,
    };
    ExitStatus status = EXIT_OK;
    if (!command_line_parse(&line, word_count, words, &status)) {
        return status;
    }
    Arena arena = {0};
    if (as_markdown) {
        fputs(WORLD_PREFACE, stdout);
        settings_write_reference(stdout, &WORLD_FILE_SETTINGS);
    } else {
        json_write(stdout, settings_schema(&WORLD_FILE_SETTINGS, "Earshot world", &arena), true);
        putchar('\n');
    }
    arena_free(&arena);
    return EXIT_OK;
}

const Subcommand COMMAND_SCHEMA = {"schema", "print the JSON Schema or the reference of world files", run};
