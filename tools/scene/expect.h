// A scene's expectations, held against its records as they come.
#pragma once

#include "scene/record.h"
#include "scene/scene.h"

typedef struct Expectations Expectations;

// Fails where one names an event, a field or a thing that does not exist.
Expectations *expectations_create(const Scene *scene, Error *error);
void expectations_free(Expectations *expectations);

// Whether any is about this kind of record.
bool expectations_concern(const Expectations *expectations, uint32_t kind);
void expectations_observe(Expectations *expectations, SceneRecord record);
// Returns how many have failed, and says why on `out` unless that is null.
uint32_t expectations_judge(const Expectations *expectations, FILE *out);
