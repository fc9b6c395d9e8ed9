// A mage ignites a goblin. Run it in the folder that has rules.toml.
using System;
using Spellwire;

using var rules = Rules.Load("rules.toml");
using var world = new World(rules, seed: 7);
var mage = world.Spawn(rules.Archetype("Mage"));
var goblin = world.Spawn(rules.Archetype("Goblin"));

world.Activate(mage, rules.Ability("Ignite"), goblin);
for (var tick = 0; tick < 240; tick++)
{
    foreach (var happened in world.Step()) Console.WriteLine(world.Text(happened));
}
