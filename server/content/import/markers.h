// Doors, lights and the like that were marked in the editor. Each becomes an item of the world file's own lists, and so
// is read and checked as one that was written there.
#pragma once

#include "content/import/scenery.h"

// Gives `world` with the markers added, or null. Where the world has an item of a marker's name, its keys win.
const Json *import_add_markers(const Import *import, const Json *world, ImportReport *report, Error *error);
