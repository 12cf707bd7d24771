// The recording of a match that was loaded begins with a save of it, from which a replay starts.
#pragma once

#include "recording/format/chunks.h"
#include "recording/recording.h"

bool stored_save_write(ChunkWriter *writer, const Sim *sim, const LoadedWorld *world, Error *error);
// Appends to `save`, which stays empty for a match that began afresh.
bool stored_save_read(Recording *recording, Bytes *save, Error *error);
