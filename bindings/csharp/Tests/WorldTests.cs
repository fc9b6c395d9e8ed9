using System;
using System.Collections.Generic;
using System.Linq;
using Spellwire;
using static Expect;

static class WorldTests
{
    public static void MistakesInRulesComeWithTheirPlaces()
    {
        var error = Throws<RulesException>(() => Rules.Parse("attributes.Health = 1\neffects.Cut.modifiers = [{ attribute = 'Helth', add = 1 }]"));
        Equal((true, 2, "rules.toml"), (error.Diagnostics[0].IsError, error.Diagnostics[0].Line, error.Diagnostics[0].File));
        Equal(true, error.Message.Contains("Helth") && error.Diagnostics[0].Hint.Contains("Health"));
    }

    public static void MistakesThrow(Rules rules)
    {
        using var other = Rules.Parse("attributes.Health = 1");
        var world = new World(rules, 1);
        var (actor, health) = (world.Spawn(), rules.Attribute("Health"));
        Fails(Status.UnknownName, "did you mean \"Ignite\"", () => rules.Ability("Ignte"));
        Fails(Status.UnknownName, "", () => rules.Ability(new string('é', 20_000)));
        Fails(Status.Null, "name", () => rules.Ability(null));
        Fails(Status.Invalid, "zero", () => rules.Ability("Ignite\0"));
        Fails(Status.ForeignId, "not of these rules", () => world.Value(actor, other.Attribute("Health")));
        Fails(Status.BadSave, "", () => World.Load(rules, new byte[9]));
        world.Despawn(actor);
        Fails(Status.Gone, actor.ToString(), () => world.Value(actor, health));
        var lent = world.Rules;
        world.Dispose();
        world.Dispose();
        Throws<ObjectDisposedException>(() => world.Step());
        Throws<ObjectDisposedException>(() => lent.Ability("Ignite"));
    }

    public static void AHandlerMayActOnTheWorld(Rules rules)
    {
        using var world = new World(rules, 1);
        var (mage, goblin) = (world.Spawn(rules.Archetype("Mage")), world.Spawn());
        var (burn, lines) = (rules.Effect("Burn"), new List<string>());
        world.EventRaised += it =>
        {
            if (it.Kind == EventType.Applied && it.Subject == burn) world.Remove(it.Actor, it.Instance);
            lines.Add(world.Text(it));
        };
        Equal(Outcome.Started, world.Activate(mage, rules.Ability("Ignite"), goblin).Outcome);
        for (var tick = 0; tick < 120; tick++) world.Step();
        Equal(true, lines.Contains("#1: Burn removed"));
        Equal(95, world.Value(goblin, rules.Attribute("Health")));
    }

    public static void TheHudIsAnswered(Rules rules)
    {
        using var world = new World(rules, 1);
        var (ignite, meteor, mana) = (rules.Ability("Ignite"), rules.Ability("Meteor"), rules.Attribute("Mana"));
        var mage = world.Spawn(new ActorSpec(rules.Archetype("Mage")) { Team = 3, Position = new Vec3(1, 2, 3), Extras = new[] { new Amount<Id>(mana, 30) } });
        Equal((3, new Vec3(1, 2, 3)), (world.Actor(mage).Team, world.Actor(mage).Position));
        Equal((Reason.Cost, (Id)mana), (world.WhyNot(mage, meteor).Value.Reason, world.WhyNot(mage, meteor).Value.Cause));
        Equal("Not enough Mana", world.WhyNotText(mage, meteor));
        Equal("Ignite ♨", rules.Display(ignite, "name"));
        var tooltip = world.Describe(mage, ignite);
        Equal(("Costs a fifth of 30.", 1.5, new Amount<AttributeId>(mana, 10)), (tooltip.Text, tooltip.Numbers.Cooldown, tooltip.Cost.Single()));
        Equal("Ignite Meteor Nova Shoot Spear", string.Join(" ", world.Abilities(mage).ToArray().Select(it => rules.Name(it.Id))));

        var ward = world.Apply(mage, new EffectSpec(rules.Effect("Ward")) { Level = 2, Context = new Context { SourceObject = 9 } });
        Equal((ward.Instance, 9ul, 10.0), (world.Effects(mage)[0].Instance, world.Effects(mage)[0].SourceObject, world.Effects(mage)[0].Remaining));
        Equal("Adds 2 armor.", world.Describe(mage, ward.Instance).Text);
        Equal(42, world.Evaluate("Mana + Armor", mage));
    }

    public static void AContextTravelsWithItsCue(Rules rules)
    {
        using var world = new World(rules, 1);
        var (actor, critical) = (world.Spawn(), rules.Field("critical"));
        var hit = new Hit(actor, new Vec3(1, 2, 3), new Vec3(0, 1, 0));
        world.Cue(actor, rules.Tag("Cue.Hit"), 7, new Context { Hit = hit, Actors = new[] { actor }, Fields = new[] { new FieldValue(critical) } });
        var cue = world.Step().ToArray().Single(it => it.Kind == EventType.Cue);
        Equal((7.0, hit, actor, true), (cue.Value, world.Details(cue).Hit, world.Actors(cue)[0], world.Field(cue, critical).HasValue));
    }

    public static void ManyEventsAndALargeSaveFit(Rules rules)
    {
        using var world = new World(rules, 1);
        var crowd = Enumerable.Range(0, 1000).Select(_ => world.Spawn()).ToArray();
        Equal(1000, world.ApplyToEach(crowd, rules.Effect("Ward")));
        Equal(1000, world.Step().ToArray().Count(it => it.Kind == EventType.Applied));
        using var copy = World.Load(rules, world.Save());
        Equal(world.StateHash(), copy.StateHash());
    }

    public static void AWarmFrameMakesNoGarbage(Rules rules)
    {
        using var world = new World(rules, 1);
        var (mage, goblin) = (world.Spawn(rules.Archetype("Mage")), world.Spawn());
        var (ignite, mana, debuff) = (rules.Ability("Ignite"), rules.Attribute("Mana"), rules.Tag("Debuff"));
        var burn = new EffectSpec(rules.Effect("Burn")) { Source = mage, Context = new Context { Origin = new Vec3(1, 0, 0) } };
        double sum = 0;
        world.SetReport(Report.Changes | Report.Modifiers);
        world.EventRaised += it => sum += it.Value;
        NoGarbage(1200, frame =>
        {
            if (world.CanActivate(mage, ignite, goblin)) world.Activate(mage, ignite, goblin);
            if (frame % 60 == 0) world.Apply(goblin, burn);
            world.Modify(mage, mana, Operation.Add, 1);
            foreach (var it in world.Step()) sum += world.Details(it).Speed;
            foreach (var actor in world.Actors())
            {
                sum += world.Effects(actor).Length + world.Casts(actor).Length + world.Tags(actor).Length + world.Actor(actor).Position.X;
                sum += world.Cooldown(actor, ignite).Sweep + world.Value(actor, mana) + world.TagCount(actor, debuff) + world.Now;
            }
        });
    }
}
