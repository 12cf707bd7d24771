// The bots' connections: each a real SDK client on a socket of its own. A line poller says which of them have mail, so
// that no time goes on the others.
#pragma once

#include "crowd/crowd.h"

typedef struct LinePoller LinePoller;

typedef struct BotLine {
    LinePoller *board;
    EarshotClient *client; // null while it is closed
    Proxy *proxy;          // null on a perfect network
    bool is_up;
    bool was_read; // since its last frame
    double opened_s, heard_s;
    double frame_s; // its latest frame's time, which is the only clock that the SDK is given
    double counted_s;
    uint64_t bytes_received, bytes_sent; // by then
} BotLine;

// Lines are numbered below `line_count`. Null where socket_set_create() fails.
LinePoller *line_poller_create(struct sockaddr_in server, Connector connector, Faults faults, uint64_t seed,
                               uint32_t line_count);
void line_poller_destroy(LinePoller *board);
BotLine *line_poller_line(LinePoller *board, uint32_t number);

// Starts to connect. After a failure the line is closed.
EarshotStatus line_poller_open(LinePoller *board, uint32_t number, const EarshotOptions *options, const char *token,
                               double now_s);
// The numbers of the lines that have mail. They last until the next call.
const IdArray *line_poller_poll(LinePoller *board, double now_s);

// Says goodbye. Harmless on a line that is closed.
void line_close(BotLine *line);
// Whether the server has said nothing on it for that long.
bool line_is_silent(BotLine *line, double seconds);
// Adds its traffic since it was last counted. With a null period, that is left out.
void line_count_traffic(BotLine *line, Period *period, double now_s);
