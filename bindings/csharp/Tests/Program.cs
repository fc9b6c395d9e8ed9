// Run it with the path of the tests' rules. It prints the hash of the duel that every language plays.
using System;
using System.Linq;
using System.Reflection;
using Spellwire;

using var rules = Rules.Load(args[0]);
var failures = 0;
foreach (var suite in new[] { typeof(WorldTests), typeof(CallbackTests), typeof(NetworkTests) })
{
    foreach (var test in suite.GetMethods(BindingFlags.Public | BindingFlags.Static))
    {
        try { test.Invoke(null, test.GetParameters().Select(_ => (object)rules).ToArray()); }
        catch (TargetInvocationException failure)
        {
            Console.Error.WriteLine($"{test.Name}: {failure.InnerException}");
            failures++;
        }
    }
}

using var world = new World(rules, 7);
var (mage, goblin) = (world.Spawn(rules.Archetype("Mage")), world.Spawn(rules.Archetype("Goblin")));
world.Apply(goblin, new EffectSpec(rules.Effect("Ward")) { Source = mage, Level = 3, Params = new[] { ("Bonus", 2.5) } });
world.Walk(goblin, new Vec3(1, 0, 0));
for (var tick = 0; tick < 300; tick++)
{
    if (tick % 40 == 0) world.Activate(mage, rules.Ability("Ignite"), goblin);
    if (tick % 25 == 0) world.Apply(mage, rules.Effect("Gamble"));
    world.Step();
}
Console.WriteLine($"{world.StateHash():x16}");
return failures;

static class Expect
{
    public static void Equal<T>(T expected, T actual)
    {
        if (!Equals(expected, actual)) throw new Exception($"expected {expected}, and got {actual}");
    }

    public static T Throws<T>(Action action) where T : Exception
    {
        try { action(); }
        catch (T exception) { return exception; }
        throw new Exception($"expected {typeof(T).Name}");
    }

    public static void Fails(Status status, string words, Action action)
    {
        var exception = Throws<SpellwireException>(action);
        if (exception.Status != status || !exception.Message.Contains(words)) throw exception;
    }

    /// <summary>The first half of the frames warms up.</summary>
    public static void NoGarbage(int frames, Action<int> frame)
    {
        for (var i = 0; i < frames / 2; i++) frame(i);
        var before = GC.GetAllocatedBytesForCurrentThread();
        for (var i = frames / 2; i < frames; i++) frame(i);
        Equal(0, GC.GetAllocatedBytesForCurrentThread() - before);
        GC.KeepAlive(new byte[64]);
        Equal(true, GC.GetAllocatedBytesForCurrentThread() > before);
    }
}
