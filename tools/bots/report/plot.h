// A line chart, as an HTML figure with SVG in it.
#pragma once

#include "base/memory.h"

#include <stdio.h>

enum {
    PLOT_MAX_CURVES = 2
};

typedef struct PlotPoint {
    double x, y; // a NaN for y leaves a gap
} PlotPoint;

typedef struct PlotCurve {
    const char *name; // null ends the list; empty for a curve that the title explains
    ARRAY(PlotPoint) points;
} PlotCurve;

// A stretch of the x axis to shade.
typedef struct PlotBand {
    double from, to;
    const char *style; // a CSS class
} PlotBand;

// Both axes start at 0. Its texts are HTML.
typedef struct Plot {
    const char *title, *x_label;
    const char *const *x_names; // optional: for 0, 1, 2 and so on, ending with null
    PlotCurve curves[PLOT_MAX_CURVES];
    LIST(const PlotBand) shades;
    double least_top;       // so that a quiet line stays low
    const char *guide_name; // optional: a level line at `guide`
    double guide;
} Plot;

// Frees its curves. A plot with no point is left out.
void plot_write(Plot *plot, FILE *out);
