#include "http/local_request.h"

#include "base/memory.h"

#include <errno.h>
#include <netinet/in.h>
#include <poll.h>
#include <string.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum {
    PATIENCE_S = 1,
    MOST_ANSWER_BYTES = 2 << 20, // more than Kubernetes allows an object
    READ_BYTES = 4096,
};

typedef struct Exchange {
    int socket, timer;
    ARRAY(char) answer;
} Exchange;

// These three leave the cause of a failure in errno.
static bool await(const Exchange *exchange, short event)
{
    struct pollfd watched[] = {{exchange->socket, .events = event}, {exchange->timer, .events = POLLIN}};
    while (poll(watched, 2, -1) < 0) {
        if (errno != EINTR) {
            return false;
        }
    }
    errno = ETIMEDOUT;
    return !watched[1].revents;
}

static bool send_request(const Exchange *exchange, uint16_t port, const char *method, const char *path,
                         const char *json)
{
    struct sockaddr_in to = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    bool is_connecting = connect(exchange->socket, (struct sockaddr *)&to, sizeof to) == 0 || errno == EINPROGRESS;
    // A request is far smaller than a new socket's buffer.
    return is_connecting && await(exchange, POLLOUT) &&
           dprintf(exchange->socket,
                   "%s %s HTTP/1.0\r\nHost: localhost:%u\r\nContent-Type: application/json\r\nContent-Length: "
                   "%zu\r\n\r\n%s",
                   method, path, port, strlen(json), json) > 0;
}

static bool receive_answer(Exchange *exchange)
{
    while (await(exchange, POLLIN)) {
        ARRAY_RESERVE(&exchange->answer, (size_t)exchange->answer.count + READ_BYTES + 1);
        ssize_t size = read(exchange->socket, exchange->answer.items + exchange->answer.count, READ_BYTES);
        if (size < 0) {
            return false;
        }
        exchange->answer.count += (uint32_t)size;
        exchange->answer.items[exchange->answer.count] = '\0';
        if (size == 0 || exchange->answer.count > MOST_ANSWER_BYTES) {
            errno = EMSGSIZE;
            return size == 0;
        }
    }
    return false;
}

static unsigned read_answer(const char *answer, Arena *arena, const char **body, Error *error)
{
    static const char HEAD_END[] = "\r\n\r\n";
    const char *head_end = strstr(answer, HEAD_END);
    bool is_http = head_end && strncmp(answer, "HTTP/1.", strlen("HTTP/1.")) == 0;
    unsigned long status = is_http ? strtoul(answer + strlen("HTTP/1.1"), NULL, 10) : 0;
    if (status < 100 || status > 599) {
        error_set(error, "its answer is not HTTP");
        return 0;
    }
    if (arena) {
        const char *text = head_end + strlen(HEAD_END);
        *body = arena_copy_text(arena, text, strlen(text));
    }
    return (unsigned)status;
}

static void close_if_open(int descriptor)
{
    if (descriptor >= 0) {
        close(descriptor);
    }
}

unsigned local_request(uint16_t port, const char *method, const char *path, const char *json, Arena *arena,
                       const char **body, Error *error)
{
    Exchange exchange = {.socket = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0),
                         .timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC)};
    bool is_answered =
        exchange.socket >= 0 && exchange.timer >= 0 &&
        timerfd_settime(exchange.timer, 0, &(struct itimerspec){.it_value.tv_sec = PATIENCE_S}, NULL) == 0 &&
        send_request(&exchange, port, method, path, json ? json : "") && receive_answer(&exchange);
    if (!is_answered) {
        error_set(error, "%s", strerror(errno));
    }
    unsigned status = is_answered ? read_answer(exchange.answer.items, arena, body, error) : 0;
    close_if_open(exchange.socket);
    close_if_open(exchange.timer);
    ARRAY_FREE(&exchange.answer);
    return status;
}
