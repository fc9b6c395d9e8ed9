using System;
using static Spellwire.Interop;

namespace Spellwire
{
    /// <summary>A client's settings. A 0 stands for the default.</summary>
    public sealed class ClientConfig
    {
        /// <summary>The server to dial over QUIC, such as <c>127.0.0.1:7777</c>; or null for the game's own transport.</summary>
        public string Address;
        /// <summary>The join token.</summary>
        public string Token;
        /// <summary>The name that the server's certificate must have. Without it or <see cref="Unverified"/>, the client dials loopback only.</summary>
        public string ServerName;
        /// <summary>The certificates to trust for that name, as PEM text; by default the system's.</summary>
        public string Certificates;
        /// <summary>Believes any server. Whoever is on the path can then pose as it, and read the token.</summary>
        public bool Unverified;
        /// <summary>A bad network to simulate over QUIC, such as <c>average</c> or <c>150ms,20ms,2%</c>.</summary>
        public string Conditions;
        /// <summary>The seconds of silence after which it gives up: 30 by default.</summary>
        public double Timeout;
        /// <summary>Sends in a second: 30 by default.</summary>
        public uint SendRate;
        /// <summary>The optional events.</summary>
        public Report Report;
        /// <summary>Whether it counts as loading until <see cref="Client.FinishLoading"/>.</summary>
        public bool ManualLoading;
        /// <summary>How many ticks behind the server the game draws other actors.</summary>
        public uint InterpolationDelay;

        internal unsafe SwClientConfig* CopyTo(Arguments to) => to.One(new SwClientConfig
        {
            size = Size<SwClientConfig>(), timeout = Timeout, send_rate = SendRate, report = (uint)Report,
            manual_loading = Bit(ManualLoading), interpolation_delay = InterpolationDelay,
            dial = Address == null ? null : to.One(new SwDial
            {
                size = Size<SwDial>(), address = to.Text(Address), token = to.Text(Token), server_name = to.Text(ServerName),
                certificates = to.Text(Certificates), conditions = to.Text(Conditions), unverified = Bit(Unverified),
            }),
        });
    }

    /// <summary>Takes a message from the server. The bytes last until it returns.</summary>
    public delegate void MessageHandler(ReadOnlySpan<byte> message);

    /// <summary>One player's end of a connection. It has no thread: on each frame, call <see cref="Update"/>, and give commands to its <see cref="World"/>.</summary>
    public sealed unsafe class Client : IDisposable
    {
        private SwClient* handle;
        private readonly Reused<byte> packet = new Reused<byte>((int)Native.SW_MAX_PACKET_BYTES), input = new Reused<byte>(), state = new Reused<byte>(128);

        /// <summary>A client that starts to connect. It needs the same rules as its server.</summary>
        public Client(Rules rules, ClientConfig config)
        {
            using var arguments = Arguments.Open();
            fixed (SwClient** place = &handle) Native.sw_client_create(rules.Handle, config.CopyTo(arguments), place, Error).Check();
            World = new World(Native.sw_client_world(handle), Raise);
        }

        private SwClient* Handle => Alive(handle, nameof(Client));

        /// <summary>The world as this client knows it: its own actor as predicted, and the others as last heard.</summary>
        public World World { get; }

        /// <summary>Its own actor, if it has one.</summary>
        public ActorId Actor => Info.Actor;

        /// <summary>Where the connection stands, and its counts.</summary>
        public ClientInfo Info
        {
            get
            {
                ClientInfo info;
                Native.sw_client_info(Handle, (SwClientInfo*)&info, Size<ClientInfo>(), Error).Check();
                return info;
            }
        }

        /// <summary>The server gave the client an actor, or took it away.</summary>
        public event Action<ActorId> Assigned;
        /// <summary>The client was refused, or the connection is over: why, as a value and in words.</summary>
        public event Action<Reason, string> Disconnected;
        /// <summary>The server's game sent a message.</summary>
        public event MessageHandler MessageReceived;

        /// <summary>Receives, predicts every tick that is due, and sends. Gives what is new.</summary>
        /// <param name="now">The seconds since any fixed moment. QUIC has its own clock, and ignores it.</param>
        public ReadOnlySpan<GameEvent> Update(double now) => World.Conclude(Native.sw_client_update(Handle, now, Error));

        /// <summary>As <see cref="Update"/>, for a game that acts on every tick. Call it until it says that no tick was due.</summary>
        public bool Step(double now, out ReadOnlySpan<GameEvent> events)
        {
            uint stepped;
            events = World.Conclude(Native.sw_client_step(Handle, now, &stepped, Error));
            return stepped != 0;
        }

        private void Raise(GameEvent it)
        {
            if (it.Kind == EventType.Assigned) Assigned?.Invoke(it.Actor);
            else if (it.Kind == EventType.Disconnected) Disconnected?.Invoke(it.Reason, World.ReasonText(it));
            else if (it.Kind == EventType.Message) MessageReceived?.Invoke(World.Bytes(it));
        }

        /// <summary>On the game's own transport: takes a datagram. A bad one ends the connection.</summary>
        public void HandlePacket(double now, ReadOnlySpan<byte> datagram)
        {
            fixed (byte* first = datagram) Native.sw_client_handle_packet(Handle, now, first, (nuint)datagram.Length, Error).Check();
        }

        /// <summary>On the game's own transport: the datagram to send now, if one is due.</summary>
        public bool PollPacket(double now, out ReadOnlySpan<byte> datagram)
        {
            datagram = packet.Fill(Handle, (ulong)&now, (c, time, b) => Native.sw_client_poll_packet((SwClient*)c, *(double*)time, b, Error));
            return !datagram.IsEmpty;
        }

        /// <summary>Tells the server that this client has loaded. See <see cref="ClientConfig.ManualLoading"/>.</summary>
        public void FinishLoading() => Native.sw_client_finish_loading(Handle, Error).Check();
        /// <summary>Leaves. Update for a few more frames, so that the server hears of it.</summary>
        public void Disconnect() => Native.sw_client_disconnect(Handle, Error).Check();

        /// <summary>Sends the server's game a message of its own, such as a line of chat. It comes once, and in order.</summary>
        public void SendMessage(ReadOnlySpan<byte> message)
        {
            fixed (byte* first = message) Native.sw_client_send_message(Handle, first, (nuint)message.Length, Error).Check();
        }

        /// <summary>Sets the game's own input from the predicted tick on: at most 48 bytes.</summary>
        public void SetGameInput(ReadOnlySpan<byte> held)
        {
            fixed (byte* first = held) Native.sw_client_set_game_input(Handle, first, (nuint)held.Length, Error).Check();
        }

        /// <summary>The input that held on a recent tick, for the game to replay its own movement with.</summary>
        public ReadOnlySpan<byte> GameInputAt(ulong tick) => input.Fill(Handle, tick, (c, t, b) => Native.sw_client_game_input_at((SwClient*)c, t, b, Error));
        /// <summary>An attribute of the client's own actor on a recent tick.</summary>
        public double ValueAt(ulong tick, AttributeId attribute) => At(tick, attribute);
        /// <summary>Whether the client's own actor had a tag on a recent tick.</summary>
        public bool HasTagAt(ulong tick, TagId tag) => At(tick, tag) != 0;

        private double At(ulong tick, Id id)
        {
            double value;
            Native.sw_client_value_at(Handle, tick, id.Bits, &value, Error).Check();
            return value;
        }

        /// <summary>What the server gave <see cref="Server.SetGameState"/>, and the tick at whose end that was so. It is empty without any.</summary>
        public ReadOnlySpan<byte> GameState(ActorId actor, out ulong tick)
        {
            var actorAndTick = stackalloc ulong[] { actor.Bits, 0 };
            var bytes = state.Fill(Handle, (ulong)actorAndTick, (c, pair, b) => Native.sw_client_game_state((SwClient*)c, *(ulong*)pair, (ulong*)pair + 1, b, Error));
            tick = actorAndTick[1];
            return bytes;
        }

        /// <summary>Frees the client with its world. Over QUIC it says goodbye once.</summary>
        public void Dispose()
        {
            fixed (SwClient** place = &handle) Native.sw_client_destroy(place, Error).Check();
            World.Forget();
        }
    }
}
