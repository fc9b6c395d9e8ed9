using System;
using static Spellwire.Interop;

namespace Spellwire
{
    /// <summary>A server's settings. A 0 stands for the default.</summary>
    public sealed class ServerConfig
    {
        /// <summary>Where to listen for QUIC, such as <c>127.0.0.1:7777</c>; or null for the game's own transport.</summary>
        public string Address;
        /// <summary>A certificate chain and its private key, as PEM text. Without them, a certificate is made on the spot.</summary>
        public string Certificate, PrivateKey;
        /// <summary>The secret that join tokens are signed with: at least 32 bytes. Without one, players are numbered from 1.</summary>
        public byte[] JoinKey;
        /// <summary>The match that tokens must name.</summary>
        public string MatchId;
        /// <summary>Without a join key, admits anyone who can reach an address that is not loopback.</summary>
        public bool OpenToAnyone;
        /// <summary>What the world's rolls start from.</summary>
        public ulong Seed;
        /// <summary>A saved world to go on with.</summary>
        public byte[] Save;
        /// <summary>Sends in a second: 30 by default.</summary>
        public uint SendRate;
        /// <summary>Bytes a second for each client: 64,000 by default.</summary>
        public uint ByteBudget;
        /// <summary>Clients beyond this many are refused: 10,000 by default.</summary>
        public uint MaxClients;
        /// <summary>Whether observers learn the stacks and time left of others' effects.</summary>
        public bool SendsEffects;
        /// <summary>Whether observers are kept from learning this part of a cue's context.</summary>
        public bool HidesInstigators, HidesCausers;
        /// <summary>The seconds of silence after which a client is dropped: 30 by default.</summary>
        public double Timeout;
        /// <summary>The phase that waits for clients to load: the first by default.</summary>
        public PhaseId LoadingPhase;
        /// <summary>The seconds for which a client may hold that phase: 60 by default.</summary>
        public double LoadingTimeout;

        internal unsafe SwServerConfig* CopyTo(Arguments to) => to.One(new SwServerConfig
        {
            size = Size<SwServerConfig>(), seed = Seed, save = Save == null ? null : to.Many<byte>(Save), save_length = (nuint)(Save?.Length ?? 0),
            send_rate = SendRate, byte_budget = ByteBudget, max_clients = MaxClients, timeout = Timeout,
            sends_effects = Bit(SendsEffects), hides_instigators = Bit(HidesInstigators), hides_causers = Bit(HidesCausers),
            loading_phase = LoadingPhase.Bits, loading_timeout = LoadingTimeout,
            listen = Address == null ? null : to.One(new SwListen
            {
                size = Size<SwListen>(), address = to.Text(Address), certificate = to.Text(Certificate), private_key = to.Text(PrivateKey),
                join_key = JoinKey == null ? null : to.Many<byte>(JoinKey), join_key_length = (nuint)(JoinKey?.Length ?? 0),
                match_id = to.Text(MatchId), open_to_anyone = Bit(OpenToAnyone),
            }),
        });
    }

    /// <summary>Takes a message from a player. The bytes last until it returns.</summary>
    public delegate void PlayerMessageHandler(ulong player, ReadOnlySpan<byte> message);

    /// <summary>Runs a world for many clients. It has no thread: on each tick, call <see cref="StartTick"/>, run the game's logic, and call <see cref="FinishTick"/>.</summary>
    public sealed unsafe class Server : IDisposable
    {
        private SwServer* handle;
        private readonly Reused<byte> packet = new Reused<byte>((int)Native.SW_MAX_PACKET_BYTES), input = new Reused<byte>();
        private readonly Reused<PlayerInfo> players = new Reused<PlayerInfo>();

        /// <summary>A server with a world of its own.</summary>
        public Server(Rules rules, ServerConfig config)
        {
            using var arguments = Arguments.Open();
            fixed (SwServer** place = &handle) Native.sw_server_create(rules.Handle, config.CopyTo(arguments), place, Error).Check();
            World = new World(Native.sw_server_world(handle), Raise);
        }

        private SwServer* Handle => Alive(handle, nameof(Server));

        /// <summary>The one true world.</summary>
        public World World { get; }

        /// <summary>The address that a QUIC server listens on.</summary>
        public string Address => ToText(buffer => Native.sw_server_address(Handle, buffer, Error));

        /// <summary>A player was accepted, with the actor that it already has, if any.</summary>
        public event Action<ulong, ActorId> PlayerJoined;
        /// <summary>A player left, was dropped or was refused. Its actor stays.</summary>
        public event Action<ulong, Reason> PlayerLeft;
        /// <summary>A player's game sent a message.</summary>
        public event PlayerMessageHandler MessageReceived;

        /// <summary>Takes what has come over QUIC, and starts the next tick. Gives the world's events and, after them, those of the connections.</summary>
        public ReadOnlySpan<GameEvent> StartTick() => World.Conclude(Native.sw_server_start_tick(Handle, Error));

        private void Raise(GameEvent it)
        {
            if (it.Kind == EventType.Joined) PlayerJoined?.Invoke(World.Details(it).Player, it.Actor);
            else if (it.Kind == EventType.Left) PlayerLeft?.Invoke(World.Details(it).Player, it.Reason);
            else if (it.Kind == EventType.Message) MessageReceived?.Invoke(World.Details(it).Player, World.Bytes(it));
        }

        /// <summary>Ends the tick, and sends its packets or keeps them for <see cref="PollPacket"/>.</summary>
        /// <param name="now">The seconds since any fixed moment. QUIC has its own clock, and ignores it.</param>
        public void FinishTick(double now) => Native.sw_server_finish_tick(Handle, now, Error).Check();

        /// <summary>On the game's own transport: opens a connection. The transport vouches for the player.</summary>
        public ulong Connect(double now, ulong player)
        {
            ulong connection;
            Native.sw_server_connect(Handle, now, player, &connection, Error).Check();
            return connection;
        }

        /// <summary>On the game's own transport: takes a datagram. A bad one ends its connection.</summary>
        public void HandlePacket(double now, ulong connection, ReadOnlySpan<byte> datagram)
        {
            fixed (byte* first = datagram) Native.sw_server_handle_packet(Handle, now, connection, first, (nuint)datagram.Length, Error).Check();
        }

        /// <summary>On the game's own transport: the next datagram to send, if there is one.</summary>
        public bool PollPacket(out ulong connection, out ReadOnlySpan<byte> datagram)
        {
            ulong to;
            datagram = packet.Fill(Handle, (ulong)&to, (s, c, b) => Native.sw_server_poll_packet((SwServer*)s, (ulong*)c, b, Error));
            return (connection = to) != 0;
        }

        /// <summary>On the game's own transport: tells the server that a connection has failed.</summary>
        public void Disconnect(ulong connection) => Native.sw_server_disconnect(Handle, connection, Error).Check();

        /// <summary>Sends a player away, and tells it why. Its actor stays.</summary>
        public void Kick(ulong player, string why)
        {
            using var arguments = Arguments.Open();
            Native.sw_server_kick(Handle, player, arguments.Text(why), Error).Check();
        }

        /// <summary>Ends every connection. Run a few more ticks, so that the clients hear of it.</summary>
        public void Stop() => Native.sw_server_stop(Handle, Error).Check();
        /// <summary>Gives an actor to a player, connected or not. With none, the player only watches.</summary>
        public void Assign(ulong player, ActorId actor) => Native.sw_server_assign(Handle, player, actor.Bits, Error).Check();
        /// <summary>The players that have joined and not left, oldest first.</summary>
        public ReadOnlySpan<PlayerInfo> Players() => players.Fill(Handle, 0, (s, _, b) => Native.sw_server_players((SwServer*)s, b, Error));

        /// <summary>A player's connection and actor.</summary>
        public PlayerInfo Player(ulong player)
        {
            PlayerInfo info;
            Native.sw_server_player(Handle, player, (SwPlayerInfo*)&info, Size<PlayerInfo>(), Error).Check();
            return info;
        }

        /// <summary>Shows an actor in one group and no other, and has its player see that group. All start in group 0.</summary>
        public void SetGroup(ActorId actor, uint group) => Native.sw_server_set_group(Handle, actor.Bits, group, Error).Check();
        /// <summary>Shows an actor in one more group.</summary>
        public void Show(ActorId actor, uint group) => Native.sw_server_show(Handle, actor.Bits, group, 1, Error).Check();
        /// <summary>Takes an actor out of a group's view.</summary>
        public void Hide(ActorId actor, uint group) => Native.sw_server_show(Handle, actor.Bits, group, 0, Error).Check();

        /// <summary>Has a player see a group, wherever its actor is; or, with null, its actor's group again.</summary>
        public void Watch(ulong player, uint? group)
        {
            var number = group.GetValueOrDefault();
            Native.sw_server_watch(Handle, player, group.HasValue ? &number : null, Error).Check();
        }

        /// <summary>Sends a player's game a message of this game's own. It comes once, and in order.</summary>
        public void SendMessage(ulong player, ReadOnlySpan<byte> message)
        {
            fixed (byte* first = message) Native.sw_server_send_message(Handle, player, first, (nuint)message.Length, Error).Check();
        }

        /// <summary>What the actor's client gave <see cref="Client.SetGameInput"/> for this tick.</summary>
        public ReadOnlySpan<byte> GameInput(ActorId actor) => input.Fill(Handle, actor.Bits, (s, a, b) => Native.sw_server_game_input((SwServer*)s, a, b, Error));

        /// <summary>Sets the game's own state of an actor at the end of this tick: at most 128 bytes.</summary>
        public void SetGameState(ActorId actor, ReadOnlySpan<byte> state)
        {
            fixed (byte* first = state) Native.sw_server_set_game_state(Handle, actor.Bits, first, (nuint)state.Length, Error).Check();
        }

        /// <summary>For a login service: a token that lets a player join for a while.</summary>
        public static string SignToken(ReadOnlySpan<byte> joinKey, ulong player, TimeSpan lifetime, string matchId = null)
        {
            using var arguments = Arguments.Open();
            var key = arguments.Many(joinKey);
            var match = arguments.Text(matchId);
            var length = (nuint)joinKey.Length;
            return ToText(buffer => Native.sw_sign_token(key, length, match, player, lifetime.TotalSeconds, buffer, Error));
        }

        /// <summary>Frees the server with its world and its socket.</summary>
        public void Dispose()
        {
            fixed (SwServer** place = &handle) Native.sw_server_destroy(place, Error).Check();
            World.Forget();
        }
    }
}
