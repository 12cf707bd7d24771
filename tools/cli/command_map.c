#include "cli.h"

#include "content/text/files.h"
#include "content/text/sanitize.h"
#include "content/world_arguments.h"
#include "map/cover.h"
#include "map/picture.h"
#include "match/scatter.h"
#include "plan/probe.h"
#include "plan/survey.h"
#include "recording/recording.h"
#include "recording/standing_world.h"

#include <string.h>

enum {
    NO_GAIT = -1,
    NO_TIME = -1,
};

typedef struct Options {
    WorldSource source;
    const char *out, *at, *sound, *ears;
    int gait; // NO_GAIT unless it is given
    bool shows_reflected;
    int npcs, floor, width_px;
    double seconds, time_s;
    Vec3 source_at; // `at`, as numbers
} Options;

// What colours the floors: a sandbox and a sound, or else the guards' cover.
typedef struct MapSource {
    Sandbox *sandbox;
    ProbeSound sound;
    ProbeActor listener;
    SoundEvent made;
    CoverRun cover;
} MapSource;

static bool find_name(const WorldDef *world, const char *list, const char *name, int32_t *place, Error *error)
{
    NameList names = world_names(world, list);
    *place = name_list_find(names, name, &(uint32_t){0});
    if (*place != NO_NAME) {
        return true;
    }
    error_set(error, "%s", name_list_at(names, 0));
    for (int32_t i = 1; i < (int32_t)min_u32(names.count, 24); i++) {
        error_prefix(error, "%s, ", name_list_at(names, i));
    }
    error_prefix(error, "\"%s\" is not one of the world's %s, such as ", name, list);
    return false;
}

// An archetype's, or else those of one of the world's NPCs.
static bool find_ears(const WorldDef *world, const char *name, ProbeActor *listener, Error *error)
{
    int32_t archetype;
    int32_t npc = name_list_find(world_names(world, "npcs"), name, &(uint32_t){0});
    if (find_name(world, "archetypes", name, &archetype, error)) {
        *listener = probe_listener(&world->archetypes.items[archetype].traits);
    } else if (npc != NO_NAME) {
        *listener = probe_listener(&world->npcs.items[npc].traits);
    }
    return listener->traits || FAIL(error, "%s; nor is it one of its NPCs", error->message);
}

static bool is_in_breakable_wall(const Sim *sim, Vec3 at)
{
    const Obstacles *obstacles = sim_obstacles(sim);
    bool is_inside = false;
    for (uint32_t i = 0; i < obstacles_door_count(obstacles); i++) {
        const DoorDef *door = obstacles_door(obstacles, i);
        is_inside |=
            door->kind == DOOR_KIND_WALL && obstacles_door_open(obstacles, i) == 0 && box_contains(&door->box, at);
    }
    return is_inside;
}

// Like an impact, a source that is only just inside a surface counts as on it.
static bool check_source(const Sim *sim, const Plan *plan, Vec3 at, Error *error)
{
    if (grid_cell_at(&plan->grid, at) == NO_CELL) {
        return FAIL(error, "(%g, %g, %g) is outside the level; `earshot check` gives its bounds", at.x, at.y, at.z);
    }
    Vec3 origin = surfaces_impact_origin(sim_obstacles(sim), at, vec3_raised(at, 1));
    PointPlacement placement =
        is_in_breakable_wall(sim, origin) ? PLACED_IN_A_SOLID : survey_point(&sim_world(sim)->level.mesh, origin);
    return placement == PLACED_IN_THE_OPEN ||
           FAIL(error, "(%g, %g, %g) is %s; give a place in the open air, with y up", at.x, at.y, at.z,
                placement == PLACED_IN_A_SOLID ? "inside a wall or a floor" : "under the floor");
}

static const char *describe_sound(const WorldDef *world, const MapSource *subject, Arena *arena)
{
    const SoundEvent *made = &subject->made;
    const char *kind = world->sounds.items[made->kind].name;
    const char *surface = name_list_at(world_names(world, "materials"), made->surface);
    return made->kind == SOUND_FOOTSTEP
               ? text_format(arena, "%s (%s, on %s), %.0f dB", kind, GAIT_NAMES[subject->sound.gait],
                             surface ? surface : "nothing", made->level_db)
               : text_format(arena, "%s, %.0f dB", kind, made->level_db);
}

// Of the step in which the sound was made. It prints them too, for a check in CI.
static void list_hearers(const Sim *sim, const SoundEvent *made, IdArray *hearers)
{
    EventList events = sim_events(sim);
    for (const Event *event = events.items; event < END_OF(events); event++) {
        const HeardEvent *heard = &event->heard;
        if (event->kind == EVENT_HEARD && heard->kind == made->kind && heard->emitter == made->emitter) {
            ARRAY_PUSH(hearers, heard->npc);
            printf("%s hears it at %.0f dB\n", sanitize_line(sim_actor_name(sim, heard->npc)).message, heard->level_db);
        }
    }
}

static Sandbox *sandbox_like(const Sim *sim)
{
    Sandbox *sandbox = sandbox_create(sim_world(sim), sim_level(sim));
    const Obstacles *obstacles = sim_obstacles(sim);
    PieceArray pieces = {0};
    sandbox_list_pieces(obstacles, &pieces);
    sandbox_set_pieces(sandbox->obstacles, &pieces);
    ARRAY_FREE(&pieces);
    for (uint32_t door = 0; door < obstacles_door_count(obstacles); door++) {
        obstacles_set_door(sandbox->obstacles, door, obstacles_door_open(obstacles, door));
    }
    return sandbox;
}

static bool aim_at_sound(Picture *picture, MapSource *subject, Sim *sim, const Options *options, Arena *arena,
                         Error *error)
{
    const WorldDef *world = sim_world(sim);
    Vec3 at = options->source_at;
    subject->sound = (ProbeSound){.at = at, .gait = options->gait == NO_GAIT ? EARSHOT_GAIT_WALK : (Gait)options->gait};
    if (!check_source(sim, picture->plan, at, error) ||
        !find_name(world, "sounds", options->sound, &subject->sound.kind, error) ||
        !find_ears(world, options->ears, &subject->listener, error)) {
        return false;
    }
    subject->sandbox = sandbox_like(sim);
    subject->made = probe_make_sound(sim, &subject->sound);
    list_hearers(sim, &subject->made, &picture->hearers);
    picture->source = &subject->made.at;
    picture->title = text_format(arena, "%s, at (%g, %g, %g)", describe_sound(world, subject, arena), at.x, at.y, at.z);
    picture->caption =
        text_format(arena, "Where it would be heard with the ears of %s, while idle, and %s", options->ears,
                    options->shows_reflected ? "how much of it arrives by reflection" : "how loud it is there");
    picture->shows_details = options->shows_reflected;
    picture->scale = options->shows_reflected ? &REFLECTED_SCALE : &REACH_SCALE;
    picture->unit = options->shows_reflected ? "%" : " dB";
    picture->nothing = "not heard";
    return true;
}

static bool aim_at_guards(Picture *picture, MapSource *subject, Sim *sim, const Options *options, Arena *arena,
                          Error *error)
{
    subject->cover = cover_run(sim, options->seconds);
    picture->title = "What the guards cover";
    picture->caption = subject->cover.instants == 1
                           ? "Where a standing, lit player would be in some NPC's view at the start"
                           : text_format(arena,
                                         "The share of the first %g s for which a standing, lit player would be "
                                         "in some NPC's view",
                                         options->seconds);
    picture->scale = &COVER_SCALE;
    picture->unit = "%";
    picture->nothing = "never seen";
    return subject->cover.samples.count > 0 ||
           FAIL(error, "the world has no NPC that can see: scatter some with --npcs, or map a sound with --at");
}

// Prints it too, for a check in CI.
static bool is_any_covered(const Plan *plan, const Panel *panel, bool is_sound)
{
    const Storey *storey = &plan->storeys[panel->storey];
    uint32_t floor_cells = 0;
    uint32_t covered_cells = 0;
    double reflected_pct = 0;
    for (uint32_t cell = 0; cell < grid_size(&plan->grid); cell++) {
        bool is_own = storey->inks[cell] >= INK_FLOOR && storey->inks[cell] < INK_FLOOR_BELOW;
        floor_cells += is_own;
        covered_cells += is_own && panel->values[cell] > 0;
        reflected_pct += is_own ? panel->values[grid_size(&plan->grid) + cell] : 0;
    }
    double cell_m2 = square_f(plan->grid.cell_m);
    printf("floor %u, at %.1f m: %s on %.0f of %.0f m2\n", panel->storey + 1, roundf(storey->usual_m * 10) / 10 + 0.0F,
           is_sound ? "heard" : "seen", covered_cells * cell_m2, floor_cells * cell_m2);
    if (is_sound && covered_cells > 0) {
        printf("  on average, %.0f%% of what is heard there is reflected\n", reflected_pct / covered_cells);
    }
    return covered_cells > 0;
}

// Floors with nothing to show are left out, unless all are so.
static void measure_panels(Picture *picture, MapSource *subject, uint32_t only_floor)
{
    const Plan *plan = picture->plan;
    uint32_t end = only_floor ? only_floor : plan->storey_count;
    for (uint32_t i = only_floor ? only_floor - 1 : 0; i < end; i++) {
        const Storey *storey = &plan->storeys[i];
        Panel panel = {i, subject->sandbox
                              ? probe_reach(subject->sandbox, &subject->sound, &subject->listener, &plan->grid, storey)
                              : cover_shares(&subject->cover, &plan->grid, storey)};
        if (is_any_covered(plan, &panel, subject->sandbox != NULL) || (i + 1 == end && picture->panel_count == 0)) {
            picture->panels[picture->panel_count++] = panel;
        } else {
            free(panel.values);
        }
    }
}

static bool draw(Sim *sim, const Plan *plan, const Options *options, Error *error)
{
    if ((uint32_t)options->floor > plan->storey_count) {
        return FAIL(error, "there is no floor %d: the level has %u", options->floor, plan->storey_count);
    }
    Arena arena = {0};
    WorldSnapshot start = {0};
    world_snapshot_capture(&start, sim, &(IdArray){0});
    Picture picture = {
        .level = &sim_world(sim)->level, .plan = plan, .snapshot = &start, .width_px = (uint32_t)options->width_px};
    MapSource subject = {0};
    bool is_drawn = options->at ? aim_at_sound(&picture, &subject, sim, options, &arena, error)
                                : aim_at_guards(&picture, &subject, sim, options, &arena, error);
    if (is_drawn) {
        measure_panels(&picture, &subject, (uint32_t)options->floor);
        is_drawn = picture_save(&picture, options->out, error);
    }
    for (uint32_t i = 0; i < picture.panel_count; i++) {
        free(picture.panels[i].values);
    }
    ARRAY_FREE(&picture.hearers);
    sandbox_destroy(subject.sandbox);
    cover_free(&subject.cover);
    world_snapshot_free(&start);
    arena_free(&arena);
    return is_drawn;
}

static Sim *start_sim(const WorldDef *world, const Level *level, Error *error)
{
    return sim_create(world, level, &(SimConfig){.tick_hz = 30, .seed = 1}, error);
}

// Takes over the simulation, which may be null.
static bool scatter_and_draw(Sim *sim, const Options *options, Error *error)
{
    bool is_ready = sim && scatter_npcs(sim, (uint32_t)options->npcs, error);
    Plan *plan = is_ready ? plan_create(&sim_world(sim)->level.mesh) : NULL;
    bool is_drawn = plan && draw(sim, plan, options, error);
    plan_destroy(plan);
    sim_destroy(sim);
    return is_drawn;
}

static bool draw_world(const Options *options, Error *error)
{
    LoadedWorld *world = world_load_with_progress(&options->source, WORLD_ALL, error);
    bool is_drawn = world && scatter_and_draw(start_sim(world->def, &world->level, error), options, error);
    world_free(world);
    return is_drawn;
}

// Whatever a damaged recording has wrong is refused, and so left out.
static void set_doors_and_boxes(Sim *sim, const StandingWorld *standing, const WorldSnapshot *snapshot)
{
    DoorStates doors = {0};
    standing_world_doors(standing, snapshot, &doors);
    for (int32_t i = 0; i < (int32_t)doors.count; i++) {
        Command move = {COMMAND_DOOR, .door = {.name = i, .open = doors.items[i].open, .silent = true}};
        Command destroy = {COMMAND_DESTROY, .destroy = {.name = i, .silent = true}};
        sim_apply(sim, doors.items[i].destroyed ? &destroy : &move, &(Error){0});
        sim_apply(sim, &(Command){COMMAND_LOCK, .lock = {.name = i, .locked = doors.items[i].locked}}, &(Error){0});
    }
    ARRAY_FREE(&doors);
    for (const RecordedBox *box = snapshot->boxes.items; box < END_OF(snapshot->boxes); box++) {
        sim_apply(sim, &(Command){COMMAND_BOX, .box = {box->id, box->box, box->material}}, &(Error){0});
    }
}

static bool draw_snapshot(Recording *recording, const WorldSnapshot *snapshot, const Options *options, Error *error)
{
    const WorldDef *world = recording_settings(recording, snapshot->tick);
    const Level *level = &recording_world(recording)->level;
    LevelLayout layout = {0};
    for (const RecordedPlacement *each = snapshot->placements.items; each < END_OF(snapshot->placements); each++) {
        ARRAY_PUSH(&layout.placements, *each);
    }
    for (const RecordedBox *box = snapshot->boxes.items; box < END_OF(snapshot->boxes); box++) {
        level_layout_add_box(&layout, world, box);
    }
    StandingOptions how = {.earlier = level, .has_navmesh = true};
    StandingWorld *standing = standing_world_create(world, level, &layout, &how, error);
    Sim *sim = standing ? start_sim(&standing->def, &standing->level, error) : NULL;
    if (sim) {
        set_doors_and_boxes(sim, standing, snapshot);
    }
    bool is_drawn = scatter_and_draw(sim, options, error);
    standing_world_destroy(standing);
    level_layout_free(&layout);
    return is_drawn;
}

static bool draw_recording(const Options *options, Error *error)
{
    Recording *recording = recording_open(options->source.path, error);
    if (!recording) {
        return false;
    }
    const RecordingInfo *info = recording_info(recording);
    uint64_t tick = options->time_s == NO_TIME ? info->last_tick : (uint64_t)(options->time_s * info->config.tick_hz);
    WorldSnapshot snapshot = {0};
    bool is_drawn = (tick <= info->last_tick ||
                     FAIL(error, "%s lasts only %.1f s", info->path, (double)info->last_tick / info->config.tick_hz)) &&
                    world_add_bakes_with_progress(recording_world(recording), WORLD_ALL, error) &&
                    recording_snapshot(recording, tick, &snapshot, error) &&
                    draw_snapshot(recording, &snapshot, options, error);
    world_snapshot_free(&snapshot);
    recording_close(recording);
    return is_drawn;
}

static bool names_recording(const Options *options)
{
    return options->source.path && path_has_extension(options->source.path, ".earshot");
}

static bool read_point(const char *text, Vec3 *point)
{
    char words[128];
    bool is_point = snprintf(words, sizeof words, "%s", text) < (int)sizeof words;
    double numbers[3] = {0};
    char *rest = NULL;
    for (int i = 0; i < 3 && is_point; i++) {
        const char *word = strtok_r(i == 0 ? words : NULL, ", []()", &rest);
        is_point = word && text_to_number(word, &numbers[i]) && fabs(numbers[i]) <= WORLD_LIMIT_M;
    }
    is_point = is_point && !strtok_r(NULL, ", []()", &rest);
    *point = is_point ? vec3((float)numbers[0], (float)numbers[1], (float)numbers[2]) : *point;
    return is_point;
}

static bool check(Options *options, Error *error)
{
    if (!path_has_extension(options->out, ".svg") && !path_has_extension(options->out, ".png")) {
        return FAIL(error, "--out takes a file that ends in .svg or .png, not \"%s\"", options->out);
    }
    if (options->time_s != NO_TIME && !names_recording(options)) {
        return FAIL(error, "--time goes only with a recording, whose name ends in .earshot");
    }
    if (!options->at) {
        bool asks_of_sound = options->sound || options->ears || options->gait != NO_GAIT || options->shows_reflected;
        return !asks_of_sound || FAIL(error, "a sound needs a place: give --at X,Y,Z");
    }
    options->sound = options->sound ? options->sound : options->gait != NO_GAIT ? "footstep" : "impact";
    if (options->gait != NO_GAIT && strcmp(options->sound, "footstep") != 0) {
        return FAIL(error, "--gait goes only with --sound footstep");
    }
    options->ears = options->ears ? options->ears : "guard";
    return read_point(options->at, &options->source_at) ||
           FAIL(error, "--at takes a place in metres such as 4,1,-2.5, not \"%s\"", options->at);
}

static bool run(const Invocation *invocation, Error *error)
{
    Options options = {.gait = NO_GAIT, .width_px = 1200, .seconds = 60, .time_s = NO_TIME};
    const Argument arguments[] = {
        WORLD_ARGUMENTS(&options.source, false),
        {"--out", "FILE", "the picture, .svg or .png", .required = true, .text = &options.out},
        {"--at", "X,Y,Z", "map a sound that is made here; without it, what the guards cover", .text = &options.at},
        {"--sound", "KIND", "which sound; impact if none is named", .text = &options.sound},
        {"--gait", "GAIT", "the gait of a footstep: walk (the default), run or crouch", .integer = &options.gait,
         .choices = GAIT_NAMES},
        {"--ears", "NAME", "who listens: an archetype or an NPC; guard if none is named", .text = &options.ears},
        {"--reflected", NULL, "colour by the share that arrives by reflection", .on = &options.shows_reflected},
        {"--seconds", "N", "how long to sample the guards; 0 for their start", .number = &options.seconds, .max = 3600},
        {"--time", "SECONDS", "with a recording for WORLD: its level as it was then, not at its end",
         .number = &options.time_s, .max = 1e7},
        {"--npcs", "N", "scatter this many wandering guards over the level", .integer = &options.npcs, .max = 5000},
        {"--floor", "N", "draw only this floor, from 1; 0 for all with something to show", .integer = &options.floor,
         .max = PLAN_MAX_STOREYS},
        {"--width", "PIXELS", "the picture's width", .integer = &options.width_px, .min = 720, .max = 3000},
        {0},
    };
    cli_parse(invocation, arguments);
    if (!check(&options, error)) {
        cli_refuse_usage(error->message);
    }
    return names_recording(&options) ? draw_recording(&options, error) : draw_world(&options, error);
}

const Subcommand COMMAND_MAP = {
    .name = "map",
    .summary = "draw a sound's reach, or what the guards cover",
    .about =
        "Draws how far a sound carries, or what the guards cover, on the level's floor plans. It prints the areas too.",
    .examples = "earshot map keep.json --at 4,1,-2 --sound footstep --out step.png\n"
                "earshot map keep.json --out guards.svg\n"
                "earshot map bug.earshot --time 90 --at 4,1,-2 --out then.png\n",
    .run = run,
};
