#include "content/world_arguments.h"

#include "os/clock.h"
#include "os/files.h"

// A short bake stays silent. A log gets a line now and then where a terminal gets a moving bar.
#define FIRST_SHOWN_S 0.5
#define TERMINAL_EVERY_S 0.1
#define LOG_EVERY_S 5.0

ProgressBar progress_bar_create(bool on_terminal)
{
    return (ProgressBar){.on_terminal = on_terminal, .next_s = clock_steady_s() + FIRST_SHOWN_S};
}

bool progress_bar_is_due(ProgressBar *bar)
{
    if (clock_steady_s() < bar->next_s) {
        return false;
    }
    bar->next_s = clock_steady_s() + (bar->on_terminal ? TERMINAL_EVERY_S : LOG_EVERY_S);
    return true;
}

void progress_bar_draw(ProgressBar *bar, const char *stage, float done)
{
    static const char FULL[] = "##############################";
    bar->shown = true;
    int width = (int)sizeof FULL - 1;
    done = clamp_f(done, 0, 1);
    fprintf(stderr, "%sbaking [%-*.*s] %3.0f%% %s%s", bar->on_terminal ? "\r" : "", width, (int)(done * (float)width),
            FULL, done * 100, stage, bar->on_terminal ? "\033[K" : "\n");
}

static void show_progress(void *bar, const char *stage, float done)
{
    if (progress_bar_is_due(bar)) {
        progress_bar_draw(bar, stage, done);
    }
}

static WorldOptions options_with_bar(WorldBakes bakes, ProgressBar *bar)
{
    *bar = progress_bar_create(file_is_terminal(FILE_STDERR));
    return (WorldOptions){.bakes = bakes, .bake = {.progress = show_progress, .user = bar}};
}

static void finish(const ProgressBar *bar, const LoadedWorld *world, uint32_t first_warning)
{
    if (bar->shown && bar->on_terminal) {
        fputs("\r\033[K", stderr);
    }
    for (uint32_t i = first_warning; world && i < world->warnings.count; i++) {
        fprintf(stderr, "warning: %s\n", world->warnings.items[i]);
    }
}

LoadedWorld *world_load_with_progress(const WorldSource *source, WorldBakes bakes, Error *error)
{
    ProgressBar bar;
    WorldOptions options = options_with_bar(bakes, &bar);
    LoadedWorld *world = world_load(source, &options, error);
    finish(&bar, world, 0);
    return world;
}

bool world_add_bakes_with_progress(LoadedWorld *world, WorldBakes bakes, Error *error)
{
    ProgressBar bar;
    WorldOptions options = options_with_bar(bakes, &bar);
    uint32_t already_told = world->warnings.count;
    bool added = world_add_bakes(world, &options, error);
    finish(&bar, world, already_told);
    return added;
}
