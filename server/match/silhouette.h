// The shapes by which a player can see an actor or a door.
#pragma once

#include "match/occlusion.h"
#include "match/viewpoint.h"

// It holds the actor's silhouette from every side, but for any travel.
Upright silhouette_bounds(const Actor *actor);
// Of the whole body, where it is and all along `travel`.
void silhouette_of_actor(Silhouette *silhouette, const Actor *actor, Vec3 travel, Vec3 eye);
Upright silhouette_door_bounds(const DoorDef *door);
// Of its frame, however far it stands open.
void silhouette_of_door(Silhouette *silhouette, const DoorDef *door, Vec3 eye);
