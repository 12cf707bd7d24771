// Baking one block: open ground as large as it comes, and the rest in small tiles.
#include "nav/bake/baking.h"

typedef struct BlockBake {
    const BlockInput *input;
    ByteRange earlier;
    NavBytes *tiles;
} BlockBake;

static uint64_t tile_key(const TileSite *site, const Sheet *roof)
{
    const BlockInput *block = site->block;
    uint64_t key = nav_key_with(nav_key_with(0, block->body, sizeof *block->body), &site->square, sizeof site->square);
    key = roof ? nav_key_with(key, roof, offsetof(Sheet, cost)) : key;
    for (const Face *face = site->faces.items; face < END_OF(site->faces); face++) {
        key = nav_key_with(key + (uint64_t)(2 * face->is_solid + face->may_be_floor), face, offsetof(Face, is_solid));
    }
    for (uint32_t i = 0; i < block->doors.count; i++) {
        const DoorDef *door = &block->def->doors.items[block->doors.items[i]];
        key = site_has_door(site, door) ? nav_key_with_door(hash_u64(key + i), door) : key;
    }
    for (uint32_t i = 0; i < block->areas.count; i++) {
        key = nav_key_with_area(key, &block->def->areas.items[block->areas.items[i]]);
    }
    return key | 1; // a sheet's is 0
}

static bool bake_tile(const BlockBake *bake, const TileSite *site, const Sheet *roof)
{
    uint64_t key = tile_key(site, roof);
    NavTile tile;
    for (ByteRange rest = bake->earlier; nav_tile_unpack(&rest, &tile);) {
        if (tile.header.key == key) {
            nav_tile_pack(&tile, bake->tiles);
            return true;
        }
    }
    return voxels_bake(site, roof, key, bake->tiles);
}

static uint32_t count_floors(const TileSite *site)
{
    uint32_t count = 0;
    for (const Face *face = site->faces.items; face < END_OF(site->faces); face++) {
        count += face->may_be_floor;
    }
    return count;
}

// `roof` is the lowest sheet over the square that has a tile already, or null.
static bool bake_square(const BlockBake *bake, NavSquare square, const Faces *near, const Sheet *roof)
{
    TileSite site = {bake->input, square, nav_square_with_border(square, bake->input->body), {0}, false};
    ARRAY_RESERVE(&site.faces, near->count);
    for (const Face *face = near->items; face < END_OF(*near); face++) {
        if (face_touches(face, site.bounds)) {
            ARRAY_PUSH(&site.faces, *face);
        }
    }
    Sheet lowest;
    for (Sheet sheet; count_floors(&site) > 0 && sheet_take(&site, &sheet); roof = &lowest) {
        sheet_pack(&sheet, &site, bake->tiles);
        lowest = sheet;
    }
    bool baked = true;
    if (count_floors(&site) > 0 && square.cells == NAV_SMALLEST_TILE_CELLS) {
        baked = bake_tile(bake, &site, roof);
    } else if (count_floors(&site) > 0) {
        for (int quarter = 0, half = square.cells / 2; baked && quarter < 4; quarter++) {
            NavSquare part = {square.x + quarter % 2 * half, square.z + quarter / 2 * half, half};
            baked = bake_square(bake, part, &site.faces, roof);
        }
    }
    ARRAY_FREE(&site.faces);
    return baked;
}

bool block_bake(const BlockInput *input, ByteRange earlier, NavBytes *tiles)
{
    Faces faces = {NEW_ARRAY(Face, input->triangles.count), input->triangles.count, input->triangles.count};
    for (uint32_t i = 0; i < faces.count; i++) {
        face_of_triangle(input->def, input->body, input->triangles.items[i], &faces.items[i]);
    }
    NavSquare square = {input->column * NAV_BLOCK_CELLS, input->row * NAV_BLOCK_CELLS, NAV_BLOCK_CELLS};
    bool baked = bake_square(&(BlockBake){input, earlier, tiles}, square, &faces, NULL);
    ARRAY_FREE(&faces);
    return baked;
}
