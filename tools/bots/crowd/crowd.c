#include "crowd/bot.h"
#include "os/clock.h"
#include "os/files.h"

#include <math.h>
#include <string.h>
#include <uv.h>

// Each bot has its frame in one slice out of eight, and any slice reads the mail. Between slices the thread sleeps on a
// timer, and not on the sockets, where a server on the same machine would pay to wake it.
enum {
    SLICES_PER_FRAME = 8
};

#define SLICE_S (FRAME_S / SLICES_PER_FRAME)
#define MOST_STARTS_PER_S 400.0

BotCrowd *crowd_create(const CrowdOptions *options, Error *error)
{
    uint32_t lines = options->profile.is_hosted ? HOST_LINE + 1 : options->most_bots;
    if (!sockets_make_room(faults_are_any(&options->faults) ? 2 * lines : lines, error)) {
        return NULL;
    }
    LinePoller *board =
        line_poller_create(options->server, options->connector, options->faults, options->seed, options->most_bots);
    if (!board) {
        error_set(error, "cannot watch sockets: %s", os_error_text(socket_last_failure()));
        return NULL;
    }
    BotCrowd *crowd = NEW(BotCrowd);
    crowd->options = *options;
    crowd->board = board;
    crowd->bots = NEW_ARRAY(Bot, options->most_bots);
    for (uint32_t i = 0; i < options->most_bots; i++) {
        crowd->bots[i].walker = walker_create(&crowd->options.profile, options->seed, i);
    }
    crowd->epoch_s = crowd->period_started_s = crowd_now_s(crowd);
    crowd->period_started_cpu_s = clock_process_cpu_s();
    crowd->tally.first_sound_id = (uint32_t)hash_u64((uint64_t)uv_os_getpid());
    return crowd;
}

void crowd_destroy(BotCrowd *crowd)
{
    line_poller_destroy(crowd->board);
    free(crowd->bots);
    free(crowd);
}

void crowd_resize(BotCrowd *crowd, uint32_t count, double ramp_s)
{
    for (; crowd->count > count; crowd->count--) {
        bot_leave(crowd, crowd->count - 1);
    }
    uint32_t missing = 0;
    for (uint32_t i = 0; i < count; i++) {
        Bot *bot = &crowd->bots[i];
        if (i >= crowd->count || bot->phase == PHASE_ENDED) {
            *bot = (Bot){.visits = bot->visits, .walker = bot->walker};
        }
        bot->was_dropped = false;
        missing += bot->phase == PHASE_WAITING && !bot->has_joined;
    }
    double interval_s = fmax(missing > 1 ? ramp_s / (missing - 1) : 0, 1 / MOST_STARTS_PER_S);
    for (uint32_t i = 0, turn = 0; i < count; i++) {
        if (crowd->bots[i].phase == PHASE_WAITING && !crowd->bots[i].has_joined) {
            crowd->bots[i].starts_s = crowd->ramp_clock_s + turn++ * interval_s;
        }
    }
    crowd->count = count;
    crowd->reason = EARSHOT_OK;
    crowd->tally.counts = (Counts){0};
}

void crowd_stop_ramp(BotCrowd *crowd)
{
    for (uint32_t i = 0; i < crowd->count; i++) {
        crowd->bots[i].phase = crowd->bots[i].phase == PHASE_WAITING ? PHASE_ENDED : crowd->bots[i].phase;
    }
}

double crowd_now_s(const BotCrowd *crowd)
{
    return crowd->options.clock.now_s(crowd->options.clock.user);
}

static double slice_due_s(const BotCrowd *crowd, uint64_t slice)
{
    return crowd->epoch_s + (double)slice * SLICE_S;
}

static void play_frames(BotCrowd *crowd, uint64_t slice)
{
    double due_s = slice_due_s(crowd, slice);
    crowd->ramp_clock_s += crowd->has_meeting_place ? SLICE_S : 0;
    for (uint32_t i = (uint32_t)(slice % SLICES_PER_FRAME); i < crowd->count; i += SLICES_PER_FRAME) {
        bot_act(crowd, i, due_s);
        if (!bot_is_hosted(crowd, i)) {
            bot_end_frame(crowd, i, due_s);
        }
    }
    if (crowd->count > HOST_LINE && bot_is_hosted(crowd, HOST_LINE)) {
        bot_end_frame(crowd, HOST_LINE, due_s);
    }
}

static void read_mail(BotCrowd *crowd)
{
    const IdArray *numbers = line_poller_poll(crowd->board, crowd_now_s(crowd));
    for (uint32_t i = 0; i < numbers->count; i++) {
        bot_listen(crowd, numbers->items[i]);
    }
}

static bool is_watching_ticks(const BotCrowd *crowd)
{
    bool is_any_in = false;
    for (uint32_t i = 0; i < crowd->count && i < TICK_WATCHERS; i++) {
        is_any_in |= crowd->bots[i].is_in;
    }
    return is_any_in;
}

// After a delay each bot plays only its latest frame, but the lag of every slice counts.
void crowd_play_slice(BotCrowd *crowd)
{
    const Clock *clock = &crowd->options.clock;
    clock->sleep_s(clock->user, slice_due_s(crowd, crowd->slice) - crowd_now_s(crowd));
    uint64_t end = (uint64_t)((crowd_now_s(crowd) - crowd->epoch_s) / SLICE_S) + 1;
    uint64_t first = end > crowd->slice + SLICES_PER_FRAME ? end - SLICES_PER_FRAME : crowd->slice;
    for (uint64_t slice = first; slice < end; slice++) {
        play_frames(crowd, slice);
    }
    if (end > first && is_watching_ticks(crowd)) {
        tally_listened(&crowd->tally, (double)(end - first) * SLICE_S); // a pause of the bots' own counts as a frame
    }
    read_mail(crowd);
    double now_s = crowd_now_s(crowd);
    for (; crowd->slice < end; crowd->slice++) {
        samples_add(&crowd->tally.period.bots_lag, (now_s - slice_due_s(crowd, crowd->slice)) * 1000);
    }
}

Census crowd_census(const BotCrowd *crowd)
{
    Census census = {
        .reason = crowd->reason, .server_stopped = crowd->server_stopped, .last_tick_s = crowd->tally.last_tick_s};
    for (const Bot *bot = crowd->bots; bot < crowd->bots + crowd->count; bot++) {
        census.arriving += !bot->has_joined && bot->phase != PHASE_ENDED;
        census.joined += bot->has_joined;
        census.playing += bot->phase == PHASE_PLAYING;
        census.failed += bot->has_failed;
        census.ended += bot->phase == PHASE_ENDED;
    }
    EarshotConnection first = {.size = sizeof first};
    if (!crowd->has_meeting_place) {
        earshot_get_connection(line_poller_line(crowd->board, 0)->client, &first);
    }
    census.is_loading = first.reason == EARSHOT_SERVER_LOADING;
    return census;
}

const Counts *crowd_counts(const BotCrowd *crowd)
{
    return &crowd->tally.counts;
}

uint32_t crowd_tick_hz(const BotCrowd *crowd)
{
    return crowd->tally.tick_hz;
}

void crowd_take_period(BotCrowd *crowd, Period *period)
{
    double now_s = crowd_now_s(crowd);
    double cpu_s = clock_process_cpu_s();
    *period = crowd->tally.period;
    period->seconds = now_s - crowd->period_started_s;
    period->cpu_s = cpu_s - crowd->period_started_cpu_s;
    for (uint32_t i = 0; i < crowd->count; i++) {
        line_count_traffic(line_poller_line(crowd->board, i), period, now_s);
    }
    crowd->tally.period = (Period){0};
    crowd->period_started_s = now_s;
    crowd->period_started_cpu_s = cpu_s;
}
