// The files of a model: the model as clean text where it is text, and its buffers by decoded names.
#pragma once

#include "content/import/model.h"

#include <assimp/cfileio.h>

typedef struct Source {
    const char *path;
    char *bytes;
    size_t size;
    Model *model; // gets the other files that are opened
} Source;

bool source_read(Source *source, Error *error);
void source_free(Source *source);
// The path by which a file that the model names can be opened, or null. The model notes it.
const char *source_find_other(const Source *source, const char *named);
// The same files, for assimp.
struct aiFileIO source_file_system(Source *source);
