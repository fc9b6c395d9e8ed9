// The calls of crates/spellwire-ffi/examples/reference/churn.rs, with the same output.
using System;
using System.Diagnostics;
using System.Linq;
using Spellwire;

const int Actors = 10_000, PerTick = 1000, Ticks = 600;

using var rules = Rules.Load(args[0]);
using var world = new World(rules, seed: 1);
world.SetReport(Report.Changes);
var unit = rules.Archetype("Unit");
var actors = Enumerable.Range(0, Actors).Select(_ => world.Spawn(unit)).ToArray();
for (var tick = 0; tick < 60; tick++)
{
    for (var at = tick; at < Actors; at += 60)
    {
        world.Apply(actors[at], rules.Effect("Poison"));
        world.Apply(actors[at], rules.Effect("Clarity"));
    }
    world.Step();
}
var work = new[] { (Effect: rules.Effect("Quickness"), Stride: 7919L), (Effect: rules.Effect("Hit"), Stride: 104_729L) };
var (agility, health) = (rules.Attribute("Agility"), rules.Attribute("Health"));
double sum = 0;

var start = Process.GetCurrentProcess().TotalProcessorTime;
for (var tick = 0; tick < Ticks; tick++) sum += Play(tick * PerTick);
var time = Process.GetCurrentProcess().TotalProcessorTime - start;
Console.WriteLine($"{world.StateHash():x16} {time.TotalMilliseconds * 1000 / Ticks:0} µs a tick");
return sum > 0 ? 0 : 1;

double Play(int first)
{
    double read = 0;
    foreach (var (effect, stride) in work)
    {
        for (var k = first; k < first + PerTick; k++) world.Apply(actors[k * stride % Actors], effect);
    }
    foreach (ref readonly var happened in world.Step()) read += happened.Actor.Index;
    foreach (var (_, stride) in work)
    {
        for (var k = first; k < first + PerTick; k++)
        {
            var actor = actors[k * stride % Actors];
            read += world.Value(actor, agility) + world.Value(actor, health);
        }
    }
    return read;
}
