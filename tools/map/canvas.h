// Something to draw on that becomes an SVG or a PNG. This is the only file that knows Cairo. Colours are 0xRRGGBB.
#pragma once

#include "base/error.h"
#include "plan/plan.h"

typedef struct Canvas Canvas;

typedef struct Point {
    double x, y;
} Point;

typedef struct Pen {
    uint32_t colour;
    double width_px;
} Pen;

// White, at first. There may be only one at a time.
Canvas *canvas_create(bool is_svg, uint32_t width_px, uint32_t height_px);
// Also destroys it.
bool canvas_save(Canvas *canvas, const char *path, Error *error);

// Until canvas_leave(), places are in metres, `origin_m` is at `corner`, and nothing is drawn outside the rectangle.
void canvas_enter(Canvas *canvas, Point corner, Point size_px, Point origin_m, double px_per_m);
void canvas_leave(Canvas *canvas);

// A colour for each cell.
void canvas_cells(Canvas *canvas, const Grid *grid, const uint32_t *colours);
void canvas_strokes(Canvas *canvas, const Stroke *strokes, uint32_t count, Pen pen);
void canvas_polygon(Canvas *canvas, const Point *corners, uint32_t count, uint32_t fill, Pen outline);
// From the left end of its baseline, with a pale halo.
void canvas_text(Canvas *canvas, Point at, double size_px, bool is_bold, const char *text);
double canvas_text_width_px(Canvas *canvas, double size_px, bool is_bold, const char *text);
