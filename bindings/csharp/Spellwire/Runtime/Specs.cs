using System;
using static Spellwire.Interop;

namespace Spellwire
{
    public readonly partial struct ActorId
    {
        /// <summary>A small number that no two living actors share. A later actor may get it again.</summary>
        public int Index => (int)Bits;

        /// <summary>The actor as events' texts name it.</summary>
        public override string ToString() => IsNone ? "nobody" : Bits >> 32 == 1 ? $"#{Index}" : $"#{Index}v{Bits >> 32}";
    }

    /// <summary>A position or a direction, in metres.</summary>
    public readonly struct Vec3
    {
        /// <summary>A coordinate.</summary>
        public readonly double X, Y, Z;

        /// <summary>The vector with these coordinates.</summary>
        public Vec3(double x, double y, double z) => (X, Y, Z) = (x, y, z);

        internal Vec3(SwVec3 raw) : this(raw.x, raw.y, raw.z) { }

        internal SwVec3 Raw => new SwVec3 { x = X, y = Y, z = Z };

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    /// <summary>Where a trace struck.</summary>
    public readonly struct Hit
    {
        /// <summary>The actor struck, if any.</summary>
        public readonly ActorId Actor;
        /// <summary>The point of impact.</summary>
        public readonly Vec3 Point;
        /// <summary>The surface's normal there.</summary>
        public readonly Vec3 Normal;

        /// <summary>A hit on an actor, or on the scenery.</summary>
        public Hit(ActorId actor, Vec3 point, Vec3 normal) => (Actor, Point, Normal) = (actor, point, normal);

        internal Hit(SwHit raw) : this(new ActorId(raw.actor), new Vec3(raw.point), new Vec3(raw.normal)) { }
    }

    /// <summary>An id with a number: an ability and its level, a tag and its count, an attribute and its value.</summary>
    public readonly struct Amount<TId> where TId : unmanaged
    {
        /// <summary>What is meant.</summary>
        public readonly TId Id;
        /// <summary>The number.</summary>
        public readonly double Value;

        /// <summary>The pair.</summary>
        public Amount(TId id, double value) => (Id, Value) = (id, value);

        /// <summary>Takes it apart.</summary>
        public void Deconstruct(out TId id, out double value) => (id, value) = (Id, Value);
    }

    /// <summary>A <c>[context]</c> field with its value. The rules say which of the three values it has.</summary>
    public readonly struct FieldValue
    {
        /// <summary>The field.</summary>
        public readonly FieldId Field;
        /// <summary>A number; or, for a flag, 1.</summary>
        public readonly double Number;
        /// <summary>A vector.</summary>
        public readonly Vec3 Vector;
        /// <summary>A tag.</summary>
        public readonly TagId Tag;

        /// <summary>A field with a value. A flag needs none.</summary>
        public FieldValue(FieldId field, double number = 1, Vec3 vector = default, TagId tag = default) => (Field, Number, Vector, Tag) = (field, number, vector, tag);

        internal FieldValue? IfSet => Field.IsNone ? (FieldValue?)null : this;
    }

    /// <summary>Target data. An actor, a point or a hit converts to it.</summary>
    public struct Target
    {
        /// <summary>An actor.</summary>
        public ActorId Actor;
        /// <summary>Further actors.</summary>
        public ReadOnlyMemory<ActorId> Actors;
        /// <summary>A point.</summary>
        public Vec3? Point;
        /// <summary>A hit result. It also stands for its actor and its point, if no others are given.</summary>
        public Hit? Hit;
        /// <summary>The tick that the player was looking at, for lag compensation. A client fills in a 0.</summary>
        public ulong ViewTick;

        /// <summary>One actor.</summary>
        public static implicit operator Target(ActorId actor) => new Target { Actor = actor };
        /// <summary>A point.</summary>
        public static implicit operator Target(Vec3 point) => new Target { Point = point };
        /// <summary>A hit result.</summary>
        public static implicit operator Target(Hit hit) => new Target { Hit = hit };

        internal readonly unsafe SwTarget* CopyTo(Arguments to, uint key = 0) => to.One(new SwTarget
        {
            size = Size<SwTarget>(), actor = Actor.Bits, actors = (ulong*)to.Many(Actors.Span), actor_count = (nuint)Actors.Length,
            point = (SwVec3*)to.Optional(Point), hit = (SwHit*)to.Optional(Hit), view_tick = ViewTick, key = key,
        });
    }

    /// <summary>Who and what is behind an effect or a cue. Every part is optional.</summary>
    public struct Context
    {
        /// <summary>The actor that is responsible.</summary>
        public ActorId Instigator;
        /// <summary>The actor that did it physically: a turret, a trap.</summary>
        public ActorId Causer;
        /// <summary>The ability that it goes back to.</summary>
        public AbilityId Ability;
        /// <summary>The game's own id for the thing that it came from, such as an item; or 0.</summary>
        public ulong SourceObject;
        /// <summary>Where it came from.</summary>
        public Vec3? Origin;
        /// <summary>Where a trace struck.</summary>
        public Hit? Hit;
        /// <summary>Further actors that took part.</summary>
        public ReadOnlyMemory<ActorId> Actors;
        /// <summary>The ruleset's own fields.</summary>
        public ReadOnlyMemory<FieldValue> Fields;

        internal readonly unsafe SwContext* CopyTo(Arguments to) => to.One(new SwContext
        {
            size = Size<SwContext>(), instigator = Instigator.Bits, causer = Causer.Bits, ability = Ability.Bits, source_object = SourceObject,
            origin = (SwVec3*)to.Optional(Origin), hit = (SwHit*)to.Optional(Hit),
            actors = (ulong*)to.Many(Actors.Span), actor_count = (nuint)Actors.Length,
            fields = (SwField*)to.Many(Fields.Span), field_count = (nuint)Fields.Length,
        });
    }

    /// <summary>An effect to apply: which one, from whom, at what level, with what parameters and context.</summary>
    public struct EffectSpec
    {
        /// <summary>The effect.</summary>
        public EffectId Effect;
        /// <summary>Its source; by default the actor that it is applied to.</summary>
        public ActorId Source;
        /// <summary>Its level; 1 by default.</summary>
        public double? Level;
        /// <summary>How many stacks it adds; 1 by default.</summary>
        public uint? Stacks;
        /// <summary>Its parameters.</summary>
        public ReadOnlyMemory<(string Name, double Value)> Params;
        /// <summary>Its context.</summary>
        public Context Context;

        /// <summary>One stack at level 1.</summary>
        public EffectSpec(EffectId effect) : this() => Effect = effect;

        /// <inheritdoc cref="EffectSpec(EffectId)"/>
        public static implicit operator EffectSpec(EffectId effect) => new EffectSpec(effect);

        internal readonly unsafe SwEffectSpec* CopyTo(Arguments to)
        {
            var all = to.Reserve<SwParam>(Params.Length);
            for (var i = 0; i < Params.Length; i++) all[i] = new SwParam { name = to.Text(Params.Span[i].Name), value = Params.Span[i].Value };
            return to.One(new SwEffectSpec
            {
                size = Size<SwEffectSpec>(), effect = Effect.Bits, source = Source.Bits, level = Level ?? 1, stacks = Stacks ?? 1,
                @params = all, param_count = (nuint)Params.Length, context = Context.CopyTo(to),
            });
        }
    }

    /// <summary>An actor to spawn. What is left out is as its archetype has it.</summary>
    public struct ActorSpec
    {
        /// <summary>Its archetype, if any.</summary>
        public ArchetypeId Archetype;
        /// <summary>Its team.</summary>
        public int? Team;
        /// <summary>Where it stands.</summary>
        public Vec3? Position;
        /// <summary>The way that it faces.</summary>
        public Vec3? Facing;
        /// <summary>It is a sphere this large.</summary>
        public double? Radius;
        /// <summary>What it has besides: attributes with their bases, abilities and effects with their levels, and tags.</summary>
        public ReadOnlyMemory<Amount<Id>> Extras;

        /// <summary>An actor of an archetype.</summary>
        public ActorSpec(ArchetypeId archetype) : this() => Archetype = archetype;

        /// <inheritdoc cref="ActorSpec(ArchetypeId)"/>
        public static implicit operator ActorSpec(ArchetypeId archetype) => new ActorSpec(archetype);

        internal readonly unsafe SwActorSpec* CopyTo(Arguments to) => to.One(new SwActorSpec
        {
            size = Size<SwActorSpec>(), archetype = Archetype.Bits, team = to.Optional(Team), radius = to.Optional(Radius),
            position = (SwVec3*)to.Optional(Position), facing = (SwVec3*)to.Optional(Facing),
            extras = (SwAmount*)to.Many(Extras.Span), extra_count = (nuint)Extras.Length,
        });
    }

    /// <summary>An effect that has taken its snapshots of its source, to keep in a projectile and apply later.</summary>
    public sealed unsafe class Payload : IDisposable
    {
        private SwPayload* handle;

        internal Payload(SwPayload* handle) => this.handle = handle;

        internal SwPayload* Handle => Alive(handle, nameof(Payload));

        /// <summary>Frees it.</summary>
        public void Dispose()
        {
            fixed (SwPayload** place = &handle) Native.sw_payload_destroy(place, Error).Check();
        }
    }

    /// <summary>A definition's text and numbers, as they come out for one actor now.</summary>
    public sealed class Tooltip
    {
        internal Tooltip(string text, TooltipNumbers numbers, Amount<AttributeId>[] cost) => (Text, Numbers, Cost) = (text, numbers, cost);

        /// <summary>The <c>display</c> text, with its formulas filled in.</summary>
        public string Text { get; }
        /// <summary>Its cooldown, range, duration and so on.</summary>
        public TooltipNumbers Numbers { get; }
        /// <summary>What an ability costs. An amount that cannot be told is NaN.</summary>
        public Amount<AttributeId>[] Cost { get; }
    }
}
