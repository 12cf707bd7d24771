// The three formats that hold points: OBJ, the importer's answer, and pairs files. Each input is read as all three.
// A model that is accepted then goes the whole way into a world, markers and all.
#include "../../tools/cli/pairs.h"
#include "content/import/handover.h"
#include "content/import/mesh_settings.h"
#include "content/import/obj.h"
#include "content/world.h"
#include "fuzz.h"
#include "importer/importer.h"
#include "support/scratch_files.h"

static const char *obj_path, *answer_path, *pairs_path;

static void seed_importers_answer(void)
{
    Model model = {.arena = scratch_arena()};
    FUZZ_REQUIRE(importer_read(TESTS_FOLDER "/models/lodge.glb", &model, &(Error){0}));
    char *bytes;
    size_t size;
    FILE *out = open_memstream(&bytes, &size);
    handover_write_model(out, &model);
    fclose(out);
    fuzz_seed(bytes, size);
    free(bytes);
    model_free(&model);
}

void fuzz_prepare(void)
{
    obj_path = scratch_path("level.obj");
    answer_path = scratch_path("level.glb");
    pairs_path = scratch_path("pairs.tsv");
    fuzz_words((const char *[]){"v", "f", "o", "g", "usemtl", "mtllib", "surf", "\\\n", "#N/A", "earshot", NULL});
    fuzz_words(ROLE_NAMES);
    fuzz_seed_files("models/*.obj");
    fuzz_seed_text(
        "mtllib a b.mtl\nv 0 0 0\nv 4 0 0 1\nv 4 0 4\nv 2 0 1\nv .0 0 4\ng a b\nf 1/1 2//2 3/3/3 \\\n-2 -1\n");
    fuzz_seed_text("# from, to\n0 1 2\t3 4 5 note\n\"1\",2,3.5,4,5,6e1\n1;2;3;4;5;6\n");
    seed_importers_answer();
}

static void load_as_world(const char *path, const uint8_t *data, size_t size)
{
    static const char *const PRESETS[] = {"none", "unity", "unreal", "godot", "blender"};
    char text[1024];
    snprintf(text, sizeof text, "{\"version\": 1, \"mesh\": {\"file\": \"%s\", \"preset\": \"%s\"}}", path,
             PRESETS[size % COUNT_OF(PRESETS)]);
    fuzz_put(path, data, size);
    world_free(world_load(&(WorldSource){.text = text}, &(WorldOptions){0}, &(Error){0}));
}

static bool is_obj(const uint8_t *data, size_t size, Model *model)
{
    Text text;
    Error error;
    bool read = text_from_bytes(obj_path, data, size, &text, &error) && obj_read(obj_path, &text, model, &error);
    text_free(&text);
    return read && model->mesh.triangles.count > 0;
}

static void read_as_pairs(const uint8_t *data, size_t size)
{
    PairArray pairs = {0};
    fuzz_put(pairs_path, data, size);
    if (pairs_read(pairs_path, &pairs, &(Error){0})) {
        FUZZ_REQUIRE(vec3_in_world(pairs.items[0].source) && vec3_in_world(pairs.items[pairs.count - 1].listener));
    }
    ARRAY_FREE(&pairs);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Model model = {.arena = &arena};
    if (is_obj(data, size, &model)) {
        load_as_world(obj_path, data, size);
    }
    model_free(&model);
    model = (Model){.arena = &arena};
    if (handover_read(answer_path, (const char *)data, size, &model, &(Error){0})) {
        load_as_world(answer_path, data, size);
    }
    model_free(&model);
    arena_free(&arena);
    read_as_pairs(data, size);
    return 0;
}
