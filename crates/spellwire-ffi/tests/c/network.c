// A server and a client on the game's own transport, and on its clock.
#include "expect.h"

enum { ANN = 42 };

static SwRules *rules;
static SwServer *server;
static SwClient *client;
static SwWorld *truth, *seen;
static uint64_t connection;
// The game's clock need not start at 0.
static double now = 5000;
static SwEvent event;

static void carry_packets(void) {
    char packet[SW_MAX_PACKET_BYTES];
    SwBuffer buffer = SW_BUFFER(packet);
    uint64_t to;
    OK(sw_client_poll_packet(client, now, &buffer, &error));
    if (buffer.count) OK(sw_server_handle_packet(server, now, connection, packet, buffer.count, &error));
    for (;;) {
        OK(sw_server_poll_packet(server, &to, &buffer, &error));
        if (!to) break;
        OK(sw_client_handle_packet(client, now, packet, buffer.count, &error));
    }
}

static void play_until(SwWorld *world, SwEventType kind) {
    for (int i = 0; i < 3000; i++) {
        now += 1.0 / 60;
        OK(sw_server_finish_tick(server, now, &error));
        carry_packets();
        OK(sw_server_start_tick(server, &error));
        OK(sw_client_update(client, now, &error));
        if (has_event(world, kind, &event)) return;
    }
    fprintf(stderr, "no event of type %d came\n", (int)kind);
    exit(1);
}

static void a_client_predicts_its_cast_and_hears_of_the_hit(void) {
    SwId ignite = ID(ABILITY, "Ignite"), health = ID(ATTRIBUTE, "Health"), mana = ID(ATTRIBUTE, "Mana");
    SwEventDetails details;
    SwResult result;
    truth = sw_server_world(server);
    seen = sw_client_world(client);
    SwActor mage = spawn(truth, ID(ARCHETYPE, "Mage")), goblin = spawn(truth, ID(ARCHETYPE, "Goblin"));
    FAILS(sw_world_activate(seen, mage, ignite, goblin, NULL, &error), NOT_ALLOWED, "own actor");
    FAILS(sw_world_spawn(seen, 0, NULL, &error), NOT_ALLOWED, "server");
    FAILS(sw_world_step(truth, &error), NOT_ALLOWED, "step the server");
    FAILS(sw_world_destroy(&seen, &error), NOT_ALLOWED, "destroy the client");

    play_until(truth, SW_EVENT_TYPE_JOINED);
    OK(sw_world_event_details(truth, event.serial, &details, sizeof details, &error));
    EXPECT(details.player == ANN);
    play_until(seen, SW_EVENT_TYPE_CONNECTED);
    OK(sw_server_assign(server, ANN, mage, &error));
    play_until(seen, SW_EVENT_TYPE_ASSIGNED);
    EXPECT(event.actor == mage);

    SwCast casts[1];
    SwBuffer buffer = SW_BUFFER(casts);
    OK(sw_world_activate(seen, mage, ignite, goblin, &result, &error));
    OK(sw_world_casts(seen, mage, &buffer, &error));
    EXPECT(result.outcome == SW_OUTCOME_SENT && buffer.count == 1);
    play_until(seen, SW_EVENT_TYPE_COMMITTED);
    EXPECT(event.key == result.key && value(seen, mage, mana) == 40 && value(seen, goblin, health) == 100);
    play_until(seen, SW_EVENT_TYPE_CUE);
    EXPECT(event.actor == goblin && event.value == 5 && event.source == mage);

    // The shot is the player's own, so it flies before the server has heard of it.
    SwShot shots[1];
    SwActorInfo drawn, real;
    SwVec3 north = {0, 0, 20};
    SwTarget aim = sw_target(0);
    aim.point = &north;
    buffer = SW_BUFFER(shots);
    OK(sw_world_walk(seen, mage, sw_vec3(1, 0, 0), &error));
    OK(sw_world_command(seen, mage, ID(ABILITY, "Spear"), SW_ACTION_ACTIVATE, &aim, NULL, &error));
    play_until(seen, SW_EVENT_TYPE_SHOT_LAUNCHED);
    OK(sw_world_shots(seen, &buffer, &error));
    EXPECT(buffer.count == 1 && shots[0].actor == mage && shots[0].kind == ID(SHOT, "Spear") && event.subject == shots[0].kind);
    play_until(truth, SW_EVENT_TYPE_SHOT_STOPPED);
    OK(sw_world_actor_info(seen, mage, &drawn, sizeof drawn, &error));
    OK(sw_world_actor_info(truth, mage, &real, sizeof real, &error));
    EXPECT(real.position.x > 2 && drawn.position.x > real.position.x && drawn.is_walking);

    OK(sw_client_send_message(client, "gg", 2, &error));
    play_until(truth, SW_EVENT_TYPE_MESSAGE);
    OK(sw_world_event_bytes(truth, event.serial, words(), &error));
    EXPECT(said("gg"));

    SwRules *changed;
    OK(sw_rules_parse("attributes = { Mana = 50, Luck = 3 }", &changed, &error));
    OK(sw_world_reload(truth, changed, &error));
    play_until(seen, SW_EVENT_TYPE_RULES_RELOADED);
    OK(sw_server_send_message(server, ANN, "wp", 2, &error));
    play_until(seen, SW_EVENT_TYPE_MESSAGE);
    EXPECT(value(seen, goblin, find(changed, SW_KIND_ATTRIBUTE, "Luck")) == 3);
    OK(sw_rules_destroy(&changed, &error));

    OK(sw_server_kick(server, ANN, "bedtime", &error));
    play_until(seen, SW_EVENT_TYPE_DISCONNECTED);
    OK(sw_world_event_reason(seen, event.serial, words(), &error));
    EXPECT(event.reason == SW_REASON_KICKED && strstr(words()->items, "bedtime"));
    OK(sw_client_destroy(&client, &error));
    OK(sw_server_destroy(&server, &error));
}

int main(void) {
    SwServerConfig serving = sw_server_config();
    SwClientConfig joining = sw_client_config();
    rules = load_rules();
    OK(sw_server_create(rules, &serving, &server, &error));
    OK(sw_client_create(rules, &joining, &client, &error));
    FAILS(sw_server_handle_packet(server, now, 9, "?", 1, &error), GONE, "no connection 9");
    OK(sw_server_connect(server, now, ANN, &connection, &error));
    a_client_predicts_its_cast_and_hears_of_the_hit();
    OK(sw_rules_destroy(&rules, &error));
    return 0;
}
