// How a program takes a world from its command line.
//
//     WorldSource source = {0};
//     const Argument arguments[] = {WORLD_ARGUMENTS(&source, true), ..., {0}};
//     ...
//     LoadedWorld *world = world_load_with_progress(&source, WORLD_ACOUSTICS, &error);
#pragma once

#include "base/command_line.h"
#include "content/world.h"

// clang-format off
#define WORLD_ARGUMENTS(source, is_required)                                                                  \
    {.name = "WORLD", .required = (is_required), .text = &(source)->path, .is_path = true,                    \
     .about = "a world file, a bare mesh (.obj, .gltf, .glb, .fbx), or the word built-in"},                   \
    {.name = "--scale", .value = "M", .number = &(source)->scale, .min = 1e-6, .max = 1e6,                    \
     .about = "metres for each unit of a bare mesh, such as 0.01 for centimetres"}
// clang-format on

// A bake's progress on standard error.
typedef struct ProgressBar {
    bool on_terminal, shown;
    double next_s;
} ProgressBar;

ProgressBar progress_bar_create(bool on_terminal);
// True once for each time that it should be drawn.
bool progress_bar_is_due(ProgressBar *bar);
void progress_bar_draw(ProgressBar *bar, const char *stage, float done);

// As world_load(), with warnings and a bake's progress on standard error.
LoadedWorld *world_load_with_progress(const WorldSource *source, WorldBakes bakes, Error *error);
// The same for world_add_bakes().
bool world_add_bakes_with_progress(LoadedWorld *world, WorldBakes bakes, Error *error);
