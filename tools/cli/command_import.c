#include "cli.h"

#include "content/import/handover.h"
#include "importer/importer.h"
#include "os/process.h"

enum {
    MAX_CPU_S = 120
};
#define MAX_MEMORY_BYTES (8192 * MEBIBYTE)

static bool run(const Invocation *invocation, Error *error)
{
    const char *path = NULL;
    const Argument arguments[] = {
        {.name = "MESH", .required = true, .text = &path, .about = "a .gltf, .glb or .fbx file"},
        {0},
    };
    cli_parse(invocation, arguments);
    if (file_is_terminal(FILE_STDOUT)) {
        cli_refuse_usage("the output is binary and meant for other Earshot programs; try `earshot check`");
    }
    // A damaged file can claim any size, or lead the importer in circles.
    process_limit_self(MAX_CPU_S, MAX_MEMORY_BYTES);
    Arena arena = {0};
    Model model = {.arena = &arena};
    bool is_read = importer_read(path, &model, error);
    if (is_read) {
        handover_write_model(stdout, &model);
    } else {
        handover_write_failure(stdout, error);
    }
    model_free(&model);
    arena_free(&arena);
    return is_read;
}

const Subcommand COMMAND_IMPORT = {
    .name = "import",
    .summary = "read glTF or FBX for another Earshot program",
    .about = "Reads a model for another Earshot program, which a damaged one could otherwise crash.\n"
             "Its output is private to this version. To look at a mesh, use `earshot check`.",
    .examples = "earshot import keep.glb > /dev/null   # says only whether it can be read\n",
    .run = run,
};
