// Run it with the path of the tests' rules. It prints the hash of the duel that every language plays.
#include <cinttypes>
#include <type_traits>

// Unreal defines these.
#define check(...) static_assert(false)
#define verify(...) static_assert(false)
#include "spellwire.hpp"

using namespace spellwire;

#define EXPECT(condition) ((condition) ? Status() : Status(SW_STATUS_INVALID, "line " + std::to_string(__LINE__) + ": " #condition)).expect()

static_assert(!std::is_convertible_v<AbilityId, EffectId> && !std::is_convertible_v<ActorId, AbilityId>);
static_assert(!std::is_copy_constructible_v<World> && !std::is_copy_constructible_v<Rules>);

static std::vector<SwEvent> events;

static void a_failure_has_a_message_and_a_harmless_value(const Rules &rules) {
    auto ability = rules.ability("Ignte");
    EXPECT(!ability && ability.code() == SW_STATUS_UNKNOWN_NAME && ability.message().find("Ignite") != std::string::npos);
    auto world = World::create(*Rules::parse("attributes = 3"), 1);
    EXPECT(world.code() == SW_STATUS_NULL && world->step(events).code() == SW_STATUS_NULL);
}

static void a_moved_world_is_freed_once(const Rules &rules) {
    World first = World::create(rules, 1).expect();
    ActorId mage = first.spawn(*rules.archetype("Mage")).expect();
    World second = std::move(first);
    EXPECT(!first.contains(mage) && *second.contains(mage));
    second = World::load(rules, second.save().expect()).expect();
    EXPECT(*second.why_not_text(mage, *rules.ability("Meteor")) == "Not enough Mana");
    EXPECT(*second.tooltip(sw_describe(mage, *rules.ability("Ignite"))) == "Costs a fifth of 50.");
}

static void a_closure_lives_as_long_as_a_world_needs_it() {
    auto factor = std::make_shared<double>(3);
    {
        World world;
        AttributeId power;
        {
            Loader loader;
            loader.add_function("scaled", 1, [factor](const SwCallInfo &call, SwCall *) { return *factor * call.arguments[0]; }).expect();
            loader.add_step("nothing", [factor](const SwCallInfo &, SwCall *) {}).expect();
            loader.add_target_check("never", [](const SwCallInfo &, SwCall *) { return false; }).expect();
            loader.add_file("a.toml", "attributes = { Might = 5, Power.derive = 'scaled(Might)' }").expect();
            Rules rules = loader.build().expect();
            power = rules.attribute("Power").expect();
            world = World::create(rules, 1).expect();
        }
        EXPECT(*world.value(*world.spawn(), power) == 15);
    }
    EXPECT(factor.use_count() == 1);
}

static void a_client_plays_on_the_games_own_transport(const Rules &rules) {
    Server server = Server::create(rules, sw_server_config()).expect();
    Client client = Client::create(rules, sw_client_config()).expect();
    ActorId mage = *server.world().spawn(*rules.archetype("Mage")), goblin = *server.world().spawn();
    uint64_t connection = server.connect(0, 1).expect();
    server.assign(1, mage).expect();
    std::string packet;
    for (int tick = 0; tick < 400; tick++) {
        double now = tick / 60.0;
        server.start_tick(events).expect();
        server.finish_tick(now).expect();
        while (server.poll_packet(packet).expect()) client.handle_packet(now, packet).expect();
        while (client.step(now, events).expect()) {}
        if (tick == 60) client.world().activate(client.actor(), *rules.ability("Ignite"), goblin).expect();
        client.poll_packet(now, packet).expect();
        if (!packet.empty()) server.handle_packet(now, connection, packet).expect();
    }
    EXPECT(*client.world().value(goblin, *rules.attribute("Health")) == 80);
}

static uint64_t duel(const Rules &rules) {
    World world = World::create(rules, 7).expect();
    ActorId mage = *world.spawn(*rules.archetype("Mage")), goblin = *world.spawn(*rules.archetype("Goblin"));
    SwParam bonus{"Bonus", 2.5};
    SwEffectSpec ward = sw_effect_spec(*rules.effect("Ward"));
    ward.source = mage;
    ward.level = 3;
    ward.params = &bonus;
    ward.param_count = 1;
    world.apply(goblin, ward).expect();
    world.walk(goblin, {1, 0, 0}).expect();
    for (int tick = 0; tick < 300; tick++) {
        if (tick % 40 == 0) world.activate(mage, *rules.ability("Ignite"), goblin).expect();
        if (tick % 25 == 0) world.apply(mage, *rules.effect("Gamble")).expect();
        world.step(events).expect();
    }
    return world.state_hash().expect();
}

int main(int, char **argv) {
    Rules rules = Rules::load(argv[1]).expect();
    a_failure_has_a_message_and_a_harmless_value(rules);
    a_moved_world_is_freed_once(rules);
    a_closure_lives_as_long_as_a_world_needs_it();
    a_client_plays_on_the_games_own_transport(rules);
    std::printf("%016" PRIx64 "\n", duel(rules));
}
