// The calls of examples/reference/duel.rs.
#include <inttypes.h>

#include "expect.h"

int main(void) {
    SwRules *rules = load_rules();
    SwWorld *world;
    OK(sw_world_create(rules, 7, &world, &error));
    SwActor mage = spawn(world, ID(ARCHETYPE, "Mage")), goblin = spawn(world, ID(ARCHETYPE, "Goblin"));
    SwParam bonus = {"Bonus", 2.5};
    SwEffectSpec ward = sw_effect_spec(ID(EFFECT, "Ward"));
    ward.source = mage;
    ward.level = 3;
    ward.params = &bonus;
    ward.param_count = 1;
    OK(sw_world_apply_spec(world, goblin, &ward, NULL, &error));
    OK(sw_world_walk(world, goblin, sw_vec3(1, 0, 0), &error));
    for (int tick = 0; tick < 300; tick++) {
        if (tick % 40 == 0) OK(sw_world_activate(world, mage, ID(ABILITY, "Ignite"), goblin, NULL, &error));
        if (tick % 25 == 0) OK(sw_world_apply(world, mage, ID(EFFECT, "Gamble"), NULL, &error));
        OK(sw_world_step(world, &error));
    }
    uint64_t hash;
    OK(sw_world_state_hash(world, &hash, &error));
    printf("%016" PRIx64 "\n", hash);
    OK(sw_world_destroy(&world, &error));
    OK(sw_rules_destroy(&rules, &error));
    return 0;
}
