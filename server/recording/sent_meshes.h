// The meshes that a game sent, found again for a viewer that starts in the middle of a recording.
#pragma once

#include "recording/recording.h"

typedef struct RecordedMeshes RecordedMeshes;

// It reads the whole recording once.
RecordedMeshes *recorded_meshes_create(Recording *recording);
void recorded_meshes_destroy(RecordedMeshes *meshes);

// What that id stood for at the end of the tick, or null. Retain it, to keep it beyond the next call.
LevelPart *recorded_meshes_find(RecordedMeshes *meshes, int32_t id, uint64_t tick);
