// Joins `spellwire serve --rules rules.toml` at 200 ms, ignites somebody, and prints its HUD.
#include <algorithm>
#include <chrono>
#include <thread>

#include "spellwire.hpp"

using namespace spellwire;

int main(int argc, char **argv) {
    Rules rules = Rules::load("rules.toml").expect();
    AbilityId ignite = rules.ability("Ignite").expect();
    AttributeId health = rules.attribute("Health").expect(), mana = rules.attribute("Mana").expect();

    SwDial dial = sw_dial(argc > 1 ? argv[1] : "127.0.0.1:7777");
    SwClientConfig config = sw_client_config();
    dial.conditions = "200ms,20ms,2%";
    config.dial = &dial;
    Client client = Client::create(rules, config).expect();
    WorldRef world = client.world();

    std::vector<SwEvent> events;
    std::vector<SwCast> casts;
    std::vector<ActorId> actors;
    ActorId target;
    for (int frames = 0; frames < 180; frames += target != 0) {
        client.update(0, events).expect();
        for (const SwEvent &event : events) std::puts(world.text(event)->c_str());

        ActorId me = client.actor();
        SwClientStatus status = client.info()->status;
        if (status == SW_CLIENT_STATUS_DISCONNECTED) return 1;
        if (status == SW_CLIENT_STATUS_CONNECTED && me && !target) {
            // Another player, or else the caster itself.
            world.actors(actors).expect();
            auto other = std::find_if(actors.begin(), actors.end(), [&](ActorId it) { return it != me; });
            target = other == actors.end() ? me : *other;
            world.activate(me, ignite, target).expect();
        }
        if (target && frames % 20 == 0) {
            world.casts(me, casts).expect();
            std::printf("mana %.0f | cast %3.0f%% | cooldown %.1f s | target %.0f\n", *world.value(me, mana),
                        casts.empty() ? 0 : 100 * casts[0].progress, world.cooldown(me, ignite)->remaining, *world.value(target, health));
        }
        std::this_thread::sleep_for(std::chrono::microseconds(1000000 / 60));
    }
}
