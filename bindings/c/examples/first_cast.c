// A mage ignites a goblin. Run it in the folder that has rules.toml.
#include <stdio.h>
#include <stdlib.h>

#include "spellwire.h"

static SwError error;

static void must(SwStatus status) {
    if (status == SW_STATUS_OK) return;
    fprintf(stderr, "%s\n", error.message);
    exit(1);
}

int main(void) {
    SwRules *rules;
    SwWorld *world;
    SwId mage_type, goblin_type, ignite;
    SwActor mage, goblin;
    must(sw_rules_load("rules.toml", &rules, &error));
    must(sw_rules_find(rules, SW_KIND_ARCHETYPE, "Mage", &mage_type, &error));
    must(sw_rules_find(rules, SW_KIND_ARCHETYPE, "Goblin", &goblin_type, &error));
    must(sw_rules_find(rules, SW_KIND_ABILITY, "Ignite", &ignite, &error));
    must(sw_world_create(rules, 7, &world, &error));
    must(sw_world_spawn(world, mage_type, &mage, &error));
    must(sw_world_spawn(world, goblin_type, &goblin, &error));

    must(sw_world_activate(world, mage, ignite, goblin, NULL, &error));
    for (int tick = 0; tick < 240; tick++) {
        SwEvent events[64];
        char line[256];
        SwBuffer happened = SW_BUFFER(events), text = SW_BUFFER(line);
        must(sw_world_step(world, &error));
        must(sw_world_events(world, &happened, &error));
        for (size_t i = 0; i < happened.count; i++) {
            must(sw_world_event_text(world, events[i].serial, &text, &error));
            puts(line);
        }
    }
    must(sw_world_destroy(&world, &error));
    must(sw_rules_destroy(&rules, &error));
    return 0;
}
