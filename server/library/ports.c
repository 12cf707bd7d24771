// The ways in to a server: UDP, the peers, and HTTP.
#include "library/state.h"

#include "http/address.h"

enum {
    PUBLIC_PER_ADDRESS = 32,
};

// ---- From the match ----

static MessageSink sink_of(EarshotServer *server, uint32_t connection)
{
    return connection < server->peers.first_connection ? transport_sink(server->transport) : peers_sink(&server->peers);
}

static void sink_send(void *server, uint32_t connection, Channel channel, Reader message)
{
    MessageSink sink = sink_of(server, connection);
    sink.send(sink.user, connection, channel, message);
}

static size_t sink_backlog(void *server, uint32_t connection)
{
    MessageSink sink = sink_of(server, connection);
    return sink.backlog_bytes(sink.user, connection);
}

static void sink_close(void *server, uint32_t connection, uint32_t reason)
{
    MessageSink sink = sink_of(server, connection);
    sink.close(sink.user, connection, reason);
}

MessageSink ports_sink(EarshotServer *server)
{
    return (MessageSink){server, sink_send, sink_backlog, sink_close};
}

void ports_drain(EarshotServer *server)
{
    if (server->transport) {
        transport_drain(server->transport);
    }
    peers_drain(&server->peers);
}

void ports_flush(EarshotServer *server)
{
    if (server->transport) {
        transport_flush(server->transport);
    }
}

PeerAddress ports_address(const EarshotServer *server, uint32_t connection)
{
    return connection < server->peers.first_connection ? transport_address(server->transport, connection)
                                                       : peers_address(&server->peers, connection);
}

// ---- UDP ----

static void on_connected(void *match, uint32_t connection, size_t max_message_size)
{
    match_connect(match, connection, max_message_size);
}

static void on_received(void *match, uint32_t connection, Channel channel, Reader message)
{
    match_receive(match, connection, channel, message);
}

static void on_expected(void *match, const uint32_t *connections, uint32_t count)
{
    match_expect(match, connections, count);
}

static void on_disconnected(void *match, uint32_t connection, uint32_t reason)
{
    match_disconnect(match, connection, reason == EARSHOT_LEFT);
}

bool server_listen(EarshotServer *server, uint32_t ipv4, uint16_t port, Error *error)
{
    USE_MEMORY(&server->level->memory);
    TransportOptions udp = {ipv4, port, server->peers.first_connection, .max_per_address = server->def.max_per_address};
    if (!udp.max_per_address) {
        udp.max_per_address = ipv4_is_loopback(ipv4) ? udp.max_connections : PUBLIC_PER_ADDRESS;
    }
    TransportHandler handler = {server->match, on_connected, on_received, on_disconnected, on_expected};
    server->transport = transport_create(&udp, handler, error);
    return server->transport;
}

EarshotStatus earshot_server_listen(EarshotServer *server, const char *address, uint16_t port, EarshotReason *reason)
{
    if (!server) {
        return call_end(EARSHOT_INVALID_ARGUMENT, NULL, reason);
    }
    Error error;
    uint32_t ipv4;
    if (server->transport) {
        error_set(&error, "the server already listens, on port %u", transport_port(server->transport));
        return call_end(EARSHOT_WRONG_STATE, &error, reason);
    }
    address = address ? address : "127.0.0.1";
    if (!ipv4_to_listen_on(address, &ipv4, &error)) {
        error_set(&error, "a server listens on an IPv4 address such as 0.0.0.0, not \"%s\"", address);
        return call_end(EARSHOT_BAD_ADDRESS, &error, reason);
    }
    return call_end(server_listen(server, ipv4, port, &error) ? EARSHOT_OK : EARSHOT_SYSTEM_ERROR, &error, reason);
}

void server_set_keys(EarshotServer *server, const Keyring *keys)
{
    match_set_keys(server->match, keys);
}

EarshotStatus earshot_server_set_keys(EarshotServer *server, const char *keys, EarshotReason *reason)
{
    if (!server || !keys) {
        return call_end(EARSHOT_INVALID_ARGUMENT, NULL, reason);
    }
    Keyring keyring;
    uint32_t line;
    Error error;
    const char *problem = keyring_parse(keys, &keyring, &line);
    if (problem) {
        error_set(&error, "line %u of the keys: %s", line, problem);
    } else {
        server_set_keys(server, &keyring);
    }
    crypto_wipe(&keyring, sizeof keyring);
    return call_end(problem ? EARSHOT_BAD_DATA : EARSHOT_OK, &error, reason);
}

// ---- HTTP ----

static HttpStatus answer_as_inspector(void *user, const HttpRequest *request, HttpAnswer *answer)
{
    EarshotServer *server = user;
    USE_MEMORY(&server->level->memory);
    return inspector_answer(server->inspector, request, answer);
}

bool server_open_http(EarshotServer *server, uint32_t ipv4, uint16_t port, const HttpRoute *routes, void *routes_user,
                      Error *error)
{
    USE_MEMORY(&server->level->memory);
    server->http = http_start(ipv4, port, &(HttpSite){routes, routes_user, answer_as_inspector, server}, error);
    return server->http;
}

EarshotStatus earshot_server_open_inspector(EarshotServer *server, uint16_t port, EarshotReason *reason)
{
    static const HttpRoute NO_ROUTES[] = {{0}};
    if (!server) {
        return call_end(EARSHOT_INVALID_ARGUMENT, NULL, reason);
    }
    Error error;
    if (server->http) {
        error_set(&error, "the inspector is already open, on port %u", http_port(server->http));
        return call_end(EARSHOT_WRONG_STATE, &error, reason);
    }
    if (!server_open_http(server, htonl(INADDR_LOOPBACK), port, NO_ROUTES, NULL, &error)) {
        return call_end(EARSHOT_SYSTEM_ERROR, &error, reason);
    }
    log_to(server->log, LOG_INFO, "inspector", NO_FIELDS, "the inspector is at http://127.0.0.1:%u/",
           http_port(server->http));
    return call_end(EARSHOT_OK, NULL, reason);
}
