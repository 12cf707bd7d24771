#include "map/canvas.h"

#include "content/text/text.h"
#include "os/output.h"

#include <cairo-svg.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#ifdef CAIRO_HAS_FC_FONT
#include <fontconfig/fontconfig.h>
#endif

#define TEXT_COLOUR 0x1b2027
#define WHITE 0xffffff

struct Canvas {
    cairo_surface_t *surface;
    cairo_t *cairo;
    bool is_svg;
    double px_per_unit;
    ARRAY(unsigned char) file;
};

static cairo_status_t append(void *user, const unsigned char *bytes, unsigned size)
{
    Canvas *canvas = user;
    ARRAY_RESERVE(&canvas->file, (size_t)canvas->file.count + size + 1);
    memcpy(canvas->file.items + canvas->file.count, bytes, size);
    canvas->file.count += size;
    return CAIRO_STATUS_SUCCESS;
}

static void dip(const Canvas *canvas, uint32_t colour)
{
    cairo_set_source_rgb(canvas->cairo, (colour >> 16) / 255.0, (colour >> 8 & 0xff) / 255.0, (colour & 0xff) / 255.0);
}

Canvas *canvas_create(bool is_svg, uint32_t width_px, uint32_t height_px)
{
    Canvas *canvas = NEW(Canvas);
    canvas->is_svg = is_svg;
    canvas->px_per_unit = 1;
    if (is_svg) {
        canvas->surface = cairo_svg_surface_create_for_stream(append, canvas, width_px, height_px);
        cairo_svg_surface_set_document_unit(canvas->surface, CAIRO_SVG_UNIT_PX);
    } else {
        canvas->surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)width_px, (int)height_px);
    }
    canvas->cairo = cairo_create(canvas->surface);
    cairo_set_line_cap(canvas->cairo, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(canvas->cairo, CAIRO_LINE_JOIN_ROUND);
    dip(canvas, WHITE);
    cairo_paint(canvas->cairo);
    return canvas;
}

static bool write_file(const Canvas *canvas, const char *path, Error *error)
{
    FILE *file = fopen(path, "wb");
    if (!file) {
        return FAIL(error, "%s: %s", path, strerror(errno));
    }
    fwrite(canvas->file.items, 1, canvas->file.count, file);
    return output_close(file, path, error);
}

bool canvas_save(Canvas *canvas, const char *path, Error *error)
{
    cairo_status_t status = cairo_status(canvas->cairo);
    cairo_destroy(canvas->cairo);
    if (status == CAIRO_STATUS_SUCCESS && !canvas->is_svg) {
        status = cairo_surface_write_to_png_stream(canvas->surface, append, canvas);
    }
    cairo_surface_destroy(canvas->surface);
    // The caches of fonts, which a leak checker would otherwise report.
    cairo_debug_reset_static_data();
#ifdef CAIRO_HAS_FC_FONT
    FcFini();
#endif
    bool is_saved = status == CAIRO_STATUS_SUCCESS
                        ? write_file(canvas, path, error)
                        : FAIL(error, "%s: cannot draw it: %s", path, cairo_status_to_string(status));
    ARRAY_FREE(&canvas->file);
    free(canvas);
    return is_saved;
}

void canvas_enter(Canvas *canvas, Point corner, Point size_px, Point origin_m, double px_per_m)
{
    cairo_save(canvas->cairo);
    cairo_rectangle(canvas->cairo, corner.x, corner.y, size_px.x, size_px.y);
    cairo_clip(canvas->cairo);
    cairo_translate(canvas->cairo, corner.x, corner.y);
    cairo_scale(canvas->cairo, px_per_m, px_per_m);
    cairo_translate(canvas->cairo, -origin_m.x, -origin_m.y);
    canvas->px_per_unit = px_per_m;
}

void canvas_leave(Canvas *canvas)
{
    cairo_restore(canvas->cairo);
    canvas->px_per_unit = 1;
}

void canvas_cells(Canvas *canvas, const Grid *grid, const uint32_t *colours)
{
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)grid->columns, (int)grid->rows);
    unsigned char *pixels = cairo_image_surface_get_data(image);
    for (uint32_t row = 0; pixels && row < grid->rows; row++) {
        memcpy(pixels + row * cairo_image_surface_get_stride(image), colours + row * grid->columns,
               grid->columns * sizeof *colours);
    }
    cairo_surface_mark_dirty(image);
    cairo_save(canvas->cairo);
    cairo_translate(canvas->cairo, grid->x_m, grid->z_m);
    cairo_scale(canvas->cairo, grid->cell_m, grid->cell_m);
    cairo_set_source_surface(canvas->cairo, image, 0, 0);
    cairo_paint(canvas->cairo);
    cairo_restore(canvas->cairo);
    cairo_surface_destroy(image);
}

static void stroke_with(const Canvas *canvas, Pen pen)
{
    dip(canvas, pen.colour);
    cairo_set_line_width(canvas->cairo, pen.width_px / canvas->px_per_unit);
    cairo_stroke(canvas->cairo);
}

void canvas_strokes(Canvas *canvas, const Stroke *strokes, uint32_t count, Pen pen)
{
    for (uint32_t i = 0; i < count; i++) {
        cairo_move_to(canvas->cairo, strokes[i].from_x, strokes[i].from_z);
        cairo_line_to(canvas->cairo, strokes[i].to_x, strokes[i].to_z);
    }
    stroke_with(canvas, pen);
}

void canvas_polygon(Canvas *canvas, const Point *corners, uint32_t count, uint32_t fill, Pen outline)
{
    for (uint32_t i = 0; i < count; i++) {
        cairo_line_to(canvas->cairo, corners[i].x, corners[i].y);
    }
    cairo_close_path(canvas->cairo);
    dip(canvas, fill);
    cairo_fill_preserve(canvas->cairo);
    stroke_with(canvas, outline);
}

typedef struct CanvasLabel {
    char text[512];
} CanvasLabel;

// Cairo gives up on the whole picture at a byte that is not UTF-8, and a file's name may hold one.
static CanvasLabel prepare_text(const Canvas *canvas, double size_px, bool is_bold, const char *text)
{
    cairo_select_font_face(canvas->cairo, "sans-serif", CAIRO_FONT_SLANT_NORMAL,
                           is_bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(canvas->cairo, size_px);
    CanvasLabel label;
    snprintf(label.text, sizeof label.text, "%s", text);
    text_mend(label.text);
    return label;
}

void canvas_text(Canvas *canvas, Point at, double size_px, bool is_bold, const char *text)
{
    CanvasLabel label = prepare_text(canvas, size_px, is_bold, text);
    cairo_move_to(canvas->cairo, at.x, at.y);
    cairo_text_path(canvas->cairo, label.text);
    dip(canvas, WHITE);
    cairo_set_line_width(canvas->cairo, 3);
    cairo_stroke_preserve(canvas->cairo);
    dip(canvas, TEXT_COLOUR);
    cairo_fill(canvas->cairo);
}

double canvas_text_width_px(Canvas *canvas, double size_px, bool is_bold, const char *text)
{
    CanvasLabel label = prepare_text(canvas, size_px, is_bold, text);
    cairo_text_extents_t extents;
    cairo_text_extents(canvas->cairo, label.text, &extents);
    return extents.x_advance;
}
