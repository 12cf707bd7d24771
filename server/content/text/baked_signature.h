// Knows a baked level by its first bytes, for readers that were given one in place of their own kind of file.
#pragma once

#include "os/file_draft.h"

#define BAKED_LEVEL_SIGNATURE \
    "\x89"                    \
    "EARBAKE"

static inline bool baked_level_is_at(const char *path)
{
    return file_starts_with(path, BAKED_LEVEL_SIGNATURE, sizeof BAKED_LEVEL_SIGNATURE - 1);
}
