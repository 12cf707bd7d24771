#include "report/plot.h"

#include <math.h>
#include <stdbool.h>

enum {
    WIDTH = 520,
    HEIGHT = 220,
    LEFT = 54,
    RIGHT = WIDTH - 18,
    TOP = 10,
    BOTTOM = HEIGHT - 38,
    MOST_DOTS = 40,
};

typedef struct Axis {
    double step, end;
} Axis;

typedef struct PlotFrame {
    Axis x, y;
} PlotFrame;

// Steps of 1, 2 or 5 times a power of ten.
static double round_step(double at_least)
{
    double power = pow(10, floor(log10(at_least)));
    double times = at_least / power;
    return power * (times <= 1 ? 1 : times <= 2 ? 2 : times <= 5 ? 5 : 10);
}

static bool fit_frame(const Plot *plot, PlotFrame *frame)
{
    PlotPoint most = {1, NAN};
    for (const PlotCurve *curve = plot->curves; curve < plot->curves + PLOT_MAX_CURVES; curve++) {
        for (const PlotPoint *point = curve->points.items; point < END_OF(curve->points); point++) {
            most = (PlotPoint){fmax(most.x, point->x), fmax(most.y, point->y)};
        }
    }
    double top = fmax(fmax(most.y, plot->least_top), plot->guide_name ? plot->guide * 1.1 : 1e-3);
    frame->y.step = round_step(top / 5);
    frame->y.end = ceil(top / frame->y.step) * frame->y.step;
    frame->x = (Axis){plot->x_names ? 1 : round_step(most.x / 8), most.x};
    return !isnan(most.y);
}

static double across(const PlotFrame *frame, double x)
{
    return LEFT + (RIGHT - LEFT) * fmin(x / frame->x.end, 1);
}

static double down(const PlotFrame *frame, double y)
{
    return BOTTOM - (BOTTOM - TOP) * y / frame->y.end;
}

static void write_level_line(FILE *out, const char *style, double y)
{
    fprintf(out, "<path class=\"%s\" d=\"M%d %.1fH%d\"/>", style, LEFT, y, RIGHT);
}

static void write_axes(const Plot *plot, const PlotFrame *frame, FILE *out)
{
    for (int i = 0; i < frame->y.end / frame->y.step + 0.5; i++) {
        double y = i * frame->y.step;
        write_level_line(out, "grid", down(frame, y));
        fprintf(out, "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%g%s</text>", LEFT - 6, down(frame, y) + 4,
                y >= 1e5 ? y / 1000 : y, y >= 1e5 ? "k" : "");
    }
    for (int i = 0; i * frame->x.step <= frame->x.end; i++) {
        fprintf(out, "<text x=\"%.1f\" y=\"%d\">", across(frame, i * frame->x.step), BOTTOM + 16);
        if (plot->x_names) {
            fprintf(out, "%s</text>", plot->x_names[i]);
        } else {
            fprintf(out, "%g</text>", i * frame->x.step);
        }
    }
    fprintf(out, "<text x=\"%d\" y=\"%d\">%s</text>", (LEFT + RIGHT) / 2, HEIGHT - 4, plot->x_label);
}

// Each stretch starts with a line of no length, whose round ends show a point that stands alone.
static void write_curve(const PlotCurve *curve, int style, const PlotFrame *frame, FILE *out)
{
    fprintf(out, "<g class=\"curve%d\"><path d=\"", style);
    bool is_drawing = false;
    for (const PlotPoint *point = curve->points.items; point < END_OF(curve->points); point++) {
        if (!isnan(point->y)) {
            fprintf(out, is_drawing ? "L%.1f %.1f" : "M%.1f %.1fh0", across(frame, point->x), down(frame, point->y));
        }
        is_drawing = !isnan(point->y);
    }
    fputs("\"/>", out);
    for (const PlotPoint *point = curve->points.items; point < END_OF(curve->points); point++) {
        if (curve->points.count <= MOST_DOTS && !isnan(point->y)) {
            fprintf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"2.5\"><title>%.4g</title></circle>",
                    across(frame, point->x), down(frame, point->y), point->y);
        }
    }
    fputs("</g>", out);
}

static void write_caption(const Plot *plot, FILE *out)
{
    fprintf(out, "<figcaption><b>%s</b>", plot->title);
    for (int i = 0; i < PLOT_MAX_CURVES && plot->curves[i].name; i++) {
        if (*plot->curves[i].name) {
            fprintf(out, "<span class=\"key curve%d\">%s</span>", i, plot->curves[i].name);
        }
    }
    if (plot->guide_name) {
        fprintf(out, "<span class=\"key guide\">%s</span>", plot->guide_name);
    }
    fputs("</figcaption>", out);
}

static void write_figure(const Plot *plot, const PlotFrame *frame, FILE *out)
{
    fputs("<figure>", out);
    write_caption(plot, out);
    fprintf(out, "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">", WIDTH, HEIGHT, plot->title);
    for (const PlotBand *shade = plot->shades.items; shade < END_OF(plot->shades); shade++) {
        fprintf(out, "<path class=\"%s\" d=\"M%.1f %dV%dH%.1fV%dz\"/>", shade->style, across(frame, shade->from), TOP,
                BOTTOM, across(frame, shade->to), TOP);
    }
    write_axes(plot, frame, out);
    if (plot->guide_name) {
        write_level_line(out, "guide", down(frame, plot->guide));
    }
    for (int i = 0; i < PLOT_MAX_CURVES && plot->curves[i].name; i++) {
        write_curve(&plot->curves[i], i, frame, out);
    }
    fputs("</svg></figure>\n", out);
}

void plot_write(Plot *plot, FILE *out)
{
    PlotFrame frame;
    if (fit_frame(plot, &frame)) {
        write_figure(plot, &frame, out);
    }
    for (int i = 0; i < PLOT_MAX_CURVES; i++) {
        ARRAY_FREE(&plot->curves[i].points);
    }
}
