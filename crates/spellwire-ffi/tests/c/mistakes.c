#include <math.h>

#include "expect.h"

static SwRules *rules;
static SwWorld *world;
static SwActor mage;
static SwId health;
static double number;

static void nulls(void) {
    SwWorld *other = world;
    FAILS(sw_world_create(NULL, 1, &other, &error), NULL, "`rules`");
    EXPECT(!other);
    FAILS(sw_world_create(rules, 1, NULL, &error), NULL, "`out`");
    FAILS(sw_world_value(world, mage, health, NULL, &error), NULL, "`out`");
    FAILS(sw_world_apply_spec(world, mage, NULL, NULL, &error), NULL, "`spec`");
    FAILS(sw_world_events(world, NULL, &error), NULL, "`buffer`");
    FAILS(sw_world_load(rules, NULL, 8, &other, &error), NULL, "`save`");
    FAILS(sw_world_step(sw_server_world(NULL), &error), NULL, "`world`");
    EXPECT(sw_world_step(NULL, NULL) == SW_STATUS_NULL);
    OK(sw_world_destroy(NULL, &error));
    OK(sw_world_destroy(&other, &error));
}

static void stale_ids(void) {
    SwActor gone = spawn(world, 0);
    SwEvent event;
    OK(sw_world_despawn(world, gone, &error));
    SwActor heir = spawn(world, 0);
    EXPECT((uint32_t)heir == (uint32_t)gone);
    SwActor nobodies[] = {gone, 0, 3, UINT64_MAX, health};
    for (int i = 0; i < 5; i++) {
        FAILS(sw_world_value(world, nobodies[i], health, &number, &error), GONE, "");
        FAILS(sw_world_read(world, nobodies[i], SW_READING_BASE, health, &number, &error), GONE, "");
        FAILS(sw_world_remove(world, nobodies[i], 1, &error), GONE, "");
        FAILS(sw_world_apply(world, nobodies[i], ID(EFFECT, "Burn"), NULL, &error), GONE, "");
    }
    FAILS(sw_world_remove(world, mage, 0, &error), GONE, "");
    OK(sw_world_apply(world, mage, ID(EFFECT, "Ward"), NULL, &error));
    OK(sw_world_step(world, &error));
    EXPECT(has_event(world, SW_EVENT_TYPE_APPLIED, &event));
    OK(sw_world_apply(world, mage, ID(EFFECT, "Ward"), NULL, &error));
    OK(sw_world_step(world, &error));
    FAILS(sw_world_event_text(world, event.serial, words(), &error), GONE, "latest step");
}

static void foreign_ids(void) {
    SwRules *other;
    OK(sw_rules_parse("attributes.Health = 1", &other, &error));
    FAILS(sw_world_value(world, mage, find(other, SW_KIND_ATTRIBUTE, "Health"), &number, &error), FOREIGN_ID, "not of these rules");
    FAILS(sw_world_value(world, mage, ID(ABILITY, "Ignite"), &number, &error), FOREIGN_ID, "an attribute is needed, and this id is an ability");
    FAILS(sw_world_value(world, mage, health + 1000, &number, &error), FOREIGN_ID, "");
    FAILS(sw_rules_name(rules, 0, words(), &error), FOREIGN_ID, "names nothing");
    OK(sw_rules_destroy(&other, &error));
}

static void short_buffers(void) {
    // On the heap, where Valgrind sees a write past the end.
    char *name = malloc(6);
    SwBuffer buffer = sw_buffer(name, 1, 6);
    FAILS(sw_rules_name(rules, health, &buffer, &error), SHORT_BUFFER, "7 are needed");
    EXPECT(buffer.count == 7);
    FAILS(sw_world_actors(world, &buffer, &error), INVALID, "not 8");
    free(name);
    buffer = sw_buffer(malloc(sizeof(SwId)), sizeof(SwId), 1);
    FAILS(sw_rules_all(rules, SW_KIND_ABILITY, &buffer, &error), SHORT_BUFFER, "");
    EXPECT(buffer.count == 5);
    FAILS(sw_world_events(world, &buffer, &error), INVALID, "size");
    free(buffer.items);
}

static void bad_arguments(void) {
    SwId id;
    SwRules *none;
    FAILS(sw_rules_find(rules, SW_KIND_ABILITY, "Ign\xff", &id, &error), NOT_UTF8, "`name`");
    FAILS(sw_rules_parse("# \xc3\x28", &none, &error), NOT_UTF8, "`toml`");
    FAILS(sw_rules_find(rules, SW_KIND_ABILITY, "Ignte", &id, &error), UNKNOWN_NAME, "did you mean \"Ignite\"");
    FAILS(sw_rules_find(rules, 99, "Ignite", &id, &error), INVALID, "99 is no SwKind");
    FAILS(sw_world_command(world, mage, ID(ABILITY, "Ignite"), 99, NULL, NULL, &error), INVALID, "SwAction");
    FAILS(sw_world_modify(world, mage, health, SW_OPERATION_ADD, NAN, 0, &error), INVALID, "");
    FAILS(sw_world_add_task(world, 1, ID(PHASE, "Lobby"), "", -1, &error), INVALID, "`timeout`");
    FAILS(sw_world_set_report(world, 1u << 20, &error), INVALID, "SwReport");
    FAILS(sw_world_evaluate(world, "Health +", mage, 0, &number, &error), BAD_RULES, "");
}

static void structs_of_other_releases(void) {
    struct {
        SwEffectSpec spec;
        uint64_t later;
    } newer = {sw_effect_spec(ID(EFFECT, "Ward")), 0};
    newer.spec.size = sizeof newer;
    OK(sw_world_apply_spec(world, mage, &newer.spec, NULL, &error));
    newer.later = 1;
    FAILS(sw_world_apply_spec(world, mage, &newer.spec, NULL, &error), INVALID, "older library");
    newer.spec.size = 0;
    FAILS(sw_world_apply_spec(world, mage, &newer.spec, NULL, &error), INVALID, "size");

    struct {
        SwActiveEffect effect;
        uint64_t later;
    } effects[4];
    SwBuffer buffer = SW_BUFFER(effects);
    memset(effects, 0xff, sizeof effects);
    OK(sw_world_effects(world, mage, &buffer, &error));
    EXPECT(buffer.count == 3 && effects[2].effect.effect == ID(EFFECT, "Ward") && effects[2].later == 0);
}

int main(void) {
    EXPECT(sw_version() == SW_VERSION);
    rules = load_rules();
    health = ID(ATTRIBUTE, "Health");
    OK(sw_world_create(rules, 7, &world, &error));
    mage = spawn(world, ID(ARCHETYPE, "Mage"));
    nulls();
    stale_ids();
    foreign_ids();
    short_buffers();
    bad_arguments();
    structs_of_other_releases();
    EXPECT(value(world, mage, health) == 100);
    OK(sw_world_destroy(&world, &error));
    OK(sw_world_destroy(&world, &error));
    OK(sw_rules_destroy(&rules, &error));
    return 0;
}
