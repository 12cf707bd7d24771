#include "metrics.h"

#include "library/status_names.h"
#include "log.h"
#include "match/shed.h"
#include "os/clock.h"

#include <inttypes.h>
#include <uv.h>

static void write_header(FILE *out, const char *name, const char *type, const char *help)
{
    fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void write_metric(FILE *out, const char *name, const char *type, double value, const char *help)
{
    write_header(out, name, type, help);
    fprintf(out, "%s %.15g\n", name, value);
}

#define COUNTER(name, value, help) write_metric(out, "earshot_" name "_total", "counter", (double)(value), help)
#define GAUGE(name, value, help) write_metric(out, "earshot_" name, "gauge", (double)(value), help)

static void write_process(FILE *out, const Status *status)
{
    write_header(out, "earshot_build_info", "gauge", "The server's version.");
    fputs("earshot_build_info{version=\"" EARSHOT_VERSION_TEXT "\"} 1\n", out);
    write_header(out, "earshot_state", "gauge", "1 for the state that the server is in.");
    for (ServerState state = 0; SERVER_STATE_NAMES[state]; state++) {
        fprintf(out, "earshot_state{state=\"%s\"} %d\n", SERVER_STATE_NAMES[state], state == status->state);
    }
    COUNTER("log_lines_left_out", log_lines_left_out(),
            "Lines that a rate limit or a stalled reader kept from the log.");
    COUNTER("recording_failures", status->counts.recording_failures,
            "Recordings that could not start, or ended early.");

    write_metric(out, "process_start_time_seconds", "gauge", (double)status->started_unix_s,
                 "Start time of the process since the Unix epoch.");
    write_metric(out, "process_cpu_seconds_total", "counter", clock_process_cpu_s(), "User and system CPU time spent.");
    size_t resident_bytes = 0;
    if (uv_resident_set_memory(&resident_bytes) == 0) {
        write_metric(out, "process_resident_memory_bytes", "gauge", (double)resident_bytes, "Resident memory size.");
    }
}

static void write_tick_durations(FILE *out, const Status *status)
{
    write_header(out, "earshot_tick_duration_seconds", "histogram",
                 "Time that a tick spent receiving, simulating and sending.");
    for (uint32_t bucket = 0; bucket < TICK_BUCKETS; bucket++) {
        fprintf(out, "earshot_tick_duration_seconds_bucket{le=\"%g\"} %" PRIu64 "\n", TICK_BUCKET_LIMITS_S[bucket],
                status->counts.ticks_within[bucket]);
    }
    fprintf(out, "earshot_tick_duration_seconds_bucket{le=\"+Inf\"} %" PRIu64 "\n", status->counts.ticks);
    fprintf(out, "earshot_tick_duration_seconds_sum %.15g\n", status->counts.tick_work_s);
    fprintf(out, "earshot_tick_duration_seconds_count %" PRIu64 "\n", status->counts.ticks);
}

static void write_ticks(FILE *out, const Status *status)
{
    GAUGE("tick_period_seconds", 1.0 / status->tick_hz, "Time from one tick to the next.");
    COUNTER("ticks", status->counts.ticks, "Ticks run.");
    COUNTER("late_ticks", status->counts.late_ticks, "Ticks that finished after the next was due.");
    COUNTER("skipped_ticks", status->counts.skipped_ticks,
            "Ticks that were never run, because the server was too far behind.");
    write_tick_durations(out, status);
    write_header(out, "earshot_tick_phase_seconds_total", "counter", "Time spent in each phase of a tick.");
    for (uint32_t phase = 0; phase < TICK_PHASE_COUNT; phase++) {
        fprintf(out, "earshot_tick_phase_seconds_total{phase=\"%s\"} %.15g\n", tick_phase_name(phase),
                status->counts.phases_s[phase]);
    }
}

static void write_work(FILE *out, const Status *status)
{
    COUNTER("sounds", status->counts.sim.sounds, "Sounds made.");
    COUNTER("paths", status->counts.sim.paths, "Acoustic paths found.");
    COUNTER("sight_rays", status->counts.sim.sight_rays, "Rays cast for NPCs' sight.");
    GAUGE("strain", status->counts.strain, "How much work is being shed, from 0 to 5.");
    write_header(out, "earshot_shed_total", "counter", "Work that was left undone.");
#define X(name, count) fprintf(out, "earshot_shed_total{kind=\"" #name "\"} %" PRIu64 "\n", status->counts.count);
    SHED_KINDS(X)
#undef X
}

// The usual reasons are there from the start, since rate() misses the step with which a series appears.
static void write_by_reason(FILE *out, const char *name, const uint64_t *counts, EarshotStatus first_usual,
                            EarshotStatus usual_limit, const char *help)
{
    write_header(out, name, "counter", help);
    for (EarshotStatus reason = 0; reason < COUNTED_STATUSES; reason++) {
        StatusName label = status_name(reason);
        bool is_usual = *label.text && reason >= first_usual && reason < usual_limit;
        if (is_usual || counts[reason]) {
            fprintf(out, "%s{reason=\"%s\"} %" PRIu64 "\n", name, label.text, counts[reason]);
        }
    }
}

static void write_clients(FILE *out, const Status *status)
{
    const MatchCounts *counts = &status->counts.match;
    GAUGE("clients", counts->clients, "Clients connected.");
    GAUGE("players", counts->players, "Clients connected as players.");
    GAUGE("hosted_players", counts->hosted_players, "Players that hosts have spawned.");
    GAUGE("hosts", counts->hosts, "Clients connected as hosts.");
    GAUGE("max_clients", status->max_clients, "Clients that may be connected at a time.");
#define X(name, help) COUNTER(#name, counts->name, help);
    MATCH_COUNTS(X)
#undef X
    write_by_reason(out, "earshot_refusals_total", counts->refusals, EARSHOT_WRONG_REVISION, EARSHOT_BEYOND_ROLE,
                    "Connections that the server ended.");
    write_by_reason(out, "earshot_rejections_total", counts->rejections, EARSHOT_BEYOND_ROLE, COUNTED_STATUSES,
                    "Commands that the server declined.");
}

static void write_network(FILE *out, const TransportCounts *udp)
{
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
}

void metrics_write(FILE *out, const Status *status)
{
    write_process(out, status);
    write_ticks(out, status);
    write_work(out, status);
    write_clients(out, status);
    write_network(out, &status->counts.transport);
}
