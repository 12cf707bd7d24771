#include "importer/gltf/buffers.h"

#include "content/text/files.h"

#include <meshoptimizer.h>
#include <sodium.h>
#include <string.h>

enum {
    MESHOPT_MAX_STRIDE = 256,
    MESHOPT_UNKNOWN_VERSION = -1,
};

static GltfBytes decode_data_uri(Gltf *gltf, const char *uri)
{
    static const char MARK[] = ";base64,";
    const char *text = strstr(uri, MARK) ? strstr(uri, MARK) + strlen(MARK) : "";
    size_t length = strlen(text);
    uint8_t *bytes = ARENA_NEW(gltf->arena, uint8_t, length);
    size_t size = 0;
    if (sodium_base642bin(bytes, length, text, length, "=\r\n ", &size, NULL,
                          sodium_base64_VARIANT_ORIGINAL_NO_PADDING) != 0) {
        gltf_fail(gltf, "the base64 of a buffer is damaged");
    }
    return (GltfBytes){bytes, size};
}

static GltfBytes read_file(Gltf *gltf, const char *uri)
{
    const char *named = path_beside(gltf->arena, gltf->source->path, uri);
    const char *path = source_find_other(gltf->source, named);
    if (!path) {
        gltf_fail(gltf, "its buffer %s is missing; keep the two files together", named);
        return (GltfBytes){0};
    }
    size_t size = 0;
    char *bytes = file_read_whole(path, MODEL_MAX_BYTES, &size, gltf->error);
    gltf->failed = !bytes;
    GltfBytes kept = {bytes ? (uint8_t *)arena_copy_text(gltf->arena, bytes, size) : NULL, bytes ? size : 0};
    free(bytes);
    return kept;
}

// Makes each item of a list once, and remembers it.
static GltfBytes bytes_of(Gltf *gltf, GltfList *list, const Json *number, GltfBytes (*make)(Gltf *, const Json *))
{
    uint32_t place = 0;
    const Json *item = gltf_item(gltf, list, number, &place);
    if (item && !list->made[place]) {
        GltfBytes *made = list->made[place] = ARENA_NEW(gltf->arena, GltfBytes, 1);
        *made = make(gltf, item);
    }
    return item && !gltf->failed ? *(GltfBytes *)list->made[place] : (GltfBytes){0};
}

static GltfBytes make_buffer(Gltf *gltf, const Json *buffer)
{
    const char *uri = gltf_text(buffer, "uri");
    if (!*uri) {
        return buffer == gltf->buffers.items[0] ? gltf->binary : (GltfBytes){0};
    }
    return strncmp(uri, "data:", strlen("data:")) == 0 ? decode_data_uri(gltf, uri) : read_file(gltf, uri);
}

// `range` has a "buffer", a "byteOffset" and a "byteLength".
static GltfBytes slice_of(Gltf *gltf, const Json *range)
{
    GltfBytes buffer = bytes_of(gltf, &gltf->buffers, json_member(range, "buffer"), make_buffer);
    size_t offset = gltf_whole(gltf, range, "byteOffset", 0);
    size_t size = gltf_whole(gltf, range, "byteLength", 0);
    if (offset + size > buffer.size) {
        gltf_fail(gltf, "a buffer is cut short: it has %zu bytes, and %zu are needed", buffer.size, offset + size);
    }
    return gltf->failed || size == 0 ? (GltfBytes){0} : (GltfBytes){buffer.bytes + offset, size};
}

// The library asserts what is checked here. Gives its status.
static int decode_stream(const char *mode, GltfBytes from, uint8_t *to, size_t count, size_t stride)
{
    bool fits_index = stride == 2 || stride == 4;
    if (strcmp(mode, "ATTRIBUTES") == 0 && stride > 0 && stride % 4 == 0 && stride <= MESHOPT_MAX_STRIDE) {
        return meshopt_decodeVertexBuffer(to, count, stride, from.bytes, from.size);
    }
    if (strcmp(mode, "TRIANGLES") == 0 && fits_index && count % 3 == 0) {
        return meshopt_decodeIndexBuffer(to, count, stride, from.bytes, from.size);
    }
    if (strcmp(mode, "INDICES") == 0 && fits_index) {
        return meshopt_decodeIndexSequence(to, count, stride, from.bytes, from.size);
    }
    return 1;
}

static void apply_filter(Gltf *gltf, const char *filter, uint8_t *bytes, size_t count, size_t stride)
{
    if (strcmp(filter, "EXPONENTIAL") == 0 && stride % 4 == 0) {
        meshopt_decodeFilterExp(bytes, count, stride);
    } else if (strcmp(filter, "QUATERNION") == 0 && stride == 8) {
        meshopt_decodeFilterQuat(bytes, count, stride);
    } else if (*filter && strcmp(filter, "NONE") != 0) {
        gltf_fail(gltf, "the meshopt filter \"%.40s\" does not fit positions or transforms", filter);
    }
}

static GltfBytes decompress(Gltf *gltf, const Json *meshopt)
{
    GltfBytes packed = slice_of(gltf, meshopt);
    size_t count = gltf_whole(gltf, meshopt, "count", 0);
    size_t stride = gltf_whole(gltf, meshopt, "byteStride", 0);
    if (count * stride > MODEL_MAX_BYTES) {
        gltf_fail(gltf, "its meshopt data would unpack to more than the limit of %zu MiB", MODEL_MAX_BYTES / MEBIBYTE);
    }
    if (gltf->failed) {
        return (GltfBytes){0};
    }
    uint8_t *bytes = ARENA_NEW(gltf->arena, uint8_t, count * stride);
    int status = packed.size > 0 ? decode_stream(gltf_text(meshopt, "mode"), packed, bytes, count, stride) : 1;
    if (status == MESHOPT_UNKNOWN_VERSION && strcmp(meshopt->key, "KHR_meshopt_compression") == 0) {
        gltf_fail(gltf, "its KHR_meshopt_compression is newer than this system's meshoptimizer library; pack it with "
                        "EXT_meshopt_compression (gltfpack -cc, not -cz or -ce khr)");
    } else if (status != 0) {
        gltf_fail(gltf, "its meshopt data is damaged; export it again");
    } else {
        apply_filter(gltf, gltf_text(meshopt, "filter"), bytes, count, stride);
    }
    return (GltfBytes){bytes, count * stride};
}

static GltfBytes make_view(Gltf *gltf, const Json *view)
{
    const Json *meshopt = gltf_extension(view, "EXT_meshopt_compression");
    meshopt = meshopt ? meshopt : gltf_extension(view, "KHR_meshopt_compression");
    return meshopt ? decompress(gltf, meshopt) : slice_of(gltf, view);
}

GltfBytes gltf_view_bytes(Gltf *gltf, const Json *owner)
{
    return bytes_of(gltf, &gltf->views, json_member(owner, "bufferView"), make_view);
}
