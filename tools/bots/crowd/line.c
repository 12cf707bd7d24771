#include "crowd/line.h"

#include "client_transport.h"

struct LinePoller {
    Network network;
    Connector connector;
    SocketSet *sockets; // a slot for each line, and after those one for each line's proxy
    uint32_t line_count;
    BotLine *lines;
    IdArray with_mail;
};

LinePoller *line_poller_create(struct sockaddr_in server, Connector connector, Faults faults, uint64_t seed,
                               uint32_t line_count)
{
    SocketSet *sockets = socket_set_create(2 * line_count);
    if (!sockets) {
        return NULL;
    }
    LinePoller *board = NEW(LinePoller);
    *board = (LinePoller){.network = {server, faults, .random = random_stream(seed, UINT64_MAX)},
                          .connector = connector,
                          .sockets = sockets,
                          .line_count = line_count,
                          .lines = NEW_ARRAY(BotLine, line_count)};
    return board;
}

void line_poller_destroy(LinePoller *board)
{
    for (uint32_t i = 0; i < board->line_count; i++) {
        line_close(&board->lines[i]);
    }
    network_free(&board->network);
    socket_set_destroy(board->sockets);
    ARRAY_FREE(&board->with_mail);
    free(board->lines);
    free(board);
}

BotLine *line_poller_line(LinePoller *board, uint32_t number)
{
    return &board->lines[number];
}

static EarshotStatus dial(LinePoller *board, uint32_t number, const char *token)
{
    BotLine *line = &board->lines[number];
    if (board->connector.connect) {
        return board->connector.connect(board->connector.user, line->client, token);
    }
    char host[INET_ADDRSTRLEN] = "127.0.0.1";
    uint16_t port = ntohs(board->network.server.sin_port);
    if (faults_are_any(&board->network.faults)) {
        line->proxy = proxy_open(&board->network);
        if (!line->proxy ||
            !socket_set_add(board->sockets, board->line_count + number, proxy_socket(line->proxy), false)) {
            return EARSHOT_SYSTEM_ERROR;
        }
        port = proxy_port(line->proxy);
    } else {
        inet_ntop(AF_INET, &board->network.server.sin_addr, host, sizeof host);
    }
    ClientTransport transport;
    EarshotStatus status = udp_transport_create((Allocator){0}, host, port, &transport);
    status = status == EARSHOT_OK ? client_connect_through(line->client, transport, token) : status;
    if (status != EARSHOT_OK) {
        return status;
    }
    // What a read leaves, the next frame takes.
    return socket_set_add(board->sockets, number, (Socket)udp_transport_socket(transport), true) ? EARSHOT_OK
                                                                                                 : EARSHOT_SYSTEM_ERROR;
}

EarshotStatus line_poller_open(LinePoller *board, uint32_t number, const EarshotOptions *options, const char *token,
                               double now_s)
{
    BotLine *line = &board->lines[number];
    line->board = board;
    line->opened_s = line->frame_s = now_s;
    EarshotStatus status = earshot_create(options, &line->client);
    status = status == EARSHOT_OK ? dial(board, number, token) : status;
    if (status != EARSHOT_OK) {
        line_close(line);
    }
    return status;
}

static void collect_mail(LinePoller *board, double now_s)
{
    const IdArray *ready = socket_set_poll(board->sockets);
    for (uint32_t i = 0; i < ready->count; i++) {
        uint32_t slot = ready->items[i];
        if (slot >= board->line_count) {
            proxy_receive(board->lines[slot - board->line_count].proxy, now_s);
        } else {
            ARRAY_PUSH(&board->with_mail, slot);
        }
    }
}

const IdArray *line_poller_poll(LinePoller *board, double now_s)
{
    board->with_mail.count = 0;
    collect_mail(board, now_s);
    // A connector's lines have no socket to watch.
    for (uint32_t number = 0; board->connector.connect && number < board->line_count; number++) {
        ARRAY_PUSH(&board->with_mail, number);
    }
    if (board->network.in_flight.count) {
        network_deliver(&board->network, now_s);
        collect_mail(board, now_s);
    }
    return &board->with_mail;
}

void line_close(BotLine *line)
{
    const LinePoller *board = line->board;
    if (board) {
        uint32_t number = (uint32_t)(line - board->lines);
        socket_set_forget(board->sockets, number);
        socket_set_forget(board->sockets, board->line_count + number);
    }
    earshot_destroy(line->client);
    proxy_close(line->proxy);
    *line = (BotLine){0};
}

// Asking the SDK is dear, so its answer is kept for as long as it settles the matter.
bool line_is_silent(BotLine *line, double seconds)
{
    EarshotConnection connection = {.size = sizeof connection};
    if (line->frame_s - line->heard_s > seconds && earshot_get_connection(line->client, &connection) == EARSHOT_OK) {
        line->heard_s = line->frame_s - connection.silent_s;
    }
    return line->frame_s - line->heard_s > seconds;
}

void line_count_traffic(BotLine *line, Period *period, double now_s)
{
    EarshotConnection connection = {.size = sizeof connection};
    if (!line->is_up || earshot_get_connection(line->client, &connection) != EARSHOT_OK) {
        return;
    }
    if (period) {
        period->bytes_received += (double)(connection.bytes_received - line->bytes_received);
        period->bytes_sent += (double)(connection.bytes_sent - line->bytes_sent);
        period->connected_s += now_s - line->counted_s;
    }
    line->bytes_received = connection.bytes_received;
    line->bytes_sent = connection.bytes_sent;
    line->counted_s = now_s;
}
