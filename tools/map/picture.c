#include "map/picture.h"

#include "content/text/files.h"
#include "map/canvas.h"

#include <stdio.h>

#define GAP_PX 16.0
#define KEY_TOP_PX 68.0
#define KEY_LINE_PX 24.0
#define HEAD_PX (KEY_TOP_PX + 3 * KEY_LINE_PX)
#define PANEL_HEAD_PX 26.0
#define MARGIN_M 1.5F
#define WHITE 0xffffff
#define HEARER_COLOUR 0xa50f28

enum {
    MOST_NAMES = 24
};

static const Pen DARK = {WALL_COLOUR, 1.4};
static const Pen EDGE_PEN = {EDGE_COLOUR, 0.6};
static const Pen DOOR_PEN = {0x8a4b12, 4};
static const Pen WINDOW_PEN = {0x56b4e9, 3};

typedef struct PictureLayout {
    Point origin_m, size_px; // of each panel
    double px_per_m;
    uint32_t across;
    double height_px;
} PictureLayout;

static PictureLayout lay_out(const Picture *picture)
{
    Bounds bounds = bounds_empty();
    for (uint32_t i = 0; i < picture->panel_count; i++) {
        Bounds own = picture->plan->storeys[picture->panels[i].storey].bounds;
        bounds = bounds_including(bounds_including(bounds, own.min), own.max);
    }
    bounds = bounds_grown(bounds, MARGIN_M);
    Vec3 size_m = vec3_sub(bounds.max, bounds.min);
    uint32_t count = picture->panel_count;
    uint32_t across = size_m.x > 2 * size_m.z || count < 2 ? 1 : 2;
    double room_px = (picture->width_px - GAP_PX) / across - GAP_PX;
    double px_per_m = fmin(room_px / size_m.x, 1.5 * picture->width_px / size_m.z);
    Point size_px = {round(size_m.x * px_per_m), round(size_m.z * px_per_m)};
    uint32_t down = (count + across - 1) / across;
    return (PictureLayout){
        {bounds.min.x, bounds.min.z}, size_px, px_per_m, across, HEAD_PX + down * (PANEL_HEAD_PX + size_px.y + GAP_PX)};
}

// One panel, while it is drawn.
typedef struct Sheet {
    Canvas *canvas;
    const Picture *picture;
    const PictureLayout *layout;
    const Storey *storey;
    Point corner;
} Sheet;

static Point place_of(const Sheet *sheet, Vec3 at)
{
    const PictureLayout *layout = sheet->layout;
    return (Point){sheet->corner.x + (at.x - layout->origin_m.x) * layout->px_per_m,
                   sheet->corner.y + (at.z - layout->origin_m.y) * layout->px_per_m};
}

static void draw_rectangle(Canvas *canvas, Point corner, Point size, uint32_t fill, Pen outline)
{
    Point end = {corner.x + size.x, corner.y + size.y};
    canvas_polygon(canvas, (Point[]){corner, {end.x, corner.y}, end, {corner.x, end.y}}, 4, fill, outline);
}

static uint32_t colour_of(const Scale *scale, uint8_t value)
{
    uint32_t step = 0;
    while (step + 1 < SCALE_STEPS && value >= scale->from[step + 1]) {
        step++;
    }
    return scale->colours[step];
}

static void draw_doors(const Sheet *sheet)
{
    const Picture *picture = sheet->picture;
    for (uint32_t i = 0; i < picture->level->doors.count; i++) {
        const DoorDef *door = &picture->level->doors.items[i];
        const Box *box = &door->box;
        Vec3 half = {0};
        for (int axis = 0; axis < 3; axis++) {
            Vec3 own = vec3_flat(vec3_scale(box->axes[axis], box->half_m[axis]));
            half = vec3_length(own) > vec3_length(half) ? own : half;
        }
        Vec3 hinge = vec3_sub(box->centre, half);
        Vec3 tip = vec3_add_scaled(hinge, half, 2 * (1 - picture->snapshot->doors.items[i].open));
        if (&picture->plan->storeys[plan_storey_at(picture->plan, box->centre)] == sheet->storey) {
            canvas_strokes(sheet->canvas, &(Stroke){hinge.x, hinge.z, tip.x, tip.z}, 1,
                           door->kind == DOOR_KIND_WINDOW ? WINDOW_PEN : DOOR_PEN);
        }
    }
}

static void draw_plan(const Sheet *sheet, const uint8_t *values)
{
    const Grid *grid = &sheet->picture->plan->grid;
    const Storey *storey = sheet->storey;
    const PictureLayout *layout = sheet->layout;
    const uint8_t *shown = sheet->picture->shows_details ? values + grid_size(grid) : values;
    uint32_t *colours = NEW_ARRAY(uint32_t, grid_size(grid));
    for (uint32_t cell = 0; cell < grid_size(grid); cell++) {
        Ink ink = storey->inks[cell];
        bool is_coloured = values[cell] > 0 && ink >= INK_FLOOR && ink < INK_FLOOR_BELOW;
        colours[cell] = is_coloured ? colour_of(sheet->picture->scale, shown[cell]) : palette_colour(ink);
    }
    draw_rectangle(sheet->canvas, sheet->corner, layout->size_px, palette_colour(INK_NOTHING), (Pen){0});
    canvas_enter(sheet->canvas, sheet->corner, layout->size_px, layout->origin_m, layout->px_per_m);
    canvas_cells(sheet->canvas, grid, colours);
    canvas_strokes(sheet->canvas, storey->edges.items, storey->edges.count, EDGE_PEN);
    canvas_strokes(sheet->canvas, storey->walls.items, storey->walls.count, DARK);
    draw_doors(sheet);
    canvas_leave(sheet->canvas);
    free(colours);
}

static void draw_npc(Canvas *canvas, Point at, Vec3 gaze, bool hears)
{
    Vec3 ahead = vec3_unit_or(vec3_flat(gaze), vec3(1, 0, 0));
    static const Point DART[] = {{9, 0}, {-6, 6}, {-3, 0}, {-6, -6}};
    Point corners[COUNT_OF(DART)];
    for (size_t i = 0; i < COUNT_OF(DART); i++) {
        corners[i] =
            (Point){at.x + DART[i].x * ahead.x - DART[i].y * ahead.z, at.y + DART[i].x * ahead.z + DART[i].y * ahead.x};
    }
    canvas_polygon(canvas, corners, COUNT_OF(DART), hears ? HEARER_COLOUR : WHITE, DARK);
}

static void draw_star(Canvas *canvas, Point at)
{
    Point corners[16];
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        double radius_px = i % 2 ? 4.5 : 11;
        double angle = (double)i * PI_F / 8;
        corners[i] = (Point){at.x + radius_px * cos(angle), at.y + radius_px * sin(angle)};
    }
    canvas_polygon(canvas, corners, COUNT_OF(corners), 0xffe14d, DARK);
}

static bool is_on(const Sheet *sheet, Vec3 at)
{
    const Plan *plan = sheet->picture->plan;
    Point place = place_of(sheet, at);
    Point size = sheet->layout->size_px;
    return &plan->storeys[plan_storey_at(plan, at)] == sheet->storey &&
           fabs(place.x - sheet->corner.x - size.x / 2) <= size.x / 2 &&
           fabs(place.y - sheet->corner.y - size.y / 2) <= size.y / 2;
}

static bool is_hearer(const Picture *picture, ActorId npc)
{
    bool is_among = false;
    for (uint32_t i = 0; i < picture->hearers.count; i++) {
        is_among |= picture->hearers.items[i] == npc;
    }
    return is_among;
}

static void draw_marks(const Sheet *sheet)
{
    const WorldSnapshot *snapshot = sheet->picture->snapshot;
    for (const RecordedActor *npc = snapshot->actors.items; npc < END_OF(snapshot->actors); npc++) {
        if (npc->kind == EARSHOT_KIND_NPC && is_on(sheet, npc->at)) {
            Point at = place_of(sheet, npc->at);
            draw_npc(sheet->canvas, at, npc->gaze, is_hearer(sheet->picture, npc->id));
            if (snapshot->actors.count <= MOST_NAMES) {
                double width_px = canvas_text_width_px(sheet->canvas, 11, false, npc->name);
                canvas_text(sheet->canvas, (Point){at.x - width_px / 2, at.y + 21}, 11, false, npc->name);
            }
        }
    }
    if (sheet->picture->source && is_on(sheet, *sheet->picture->source)) {
        draw_star(sheet->canvas, place_of(sheet, *sheet->picture->source));
    }
}

// The storey's name, and a bar of a round length.
static void draw_heading(const Sheet *sheet, uint32_t storey)
{
    const PictureLayout *layout = sheet->layout;
    char text[64];
    snprintf(text, sizeof text, "Floor %u, at %.1f m", storey + 1, roundf(sheet->storey->usual_m * 10) / 10 + 0.0F);
    canvas_text(sheet->canvas, (Point){sheet->corner.x, sheet->corner.y - 7}, 13, true, text);

    double bar_m = pow(10, floor(log10(layout->size_px.x / 3 / layout->px_per_m)));
    Point end = {sheet->corner.x + layout->size_px.x, sheet->corner.y - 11};
    double start_x = end.x - bar_m * layout->px_per_m;
    canvas_strokes(sheet->canvas, &(Stroke){start_x, end.y, end.x, end.y}, 1, (Pen){WALL_COLOUR, 2});
    snprintf(text, sizeof text, "%g m", bar_m);
    double width_px = canvas_text_width_px(sheet->canvas, 11, false, text);
    canvas_text(sheet->canvas, (Point){start_x - width_px - 6, end.y + 4}, 11, false, text);
}

// Each of these draws one entry of the key, and moves `at` on to the next.
static void key_text(Canvas *canvas, Point *at, const char *text)
{
    canvas_text(canvas, (Point){at->x + 20, at->y + 11.5}, 11, false, text);
    at->x += 32 + canvas_text_width_px(canvas, 11, false, text);
}

static void key_area(Canvas *canvas, Point *at, uint32_t colour, const char *text)
{
    draw_rectangle(canvas, *at, (Point){14, 14}, colour, (Pen){EDGE_COLOUR, 0.7});
    key_text(canvas, at, text);
}

static void key_line(Canvas *canvas, Point *at, Pen pen, const char *text)
{
    canvas_strokes(canvas, &(Stroke){at->x, at->y + 7, at->x + 14, at->y + 7}, 1, pen);
    key_text(canvas, at, text);
}

static void key_npc(Canvas *canvas, Point *at, bool hears, const char *text)
{
    draw_npc(canvas, (Point){at->x + 6, at->y + 7}, vec3(1, 0, 0), hears);
    key_text(canvas, at, text);
}

static void key_scale(Canvas *canvas, Point at, const Picture *picture)
{
    const Scale *scale = picture->scale;
    key_area(canvas, &at, palette_colour(INK_FLOOR + FLOOR_INKS / 2), picture->nothing);
    for (uint32_t step = 0; step < SCALE_STEPS; step++) {
        char text[32];
        snprintf(text, sizeof text, step == 0 ? "under %u%s" : "%u%s+", scale->from[max_u32(step, 1)], picture->unit);
        key_area(canvas, &at, scale->colours[step], text);
    }
}

static void key_level(Canvas *canvas, Point at)
{
    key_line(canvas, &at, DARK, "wall");
    key_line(canvas, &at, EDGE_PEN, "step or ledge");
    key_area(canvas, &at, palette_colour(INK_SOLID), "solid");
    key_area(canvas, &at, palette_colour(INK_LOW), "low or steep");
    key_area(canvas, &at, palette_colour(INK_BRINK), "foot of a drop");
    key_area(canvas, &at, palette_colour(INK_FLOOR_BELOW + FLOOR_INKS / 2), "a floor below");
    key_area(canvas, &at, palette_colour(INK_NOTHING), "no floor");
}

static void key_marks(Canvas *canvas, Point at, const Picture *picture)
{
    key_line(canvas, &at, DOOR_PEN,
             picture->source ? "door or breakable wall" : "door or breakable wall, at the start");
    key_line(canvas, &at, WINDOW_PEN, "window");
    if (picture->source) {
        draw_star(canvas, (Point){at.x + 6, at.y + 7});
        key_text(canvas, &at, "the sound");
        key_npc(canvas, &at, true, "NPC that hears it, with its own ears");
    }
    key_npc(canvas, &at, false, picture->source ? "one that does not" : "NPC and its facing, at the start");
}

static void draw_legend(Canvas *canvas, const Picture *picture)
{
    canvas_text(canvas, (Point){GAP_PX, 30}, 18, true, picture->title);
    canvas_text(canvas, (Point){GAP_PX, 52}, 12, false, picture->caption);
    key_scale(canvas, (Point){GAP_PX, KEY_TOP_PX}, picture);
    key_marks(canvas, (Point){GAP_PX, KEY_TOP_PX + KEY_LINE_PX}, picture);
    key_level(canvas, (Point){GAP_PX, KEY_TOP_PX + 2 * KEY_LINE_PX});
}

bool picture_save(const Picture *picture, const char *path, Error *error)
{
    PictureLayout layout = lay_out(picture);
    Canvas *canvas = canvas_create(path_has_extension(path, ".svg"), picture->width_px, (uint32_t)layout.height_px);
    draw_legend(canvas, picture);
    for (uint32_t i = 0; i < picture->panel_count; i++) {
        const Panel *panel = &picture->panels[i];
        uint32_t row = i / layout.across;
        Point corner = {GAP_PX + (i % layout.across) * (layout.size_px.x + GAP_PX),
                        HEAD_PX + PANEL_HEAD_PX + row * (PANEL_HEAD_PX + layout.size_px.y + GAP_PX)};
        Sheet sheet = {canvas, picture, &layout, &picture->plan->storeys[panel->storey], corner};
        draw_plan(&sheet, panel->values);
        draw_marks(&sheet);
        draw_heading(&sheet, panel->storey);
    }
    return canvas_save(canvas, path, error);
}
