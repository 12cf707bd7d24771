#include "http/http.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "http/address.h"
#include "os/files.h"
#include "os/memory_stream.h"
#include "os/sockets.h"

#include <microhttpd.h>
#include <string.h>
#include <strings.h>

#define PLAIN_TEXT "text/plain; charset=utf-8"

enum {
    MAX_CONNECTIONS = 256,
    MAX_CONNECTIONS_PER_ADDRESS = 128, // so that no one address can crowd out a health check
    IDLE_LIMIT_S = 5,
};

struct Http {
    struct MHD_Daemon *daemon;
    HttpSite site;
    uint16_t port;
};

// On every answer. A page may use this server's own files, and nothing else may use the page or the files.
static const HttpPair PRECAUTIONS[] = {
    {"Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
                                "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
                                "require-trusted-types-for 'script'"},
    {"X-Content-Type-Options", "nosniff"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"Cache-Control", "no-store"},
};

typedef ARRAY(HttpPair) PairArray;

const char *http_value(const HttpPair *pairs, const char *name)
{
    while (pairs->name && strcasecmp(pairs->name, name) != 0) {
        pairs++;
    }
    return pairs->value;
}

static enum MHD_Result add_pair(void *pairs, enum MHD_ValueKind kind, const char *name, const char *value)
{
    (void)kind;
    ARRAY_PUSH((PairArray *)pairs, (HttpPair){name, value ? value : ""});
    return MHD_YES;
}

// Release with free().
static HttpPair *pairs_of(struct MHD_Connection *connection, enum MHD_ValueKind kind)
{
    PairArray pairs = {0};
    MHD_get_connection_values(connection, kind, add_pair, &pairs);
    ARRAY_PUSH(&pairs, (HttpPair){0});
    return pairs.items;
}

static bool is_from_loopback(struct MHD_Connection *connection)
{
    const union MHD_ConnectionInfo *info = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS);
    const struct sockaddr_in *peer = info ? (const struct sockaddr_in *)info->client_addr : NULL;
    return peer && peer->sin_family == AF_INET && ipv4_is_loopback(peer->sin_addr.s_addr);
}

static HttpStatus ask_site(const HttpSite *site, struct MHD_Connection *connection, const char *path, bool is_post,
                           HttpAnswer *answer)
{
    char *password = NULL;
    char *user_name = MHD_basic_auth_get_username_password(connection, &password);
    HttpPair *headers = pairs_of(connection, MHD_HEADER_KIND);
    HttpPair *parameters = pairs_of(connection, MHD_GET_ARGUMENT_KIND);
    HttpRequest request = {path, is_post, is_from_loopback(connection), password, headers, parameters};
    HttpStatus status = site->answer(site->user, &request, answer);
    free(parameters);
    free(headers);
    MHD_free(user_name);
    MHD_free(password);
    return status;
}

static HttpStatus write_answer(const HttpSite *site, struct MHD_Connection *connection, const char *method,
                               const char *path, HttpAnswer *answer)
{
    const HttpRoute *route = site->routes;
    while (route->path && strcmp(route->path, path) != 0) {
        route++;
    }
    bool is_post = !route->path && strcmp(method, MHD_HTTP_METHOD_POST) == 0;
    if (!is_post && strcmp(method, MHD_HTTP_METHOD_GET) != 0 && strcmp(method, MHD_HTTP_METHOD_HEAD) != 0) {
        fputs("that method is not allowed here\n", answer->body);
        return HTTP_WRONG_METHOD;
    }
    answer->content_type = route->content_type;
    return route->path ? route->answer(site->routes_user, answer->body)
                       : ask_site(site, connection, path, is_post, answer);
}

static void add_headers(struct MHD_Response *response, HttpStatus status, const char *content_type)
{
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, content_type ? content_type : PLAIN_TEXT);
    for (size_t i = 0; i < COUNT_OF(PRECAUTIONS); i++) {
        MHD_add_response_header(response, PRECAUTIONS[i].name, PRECAUTIONS[i].value);
    }
    if (status == HTTP_UNAUTHORIZED) {
        MHD_add_response_header(response, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Basic realm=\"Earshot\", charset=UTF-8");
    } else if (status == HTTP_WRONG_METHOD) {
        MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
    }
}

static bool has_body(struct MHD_Connection *connection)
{
    const char *length = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_CONTENT_LENGTH);
    return (length && strcmp(length, "0") != 0) ||
           MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_TRANSFER_ENCODING);
}

static enum MHD_Result on_request(void *user, struct MHD_Connection *connection, const char *path, const char *method,
                                  const char *version, const char *upload, size_t *upload_size, void **state)
{
    (void)version, (void)upload, (void)upload_size;
    // To answer at the first call closes the connection, which is right only where a body would have to be read.
    if (!*state && !has_body(connection)) {
        *state = user;
        return MHD_YES;
    }
    MemoryStream body;
    if (!memory_stream_open(&body)) {
        return MHD_NO;
    }
    HttpAnswer answer = {.body = body.file};
    HttpStatus status = write_answer(&((const Http *)user)->site, connection, method, path, &answer);
    if (!memory_stream_close(&body)) {
        return MHD_NO;
    }
    struct MHD_Response *response = MHD_create_response_from_buffer(body.size, body.bytes, MHD_RESPMEM_MUST_FREE);
    if (!response) {
        (free)(body.bytes);
        return MHD_NO;
    }
    add_headers(response, status, answer.content_type);
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

// libmicrohttpd could open the socket itself, but would not say why it failed.
static bool listen_on(uint32_t ipv4, uint16_t *port, Socket *listener, Error *error)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(*port), .sin_addr.s_addr = ipv4};
    int failure = socket_open_bound(SOCK_STREAM, &address, listener);
    if (!failure && listen(*listener, MAX_CONNECTIONS) != 0) {
        failure = socket_last_failure();
        socket_close(*listener);
    }
    if (failure == UV_EADDRINUSE) {
        return FAIL_FULL(error, "TCP port %u is already in use", *port);
    }
    *port = ntohs(address.sin_port);
    return !failure || FAIL(error, "cannot listen on TCP port %u: %s", *port, os_error_text(failure));
}

Http *http_start(uint32_t ipv4, uint16_t port, const HttpSite *site, Error *error)
{
    Socket listener;
    if (!listen_on(ipv4, &port, &listener, error)) {
        return NULL;
    }
    Http *http = NEW(Http);
    *http = (Http){.site = *site, .port = port};
    unsigned flags = MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC;
    http->daemon = MHD_start_daemon(flags, 0, NULL, NULL, on_request, http, MHD_OPTION_LISTEN_SOCKET, listener,
                                    MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS,
                                    MHD_OPTION_PER_IP_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS_PER_ADDRESS,
                                    MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_LIMIT_S, MHD_OPTION_END);
    if (!http->daemon) {
        error_set(error, "cannot start the HTTP server on TCP port %u", port);
        free(http);
        return NULL;
    }
    return http;
}

void http_stop(Http *http)
{
    if (http) {
        MHD_stop_daemon(http->daemon);
        free(http);
    }
}

uint16_t http_port(const Http *http)
{
    return http->port;
}
