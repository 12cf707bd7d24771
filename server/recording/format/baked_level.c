#include "recording/format/baked_level.h"

#include "level/reuse.h"
#include "os/file_draft.h"
#include "recording/format/stored_world.h"

#include <inttypes.h>

// As a recording's, it shows a transfer as text. The version follows.
static const char MAGIC[12] = BAKED_LEVEL_SIGNATURE "\r\n\x1A\n";
static const char DAMAGED[] = "the baked level is damaged";

enum {
    BYTES_PER_CHUNK = 8 << 20,
    MOST_BAKES = 1 << 16,
    MOST_KIND_BYTES = 64,
    MOST_PACKING = 200, // times that bakes may be larger than the file, beyond the first chunk's worth
};

void shipped_bakes_free(ShippedBakes *shipped)
{
    for (uint32_t i = 0; i < shipped->count; i++) {
        free((void *)shipped->items[i].bytes);
    }
    ARRAY_FREE(shipped);
}

// ---- Writing ----

static void write_text(ChunkWriter *writer, ChunkKind kind, char *text)
{
    chunk_write(writer, kind, 0, text, strlen(text));
    free(text);
}

static char *head_of(const LoadedWorld *world)
{
    Arena arena = {0};
    Json head = {.type = JSON_OBJECT};
    json_add(&arena, &head, "program", json_new_text(&arena, "Earshot " EARSHOT_VERSION_TEXT));
    Json *names = json_add(&arena, &head, "materials", &(Json){.type = JSON_ARRAY});
    const LevelDef *level = &world->def->level;
    for (const Material *material = level->materials.items; material < END_OF(level->materials); material++) {
        json_add(&arena, names, NULL, json_new_text(&arena, material->name));
    }
    char *text = stored_world_json_text(&head);
    arena_free(&arena);
    return text;
}

// Without its notes, which would make a large level three times the size.
static void write_bake(ChunkWriter *writer, const BakeBlob *bake)
{
    size_t stand_in_size = bake->notes_size > 0 ? sizeof REUSE_NO_NOTES : 0;
    Bytes about = {0};
    put_fixed(&about, bake->key.high, 8);
    put_fixed(&about, bake->key.low, 8);
    put_fixed(&about, stand_in_size + bake->size - bake->notes_size, 8);
    put_bytes(&about, bake->kind, strlen(bake->kind));
    chunk_write(writer, CHUNK_BAKE, 0, about.items, about.count);
    ARRAY_FREE(&about);
    if (stand_in_size > 0) {
        chunk_write(writer, CHUNK_BAKE_BYTES, 0, &REUSE_NO_NOTES, stand_in_size);
    }
    for (size_t done = bake->notes_size; done < bake->size; done += BYTES_PER_CHUNK) {
        size_t left = bake->size - done;
        chunk_write(writer, CHUNK_BAKE_BYTES, 0, (const char *)bake->bytes + done,
                    left < BYTES_PER_CHUNK ? left : BYTES_PER_CHUNK);
    }
}

static int write_to(uv_file file, const LoadedWorld *world)
{
    Bytes signature = {0};
    put_bytes(&signature, MAGIC, sizeof MAGIC);
    put_fixed(&signature, BAKED_LEVEL_VERSION, 4);
    ChunkWriter writer = {file, .size = signature.count, .failure = file_write(file, signature.items, signature.count)};
    ARRAY_FREE(&signature);
    write_text(&writer, CHUNK_HEAD, head_of(world));
    write_text(&writer, CHUNK_WORLD, stored_world_text(world));
    stored_meshes_write(&writer, 0, world->def);
    for (uint32_t i = 0; i < world->blobs.count; i++) {
        write_bake(&writer, &world->blobs.items[i]);
    }
    chunk_write(&writer, CHUNK_END, 0, NULL, 0);
    chunk_writer_free(&writer);
    return writer.failure;
}

bool baked_level_write(const LoadedWorld *world, const char *path, Error *error)
{
    if (!file_is_special(path) && file_status(path).st_size > 0 && !baked_level_is_at(path)) {
        return FAIL(error, "%s is there already, and is no baked level", path);
    }
    FileDraft draft;
    return file_draft_open(&draft, path, error) && file_draft_close(&draft, write_to(draft.file, world), error);
}

// ---- Reading ----

typedef struct Unpacking {
    ChunkReader reader;
    uint32_t kind; // of the latest chunk
    Bytes plain;   // its contents
    uint64_t room; // for bakes
    Arena *arena;
    Error *error;
} Unpacking;

static bool read_signature(ChunkReader *reader, Error *error)
{
    uint8_t signature[SIGNATURE_SIZE] = {0};
    size_t size = reader->offset = chunk_read_at(reader, 0, signature, sizeof signature);
    if (memcmp(signature, MAGIC, (sizeof BAKED_LEVEL_SIGNATURE - 1)) != 0) {
        return FAIL(error, "this is no baked level; `earshot bake --out FILE` makes one");
    }
    uint64_t version = take_fixed(&(ByteCursor){signature, sizeof signature, .at = sizeof MAGIC}, 4);
    if (size < sizeof signature || memcmp(signature, MAGIC, sizeof MAGIC) != 0 || version == 0) {
        return FAIL(error, "%s, as by being copied as text", DAMAGED);
    }
    return version <= BAKED_LEVEL_VERSION ||
           FAIL(error, "this baked level is of version %" PRIu64 ", and Earshot %s reads up to version %d", version,
                EARSHOT_VERSION_TEXT, BAKED_LEVEL_VERSION);
}

static bool next_chunk(Unpacking *unpacking)
{
    Chunk chunk;
    ChunkStatus status = chunk_next(&unpacking->reader, &chunk);
    if (status != CHUNK_WHOLE) {
        return FAIL(unpacking->error, "%s", status == CHUNK_DAMAGED ? DAMAGED : "the baked level is cut short");
    }
    unpacking->kind = chunk.kind;
    return chunk_unpack(&unpacking->reader, &chunk, &unpacking->plain, unpacking->error);
}

static bool expect(Unpacking *unpacking, ChunkKind kind)
{
    return next_chunk(unpacking) && (unpacking->kind == kind || FAIL(unpacking->error, "%s", DAMAGED));
}

static bool read_bake(Unpacking *unpacking, ShippedBakes *shipped)
{
    ByteCursor about = {unpacking->plain.items, .size = unpacking->plain.count};
    BakeBlob bake;
    bake.key.high = take_fixed(&about, 8);
    bake.key.low = take_fixed(&about, 8);
    uint64_t size = take_fixed(&about, 8);
    if (about.overran || about.size - about.at > MOST_KIND_BYTES || size > unpacking->room ||
        shipped->count == MOST_BAKES) {
        return FAIL(unpacking->error, "%s", DAMAGED);
    }
    unpacking->room -= size;
    uint8_t *bytes = NEW_ARRAY(uint8_t, size);
    bake.kind = arena_copy_text(unpacking->arena, (const char *)about.bytes + about.at, about.size - about.at);
    bake.bytes = bytes;
    bake.size = size;
    ARRAY_PUSH(shipped, bake);
    for (uint64_t done = 0; done < size; done += unpacking->plain.count) {
        if (!expect(unpacking, CHUNK_BAKE_BYTES)) {
            return false;
        }
        if (unpacking->plain.count > size - done) {
            return FAIL(unpacking->error, "%s", DAMAGED);
        }
        memcpy(bytes + done, unpacking->plain.items, unpacking->plain.count);
    }
    return true;
}

// A later version may have more built-in materials, which come first in the list.
static bool place_materials(const Json *names, const LoadedWorld *world, StoredMeshes *meshes, Error *error)
{
    int32_t places[LEVEL_MAX_MATERIALS];
    uint32_t count = 0;
    for (const Json *name = json_first(names); name && name->text && count < LEVEL_MAX_MATERIALS; name = name->next) {
        places[count++] = world_find_material(world, name->text);
    }
    return stored_meshes_place_materials(meshes, places, count, error);
}

static bool read_the_rest(Unpacking *unpacking, const Json *head, LoadedWorld *world, ShippedBakes *shipped)
{
    StoredMeshes meshes = stored_meshes_create(world->def);
    bool is_read;
    while ((is_read = next_chunk(unpacking)) && unpacking->kind != CHUNK_END) {
        if (stored_meshes_want(unpacking->kind)) {
            is_read = stored_meshes_add(&meshes, (ChunkKind)unpacking->kind, &unpacking->plain, unpacking->error);
        } else if (unpacking->kind == CHUNK_BAKE && shipped) {
            is_read = read_bake(unpacking, shipped);
        }
        if (!is_read) {
            break;
        }
    }
    is_read = is_read && place_materials(json_member(head, "materials"), world, &meshes, unpacking->error) &&
              world_adopt_meshes(world, meshes.items, unpacking->error);
    stored_meshes_free(&meshes);
    return is_read;
}

static LoadedWorld *unpack(Unpacking *unpacking, const char *name, const Json *overrides, ShippedBakes *shipped)
{
    Error *error = unpacking->error;
    bool has_head = read_signature(&unpacking->reader, error) && expect(unpacking, CHUNK_HEAD);
    const Json *head = has_head ? stored_world_json("its head", &unpacking->plain, unpacking->arena, error) : NULL;
    if (!head || !expect(unpacking, CHUNK_WORLD)) {
        error_prefix(error, "%s: ", name);
        return NULL;
    }
    LoadedWorld *world = stored_world_load(name, &unpacking->plain, overrides, unpacking->arena, error);
    if (world && !read_the_rest(unpacking, head, world, shipped)) {
        error_prefix(error, "%s: ", name);
        world_free(world);
        return NULL;
    }
    return world;
}

LoadedWorld *baked_level_read(const BakedSource *source, Arena *arena, ShippedBakes *shipped, Error *error)
{
    uv_file file = source->path ? file_open(source->path, UV_FS_O_RDONLY, 0) : 0;
    if (file < 0) {
        error_set(error, "%s: cannot be opened: %s", source->path, os_error_text(file));
        return NULL;
    }
    uint64_t size = source->path ? file_open_status(file).st_size : source->bytes->count;
    Unpacking unpacking = {.reader = {.descriptor = file, .in_memory = source->path ? NULL : source->bytes},
                           .room = BYTES_PER_CHUNK + size * MOST_PACKING,
                           .arena = arena,
                           .error = error};
    LoadedWorld *world = unpack(&unpacking, source->path ? source->path : "the level", source->overrides, shipped);
    chunk_reader_free(&unpacking.reader);
    ARRAY_FREE(&unpacking.plain);
    if (source->path) {
        file_close(file);
    }
    return world;
}
