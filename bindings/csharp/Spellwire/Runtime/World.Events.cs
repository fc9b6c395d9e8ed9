using System;
using static Spellwire.Interop;

namespace Spellwire
{
    public sealed unsafe partial class World
    {
        private readonly Reused<GameEvent> events = new Reused<GameEvent>(64);
        private readonly Reused<ActorId> eventActors = new Reused<ActorId>();
        private readonly Reused<byte> eventBytes = new Reused<byte>();

        /// <summary>Raised for each event once a step is over, so a handler may act on the world.</summary>
        public event Action<GameEvent> EventRaised;

        /// <summary>Ends this tick and begins the next. Gives all that happened since the last step.</summary>
        public ReadOnlySpan<GameEvent> Step() => Conclude(Native.sw_world_step(Handle, Error));

        /// <summary>The events of the latest step again.</summary>
        public ReadOnlySpan<GameEvent> Events() => events.Fill(Handle, 0, (w, _, b) => Native.sw_world_events((SwWorld*)w, b, Error));

        /// <summary>Raises a step's events, even if a callback threw during it.</summary>
        internal ReadOnlySpan<GameEvent> Conclude(Status status)
        {
            if (status != Status.Ok) status.Check();
            ReadOnlySpan<GameEvent> all;
            try { status.Check(); }
            finally { Raise(all = Events()); }
            return all;
        }

        private void Raise(ReadOnlySpan<GameEvent> all)
        {
            if (tellOwner == null && EventRaised == null) return;
            foreach (ref readonly var it in all)
            {
                if (it.Kind == EventType.RulesReloaded) rules = null;
                tellOwner?.Invoke(it);
                EventRaised?.Invoke(it);
            }
        }

        /// <summary>An event of the latest step as one line of text, for a log.</summary>
        public string Text(GameEvent of) => ToText(buffer => Native.sw_world_event_text(Handle, of.Serial, buffer, Error));
        /// <summary>An event's reason in a few words for a player, such as <c>Not enough Mana</c> or a condition's <c>message</c>.</summary>
        public string ReasonText(GameEvent of) => ToText(buffer => Native.sw_world_event_reason(Handle, of.Serial, buffer, Error));
        /// <summary>The actors that an event aims at, or its context's further actors.</summary>
        public ReadOnlySpan<ActorId> Actors(in GameEvent of) => eventActors.Fill(Handle, of.Serial, (w, s, b) => Native.sw_world_event_actors((SwWorld*)w, s, b, Error));
        /// <summary>The bytes of a message, or in UTF-8 the name that an <c>emit</c> step gives what it hands over.</summary>
        public ReadOnlySpan<byte> Bytes(in GameEvent of) => eventBytes.Fill(Handle, of.Serial, (w, s, b) => Native.sw_world_event_bytes((SwWorld*)w, s, b, Error));

        /// <summary>The rarer parts of an event.</summary>
        public EventDetails Details(in GameEvent of)
        {
            EventDetails details;
            Native.sw_world_event_details(Handle, of.Serial, (SwEventDetails*)&details, Size<EventDetails>(), Error).Check();
            return details;
        }

        /// <summary>A field of an event's context, if it is set: a flag for a critical hit, say.</summary>
        public FieldValue? Field(in GameEvent of, FieldId field)
        {
            FieldValue value;
            Native.sw_world_event_field(Handle, of.Serial, field.Bits, (SwField*)&value, Error).Check();
            return value.IfSet;
        }

        /// <summary>What an <see cref="EventType.Emitted"/> event hands over, to keep until it lands.</summary>
        public Payload Payload(in GameEvent of)
        {
            SwPayload* payload;
            Native.sw_world_event_payload(Handle, of.Serial, &payload, Error).Check();
            return new Payload(payload);
        }
    }
}
