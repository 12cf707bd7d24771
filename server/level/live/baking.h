// What whoever bakes snapshots of the obstacles needs of them.
#pragma once

#include "level/obstacles.h"

// It retains their parts.
typedef ARRAY(Piece) PieceArray;
void pieces_add(PieceArray *pieces, const Piece *piece);
void pieces_free(PieceArray *pieces);

// The same for the same pieces at rest, whatever their ids; level_pieces_key() of a level that has just those.
uint64_t obstacles_resting_key(const Obstacles *obstacles);
uint64_t level_pieces_key(const LevelDef *def);
// Appends them.
void obstacles_list_resting(const Obstacles *obstacles, PieceArray *pieces);
// The same for the pieces that are likely to come to rest next, where they are now.
uint64_t obstacles_settling_key(const Obstacles *obstacles);
void obstacles_list_settling(const Obstacles *obstacles, PieceArray *pieces);

// The level that they were created with has been overwritten with another snapshot, which has the same materials.
void obstacles_level_changed(Obstacles *obstacles);
// Replaces the level's own mesh, and moves its doors, which stay as many. Both outlive the obstacles.
void obstacles_set_own(Obstacles *obstacles, const LevelDef *own, const Rays *rays);

// The acoustics of a part by itself, in its own frame.
typedef struct Interior {
    const Level *level; // null where there is none
    uint64_t serial;    // above 0, and different for each level
} Interior;

// Offers every part that is moving and has no interior. What `find` gives has to last until it is dropped.
void obstacles_fit_interiors(Obstacles *obstacles, Interior (*find)(void *context, LevelPart *part), void *context);
bool obstacles_uses_interior(const Obstacles *obstacles, uint64_t serial);
void obstacles_drop_interiors(Obstacles *obstacles);
