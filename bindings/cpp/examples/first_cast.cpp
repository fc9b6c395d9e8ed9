// A mage ignites a goblin. Run it in the folder that has rules.toml.
#include "spellwire.hpp"

int main() {
    auto rules = spellwire::Rules::load("rules.toml").expect();
    auto world = spellwire::World::create(rules, 7).expect();
    auto mage = world.spawn(rules.archetype("Mage").expect()).expect();
    auto goblin = world.spawn(rules.archetype("Goblin").expect()).expect();

    world.activate(mage, rules.ability("Ignite").expect(), goblin).expect();
    std::vector<SwEvent> events;
    for (int tick = 0; tick < 240; tick++) {
        world.step(events).expect();
        for (const SwEvent &event : events) std::puts(world.text(event).expect().c_str());
    }
}
