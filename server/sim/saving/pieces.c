// Saving the boxes and parts among the obstacles, beyond what they are and where.
#include "level/live/state.h"
#include "sim/environment/placement_state.h"
#include "sim/level_lanes.h"
#include "sim/modules.h"
#include "sim/saving/hooks.h"

static void check_pose(Archive *archive, const Transform *pose, const float *half_m)
{
    Box box = {pose->at, {pose->axes[0], pose->axes[1], pose->axes[2]}, {half_m[0], half_m[1], half_m[2]}};
    Error error;
    if (archive_has_loaded(archive) && !check_box(&box, &error)) {
        archive_refuse(archive, "the save is damaged: a box or a part is misplaced: %s", error.message);
    }
}

static void archive_transform(Archive *archive, void *transform)
{
    typedef Transform Self;
    static const SavedField ROWS[] = {SAVED(at, AS_POINT), SAVED(axes, AS_DIRECTION)};
    ARCHIVE_FIELDS(archive, ROWS, transform);
    // Only its turn: the origin of a part may be far from all that is in it.
    Transform turn = *(Transform *)transform;
    turn.at = vec3(0, 0, 0);
    check_pose(archive, &turn, (float[]){1, 1, 1});
}

static void archive_pose(Archive *archive, void *value)
{
    typedef Piece Self;
    static const SavedField ROWS[] = {
        SAVED(transform, AS_GROUP(archive_transform)),
        SAVED(half_m, AS_FLOAT(0, WORLD_LIMIT_M)),
        SAVED_APART(id),
        SAVED_APART(part),
        SAVED_APART(material),
        NOT_SAVED(first_door),
        NOT_SAVED(key),
    };
    Piece *piece = value;
    ARCHIVE_FIELDS(archive, ROWS, piece);
    if (!piece->part) {
        check_pose(archive, &piece->transform, piece->half_m);
    }
}

static LevelPart *find_shape(const Sim *sim, uint64_t key)
{
    for (const PartDef *def = sim->world->parts.items; def < END_OF(sim->world->parts); def++) {
        if (def->shape && def->shape->key == key) {
            return def->shape;
        }
    }
    return meshes_find_key(sim, key);
}

// A mesh that the game has removed may still be in a bake.
static LevelPart *load_removed_shape(const Sim *sim, Archive *archive)
{
    MeshCommand mesh = meshes_archive_triangles(archive, NULL);
    bool is_valid = archive_has_loaded(archive);
    for (const MeshTriangle *triangle = mesh.triangles.items; triangle < END_OF(mesh.triangles); triangle++) {
        is_valid &= vec3_in_world(triangle->a) && vec3_in_world(triangle->b) && vec3_in_world(triangle->c);
    }
    LevelPart *shape = is_valid ? mesh_command_shape(&mesh, &sim->world->level, &(Error){0}) : NULL;
    free((void *)mesh.triangles.items);
    return shape;
}

void saving_shape(Sim *sim, Archive *archive, LevelPart **part)
{
    uint64_t key = *part ? (*part)->key : 0;
    ARCHIVE_VALUE(archive, "shape", key, AS_BITS);
    if (key == 0 || archive_is_digesting(archive)) {
        return;
    }
    LevelPart *known = find_shape(sim, key);
    if (archive_is_loading(archive)) {
        *part = known ? part_retain(known) : load_removed_shape(sim, archive);
    } else if (!known) {
        meshes_archive_triangles(archive, *part);
    }
    if (!*part) {
        archive_drop(archive);
    }
}

void saving_piece(Sim *sim, Archive *archive, Piece *piece)
{
    saving_shape(sim, archive, &piece->part);
    archive_pose(archive, piece);
    if (!piece->part) {
        ARCHIVE_VALUE(archive, "material", piece->material, AS_NAME_OR_DEFAULT("materials"));
    }
}

static void archive_rest(Archive *archive, void *rest)
{
    typedef Rest Self;
    static const SavedField ROWS[] = {
        SAVED(piece, AS_GROUP(archive_pose)),
        SAVED(changed_s, AS_PAST),
        SAVED(strayed_s, AS_PAST),
        SAVED(strays, AS_COUNT),
        SAVED(restless, AS_COUNT),
        SAVED(is_at_rest, AS_FLAG),
    };
    ARCHIVE_FIELDS(archive, ROWS, rest);
}

static void archive_timed_pose(Archive *archive, void *pose)
{
    typedef TimedPose Self;
    static const SavedField ROWS[] = {
        SAVED(at_s, AS_TIME_WITHIN(-1, 1e12)),
        SAVED(transform, AS_GROUP(archive_transform)),
    };
    ARCHIVE_FIELDS(archive, ROWS, pose);
}

static void archive_live_piece(Sim *sim, Archive *archive, LivePiece *live)
{
    typedef LivePiece Self;
    static const SavedField ROWS[] = {
        SAVED(rest, AS_GROUP(archive_rest)),
        SAVED(before, AS_GROUP(archive_transform)),
        SAVED_GROWING(trail, AS_GROUP(archive_timed_pose)),
        SAVED_APART(piece),
        SAVED_APART(interior),
        NOT_SAVED(occupant),
        NOT_SAVED(is_baked),
        NOT_SAVED(trail_leaf),
        NOT_SAVED(interior_serial),
    };
    ARCHIVE_FIELDS(archive, ROWS, live);
    bool has_interior = live->interior != NULL;
    ARCHIVE_VALUE(archive, "has_interior", has_interior, AS_FLAG);
    if (!archive_has_loaded(archive)) {
        return;
    }
    rest_restore(sim->obstacles, live);
    Interior interior = has_interior && live->piece.part ? lanes_interior(sim->bakes, live->piece.part) : (Interior){0};
    if (interior.level) {
        baking_fit_interior(sim->obstacles, live, interior);
    }
}

// As are most of the world's own parts.
static bool is_untouched(const LivePiece *live)
{
    return live->rest.is_at_rest && live->rest.strayed_s == 0 && live->rest.changed_s == 0 && live->trail.count == 0 &&
           piece_has_same_pose(&live->rest.piece, &live->piece) &&
           transform_equal(&live->before, &live->piece.transform);
}

// The clock still stands at 0.
static void make_untouched(Obstacles *obstacles, LivePiece *live)
{
    live->rest = (Rest){0};
    rest_settle(obstacles, live);
    rest_forget_trail(obstacles, live);
}

static void archive_touched(Sim *sim, Archive *archive, uint32_t count)
{
    LivePiece **next = sim->obstacles->pieces.items;
    OccupantHandle latest = 0;
    for (ArchiveList list = archive_list(archive, "moved", count, sim->obstacles->pieces.count); archive_next(&list);) {
        LivePiece *live = NULL;
        while (!archive_is_loading(archive) && is_untouched(live = *next++)) {
        }
        OccupantHandle handle = live ? live->occupant.handle : 0;
        uint64_t key = live ? piece_key(&live->piece) : 0;
        ARCHIVE_VALUE(archive, "handle", handle, AS_BITS);
        ARCHIVE_VALUE(archive, "key", key, AS_BITS);
        live = live ? live : obstacles_find_piece(sim->obstacles, handle);
        // One that a patch has changed is at rest where it is.
        if (live && handle > latest && piece_key(&live->piece) == key) {
            latest = handle;
            archive_live_piece(sim, archive, live);
        }
    }
}

void saving_rests(Sim *sim, Archive *archive)
{
    Obstacles *obstacles = sim->obstacles;
    uint32_t count = 0;
    for (uint32_t i = 0; i < obstacles->pieces.count; i++) {
        if (archive_is_loading(archive)) {
            make_untouched(obstacles, obstacles->pieces.items[i]);
        }
        count += !is_untouched(obstacles->pieces.items[i]);
    }
    if (archive_is_loading(archive)) {
        obstacles->now_s = sim->now_s;
    }
    ARCHIVE_VALUE(archive, "changed_s", obstacles->changed_s, AS_PAST);
    archive_touched(sim, archive, count);
}
