// A world file, with the text decoder, the JSON scanner and every setting. After a form feed the input goes on as
// more.json, and after another as level.obj, which the world may name.
#include "content/built_in/built_in.h"
#include "content/world.h"
#include "content/world_file.h"
#include "fuzz.h"
#include "support/scratch_files.h"
#include "support/test_world.h"

#include <string.h>

static const char *paths[3];

static const char WITH_OTHER_FILES[] = JSON({"version": 1, "include": ["more.json"], "npcs": [{"name": "a", "at": [1, 0, 1], "archetype": "dog"}],
          "mesh": {"file": "level.obj", "preset": "unity", "ignore": ["sky*"], "up": "y",
                   "materials": [{"match": "p?ne", "material": "ice"}],
                   "markers": [{"match": "gate*", "as": "door", "with": {"locked": true}}]}}) "\f" JSON({"version": 1, "include": [], "materials": {"ice": {"like": "glass", "loss_db": [1, 2, 3]}},
          "archetypes": {"dog": {"like": "guard", "sight": {"range_m": 9}}}, "mesh": {"scale": 2},
          "npcs": [{"name": "b\u00e9\ud83d\ude00", "at": [2, 0, 1]},]}) " // the end\r\n\f"
    "v 0 0 0\nv 9 0 0\nv 0 0 9\nv 0 2 0\nv 1 2 0.1\no floor\nusemtl pane\nf 1 3 2\no gate\nf 1 4 5\no sky\nf 2 3 4\n";

static void seed_in_wide_letters(const char *text, size_t width, bool is_big_endian)
{
    uint8_t bytes[512] = {0};
    size_t size = 0;
    for (size_t i = 0; i <= strlen(text); i++) {
        uint32_t letter = i ? (uint8_t)text[i - 1] : 0xFEFF;
        for (size_t byte = 0; byte < width; byte++) {
            bytes[size++] = (uint8_t)(letter >> 8 * (is_big_endian ? width - 1 - byte : byte));
        }
    }
    fuzz_seed(bytes, size);
}

void fuzz_prepare(void)
{
    paths[0] = scratch_path("world.json");
    paths[1] = scratch_path("more.json");
    paths[2] = scratch_path("level.obj");
    fuzz_words_of(&WORLD_FILE_SETTINGS);
    fuzz_words((const char *[]){"like", "min", "max", "yaw_deg", "world.json", "more.json", "/*", "\\u", NULL});
    fuzz_seed_text(BUILT_IN_WORLD);
    fuzz_seed_text(WITH_OTHER_FILES);
    fuzz_seed_files("scenes/worlds/*.json");
    for (uint32_t i = 0; i < WORLD_FILE_SETTINGS.row_count; i++) {
        const SettingTable *table = WORLD_FILE_SETTINGS.rows[i].table;
        for (uint32_t row = 0; !WORLD_FILE_SETTINGS.rows[i].key && row < table->row_count; row++) {
            const Setting *setting = &table->rows[row];
            if (setting->key && setting->type == SETTING_CATALOGUE) {
                fuzz_seed_text(
                    text_format(scratch_arena(), "{\"version\": 1, \"%s\": %s}", setting->key, setting->fallback));
            }
        }
    }
    seed_in_wide_letters("{\"version\": 1} /* a */", 2, false);
    seed_in_wide_letters("{\"version\": 1}\r\n", 4, true);
}

// What was accepted has to be written so that it is accepted again.
static void check_writing(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Error error;
    const Json *json = json_parse("input", data, size, &arena, &error);
    if (json) {
        char *text;
        FILE *out = open_memstream(&text, &size);
        json_write(out, json, size % 2);
        fclose(out);
        const Json *again = json_parse("output", text, size, &arena, &error);
        FUZZ_REQUIRE(again && again->type == json->type && again->count == json->count);
        free(text);
    }
    arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_writing(data, size);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const uint8_t *end = memchr(data, '\f', size);
        size_t length = end ? (size_t)(end - data) : size;
        fuzz_put(paths[i], data, length);
        data += length + (end != NULL);
        size -= length + (end != NULL);
    }
    Error error = {0};
    LoadedWorld *world = world_load(&(WorldSource){.path = paths[0]}, &(WorldOptions){0}, &error);
    FUZZ_REQUIRE(world || *error.message);
    world_free(world);
    return 0;
}
