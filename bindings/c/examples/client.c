// Joins `spellwire serve --rules rules.toml` at 200 ms, ignites somebody, and prints its HUD.
#define _POSIX_C_SOURCE 199309L
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "spellwire.h"

static SwError error;
static SwId ignite, health, mana;

static void must(SwStatus status) {
    if (status == SW_STATUS_OK) return;
    fprintf(stderr, "%s\n", error.message);
    exit(1);
}

// Another player, or else the caster itself.
static SwActor pick_target(SwWorld *world, SwActor me) {
    SwActor actors[64];
    SwBuffer in_view = SW_BUFFER(actors);
    must(sw_world_actors(world, &in_view, &error));
    for (size_t i = 0; i < in_view.count; i++) {
        if (actors[i] != me) return actors[i];
    }
    return me;
}

static void print_hud(SwWorld *world, SwActor me, SwActor target) {
    double my_mana, its_health;
    SwCooldown cooldown;
    SwCast casts[4];
    SwBuffer casting = SW_BUFFER(casts);
    must(sw_world_value(world, me, mana, &my_mana, &error));
    must(sw_world_value(world, target, health, &its_health, &error));
    must(sw_world_cooldown(world, me, ignite, &cooldown, sizeof cooldown, &error));
    must(sw_world_casts(world, me, &casting, &error));
    printf("mana %.0f | cast %3.0f%% | cooldown %.1f s | target %.0f\n", my_mana,
           casting.count ? 100 * casts[0].progress : 0, cooldown.remaining, its_health);
}

int main(int argc, char **argv) {
    SwRules *rules;
    must(sw_rules_load("rules.toml", &rules, &error));
    must(sw_rules_find(rules, SW_KIND_ABILITY, "Ignite", &ignite, &error));
    must(sw_rules_find(rules, SW_KIND_ATTRIBUTE, "Health", &health, &error));
    must(sw_rules_find(rules, SW_KIND_ATTRIBUTE, "Mana", &mana, &error));

    SwClient *client;
    SwDial dial = sw_dial(argc > 1 ? argv[1] : "127.0.0.1:7777");
    SwClientConfig config = sw_client_config();
    dial.conditions = "200ms,20ms,2%";
    config.dial = &dial;
    must(sw_client_create(rules, &config, &client, &error));
    SwWorld *world = sw_client_world(client);

    SwActor target = 0;
    for (int frames = 0; frames < 180; frames += target != 0) {
        SwEvent events[256];
        char line[512];
        SwBuffer happened = SW_BUFFER(events), text = SW_BUFFER(line);
        must(sw_client_update(client, 0, &error));
        must(sw_world_events(world, &happened, &error));
        for (size_t i = 0; i < happened.count; i++) {
            must(sw_world_event_text(world, events[i].serial, &text, &error));
            puts(line);
        }

        SwClientInfo info;
        must(sw_client_info(client, &info, sizeof info, &error));
        if (info.status == SW_CLIENT_STATUS_DISCONNECTED) return 1;
        if (info.status == SW_CLIENT_STATUS_CONNECTED && info.actor && !target) {
            target = pick_target(world, info.actor);
            must(sw_world_activate(world, info.actor, ignite, target, NULL, &error));
        }
        if (target && frames % 20 == 0) print_hud(world, info.actor, target);
        nanosleep(&(struct timespec){0, 1000000000 / 60}, NULL);
    }
    must(sw_client_destroy(&client, &error));
    must(sw_rules_destroy(&rules, &error));
    return 0;
}
