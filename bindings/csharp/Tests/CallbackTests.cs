using System;
using Spellwire;
using static Expect;

static class CallbackTests
{
    private static Rules Share(RuleStep step)
    {
        using var loader = new RulesLoader();
        return loader
            .AddFunction("half", 1, call => call.Arguments[0] / 2)
            .AddTargetCheck("not_self", call => call.Target != call.Holder)
            .AddStep("add_self", step)
            .AddFile("share.toml", @"
                attributes.Health = 50
                archetypes.Priest.abilities = ['Share']
                abilities.Share.steps = [
                    { target = 'actor', check = 'not_self' },
                    { call = 'add_self' },
                    { modify = 'Health', add = 'half(20)', on = 'targets' },
                ]")
            .Build();
    }

    public static void ExtensionsOutliveTheirRulesAndACollection()
    {
        var rules = Share(call => call.SetTargets(new[] { call.Targets[0], call.Holder }));
        using var world = new World(rules, 1);
        rules.Dispose();
        GC.Collect();
        var (priest, friend) = (world.Spawn(world.Rules.Archetype("Priest")), world.Spawn());
        world.Activate(priest, world.Rules.Ability("Share"), priest);
        world.Activate(priest, world.Rules.Ability("Share"), friend);
        var health = world.Rules.Attribute("Health");
        Equal((60.0, 60.0), (world.Value(priest, health), world.Value(friend, health)));
    }

    public static void AnExceptionComesOutOfTheCallThatLedToIt()
    {
        Action misdeed = null;
        using var rules = Share(_ => misdeed());
        using var world = new World(rules, 1);
        var (priest, friend) = (world.Spawn(rules.Archetype("Priest")), world.Spawn());
        void Cast() => world.Activate(priest, rules.Ability("Share"), friend);

        misdeed = () => throw new InvalidOperationException("mine");
        Equal("mine", Throws<InvalidOperationException>(Cast).Message);
        misdeed = () => world.Step();
        Fails(Status.Busy, "callback", Cast);
        misdeed = world.Dispose;
        Fails(Status.Busy, "callback", Cast);
        Equal(80, world.Value(friend, rules.Attribute("Health")));
    }

    public static void AStepInWhichACallbackThrowsLosesNoEvent()
    {
        using var loader = new RulesLoader().AddStep("fail", _ => throw new InvalidOperationException());
        using var rules = loader.AddFile("a.toml", "abilities.Doom.steps = [{ wait = '0.01s' }, { call = 'fail' }]").Build();
        using var world = new World(rules, 1);
        var (actor, ended) = (world.Spawn(), 0);
        world.EventRaised += it => ended += it.Kind == EventType.Ended ? 1 : 0;
        world.Grant(actor, rules.Ability("Doom"));
        world.Activate(actor, rules.Ability("Doom"));
        Throws<InvalidOperationException>(() => world.Step());
        Equal((1, EventType.Ended), (ended, world.Events()[^1].Kind));
    }

    private sealed class Line : GameSpace
    {
        public readonly ActorId[] Actors = new ActorId[300];
        public readonly Vec3[] Places = new Vec3[300];

        public override Vec3? Position(ActorId actor) => Places[actor.Index];
        public override void MoveTo(ActorId actor, Vec3 position) => Places[actor.Index] = position;

        public override int Within(Vec3 centre, double radius, Span<ActorId> found)
        {
            Actors.AsSpan().TryCopyTo(found);
            return Actors.Length;
        }

        // A wall stands at x = 2.
        public override bool Sweep(Vec3 from, Vec3 to, double radius, out double fraction, out Vec3 normal)
        {
            (fraction, normal) = ((2 - from.X) / (to.X - from.X), new Vec3(-1, 0, 0));
            return from.X <= 2 && to.X > 2;
        }
    }

    public static void TheGameCanHoldPositionsAndWalls(Rules rules)
    {
        using var world = new World(rules, 1);
        var line = new Line();
        world.SetSpace(line);
        for (var i = 0; i < 300; i++) line.Actors[i] = world.Spawn(rules.Archetype("Mage"));
        line.Places[298] = new Vec3(-50, 0, 0);
        world.Activate(line.Actors[0], rules.Ability("Nova"));
        Equal((100.0, 80.0), (world.Value(line.Actors[298], rules.Attribute("Health")), world.Value(line.Actors[299], rules.Attribute("Health"))));

        world.Walk(line.Actors[0], new Vec3(1, 0, 0));
        NoGarbage(120, _ => world.Step());
        Equal(2, Math.Round(line.Places[0].X, 1));
    }
}
