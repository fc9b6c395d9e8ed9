using System;
using Spellwire;
using UnityEngine;

/// <summary>Joins a server, and casts an ability when the game asks. Bind a button to <see cref="Cast"/>.</summary>
public sealed class SpellwireCaster : MonoBehaviour
{
    [Tooltip("The server's rules. Unity imports a file as text if its name ends in .txt or .bytes.")]
    public TextAsset rules;
    public string address = "127.0.0.1:7777";
    public string ability = "Ignite";

    private Client client;
    private AbilityId abilityId;

    /// <summary>Cues, casts and all else that happens.</summary>
    public event Action<GameEvent> EventRaised;

    /// <summary>Whom to aim at.</summary>
    public ActorId Target { get; set; }

    /// <summary>How much of the ability's button to darken.</summary>
    public float Sweep => HasActor ? (float)client.World.Cooldown(client.Actor, abilityId).Sweep : 1;

    private bool HasActor => client != null && !client.Actor.IsNone;

    public void Cast()
    {
        if (HasActor) client.World.Activate(client.Actor, abilityId, Target);
    }

    private void OnEnable()
    {
        using var loaded = Rules.Parse(rules.text);
        abilityId = loaded.Ability(ability);
        client = new Client(loaded, new ClientConfig { Address = address });
        client.Disconnected += (_, why) => Debug.LogWarning(why);
    }

    private void Update()
    {
        if (client == null) return;
        foreach (var happened in client.Update(Time.realtimeSinceStartupAsDouble))
        {
            if (happened.Kind == Spellwire.EventType.RulesReloaded) abilityId = client.World.Rules.Ability(ability);
            EventRaised?.Invoke(happened);
        }
    }

    // The editor calls this before it reloads scripts, so no native handle outlives them.
    private void OnDisable()
    {
        client?.Dispose();
        client = null;
    }
}
