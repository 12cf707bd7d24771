// Looking a name up never holds up the game. This program's own resolver stands in for the system's, and hangs.
#include "e2e/programs.h"
#include "network/table.h"

#include <netdb.h>
#include <semaphore.h>
#include <stdatomic.h>

static sem_t may_answer;
static atomic_int asked, answered;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's are reserved
int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints, struct addrinfo **found)
{
    (void)name, (void)service, (void)hints, (void)found;
    asked++;
    sem_wait(&may_answer);
    answered++;
    return EAI_NONAME;
}

static EarshotClient *start_looking(void)
{
    int asked_before = asked;
    EarshotClient *client;
    assert_ok(earshot_create(SIZED(EarshotOptions, .patience_s = 100), &client));
    assert_ok(earshot_connect(client, "server.invalid", EARSHOT_DEFAULT_PORT, NULL));
    AWAIT(asked > asked_before, assert_ok(earshot_update(client, 0)));
    assert_ok(earshot_update(client, 0.1));
    return client;
}

TEST(frames_go_on_while_it_hangs_and_its_failure_is_named)
{
    EarshotClient *client = start_looking();
    EarshotEvent event;
    assert_int_equal(earshot_poll(client, &event), EARSHOT_NOT_FOUND);
    sem_post(&may_answer);
    assert_int_equal(client_await(client, EARSHOT_EVENT_DISCONNECTED).as.ended.reason, EARSHOT_BAD_ADDRESS);
    earshot_destroy(client);
}

TEST(a_client_gives_up_and_is_destroyed_while_it_hangs)
{
    EarshotClient *client = start_looking();
    EarshotEvent event;
    for (int frame = 1; earshot_poll(client, &event) != EARSHOT_OK; frame++) {
        assert_true(frame < 1000);
        assert_ok(earshot_update(client, 0.2 * frame));
    }
    assert_int_equal(event.type, EARSHOT_EVENT_DISCONNECTED);
    earshot_destroy(client);
    assert_true(answered < asked);
    sem_post(&may_answer);
    AWAIT(answered == asked, );
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_go_on_while_it_hangs_and_its_failure_is_named),
        cmocka_unit_test(a_client_gives_up_and_is_destroyed_while_it_hangs),
    };
    sem_init(&may_answer, 0, 0);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
