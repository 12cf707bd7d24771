// The files as assimp gets to see them: the model as clean text where it is text, and its buffers by decoded names.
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
struct aiFileIO source_file_system(Source *source);
