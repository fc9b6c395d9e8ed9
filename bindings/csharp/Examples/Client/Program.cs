// Joins `spellwire serve --rules rules.toml` at 200 ms, ignites somebody, and prints its HUD.
using System;
using System.Threading;
using Spellwire;

using var rules = Rules.Load("rules.toml");
var (ignite, health, mana) = (rules.Ability("Ignite"), rules.Attribute("Health"), rules.Attribute("Mana"));

using var client = new Client(rules, new ClientConfig { Address = args.Length > 0 ? args[0] : "127.0.0.1:7777", Conditions = "200ms,20ms,2%" });
var world = client.World;
world.EventRaised += happened => Console.WriteLine(world.Text(happened));

ActorId target = default;
for (var frames = 0; frames < 180; frames += target.IsNone ? 0 : 1)
{
    client.Update(now: 0);
    var (me, status) = (client.Actor, client.Info.Status);
    if (status == ClientStatus.Disconnected) return 1;
    if (status == ClientStatus.Connected && !me.IsNone && target.IsNone)
    {
        // Another player, or else the caster itself.
        target = me;
        foreach (var actor in world.Actors())
        {
            if (actor != me) target = actor;
        }
        world.Activate(me, ignite, target);
    }
    if (!target.IsNone && frames % 20 == 0)
    {
        var casts = world.Casts(me);
        var cast = casts.IsEmpty ? 0 : 100 * casts[0].Progress;
        Console.WriteLine($"mana {world.Value(me, mana)} | cast {cast,3:0}% | cooldown {world.Cooldown(me, ignite).Remaining:0.0} s | target {world.Value(target, health)}");
    }
    Thread.Sleep(1000 / 60);
}
return 0;
