// Makes a world's parts of their meshes and boxes, and puts those that it places into its level and its lists.
#pragma once

#include "content/world_meshes.h"

// One for each part, in the catalogue's order.
typedef ARRAY(Mesh) PartMeshes;

// Reads each part's mesh. Gives `world` with the markers in their parts, or null.
const Json *world_parts_import(MeshLoader *loader, const Json *world, PartMeshes *meshes, Error *error);
// Once the settings have been read, and each mesh has its boxes. `world` is for the places of errors.
bool world_parts_place(WorldFile *file, const Json *world, const PartMeshes *meshes, Arena *arena, Error *error);
// Undoes that.
void world_parts_release(WorldFile *file);
void part_meshes_free(PartMeshes *meshes);

// The middle of those two: adds the contents of `placed` to the level and the lists, or drops them from their ends.
bool world_parts_put_in(WorldDef *def, Arena *arena, Error *error);
void world_parts_take_out(WorldDef *def);
