using Godot;
using Spellwire;

/// <summary>A world of its own, which steps with the physics. Add it to a scene as an autoload.</summary>
public partial class SpellwireNode : Node
{
    /// <summary>To export it with the game, add <c>*.toml</c> to the preset's filter of other files.</summary>
    [Export] public string RulesPath { get; set; } = "res://rules.toml";

    /// <summary>A one-shot cue, for scripts in any language.</summary>
    [Signal] public delegate void CueEventHandler(ulong actor, string cue, double value);

    public World World { get; private set; }

    public override void _EnterTree()
    {
        using var loader = new RulesLoader();
        using var rules = loader.AddFile("rules.toml", Godot.FileAccess.GetFileAsBytes(RulesPath)).Build();
        foreach (var warning in rules.Warnings) GD.PushWarning(warning.ToString());
        Engine.PhysicsTicksPerSecond = rules.TickRate;
        World = new World(rules, GD.Randi());
    }

    public override void _PhysicsProcess(double delta)
    {
        if (World == null) return;
        foreach (var happened in World.Step())
        {
            if (happened.Kind == EventType.Cue) EmitSignal("Cue", happened.Actor.Bits, World.Rules.Name(happened.Subject), happened.Value);
        }
    }

    public override void _ExitTree() => World?.Dispose();
}
