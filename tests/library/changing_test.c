// A level that changes inside a game's own process.
#include "game.h"

// The bake is under way, or has just ended: either way nothing may be left behind.
TEST(a_server_that_is_destroyed_during_a_bake_gives_all_its_memory_back)
{
    for (int ticks_baking = 1; ticks_baking < 6; ticks_baking += 2) {
        CountedHeap heap = {0};
        EarshotLevel *level = rooms_create((EarshotLevelDef){.resize = counted_resize, .user = &heap});
        assert_ok(earshot_level_wait(level, NULL));
        EarshotOptions options = {.role = EARSHOT_ROLE_HOST, .resize = counted_resize, .user = &heap};
        TestGame game = game_join(server_on(level, default_def()), options);
        game_play(&game, 0.2, 1);
        long calls = heap.calls;
        EarshotVolume block = {{8, 1, 4}, .half_m = {0.5F, 1, 1.2F}};
        assert_ok(earshot_set_box(game.client, SIZED(EarshotBox, .id = 1, .volume = block, .material = 1)));
        game_play(&game, 0.2 + ticks_baking / 30.0, 1);
        game_end(&game);
        assert_true(heap.calls > calls);
        assert_int_equal(heap.blocks, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_server_that_is_destroyed_during_a_bake_gives_all_its_memory_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
