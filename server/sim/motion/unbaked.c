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

typedef struct AreaSearch {
    Vec3 feet;
    float above_m;
    float least_m3; // the smallest area counts, as on the navmesh
    bool forbids;
} AreaSearch;

static bool consider_areas(void *context, void *item)
{
    AreaSearch *search = context;
    const Piece *piece = item;
    for (uint32_t i = 0; piece->part && i < piece->part->def.areas.count; i++) {
        const AreaDef *area = &piece->part->def.areas.items[i];
        Vec3 low = transform_point_back(&piece->transform, vec3_raised(search->feet, -search->above_m));
        Vec3 high = transform_point_back(&piece->transform, vec3_raised(search->feet, search->above_m));
        float volume_m3 = 8 * area->box.half_m[0] * area->box.half_m[1] * area->box.half_m[2];
        if (volume_m3 <= search->least_m3 && box_clip_segment(&area->box, low, high, &(Span){0})) {
            search->forbids =
                area->walking.off_limits == OFF_LIMITS_ALWAYS || (search->forbids && volume_m3 == search->least_m3);
            search->least_m3 = volume_m3;
        }
    }
    return true;
}

bool unbaked_forbids(const Unbaked *unbaked, Vec3 feet, float above_m)
{
    AreaSearch search = {feet, above_m, INFINITY, false};
    bounds_tree_within(&unbaked->tree, bounds_grown((Bounds){feet, feet}, above_m), consider_areas, &search);
    return search.forbids;
}
