using System;
using System.Threading;
using Spellwire;
using static Expect;

static class NetworkTests
{
    public static void AClientPlaysOnTheGamesOwnTransportWithoutGarbage(Rules rules)
    {
        using var server = new Server(rules, new ServerConfig { SendsEffects = true });
        using var client = new Client(rules, new ClientConfig());
        var (ignite, health, goblin) = (rules.Ability("Ignite"), rules.Attribute("Health"), server.World.Spawn());
        var (connection, echoed, burning) = (server.Connect(0, player: 42), 0, 0);
        server.PlayerJoined += (player, _) => server.Assign(player, server.World.Spawn(rules.Archetype("Mage")));
        server.MessageReceived += (player, message) => server.SendMessage(player, message);
        client.MessageReceived += message => echoed += message[0];
        NoGarbage(1200, frame =>
        {
            var now = frame / 60.0;
            server.StartTick();
            server.SetGameState(goblin, server.Player(42).Actor.IsNone ? default : server.GameInput(server.Player(42).Actor));
            server.FinishTick(now);
            while (server.PollPacket(out _, out var down)) client.HandlePacket(now, down);
            client.Update(now);
            if (frame % 400 == 300)
            {
                client.World.Activate(client.Actor, ignite, goblin);
                client.SendMessage(stackalloc byte[] { 5 });
                client.SetGameInput(stackalloc byte[] { 8 });
            }
            if (frame > 100) burning += client.World.Effects(goblin).Length;
            if (client.PollPacket(now, out var up)) server.HandlePacket(now, connection, up);
        });
        Equal((20.0, 15, true), (client.World.Value(client.Actor, rules.Attribute("Mana")), echoed, burning > 300));
        Equal((true, (byte)8), (client.World.Value(goblin, health) <= 55, client.GameState(goblin, out _)[0]));
    }

    public static void AClientJoinsOverQuicAndFollowsAReload(Rules rules)
    {
        var key = new byte[32];
        using var changed = Rules.Parse("attributes.Luck = 3");
        using var server = new Server(rules, new ServerConfig { Address = "127.0.0.1:0", JoinKey = key });
        using var client = new Client(rules, new ClientConfig { Address = server.Address, Token = Server.SignToken(key, 42, TimeSpan.FromMinutes(9)) });
        string farewell = null;
        server.PlayerJoined += (player, _) => server.Assign(player, server.World.Spawn());
        client.Disconnected += (_, why) => farewell = why;

        void PlayUntil(Func<bool> isDone)
        {
            for (var frame = 0; !isDone(); frame++)
            {
                Equal(true, frame < 3000);
                server.StartTick();
                server.FinishTick(0);
                client.Update(0);
                Thread.Sleep(16);
            }
        }

        PlayUntil(() => !client.Actor.IsNone && client.World.Rules.Hash == rules.Hash);
        Equal(server.Players()[0].Actor, client.Actor);
        server.World.Reload(changed);
        PlayUntil(() => client.World.Rules.Hash == changed.Hash);
        server.Kick(42, "bedtime");
        PlayUntil(() => farewell != null);
        Equal(true, farewell.Contains("bedtime"));
        client.Dispose();
        Throws<ObjectDisposedException>(() => client.World.Actors());
    }
}
