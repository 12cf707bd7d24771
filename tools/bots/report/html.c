// One file that needs no script and fetches nothing.
#include "report/plot.h"
#include "report/report.h"

#include "base/scalar.h"

#include <glib.h>
#include <time.h>

static const char HEAD[] =
    "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>Earshot load test</title><link rel=\"icon\" href=\"data:,\">\n<style>\n"
    ":root{color-scheme:light dark;--ink:#1c2128;--faint:#66707c;--paper:#fff;--rule:#8883}\n"
    "@media(prefers-color-scheme:dark){:root{--ink:#e3e7ec;--faint:#98a2ae;--paper:#15181d}}\n"
    "body{font:15px/1.45 system-ui,sans-serif;color:var(--ink);background:var(--paper);max-width:1100px;"
    "margin:2em auto;padding:0 1em}\n"
    "h1{font-size:1.5em;margin:0}h2{font-size:1.15em;margin:1.6em 0 .5em}.note{color:var(--faint);margin:.3em 0}\n"
    ".verdict{border-left:5px solid;padding:.2em 1em;margin:1.2em 0;background:#8881}.verdict p{margin:.5em 0}\n"
    ".held{border-color:#2a9d5c}.failed{border-color:#d6453d}.doubtful{border-color:#e0a100}\n"
    "table{border-collapse:collapse;width:100%;font-variant-numeric:tabular-nums}\n"
    "th,td{text-align:left;padding:.25em 1.5em .25em 0;border-bottom:1px solid var(--rule)}\n"
    "th{font-weight:500;color:var(--faint);white-space:nowrap}\n"
    ".plots{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(420px,100%),1fr));gap:1.4em 2em;"
    "margin-top:1em}\n"
    "figure{margin:0}svg{font-size:12px;text-anchor:middle;fill:var(--faint)}\n"
    ".key{margin-left:1em;font-size:.87em;white-space:nowrap}\n"
    ".key::before{content:'';display:inline-block;width:1.2em;margin:0 .3em .25em 0;border-top:2px solid var(--c)}\n"
    ".curve0{--c:#2f7ed8}.curve1{--c:#d9731a}.guide{--c:#d6453d}.key.guide::before{border-top-style:dashed}\n"
    "g path{fill:none;stroke:var(--c);stroke-width:1.8;stroke-linejoin:round;stroke-linecap:round}\n"
    "circle{fill:var(--c)}.grid{stroke:var(--rule)}path.guide{stroke:var(--c);stroke-dasharray:5 4}\n"
    ".ramp{fill:#8882;background:#8882}.late{fill:#e0a10038;background:#e0a10038}\n"
    ".silent{fill:#d6453d30;background:#d6453d30}\n"
    "@media(max-width:600px){body{margin:1em auto;font-size:14px;overflow-wrap:break-word}"
    "th,td{padding-right:.5em}th{white-space:normal}}\n"
    "</style></head><body>\n<h1>Earshot load test</h1>\n";

typedef struct TimePlot {
    const char *title;
    double least_top;
    Measure limit; // MEASURE_COUNT for none
    const char *names[PLOT_MAX_CURVES];
    Series series[PLOT_MAX_CURVES];
} TimePlot;

static const TimePlot TIME_PLOTS[] = {
    {"Bots playing", 5, MEASURE_COUNT, {""}, {SERIES_BOTS}},
    {"Sound to hint, ms", 50, MEASURE_SOUND_TO_HINT, {"p50", "p99"}, {SERIES_HINT_P50_MS, SERIES_HINT_P99_MS}},
    {"Server tick, ms", 1, MEASURE_SERVER_TICK, {"p50", "p99"}, {SERIES_TICK_P50_MS, SERIES_TICK_P99_MS}},
    {"Late ticks, %", 5, MEASURE_LATE_TICKS, {""}, {SERIES_LATE_PCT}},
    {"Server memory, MB", 1, MEASURE_COUNT, {""}, {SERIES_MEMORY_MB}},
    {"Work shed a second", 5, MEASURE_COUNT, {""}, {SERIES_SHED_PER_S}},
    {"kB/s for each client", 1, MEASURE_COUNT, {"down", "up"}, {SERIES_RECEIVED_KB_PER_S, SERIES_SENT_KB_PER_S}},
    {"Bots' own lag at p99, ms", 20, MEASURE_BOTS_LAG, {""}, {SERIES_LAG_P99_MS}},
    {"Bots' own CPU, % of one core", 100, MEASURE_COUNT, {""}, {SERIES_CPU_PCT}},
};

static void write_text(FILE *out, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *escaped = g_markup_escape_text(valid, -1);
    fputs(escaped, out);
}

static void write_row(FILE *out, const char *label, const char *text)
{
    fprintf(out, "<tr><th>%s</th><td>", label);
    write_text(out, text);
    fputs("</td></tr>\n", out);
}

static void write_paragraph(FILE *out, const char *label, const char *text)
{
    fprintf(out, "<p>%s", label);
    write_text(out, text);
    fputs("</p>\n", out);
}

static void write_opening(const Results *results, FILE *out)
{
    char when[32];
    strftime(when, sizeof when, "%Y-%m-%d %H:%M", gmtime_r(&(time_t){time(NULL)}, &(struct tm){0}));
    fprintf(out, "%s<p class=\"note\">", HEAD);
    write_text(out, results->host);
    fprintf(out, ", port %u, ticking at %u Hz. Finished %s UTC by earshot-bots %s.</p>\n",
            ntohs(results->options->server.sin_port), results->tick_hz, when, EARSHOT_VERSION_TEXT);

    const Trial *trial = results_chosen(results);
    const char *style = trial->bottleneck == BOTTLENECK_NONE                      ? "held"
                        : trial->broken && trial->bottleneck == BOTTLENECK_SERVER ? "failed"
                                                                                  : "doubtful";
    fprintf(out, "<div class=\"verdict %s\"><p><b>%s</b></p>\n", style, describe_verdict(results).text);
    describe_findings(results, write_paragraph, out);
    fputs("</div>\n", out);
}

// A tick that has no limit of its own is shown against the time that there is for it.
static void add_guide(Plot *plot, const Results *results, Measure measure)
{
    if (measure < MEASURE_COUNT && isfinite(results->limits.most[measure])) {
        plot->guide_name = "limit";
        plot->guide = results->limits.most[measure];
    } else if (measure == MEASURE_SERVER_TICK && results->tick_hz) {
        plot->guide_name = "one tick";
        plot->guide = 1000.0 / results->tick_hz;
    }
}

static int compare_by_x(const void *a, const void *b)
{
    return (((const PlotPoint *)a)->x > ((const PlotPoint *)b)->x) -
           (((const PlotPoint *)a)->x < ((const PlotPoint *)b)->x);
}

static void plot_against_load(const Results *results, const char *title, Measure measure, FILE *out)
{
    Plot plot = {title, "bots", .curves = {{.name = ""}}, .least_top = 1};
    PlotCurve *curve = &plot.curves[0];
    for (const Trial *trial = results->trials.items; trial < END_OF(results->trials); trial++) {
        ARRAY_PUSH(&curve->points, (PlotPoint){trial->bots, trial_measure(trial, measure)});
    }
    if (curve->points.count) {
        qsort(curve->points.items, curve->points.count, sizeof(PlotPoint), compare_by_x);
    }
    add_guide(&plot, results, measure);
    plot_write(&plot, out);
}

static void write_search(const Results *results, FILE *out)
{
    static const Measure COLUMNS[] = {MEASURE_SOUND_TO_HINT, MEASURE_SERVER_TICK, MEASURE_LATE_TICKS};
    fputs("<h2>The search</h2>\n<table><tr><th>Bots</th><th>Sound to hint, p99</th><th>Server tick, p99</th>"
          "<th>Late ticks</th><th>Outcome</th></tr>\n",
          out);
    for (const Trial *trial = results->trials.items; trial < END_OF(results->trials); trial++) {
        fprintf(out, "<tr><td>%u</td>", trial->bots);
        for (const Measure *measure = COLUMNS; measure < COLUMNS + COUNT_OF(COLUMNS); measure++) {
            fprintf(out, "<td>%s</td>", describe_number(trial_measure(trial, *measure), MEASURES[*measure].unit).text);
        }
        fputs("<td>", out);
        write_text(out, describe_outcome(trial, &results->limits).text);
        fputs("</td></tr>\n", out);
    }
    fputs("</table>\n<div class=\"plots\">\n", out);
    plot_against_load(results, "Sound to hint at p99, ms", MEASURE_SOUND_TO_HINT, out);
    plot_against_load(results, "Server tick at p99, ms", MEASURE_SERVER_TICK, out);
    fputs("</div>\n", out);
}

static void plot_distribution(const Results *results, const char *title, const Samples *samples, Measure measure,
                              FILE *out)
{
    static const char *const NAMES[] = {"p1", "p25", "p50", "p75", "p90", "p99", "p99.9", "most", NULL};
    static const double SHARES[] = {0.01, 0.25, 0.5, 0.75, 0.9, 0.99, 0.999, 1};
    Plot plot = {title, "percentile", NAMES, .curves = {{.name = ""}}, .least_top = 1};
    for (size_t i = 0; i < COUNT_OF(SHARES); i++) {
        ARRAY_PUSH(&plot.curves[0].points, (PlotPoint){(double)i, samples_quantile(samples, SHARES[i])});
    }
    add_guide(&plot, results, measure);
    plot_write(&plot, out);
}

static void write_figures(const Results *results, FILE *out)
{
    const Trial *trial = results_chosen(results);
    fprintf(out, "<h2>With %u bots</h2>\n<table>\n", trial->bots);
    describe_figures(results, write_row, out);
    fputs("</table>\n<div class=\"plots\">\n", out);
    plot_distribution(results, "Sound to hint, ms", &trial->period.sound_to_hint, MEASURE_SOUND_TO_HINT, out);
    plot_distribution(results, "Server tick, ms", &trial->period.server_tick, MEASURE_SERVER_TICK, out);
    fputs("</div>\n", out);
}

// `shades` has room for one for each interval. Returns how many there are.
static uint32_t find_shades(const Timeline *timeline, PlotBand *shades)
{
    static const char LATE[] = "late", RAMP[] = "ramp", SILENT[] = "silent";
    uint32_t count = 0;
    for (const TimelineInterval *interval = timeline->intervals; interval < timeline->intervals + timeline->count;
         interval++) {
        const char *style = interval->server_went_silent ? SILENT
                            : interval->bots_ran_late    ? LATE
                            : interval->is_ramp          ? RAMP
                                                         : NULL;
        if (count && shades[count - 1].style == style && shades[count - 1].to == interval->from_s) {
            shades[count - 1].to = interval->to_s;
        } else if (style) {
            shades[count++] = (PlotBand){interval->from_s, interval->to_s, style};
        }
    }
    return count;
}

static void plot_over_time(const Results *results, const TimePlot *what, Plot plot, FILE *out)
{
    const Timeline *timeline = &results->timeline;
    plot.title = what->title;
    plot.least_top = what->least_top;
    for (int i = 0; i < PLOT_MAX_CURVES && what->names[i]; i++) {
        plot.curves[i].name = what->names[i];
        for (const TimelineInterval *interval = timeline->intervals; interval < timeline->intervals + timeline->count;
             interval++) {
            ARRAY_PUSH(&plot.curves[i].points, (PlotPoint){interval->to_s, interval->values[what->series[i]]});
        }
    }
    add_guide(&plot, results, what->limit);
    plot_write(&plot, out);
}

static void write_timeline(const Results *results, FILE *out)
{
    fputs("<h2>Over time</h2>\n<p class=\"note\"><span class=\"ramp\">Grey</span> is a ramp, which the distributions "
          "leave out. <span class=\"late\">Amber</span> is where the bots themselves ran late, and "
          "<span class=\"silent\">red</span> where the server was silent.",
          out);
    bool has_gauges = !isnan(results_chosen(results)->memory.peak_mb);
    fputs(has_gauges ? "" : " With <code>--http-port</code>, the server's memory and shed work appear too.", out);
    fputs("</p>\n<div class=\"plots\">\n", out);
    PlotBand shades[TIMELINE_INTERVALS];
    Plot blank = {.x_label = "seconds", .shades = {shades, find_shades(&results->timeline, shades)}};
    for (size_t i = 0; i < COUNT_OF(TIME_PLOTS); i++) {
        plot_over_time(results, &TIME_PLOTS[i], blank, out);
    }
    fputs("</div>\n", out);
}

void report_html(const Results *results, FILE *out)
{
    write_opening(results, out);
    if (results->is_search) {
        write_search(results, out);
    }
    write_figures(results, out);
    write_timeline(results, out);
    fputs("</body></html>\n", out);
}
