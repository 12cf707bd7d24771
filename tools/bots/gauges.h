// Reads the server's /metrics a few times a second, without ever making the bots wait.
#pragma once

#include "http/client.h"

#include <stdint.h>
#include <uv.h>

typedef struct Gauges {
    double memory_mb, shed; // the latest, or NaN
    double answered_s;      // when those were read; 0 for never

    HttpClient *client; // null without a port
    char url[48];
    bool is_waiting;
    double asked_s;
} Gauges;

Gauges gauges_create(struct sockaddr_in server, uint16_t http_port);
void gauges_free(Gauges *gauges);
// Call it often.
void gauges_update(Gauges *gauges, double now_s);
