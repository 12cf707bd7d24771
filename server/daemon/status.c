#include "status.h"

#include "match/shed.h"

#include <ctype.h>
#include <earshot/status.h>
#include <inttypes.h>
#include <uv.h>

#define STALLED_NS 3000000000U

void status_post(StatusBoard *board, const Status *status)
{
    pthread_mutex_lock(&board->lock);
    board->status = *status;
    pthread_mutex_unlock(&board->lock);
}

static Status read_board(StatusBoard *board)
{
    pthread_mutex_lock(&board->lock);
    Status status = board->status;
    pthread_mutex_unlock(&board->lock);
    return status;
}

static unsigned answer_health(void *board, FILE *body)
{
    Status status = read_board(board);
    bool stalled = status.ready && uv_hrtime() - status.posted_ns > STALLED_NS;
    fputs(stalled ? "ticks have stopped\n" : "ok\n", body);
    return stalled ? HTTP_UNAVAILABLE : HTTP_OK;
}

static unsigned answer_readiness(void *board, FILE *body)
{
    if (!read_board(board).ready) {
        fputs("loading\n", body);
        return HTTP_UNAVAILABLE;
    }
    return answer_health(board, body);
}

static void write_header(FILE *body, const char *name, const char *type, const char *help)
{
    fprintf(body, "# HELP earshot_%s %s\n# TYPE earshot_%s %s\n", name, help, name, type);
}

static void write_metric(FILE *body, const char *name, const char *type, double value, const char *help)
{
    write_header(body, name, type, help);
    fprintf(body, "earshot_%s %.15g\n", name, value);
}

#define COUNTER(name, value, help) write_metric(body, name "_total", "counter", (double)(value), help)
#define GAUGE(name, value, help) write_metric(body, name, "gauge", (double)(value), help)

static void write_by_reason(FILE *body, const char *name, const uint64_t *counts, const char *help)
{
    static const char *const REASONS[COUNTED_STATUSES] = {
#define X(number, reason, text) [number] = #reason,
        EARSHOT_STATUSES(X)
#undef X
    };
    write_header(body, name, "counter", help);
    for (int reason = 0; reason < COUNTED_STATUSES; reason++) {
        if (counts[reason]) {
            fprintf(body, "earshot_%s{reason=\"", name);
            for (const char *letter = REASONS[reason]; *letter; letter++) {
                fputc(tolower(*letter), body);
            }
            fprintf(body, "\"} %" PRIu64 "\n", counts[reason]);
        }
    }
}

static void write_load(FILE *body, const Status *status)
{
    write_header(body, "tick_phase_seconds_total", "counter", "Time spent in each phase of a tick.");
    for (uint32_t phase = 0; phase < TICK_PHASE_COUNT; phase++) {
        fprintf(body, "earshot_tick_phase_seconds_total{phase=\"%s\"} %.9g\n", tick_phase_name(phase),
                status->phases_s[phase]);
    }
    GAUGE("strain", status->strain, "How much work is being shed, from 0 to 5.");
    write_header(body, "shed_total", "counter", "Work that was left undone.");
#define X(name, count) fprintf(body, "earshot_shed_total{kind=\"" #name "\"} %" PRIu64 "\n", status->count);
    SHED_KINDS(X)
#undef X
    size_t resident_bytes = 0;
    if (uv_resident_set_memory(&resident_bytes) == 0) {
        fprintf(body,
                "# HELP process_resident_memory_bytes Resident memory size in bytes.\n"
                "# TYPE process_resident_memory_bytes gauge\nprocess_resident_memory_bytes %zu\n",
                resident_bytes);
    }
}

static unsigned answer_metrics(void *board, FILE *body)
{
    Status status = read_board(board);
    COUNTER("ticks", status.ticks, "Ticks run.");
    COUNTER("late_ticks", status.late_ticks, "Ticks that finished after the next was due.");
    COUNTER("tick_work_seconds", status.tick_work_s, "Time spent receiving, simulating and sending.");
    write_load(body, &status);
    COUNTER("sounds", status.sim.sounds, "Sounds made.");
    COUNTER("paths", status.sim.paths, "Acoustic paths found.");
    COUNTER("sight_rays", status.sim.sight_rays, "Rays cast for NPCs' sight.");

    GAUGE("clients", status.match.clients, "Clients connected.");
#define X(name, help) COUNTER(#name, status.match.name, help);
    MATCH_COUNTS(X)
#undef X
    write_by_reason(body, "refusals_total", status.match.refusals, "Connections that the server ended.");
    write_by_reason(body, "rejections_total", status.match.rejections, "Commands that the server declined.");

    const TransportCounts *udp = &status.transport;
    COUNTER("received_datagrams", udp->datagrams_received, "UDP datagrams received.");
    COUNTER("sent_datagrams", udp->datagrams_sent, "UDP datagrams sent.");
    COUNTER("received_bytes", udp->bytes_received, "UDP payload received.");
    COUNTER("sent_bytes", udp->bytes_sent, "UDP payload sent.");
    COUNTER("stray_datagrams", udp->stray_datagrams, "Datagrams that belonged to no connection and asked for none.");
    COUNTER("cut_datagrams", udp->cut_datagrams, "Datagrams cut short where they asked for too much memory or work.");
    COUNTER("socket_drops", udp->socket_drops, "Datagrams that the system dropped for want of buffer space.");
    COUNTER("socket_errors", udp->socket_errors, "Failed socket calls, and datagrams that were too long.");
    COUNTER("half_open_connections", udp->half_open_swept, "Connections that never finished opening or closing.");
    GAUGE("receive_buffer_bytes", udp->receive_buffer_bytes, "What the system granted; see net.core.rmem_max.");
    return HTTP_OK;
}

const HttpRoute STATUS_ROUTES[] = {
    {"/healthz", NULL, answer_health},
    {"/readyz", NULL, answer_readiness},
    {"/metrics", "text/plain; version=0.0.4; charset=utf-8", answer_metrics},
    {0},
};
