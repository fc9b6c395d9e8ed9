// Joining and leaving over QUIC. It runs on the real clock, so it waits for no time in the game.
#define _POSIX_C_SOURCE 199309L
#include <time.h>

#include "expect.h"

enum { ANN = 42 };

static SwServer *server;
static SwClient *client;
static SwEvent event;

static void play_until(SwEventType kind) {
    for (int i = 0; i < 3000; i++) {
        OK(sw_server_start_tick(server, &error));
        OK(sw_server_finish_tick(server, 0, &error));
        OK(sw_client_update(client, 0, &error));
        if (has_event(sw_client_world(client), kind, &event)) return;
        nanosleep(&(struct timespec){0, 1000000000 / 60}, NULL);
    }
    EXPECT(!"the event");
}

static void expect_farewell(const char *why) {
    play_until(SW_EVENT_TYPE_DISCONNECTED);
    OK(sw_world_event_reason(sw_client_world(client), event.serial, words(), &error));
    EXPECT(strstr(words()->items, why) != NULL);
    OK(sw_client_destroy(&client, &error));
}

int main(void) {
    char address[64], token[256], key[] = "a secret of thirty-two bytes or more";
    SwRules *rules = load_rules();
    SwListen listen = sw_listen("127.0.0.1:0");
    SwServerConfig serving = sw_server_config();
    serving.listen = &listen;
    listen.match_id = "final";
    FAILS(sw_server_create(rules, &serving, &server, &error), NETWORK, "");
    listen.join_key = key;
    listen.join_key_length = sizeof key;
    OK(sw_server_create(rules, &serving, &server, &error));
    SwBuffer buffer = SW_BUFFER(address);
    OK(sw_server_address(server, &buffer, &error));
    SwActor mage = spawn(sw_server_world(server), ID(ARCHETYPE, "Mage"));
    OK(sw_server_assign(server, ANN, mage, &error));

    SwDial dial = sw_dial(address);
    SwClientConfig joining = sw_client_config();
    joining.dial = &dial;
    OK(sw_client_create(rules, &joining, &client, &error));
    expect_farewell("token");

    buffer = SW_BUFFER(token);
    OK(sw_sign_token(key, sizeof key, "final", ANN, 600, &buffer, &error));
    dial.token = token;
    OK(sw_client_create(rules, &joining, &client, &error));
    FAILS(sw_client_poll_packet(client, 0, &buffer, &error), NOT_ALLOWED, "QUIC");
    play_until(SW_EVENT_TYPE_ASSIGNED);
    EXPECT(event.actor == mage && value(sw_client_world(client), mage, ID(ATTRIBUTE, "Mana")) == 50);
    OK(sw_server_kick(server, ANN, "bedtime", &error));
    expect_farewell("bedtime");
    EXPECT(event.reason == SW_REASON_KICKED);

    OK(sw_server_destroy(&server, &error));
    OK(sw_rules_destroy(&rules, &error));
    return 0;
}
