// Today's code reads a release's golden bytes as that release did, and writes bytes that it would read.
#include "golden.h"

#include "proto/handshake.h"
#include "proto/mirror.h"
#include "proto/token.h"
#include "support/testing.h"

#include <earshot/earshot.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define WRITER(name)                        \
    uint8_t name##_bytes[MESSAGE_MAX_SIZE]; \
    Writer name = writer_into(name##_bytes, sizeof name##_bytes)

// A message of the handshake may gain bytes at its end.
static void assert_starts_with(const Writer *written, const Hex *hex)
{
    assert_true(!written->failed && written->size >= hex->size);
    assert_memory_equal(written->bytes, hex->bytes, hex->size);
}

static Key key_in(const Golden *golden, const char *name)
{
    Key key;
    memcpy(key.bytes, golden_hex(golden, name).bytes, KEY_SIZE);
    return key;
}

TEST(the_key_opens_the_token)
{
    Golden golden = golden_first("token");
    char *key_file = golden_file("earshot.key");
    Keyring keys;
    assert_null(keyring_parse(key_file, &keys, &(uint32_t){0}));
    free(key_file);
    assert_int_equal(keys.count, 2);

    Token token;
    Ticket ticket;
    assert_true(token_parse(golden_text(&golden, "text"), &token));
    assert_int_equal(token.ticket_size, golden.hex.size);
    assert_true(ticket_open(&keys, reader_of(token.ticket, token.ticket_size), &ticket));
    assert_memory_equal(&token.secret, golden_hex(&golden, "secret").bytes, KEY_SIZE);
    assert_memory_equal(&ticket.secret, &token.secret, KEY_SIZE);
    assert_int_equal(ticket.issued_unix_s, golden_number(&golden, "issued"));
    assert_int_equal(ticket.grant.role, golden_number(&golden, "role"));
    assert_int_equal(ticket.grant.team, golden_number(&golden, "team"));
    assert_int_equal(ticket.grant.valid_s, golden_number(&golden, "valid_s"));
    assert_string_equal(ticket.grant.player, golden_text(&golden, "player"));
    assert_string_equal(ticket.grant.match, golden_text(&golden, "match"));

    // Games that have shipped carry the tokens that are made today.
    char made[EARSHOT_TOKEN_SIZE];
    const char *then = golden_text(&golden, "text");
    assert_true(token_make(&keys.keys[0], &ticket.grant, ticket.issued_unix_s, made));
    assert_memory_equal(made, then, strcspn(then, ":") + 1);
}

TEST(the_hello_is_read_written_and_accepted)
{
    Golden golden = golden_first("hello");
    uint32_t revision = (uint32_t)golden_number(&golden, "revision");
    Hello hello;
    assert_true(hello_read(hex_reader(&golden.hex), &hello));
    assert_int_equal(handshake_agree_revision(hello.revisions, OUR_REVISIONS), revision);
    assert_memory_equal(&hello.nonce, golden_hex(&golden, "nonce").bytes, KEY_SIZE);
    assert_int_equal(hello.ticket.size, golden_first("token").hex.size);
    WRITER(written);
    hello_write(&written, &hello);
    assert_starts_with(&written, &golden.hex);
}

TEST(the_refusal_and_the_challenge_are_read_and_written)
{
    Golden golden = golden_first("refusal");
    Refusal refusal;
    assert_true(refusal_read(hex_reader(&golden.hex), &refusal));
    assert_int_equal(refusal.reason, golden_number(&golden, "status"));
    WRITER(written);
    refusal_write(&written, &refusal);
    assert_starts_with(&written, &golden.hex);

    golden = golden_first("challenge");
    Challenge challenge;
    assert_true(challenge_read(hex_reader(&golden.hex), &challenge));
    assert_int_equal(challenge.revision, golden_number(&golden, "revision"));
    assert_memory_equal(&challenge.nonce, golden_hex(&golden, "nonce").bytes, KEY_SIZE);
    writer_rewind(&written, 0);
    challenge_write(&written, &challenge);
    assert_starts_with(&written, &golden.hex);
}

TEST(sealed_messages_are_opened_and_sealed_on_each_side_and_channel)
{
    Golden token = golden_first("token"), hello = golden_first("hello"), challenge = golden_first("challenge");
    Key secret = key_in(&token, "secret");
    Envelope ends[2];
    for (Side side = SIDE_CLIENT; side <= SIDE_SERVER; side++) {
        ends[side] = envelope_create(side, &secret, hex_reader(&hello.hex), hex_reader(&challenge.hex));
    }
    for (Golden golden = {0}; golden_next("sealed", &golden);) {
        Side sender = strcmp(golden_text(&golden, "by"), "client") == 0 ? SIDE_CLIENT : SIDE_SERVER;
        Channel channel = (Channel)golden_number(&golden, "channel");
        Hex payload = golden_hex(&golden, "payload");
        WRITER(opened);
        assert_int_equal(envelope_open(&ends[!sender], channel, hex_reader(&golden.hex), &opened), OPENING_OK);
        assert_starts_with(&opened, &payload);
        WRITER(sealed);
        ends[sender].last_sent[channel] = (uint32_t)golden_number(&golden, "sequence") - 1;
        envelope_seal(&ends[sender], channel, hex_reader(&payload), &sealed);
        assert_int_equal(sealed.size, golden.hex.size);
        assert_starts_with(&sealed, &golden.hex);
    }
}

static bool numbers_match(const WireField *field, const void *items, const char *list)
{
    for (uint32_t i = 0; i < field->count; i++) {
        char *end;
        double expected = strtod(list, &end);
        bool is_real = field->type == FIELD_REAL;
        double found = is_real ? (double)((const float *)items)[i] : (double)((const uint32_t *)items)[i];
        if (end == list || fabs(found - expected) > (is_real ? 1e-6 * fabs(expected) : 0)) {
            return false;
        }
        list = end + (*end == ',');
    }
    return *list == ' ' || *list == '\n';
}

static bool field_matches(const Golden *golden, const WireField *field, const char *value)
{
    if (field->type == FIELD_TEXT) {
        return strcmp(value, golden_text(golden, field->name)) == 0;
    }
    return field->type == FIELD_BYTES ? memcmp(value, golden_hex(golden, field->name).bytes, field->count) == 0
                                      : numbers_match(field, value, golden_find(golden, field->name));
}

// A field that the release lacked has to be zero.
static void assert_means(const Golden *golden, const RecordInfo *info, const void *record)
{
    static const char ZEROES[sizeof(AnyRecord)];
    uint32_t named = 0;
    for (const WireField *field = info->layout->fields; field < info->layout->fields + info->layout->field_count;
         field++) {
        const char *value = (const char *)record + field->offset;
        bool is_named = golden_find(golden, field->name);
        size_t size = field->type == FIELD_TEXT || field->type == FIELD_BYTES ? field->count : 4U * field->count;
        if (is_named ? !field_matches(golden, field, value) : memcmp(value, ZEROES, size) != 0) {
            fail_msg("\"%s\" of \"%s\" is not read as it was", field->name, info->name);
        }
        named += is_named;
    }
    if (named != golden_value_count(golden) - 1) {
        fail_msg("\"%s\" has lost a field", info->name);
    }
}

// Zeroes at the end may be left off.
static void assert_same_fields(Reader now, Reader then)
{
    for (size_t i = 0; i < now.size || i < then.size; i++) {
        assert_int_equal(i < now.size ? now.bytes[i] : 0, i < then.size ? then.bytes[i] : 0);
    }
}

static void check_fields(const Golden *golden, RecordType type, Reader body)
{
    const RecordInfo *info = record_info(type);
    AnyRecord record;
    if (!layout_read(info->layout, body, &record)) {
        fail_msg("\"%s\" is now malformed", info->name);
    }
    assert_means(golden, info, &record);
    WRITER(written);
    layout_write(info->layout, &record, &written);
    assert_same_fields(reader_of(written.bytes, written.size), body);
}

static void check_delta(const Golden *golden, RecordType type, Reader body)
{
    Mirror mirror = mirror_create((Allocator){0}, type, 0, 1);
    assert_true(mirror_read(&mirror, body, NULL, NULL));
    assert_int_equal(mirror.rows.count, 1);
    assert_means(golden, record_info(type), mirror_at(&mirror, 0));
    mirror_free(&mirror);
}

TEST(every_record_means_what_it_did)
{
    for (Golden golden = {0}; golden_next("record", &golden);) {
        Reader bytes = hex_reader(&golden.hex), body;
        uint32_t type;
        assert_true(bytes_read_record(&bytes, &type, &body));
        const RecordInfo *info = record_info(type);
        assert_string_equal(info ? info->name : "", golden_text(&golden, "is_a"));
        (info && info->key_count ? check_delta : check_fields)(&golden, (RecordType)type, body);
    }
}

TEST(deltas_go_through_both_slots)
{
    Mirror mirror = mirror_create((Allocator){0}, RECORD_ACTOR, 0, 1);
    for (Golden golden = {0}; golden_next("delta", &golden);) {
        assert_true(mirror_read(&mirror, hex_reader(&golden.hex), NULL, NULL));
        const EarshotActor *actor = mirror_find(&mirror, state_key((EarshotId)golden_number(&golden, "id"), 0));
        assert_int_equal(!actor, strcmp(golden_text(&golden, "x"), "gone") == 0);
        assert_near(actor ? actor->at.x : 0, golden_number(&golden, "x"), 1e-6);
    }
    mirror_free(&mirror);
}

TEST(relayed_packs_are_unpacked_even_with_a_record_from_the_future)
{
    static const uint8_t UNKNOWN_RECORD[] = {0xFF, 0x7F, 2, 1, 2};
    Golden tables = golden_first("tables_pack"), news = golden_first("news_pack");
    memcpy(news.hex.bytes + news.hex.size, UNKNOWN_RECORD, sizeof UNKNOWN_RECORD);
    news.hex.size += sizeof UNKNOWN_RECORD;
    EarshotClient *client;
    assert_int_equal(earshot_create(NULL, &client), EARSHOT_OK);
    assert_int_equal(earshot_unpack(client, tables.hex.bytes, (uint32_t)tables.hex.size, 1), EARSHOT_OK);
    assert_int_equal(earshot_unpack(client, news.hex.bytes, (uint32_t)news.hex.size, 1), EARSHOT_OK);

    EarshotEvent event;
    assert_true(earshot_poll(client, &event) == EARSHOT_OK && event.type == EARSHOT_EVENT_SOUND);
    const EarshotSoundEvent *played = &event.as.sound;
    assert_string_equal(earshot_name_text(client, EARSHOT_SOUND_KINDS, played->sound.kind), golden_text(&news, "kind"));
    assert_int_equal(played->sound.game_id, golden_number(&news, "game_id"));
    assert_int_equal(played->hint.emitter, golden_number(&news, "emitter"));
    assert_near(played->hint.importance, golden_number(&news, "importance"), 0);
    assert_true(earshot_poll(client, &event) == EARSHOT_OK && event.type == EARSHOT_EVENT_ALERT);
    assert_int_equal(event.as.alert.level, golden_number(&news, "level"));
    earshot_destroy(client);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_key_opens_the_token),
        cmocka_unit_test(the_hello_is_read_written_and_accepted),
        cmocka_unit_test(the_refusal_and_the_challenge_are_read_and_written),
        cmocka_unit_test(sealed_messages_are_opened_and_sealed_on_each_side_and_channel),
        cmocka_unit_test(every_record_means_what_it_did),
        cmocka_unit_test(deltas_go_through_both_slots),
        cmocka_unit_test(relayed_packs_are_unpacked_even_with_a_record_from_the_future),
    };
    if (argc != 2 || !crypto_start()) {
        return 2;
    }
    golden_open(argv[1]);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    golden_close();
    return failures;
}
