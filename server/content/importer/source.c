#include "importer/source.h"

#include "content/text/files.h"

#include <glib.h>
#include <string.h>

static bool starts_with(const Source *source, const char *magic)
{
    return strncmp(source->bytes, magic, strlen(magic)) == 0;
}

bool source_read(Source *source, Error *error)
{
    source->bytes = file_read_whole(source->path, MODEL_MAX_BYTES, &source->size, error);
    if (!source->bytes || starts_with(source, "glTF") || starts_with(source, "Kaydara FBX Binary")) {
        return source->bytes != NULL;
    }
    if (starts_with(source, "version https://git-lfs")) {
        return FAIL(error, "%s: this is a Git LFS pointer, not the model; run `git lfs pull`", source->path);
    }
    Text text;
    if (!text_from_bytes(source->path, source->bytes, source->size, &text, error)) {
        return FAIL(error, "%s: this is neither glTF nor FBX, or its start is damaged", source->path);
    }
    free(source->bytes);
    source->bytes = text.bytes;
    source->size = text.length;
    return text.length > 0 || FAIL(error, "%s: the file is empty, so it has no triangles", source->path);
}

void source_free(Source *source)
{
    free(source->bytes);
    source->bytes = NULL;
}

// A file that assimp has open, all in memory.
typedef struct HeldFile {
    struct aiFile calls;
    const char *bytes;
    size_t size, at;
    char *owned;
} HeldFile;

static size_t read_items(struct aiFile *calls, char *buffer, size_t size, size_t count)
{
    HeldFile *file = (HeldFile *)calls;
    size_t left = size ? (file->size - file->at) / size : 0;
    count = count < left ? count : left;
    memcpy(buffer, file->bytes + file->at, count * size);
    file->at += count * size;
    return count;
}

static size_t position_of(struct aiFile *calls)
{
    return ((HeldFile *)calls)->at;
}

static size_t size_of(struct aiFile *calls)
{
    return ((HeldFile *)calls)->size;
}

// A negative offset has wrapped around.
static aiReturn seek(struct aiFile *calls, size_t offset, enum aiOrigin origin)
{
    HeldFile *file = (HeldFile *)calls;
    size_t at = offset + (origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? file->at : file->size);
    if (at > file->size) {
        return aiReturn_FAILURE;
    }
    file->at = at;
    return aiReturn_SUCCESS;
}

static bool is_plain_file(const char *path)
{
    return S_ISREG(file_status(path).st_mode);
}

// A glTF names "my level.bin" as "my%20level.bin". The model's own folder is no part of that URI.
const char *source_find_other(const Source *source, const char *named)
{
    Model *model = source->model;
    const char *folder = path_beside(model->arena, source->path, "");
    folder = g_str_has_prefix(named, folder) ? folder : "";
    g_autofree char *decoded = g_uri_unescape_string(named + strlen(folder), NULL);
    const char *path = is_plain_file(named) || !decoded ? named : text_format(model->arena, "%s%s", folder, decoded);
    if (!is_plain_file(path)) {
        return NULL;
    }
    if (model->files.count == 0 || strcmp(model->files.items[model->files.count - 1], path) != 0) {
        ARRAY_PUSH(&model->files, text_format(model->arena, "%s", path));
    }
    return path;
}

static struct aiFile *open_file(struct aiFileIO *system, const char *path, const char *mode)
{
    (void)mode;
    const Source *source = (const Source *)system->UserData;
    HeldFile opened = {{.ReadProc = read_items, .TellProc = position_of, .FileSizeProc = size_of, .SeekProc = seek},
                       .bytes = source->bytes,
                       .size = source->size};
    if (strcmp(path, source->path) != 0) {
        path = source_find_other(source, path);
        opened.bytes = opened.owned = path ? file_read_whole(path, MODEL_MAX_BYTES, &opened.size, &(Error){0}) : NULL;
    }
    if (!opened.bytes) {
        return NULL;
    }
    HeldFile *file = NEW(HeldFile);
    *file = opened;
    return &file->calls;
}

static void close_file(struct aiFileIO *system, struct aiFile *calls)
{
    (void)system;
    free(((HeldFile *)calls)->owned);
    free(calls);
}

struct aiFileIO source_file_system(Source *source)
{
    return (struct aiFileIO){open_file, close_file, (char *)source};
}
