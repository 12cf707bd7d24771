// The wire's building blocks, and the bytes that may never change.
#include "base/random.h"
#include "proto/handshake.h"
#include "proto/mirror.h"
#include "proto/replica.h"
#include "proto/token.h"
#include "support/scratch_files.h"
#include "support/testing.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void assert_hex(const Writer *writer, const char *expected)
{
    char text[2 * MESSAGE_MAX_SIZE + 1] = "";
    for (size_t i = 0; i < writer->size; i++) {
        snprintf(text + 2 * i, 3, "%02x", writer->bytes[i]);
    }
    assert_string_equal(text, expected);
}

#define FRESH_WRITER writer_into((uint8_t[MESSAGE_MAX_SIZE]){0}, MESSAGE_MAX_SIZE)
#define ZERO_KEY_HEX "0000000000000000000000000000000000000000000000000000000000000000"

TEST(hello_and_refusal_are_frozen)
{
    Writer hello = FRESH_WRITER;
    hello_write(&hello, &(Hello){.revisions = {1, 300}, .ticket = reader_of("ab", 2)});
    assert_hex(&hello, "0165617273686f7401ac02" ZERO_KEY_HEX "026162");
    Writer refusal = FRESH_WRITER;
    refusal_write(&refusal, &(Refusal){{2, 3}, EARSHOT_WRONG_REVISION});
    assert_hex(&refusal, "0265617273686f74020328");

    Hello read;
    assert_true(hello_read(reader_of(hello.bytes, hello.size + 5), &read));
    for (size_t size = 0; size < hello.size; size++) {
        assert_false(hello_read(reader_of(hello.bytes, size), &read));
    }
    assert_int_equal(handshake_agree_revision((Revisions){1, 4}, (Revisions){3, 9}), 4);
    assert_int_equal(handshake_agree_revision((Revisions){1, 2}, (Revisions){3, 9}), 0);
}

TEST(the_manuals_examples_are_the_real_bytes)
{
    Writer impact = FRESH_WRITER;
    record_write(&impact, RECORD_IMPACT, &(EarshotImpact){.game_id = 7, .at = {2, 0, -3}, .loudness = EARSHOT_LOUD});
    assert_hex(&impact, "41080007a01f00ef2e03");

    Replica replica;
    replica_init(&replica, (Allocator){0});
    replica_set(&replica, RECORD_POSE, &(EarshotPose){.actor = EARSHOT_SELF, .at = {2, 0, -3}}, 1);
    replica_plan(&replica, &(AckLog){0});
    Writer pose = FRESH_WRITER;
    replica_write(&replica, &pose, 1);
    assert_hex(&pose, "1006022ca01fef2e");
    replica_free(&replica);
}

static void fill_to_the_limit(const Layout *layout, bool high, AnyRecord *record)
{
    memset(record, 0, sizeof *record);
    record->ack.size = layout->struct_size;
    for (const WireField *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        char *at = (char *)record + field->offset;
        if (field->type == FIELD_TEXT || field->type == FIELD_BYTES) {
            memset(at, 'x', high ? field->count - 1U : 0);
        }
        for (uint32_t i = 0; i < field->count && field->type <= FIELD_REAL; i++) {
            float real = (float)(high ? field->max : field->min);
            uint32_t number = high && field->type != FIELD_REAL ? (uint32_t)field->max : 0;
            memcpy(at + 4 * i, field->type == FIELD_REAL ? (void *)&real : (void *)&number, 4);
        }
    }
}

TEST(every_record_survives_the_trip_at_both_ends_of_its_ranges)
{
    for (uint32_t type = 0; type < 2 * RECORD_LIMIT; type++) {
        const RecordInfo *info = record_info(type / 2);
        if (!info) {
            continue;
        }
        AnyRecord sent, received;
        fill_to_the_limit(info->layout, type % 2, &sent);
        assert_null(layout_find_invalid(info->layout, &sent));
        Writer writer = writer_into((uint8_t[512]){0}, 512); // the smallest MTU has room for no more
        assert_true(record_write(&writer, type / 2, &sent));

        Reader reader = reader_of(writer.bytes, writer.size), body;
        uint32_t read_type;
        assert_true(bytes_read_record(&reader, &read_type, &body) && read_type == type / 2 && !reader.size);
        assert_true(layout_read(info->layout, body, &received));
        assert_memory_equal(&sent, &received, info->layout->struct_size);
        assert_true(!info->key_count || layout_number_count(info->layout) <= LAYOUT_MAX_NUMBERS);
    }
}

// So a member that is added to a struct cannot be left off the wire by mistake.
TEST(every_table_covers_its_whole_struct)
{
    for (uint32_t type = 0; type < RECORD_LIMIT; type++) {
        const Layout *layout = record_info(type) ? record_info(type)->layout : NULL;
        bool has_local_fields = type == RECORD_HINT || type == RECORD_OWN_HINT || type == RECORD_SOUND;
        if (!layout || has_local_fields || type == RECORD_DOOR_REMOVED) { // which only names its door
            continue;
        }
        uint32_t bytes = sizeof(uint32_t);
        for (uint32_t i = 0; i < layout->field_count; i++) {
            bytes += layout->fields[i].count * (layout->fields[i].type <= FIELD_REAL ? 4 : 1);
        }
        if (bytes != layout->struct_size) {
            fail_msg("the table of \"%s\" covers %u bytes of %u", record_info(type)->name, bytes, layout->struct_size);
        }
    }
}

TEST(rows_agree_with_a_plain_array)
{
    enum {
        KEYS = 300
    };
    typedef struct Row {
        uint64_t key, value;
    } Row;
    uint64_t model[KEYS] = {0};
    Rows rows = rows_create((Allocator){0}, sizeof(Row), KEYS);
    Random random = random_stream(1, 1);
    for (uint64_t step = 1; step < 100000; step++) {
        uint64_t place = random_below(&random, KEYS);
        uint64_t key = place << (place % 2 ? 32 : 0);
        const Row *found = rows_find(&rows, key);
        assert_int_equal(found ? found->value : 0, model[place]);
        model[place] = random_below(&random, 2) ? step : 0;
        if (model[place]) {
            ((Row *)rows_find_or_add(&rows, key))->value = step;
        } else {
            rows_remove(&rows, key);
        }
    }
    rows_free(&rows);
}

enum {
    THINGS = 60,
    IN_FLIGHT = 6,
};

typedef struct Lossy {
    Random random;
    Replica replica;
    Mirror mirror;
    AckLog received, delivered;
    uint32_t sequence;
    uint8_t bytes[IN_FLIGHT][100];
    size_t sizes[IN_FLIGHT];
    Ack acks[IN_FLIGHT];
} Lossy;

// Each value is its own checksum, so a delta that was applied to the wrong base shows at once.
static EarshotActor actor_with(EarshotId id, uint32_t value)
{
    return (EarshotActor){.id = id, .team = value, .gait = value * 7 + id};
}

static void check_actor(void *context, const void *value, void *extra)
{
    (void)context, (void)extra;
    const EarshotActor *actor = value;
    assert_int_equal(actor->gait, actor->team * 7 + actor->id);
}

static void exchange(Lossy *link, float loss)
{
    uint32_t slot = ++link->sequence % IN_FLIGHT;
    if (random_unit(&link->random) >= loss) {
        ack_log_merge(&link->delivered, &link->acks[slot]);
    }
    if (link->sequence > IN_FLIGHT && random_unit(&link->random) >= loss) {
        Reader message = reader_of(link->bytes[slot], link->sizes[slot]), body;
        for (uint32_t type; bytes_read_record(&message, &type, &body);) {
            assert_true(mirror_read(&link->mirror, body, check_actor, NULL));
        }
        ack_log_add(&link->received, link->sequence - IN_FLIGHT);
    }
    link->acks[slot] = ack_log_summary(&link->received);
    replica_plan(&link->replica, &link->delivered);
    Writer payload = writer_into(link->bytes[slot], sizeof link->bytes[slot]);
    replica_write(&link->replica, &payload, link->sequence);
    link->sizes[slot] = payload.size;
}

static void churn_then_settle(uint64_t seed)
{
    Lossy link = {.random = random_stream(seed, 0), .mirror = mirror_create((Allocator){0}, RECORD_ACTOR, 0, THINGS)};
    replica_init(&link.replica, (Allocator){0});
    uint32_t truth[THINGS + 1] = {0};
    for (int step = 0; step < 3000; step++) {
        EarshotId id = 1 + random_below(&link.random, THINGS);
        truth[id] = random_below(&link.random, 4) * random_below(&link.random, 1000);
        EarshotActor actor = actor_with(id, truth[id]);
        if (truth[id]) {
            replica_set(&link.replica, RECORD_ACTOR, &actor, (float)id);
        } else {
            replica_remove(&link.replica, RECORD_ACTOR, state_key(id, 0));
        }
        if (step % 10 == 0) {
            exchange(&link, 0.3F);
        }
    }
    for (int step = 0; step < 150; step++) {
        exchange(&link, 0);
    }
    for (EarshotId id = 1; id <= THINGS; id++) {
        const EarshotActor *actor = mirror_find(&link.mirror, state_key(id, 0));
        assert_int_equal(actor ? actor->team : 0, truth[id]);
    }
    assert_int_equal(link.sizes[0], 0); // what has arrived is not sent again
    assert_int_equal(link.replica.tables[state_kind(RECORD_ACTOR)].count, link.mirror.rows.count);
    replica_free(&link.replica);
    mirror_free(&link.mirror);
}

TEST(a_mirror_is_never_wrong_under_loss_and_ends_up_exact)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        churn_then_settle(seed);
    }
}

TEST(a_delta_with_fields_from_a_later_revision_is_read)
{
    Writer body = FRESH_WRITER;
    for (uint64_t id = 1; id <= 2; id++) {
        const uint64_t numbers[] = {2 * id, (1 | (uint64_t)1 << 40) << DELTA_FLAG_BITS, 200, 12345};
        for (size_t i = 0; i < 4; i++) {
            bytes_write_varint(&body, numbers[i]);
        }
    }
    Mirror mirror = mirror_create((Allocator){0}, RECORD_ACTOR, 0, 2);
    assert_true(mirror_read(&mirror, reader_of(body.bytes, body.size), NULL, NULL));
    assert_near(((const EarshotActor *)mirror_find(&mirror, state_key(2, 0)))->at.x, 1, 0);
    mirror_free(&mirror);
}

TEST(no_altered_bit_gets_through_an_envelope)
{
    assert_true(crypto_start());
    Reader hello = reader_of("hello", 5), challenge = reader_of("challenge", 9);
    Envelope client = envelope_create(SIDE_CLIENT, &(Key){{1}}, hello, challenge);
    Envelope server = envelope_create(SIDE_SERVER, &(Key){{1}}, hello, challenge);
    Writer message = FRESH_WRITER, payload = FRESH_WRITER;
    envelope_seal(&client, CHANNEL_STATE, reader_of("secret", 6), &message);
    Reader sealed = reader_of(message.bytes, message.size);
    for (size_t bit = 0; bit < 8 * message.size; bit++) {
        message.bytes[bit / 8] ^= 1U << bit % 8;
        assert_int_not_equal(envelope_open(&server, CHANNEL_STATE, sealed, &payload), OPENING_OK);
        message.bytes[bit / 8] ^= 1U << bit % 8;
    }
    assert_int_equal(envelope_open(&client, CHANNEL_STATE, sealed, &payload), OPENING_FORGED);
    assert_int_equal(envelope_open(&server, CHANNEL_CONTROL, sealed, &payload), OPENING_FORGED);
    assert_int_equal(envelope_open(&server, CHANNEL_STATE, sealed, &payload), OPENING_OK);
    assert_memory_equal(payload.bytes, "secret", 6);
    assert_int_equal(envelope_open(&server, CHANNEL_STATE, sealed, &payload), OPENING_STALE);
}

TEST(key_files_read_as_people_save_them)
{
    char key[KEY_TEXT_SIZE], text[256];
    key_to_text(&(Key){{7}}, key);
    snprintf(text, sizeof text, "\xEF\xBB\xBF# spring\r\n\r\n  %s \t# new\r\n%s", key, key);
    Keyring keys;
    uint32_t line;
    assert_null(keyring_parse(text, &keys, &line));
    assert_true(keys.count == 2 && keys.keys[1].bytes[0] == 7);

    EarshotGrant grant = {.size = sizeof grant, .valid_s = UINT32_MAX, .team = EARSHOT_MAX_TEAM};
    memset(grant.player, 'p', EARSHOT_TEXT_SIZE - 1);
    memset(grant.match, 'm', EARSHOT_TEXT_SIZE - 1);
    char token_text[EARSHOT_TOKEN_SIZE];
    assert_int_equal(earshot_make_token(text, &grant, token_text), EARSHOT_OK);
    Token token;
    Ticket ticket;
    assert_true(token_parse(token_text, &token) &&
                ticket_open(&keys, reader_of(token.ticket, token.ticket_size), &ticket));
    assert_memory_equal(&ticket.grant, &grant, sizeof grant);

    text[strlen(text) - 4] = '\0';
    assert_contains(keyring_parse(text, &keys, &line), "cut short");
    assert_int_equal(line, 4);
    assert_contains(keyring_parse("earshot-key-12:AAAA", &keys, &line), "newer Earshot");
    assert_contains(keyring_parse("earshot-key-:AAAA", &keys, &line), "has to start with");
    assert_contains(keyring_parse("# nothing\n", &keys, &line), "no key");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hello_and_refusal_are_frozen),
        cmocka_unit_test(the_manuals_examples_are_the_real_bytes),
        cmocka_unit_test(every_record_survives_the_trip_at_both_ends_of_its_ranges),
        cmocka_unit_test(every_table_covers_its_whole_struct),
        cmocka_unit_test(rows_agree_with_a_plain_array),
        cmocka_unit_test(a_mirror_is_never_wrong_under_loss_and_ends_up_exact),
        cmocka_unit_test(a_delta_with_fields_from_a_later_revision_is_read),
        cmocka_unit_test(no_altered_bit_gets_through_an_envelope),
        cmocka_unit_test(key_files_read_as_people_save_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
