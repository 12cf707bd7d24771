// Wavefront OBJ: vertices, faces, objects, groups and the names of materials. The rest says nothing about sound.
#pragma once

#include "content/import/model.h"

// Cuts `text` up. Errors start with "path:line".
bool obj_read(const char *path, Text *text, Model *model, Error *error);
