// The stream is a greeting, then either a message or the model's arrays, each after its count.
#include "content/import/handover.h"

#include <string.h>

static const char GREETING[] = "earshot import " EARSHOT_VERSION_TEXT "\n";

static void put(FILE *out, const void *bytes, size_t size)
{
    if (size > 0) {
        fwrite(bytes, 1, size, out);
    }
}

static void put_count(FILE *out, uint32_t count)
{
    put(out, &count, sizeof count);
}

static void put_text(FILE *out, const char *text)
{
    put(out, text, strlen(text) + 1);
}

static void put_node(FILE *out, const ModelNode *node)
{
    put_text(out, node->name);
    put(out, &node->parent, sizeof node->parent);
    put(out, &node->frame, sizeof node->frame);
    if (node->properties) {
        json_write(out, node->properties, false);
    }
    put_text(out, "");
}

void handover_write_model(FILE *out, const Model *model)
{
    put_text(out, GREETING);
    put_text(out, "");
    put_count(out, model->files.count);
    for (uint32_t i = 0; i < model->files.count; i++) {
        put_text(out, model->files.items[i]);
    }
    put_count(out, model->nodes.count);
    for (uint32_t i = 0; i < model->nodes.count; i++) {
        put_node(out, &model->nodes.items[i]);
    }
    put_count(out, model->parts.count);
    for (uint32_t i = 0; i < model->parts.count; i++) {
        put(out, &model->parts.items[i].node, sizeof(int32_t));
        put_text(out, model->parts.items[i].material);
    }
    put_count(out, model->mesh.vertices.count);
    put(out, model->mesh.vertices.items, model->mesh.vertices.count * sizeof(Vec3));
    put_count(out, model->mesh.triangles.count);
    put(out, model->mesh.triangles.items, model->mesh.triangles.count * sizeof(Triangle));
}

void handover_write_failure(FILE *out, const Error *failure)
{
    put_text(out, GREETING);
    put_text(out, failure->message);
}

// Past a fault it gives zeroes, so that only the end has to check.
typedef struct Stream {
    const char *at, *end;
    bool sound;
} Stream;

static void take(Stream *stream, void *bytes, size_t size)
{
    stream->sound = stream->sound && size <= (size_t)(stream->end - stream->at);
    if (stream->sound) {
        memcpy(bytes, stream->at, size);
        stream->at += size;
    }
}

static uint32_t take_count(Stream *stream)
{
    uint32_t count = 0;
    take(stream, &count, sizeof count);
    return count;
}

static int32_t take_node_before(Stream *stream, uint32_t limit)
{
    int32_t node = NO_NODE;
    take(stream, &node, sizeof node);
    stream->sound = stream->sound && node >= NO_NODE && node < (int32_t)limit;
    return node;
}

static const char *take_text(Stream *stream)
{
    const char *text = stream->at;
    const char *zero = stream->sound ? memchr(text, 0, (size_t)(stream->end - text)) : NULL;
    stream->sound = zero != NULL;
    stream->at = zero ? zero + 1 : stream->at;
    return zero ? text : "";
}

static void take_node(Stream *stream, Model *model)
{
    ModelNode node = {.name = text_as_utf8(model->arena, take_text(stream))};
    node.parent = take_node_before(stream, model->nodes.count);
    take(stream, &node.frame, sizeof node.frame);
    const char *properties = take_text(stream);
    if (*properties) {
        node.properties = json_parse("", properties, strlen(properties), model->arena, &(Error){0});
        stream->sound = node.properties && node.properties->type == JSON_OBJECT;
    }
    ARRAY_PUSH(&model->nodes, node);
}

static void take_mesh(Stream *stream, Mesh *mesh, uint32_t part_count)
{
    for (uint32_t left = take_count(stream); left > 0 && stream->sound; left--) {
        Vec3 vertex = {0};
        take(stream, &vertex, sizeof vertex);
        stream->sound = stream->sound && isfinite(vertex.x) && isfinite(vertex.y) && isfinite(vertex.z);
        ARRAY_PUSH(&mesh->vertices, vertex);
    }
    for (uint32_t left = take_count(stream); left > 0 && stream->sound; left--) {
        Triangle triangle = {0};
        take(stream, &triangle, sizeof triangle);
        uint32_t highest = max_u32(max_u32(triangle.corners[0], triangle.corners[1]), triangle.corners[2]);
        stream->sound = stream->sound && highest < mesh->vertices.count && triangle.material < part_count;
        ARRAY_PUSH(&mesh->triangles, triangle);
    }
}

bool handover_read(const char *path, const char *bytes, size_t size, Model *model, Error *error)
{
    Stream stream = {bytes, bytes + size, true};
    if (strcmp(take_text(&stream), GREETING) != 0) {
        return FAIL(error, "%s: the `earshot` program that reads it did not answer as version %s does", path,
                    EARSHOT_VERSION_TEXT);
    }
    const char *failure = take_text(&stream);
    if (*failure) {
        return FAIL(error, "%s", failure);
    }
    for (uint32_t left = take_count(&stream); left > 0 && stream.sound; left--) {
        const char *file = text_format(model->arena, "%s", take_text(&stream));
        ARRAY_PUSH(&model->files, file);
    }
    for (uint32_t left = take_count(&stream); left > 0 && stream.sound; left--) {
        take_node(&stream, model);
    }
    for (uint32_t left = take_count(&stream); left > 0 && stream.sound; left--) {
        ModelPart part = {.node = take_node_before(&stream, model->nodes.count)};
        part.material = text_as_utf8(model->arena, take_text(&stream));
        ARRAY_PUSH(&model->parts, part);
    }
    take_mesh(&stream, &model->mesh, model->parts.count);
    model->states_its_axes = true;
    return (stream.sound && stream.at == stream.end) ||
           FAIL(error, "%s: the importer's answer is garbled; the file is probably damaged", path);
}
