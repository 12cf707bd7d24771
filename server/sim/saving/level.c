// Saving the level as the game has changed it. No bake is stored: a load bakes again what the saved match was using.
#include "level/live/state.h"
#include "sim/level_lanes.h"
#include "sim/saving/hooks.h"

// What a lane has baked, or is baking.
typedef enum Subject {
    SUBJECT_FIRST,
    SUBJECT_RESTING,
    SUBJECT_LISTED,
    SUBJECT_NONE,
} Subject;

static const char *const SUBJECT_NAMES[] = {"first_level", "what_rests", "listed", "nothing", NULL};
static const char *const LANE_KEYS[LANE_COUNT] = {"navmesh", "acoustics", "interior"};

static void archive_boxes(Sim *sim, Archive *archive)
{
    uint32_t count = obstacles_box_count(sim->obstacles);
    for (ArchiveList boxes = archive_list(archive, "boxes", count, OBSTACLES_MAX_BOXES); archive_next(&boxes);) {
        AddedBox added = boxes.index < count ? obstacles_box(sim->obstacles, boxes.index) : (AddedBox){0};
        saving_command(sim, archive,
                       (Command){COMMAND_BOX, .box = {(int32_t)added.id, added.box, (int32_t)added.material}});
    }
}

static bool is_current(const Sim *sim, const KeptSnapshot *kept)
{
    return kept->snapshot && kept->key == lanes_interior_key(sim->bakes, kept->snapshot->part);
}

// Spares too, since a part that has one does not wait for it.
static void archive_interiors(Sim *sim, Archive *archive)
{
    const LaneState *lane = &sim->bakes->lanes[LANE_INTERIOR];
    uint32_t count = 0;
    for (const KeptSnapshot *kept = lane->kept.items; kept < END_OF(lane->kept); kept++) {
        count += is_current(sim, kept);
    }
    uint32_t next = 0;
    for (ArchiveList list = archive_list(archive, "interiors", count, INT32_MAX); archive_next(&list);) {
        Piece piece = {0};
        for (; !archive_is_loading(archive) && !piece.part; next++) {
            piece.part = is_current(sim, &lane->kept.items[next]) ? lane->kept.items[next].snapshot->part : NULL;
        }
        saving_shape(sim, archive, &piece.part);
        if (archive_has_loaded(archive) && piece.part) {
            PieceArray pieces = {0};
            pieces_add(&pieces, &piece);
            lanes_open_job(sim, LANE_INTERIOR, lanes_interior_key(sim->bakes, piece.part), pieces);
            sim_end_bake(sim, LANE_INTERIOR, &(Error){0});
        }
        part_release(archive_is_loading(archive) ? piece.part : NULL);
    }
}

static Subject subject_of(const Sim *sim, BakeLane lane, uint64_t key)
{
    bool is_resting = lane != LANE_INTERIOR && key == lanes_level_key(sim, lane, obstacles_resting_key(sim->obstacles));
    return key == FIRST_LEVEL ? SUBJECT_FIRST : is_resting ? SUBJECT_RESTING : SUBJECT_LISTED;
}

static void save_subject(Sim *sim, Archive *archive, Subject subject, PieceArray pieces)
{
    ARCHIVE_VALUE(archive, "of", subject, AS_CHOICE(SUBJECT_NAMES));
    uint32_t count = subject == SUBJECT_LISTED ? pieces.count : 0;
    for (ArchiveList list = archive_list(archive, "pieces", count, count); archive_next(&list);) {
        saving_piece(sim, archive, &pieces.items[list.index]);
    }
}

// Opens a job for it, unless it is nothing.
static void load_subject(Sim *sim, Archive *archive, BakeLane lane)
{
    Subject subject = SUBJECT_NONE;
    ARCHIVE_VALUE(archive, "of", subject, AS_CHOICE(SUBJECT_NAMES));
    PieceArray pieces = {0};
    uint32_t most = subject == SUBJECT_LISTED ? LEVEL_MAX_PLACED_PARTS + OBSTACLES_MAX_BOXES : 0;
    for (ArchiveList list = archive_list(archive, "pieces", 0, most); archive_next(&list);) {
        Piece piece = {0};
        saving_piece(sim, archive, &piece);
        if (archive_has_loaded(archive)) {
            piece.key = piece_key(&piece);
            pieces_add(&pieces, &piece);
        }
        part_release(piece.part);
    }
    if (subject == SUBJECT_RESTING) {
        obstacles_list_resting(sim->obstacles, &pieces);
    }
    if (subject == SUBJECT_NONE || !archive_check(archive, &(Error){0})) {
        pieces_free(&pieces);
        return;
    }
    uint64_t key = FIRST_LEVEL;
    if (lane == LANE_INTERIOR) {
        key = pieces.count > 0 && pieces.items->part ? lanes_interior_key(sim->bakes, pieces.items->part) : key;
    } else if (subject != SUBJECT_FIRST) {
        key = lanes_level_key(sim, lane, level_pieces_key(&(LevelDef){.pieces = {pieces.items, pieces.count}}));
    }
    lanes_open_job(sim, lane, key, pieces);
}

static void archive_lane(Sim *sim, Archive *archive, BakeLane which)
{
    typedef LaneState Self;
    static const SavedField ROWS[] = {
        SAVED_APART(wanted), SAVED_APART(tried),       SAVED_APART(in_use),     SAVED_APART(kept),
        SAVED_APART(job),    SAVED_APART(used_pieces), SAVED_APART(job_pieces), NOT_SAVED(old_users),
    };
    LaneState *lane = &sim->bakes->lanes[which];
    ARCHIVE_FIELDS(archive, ROWS, lane);

    ArchiveGroup outer = archive_enter(archive, "in_use");
    if (archive_is_loading(archive)) {
        load_subject(sim, archive, which);
    } else if (lane->in_use != FIRST_LEVEL) {
        save_subject(sim, archive, subject_of(sim, which, lane->in_use), lane->used_pieces);
    }
    if (archive_is_loading(archive) && lane->job) {
        sim_end_bake(sim, which, &(Error){0});
    }
    archive_leave(archive, outer);

    outer = archive_enter(archive, "job");
    if (archive_is_loading(archive)) {
        load_subject(sim, archive, which);
    } else if (lane->job) {
        save_subject(sim, archive, subject_of(sim, which, lane->job->key), lane->job_pieces);
    }
    if (lane->job) {
        ARCHIVE_VALUE(archive, "begun_tick", lane->job->begun_tick, AS_TICK);
        bool has_routes = lane->job->is_interim_in_use;
        ARCHIVE_CHANGED(archive, "has_routes", has_routes, false, AS_FLAG);
        if (archive_has_loaded(archive) && has_routes) {
            lanes_use_interim(sim, which, &(Error){0});
        }
    }
    archive_leave(archive, outer);

    // What is wanted is worked out again at the next step.
    uint64_t latest = which == LANE_INTERIOR ? FIRST_LEVEL : lane->job ? lane->job->key : lane->in_use;
    uint64_t failed = which == LANE_INTERIOR || lane->tried == latest ? FIRST_LEVEL : lane->tried;
    bool is_wanted = lane->wanted != lane->tried && !(which == LANE_INTERIOR && lane->job);
    ARCHIVE_VALUE(archive, "failed", failed, AS_BITS);
    ARCHIVE_VALUE(archive, "is_wanted", is_wanted, AS_FLAG);
    if (archive_is_loading(archive)) {
        lane->tried = failed == FIRST_LEVEL ? latest : failed;
        lane->wanted = lane->tried + is_wanted;
    }
}

static void archive_level(Sim *sim, Archive *archive)
{
    Obstacles *obstacles = sim->obstacles;
    bool is_matched = obstacles->matched_revision == obstacles->layout_revision;
    ARCHIVE_VALUE(archive, "is_matched", is_matched, AS_FLAG);
    archive_boxes(sim, archive);
    archive_interiors(sim, archive);
    saving_rests(sim, archive);
    for (BakeLane lane = 0; lane < LANE_COUNT && !archive_is_rebaked(archive); lane++) {
        ArchiveGroup outer = archive_enter(archive, LANE_KEYS[lane]);
        archive_lane(sim, archive, lane);
        archive_leave(archive, outer);
    }
    if (!archive_has_loaded(archive)) {
        return;
    }
    for (BakeLane lane = 0; lane < LANE_INTERIOR && archive_is_rebaked(archive); lane++) {
        if (lanes_level_key(sim, lane, obstacles_resting_key(obstacles)) != FIRST_LEVEL) {
            sim_begin_bake(sim, lane);
            sim_end_bake(sim, lane, &(Error){0});
        }
    }
    matching_refresh(obstacles);
    obstacles->layout_revision += !is_matched;
    sim->bakes->layout_revision = UINT64_MAX;
}

const SimModule SAVED_LEVEL_MODULE = {.saved_as = "level", .archive = archive_level};
