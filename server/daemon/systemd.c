#include "systemd.h"

#include "os/async_writer.h"
#include "os/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#include <systemd/sd-daemon.h>
#else
#define sd_notifyf(unset, format, size, text) ((void)(size), (void)(text))
#define sd_watchdog_enabled(...) 0
#endif

#define LONGEST_SILENCE_S 1.0
#define REPORTS_PER_WATCHDOG 4

// A bake or a drain that is still going on is not to be cut short by the unit's timeouts.
#define MORE_TIME "EXTEND_TIMEOUT_USEC=10000000\n"

static const char *const NEWS[] = {
    [SERVER_LOADING] = MORE_TIME, [SERVER_RUNNING] = "READY=1\n",
    [SERVER_RESETTING] = "",      [SERVER_DRAINING] = ("STOPPING=1\n" MORE_TIME),
    [SERVER_ENDED] = "",
};

static void notify(const char *text, size_t size)
{
    sd_notifyf(false, "%.*s", (int)size, text);
}

// sd_notify() waits while the manager's queue is full, and a tick must not.
static AsyncWriter notifier = {.write = notify};

Systemd systemd_open(void)
{
    uint64_t watchdog_us = 0;
    double every_s =
        sd_watchdog_enabled(false, &watchdog_us) > 0 ? (double)watchdog_us * 1e-6 / REPORTS_PER_WATCHDOG : INFINITY;
    Systemd systemd = {.is_present = getenv("NOTIFY_SOCKET") != NULL, .every_s = fmin(every_s, LONGEST_SILENCE_S)};
    if (systemd.is_present) {
        async_writer_start(&notifier);
    }
    return systemd;
}

void systemd_close(void)
{
    async_writer_stop(&notifier);
}

// Each report says everything, so one that is lost does no harm.
void systemd_report(Systemd *systemd, const Status *status)
{
    if (!systemd->is_present || (status->state == systemd->told && clock_steady_s() < systemd->next_s)) {
        return;
    }
    systemd->told = status->state;
    systemd->next_s = clock_steady_s() + systemd->every_s;
    char message[256];
    snprintf(message, sizeof message, "%s%sSTATUS=%s, %u connected\n", NEWS[status->state],
             status_ailment(status) ? "" : "WATCHDOG=1\n", SERVER_STATE_NAMES[status->state],
             status->counts.match.clients);
    async_writer_push(&notifier, message, strlen(message));
}

void systemd_report_stopping(void)
{
    async_writer_push(&notifier, "STOPPING=1\n", strlen("STOPPING=1\n"));
}
