#include "motion/unbaked.h"

void unbaked_free(Unbaked *unbaked)
{
    ARRAY_FREE(&unbaked->pieces);
    ARRAY_FREE(&unbaked->leaves);
    bounds_tree_free(&unbaked->tree);
    *unbaked = (Unbaked){0};
}

static Bounds bounds_of(const Piece *piece)
{
    Box box = piece_box(piece);
    return box_bounds(&box);
}

void unbaked_find(Unbaked *unbaked, const Obstacles *obstacles, const LevelDef *baked)
{
    unbaked_free(unbaked);
    obstacles_match_pieces(obstacles, baked, &unbaked->pieces);
    for (uint32_t i = 0; i < unbaked->pieces.count; i++) {
        const Piece *piece = unbaked->pieces.items[i];
        ARRAY_PUSH(&unbaked->leaves, bounds_tree_add(&unbaked->tree, bounds_of(piece), (void *)piece));
    }
}

void unbaked_follow(Unbaked *unbaked)
{
    for (uint32_t i = 0; i < unbaked->pieces.count; i++) {
        bounds_tree_move(&unbaked->tree, unbaked->leaves.items[i], bounds_of(unbaked->pieces.items[i]));
    }
}

static Box box_of_piece(const void *piece)
{
    return piece_box(piece);
}

bool unbaked_is_near(const Unbaked *unbaked, Vec3 at, float within_m)
{
    return bounds_tree_has_box_near(&unbaked->tree, at, within_m, box_of_piece);
}
