// Calls every function with null pointers and wild numbers, on no handle and on each kind of world.
#include <math.h>

#include "expect.h"

// It works, or it says why not.
#define SURVIVES(call) error.message[0] = 0, EXPECT((call) == SW_STATUS_OK || (error.message[0] && error.status != SW_STATUS_PANIC))

static void call_all(SwRules *rules, SwLoader *loader, SwWorld *world, SwServer *server, SwClient *client, SwActor actor, uint64_t integer, double number) {
#include "every_call.h"
}

int main(void) {
    SwRules *rules = load_rules();
    uint64_t integers[] = {0, 1, UINT32_MAX, UINT64_MAX, ID(ABILITY, "Ignite"), ID(EFFECT, "Burn"), ID(ATTRIBUTE, "Health"), ID(TAG, "Debuff"), ID(PHASE, "Fight")};
    double numbers[] = {0, -1, 3e9, 1e300, INFINITY, NAN};
    call_all(NULL, NULL, NULL, NULL, NULL, 0, 0, 0);
    for (size_t i = 0; i < sizeof integers / sizeof *integers; i++) {
        SwServerConfig serving = sw_server_config();
        SwClientConfig joining = sw_client_config();
        SwLoader *loader;
        SwWorld *alone;
        SwServer *server;
        SwClient *client;
        OK(sw_loader_create(&loader, &error));
        OK(sw_world_create(rules, 1, &alone, &error));
        OK(sw_server_create(rules, &serving, &server, &error));
        OK(sw_client_create(rules, &joining, &client, &error));
        SwWorld *worlds[] = {alone, sw_server_world(server), sw_client_world(client)};
        for (size_t n = 0; n < sizeof numbers / sizeof *numbers; n++) {
            for (int w = 0; w < 3; w++) {
                call_all(rules, loader, worlds[w], server, client, integers[i], integers[i], numbers[n]);
                call_all(rules, loader, worlds[w], server, client, spawn(worlds[w % 2], ID(ARCHETYPE, "Mage")), integers[i], numbers[n]);
            }
        }
        OK(sw_client_destroy(&client, &error));
        OK(sw_server_destroy(&server, &error));
        OK(sw_world_destroy(&alone, &error));
        OK(sw_loader_destroy(&loader, &error));
    }
    OK(sw_rules_destroy(&rules, &error));
    return 0;
}
