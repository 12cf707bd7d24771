// glTF and FBX are read by a child process, `earshot import`, so that a damaged model cannot take a match down.
// It hands the model over on its standard output. Only the same version of Earshot reads that.
#pragma once

#include "content/import/model.h"

// The parent's side. See model_read().
bool handover_run(const char *path, const char *tool, Model *model, Error *error);

// The child's side: one or the other.
void handover_write_model(FILE *out, const Model *model);
void handover_write_failure(FILE *out, const Error *failure);

// Checks the bytes, whatever they hold. A failure that the child wrote becomes the error.
bool handover_read(const char *path, const char *bytes, size_t size, Model *model, Error *error);
