// Brings a model into Earshot's space, and catches one whose unit is not what its settings say.
#pragma once

#include "content/import/mesh_settings.h"
#include "content/import/model.h"

// Moves its parts and nodes, and settles its front.
void placement_apply(Model *model, const MeshSettings *settings);

// The metres for each of the file's units that placement_apply() applies.
float placement_scale(const Model *model, const MeshSettings *settings);
// False where nothing but a default, or the file's own word, says what its unit is.
bool placement_scale_is_stated(const Model *model, const MeshSettings *settings);

// Refuses a level that is too wide or too far out. With a `scale` above 0, it suggests a better one.
bool placement_level_fits(Bounds bounds, float scale, Error *error);
// Refuses a level of a size that buildings have only when their centimetres are taken for metres.
bool placement_has_likely_size(Bounds bounds, Error *error);
