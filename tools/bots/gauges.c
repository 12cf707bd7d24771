#include "gauges.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INTERVAL_S 0.25
#define PATIENCE_S 3.0

Gauges gauges_create(struct sockaddr_in server, uint16_t http_port)
{
    Gauges gauges = {.memory_mb = NAN, .shed = NAN, .client = http_port ? http_client_create(PATIENCE_S) : NULL};
    snprintf(gauges.url, sizeof gauges.url, "http://%s:%u/metrics", inet_ntoa(server.sin_addr), http_port);
    return gauges;
}

void gauges_free(Gauges *gauges)
{
    if (gauges->client) {
        http_client_destroy(gauges->client);
    }
}

// Over all its labels, or NaN where it is absent. `line_start` is the metric's name after a newline.
static double sum_of_metric(const char *text, const char *line_start)
{
    double sum = NAN;
    while ((text = strstr(text, line_start))) {
        text += strlen(line_start);
        text += *text == '{' ? strcspn(text, "}\n") : 0;
        text += *text == '}';
        double value = *text == ' ' ? strtod(text, NULL) : NAN;
        sum = value >= 0 && value < 1e18 ? fmax(sum, 0) + value : sum;
    }
    return sum;
}

static void take_answer(Gauges *gauges, const char *text, double now_s)
{
    gauges->answered_s = isnan(sum_of_metric(text, "\nearshot_ticks_total")) ? gauges->answered_s : now_s;
    gauges->memory_mb = sum_of_metric(text, "\nprocess_resident_memory_bytes") / 1e6;
    gauges->shed = sum_of_metric(text, "\nearshot_shed_total");
}

void gauges_update(Gauges *gauges, double now_s)
{
    if (gauges->is_waiting) {
        const HttpResponse *response = http_client_poll(gauges->client);
        gauges->is_waiting = !response;
        if (response && response->status) {
            take_answer(gauges, response->body, now_s);
        }
    } else if (gauges->client && now_s - gauges->asked_s >= INTERVAL_S) {
        http_client_send(gauges->client, "GET", gauges->url, NULL);
        gauges->asked_s = now_s;
        gauges->is_waiting = true;
    }
}
