using System;
using System.Runtime.InteropServices;
using static Spellwire.Interop;

namespace Spellwire
{
    /// <summary>A function that formulas can call. Clients call it too, when they predict.</summary>
    public delegate double RuleFunction(Call call);

    /// <summary>A step for <c>{ call = "name" }</c>.</summary>
    public delegate void RuleStep(Call call);

    /// <summary>A check for <c>{ target = "actor", check = "name" }</c>, such as a line of sight.</summary>
    public delegate bool TargetCheck(Call call);

    /// <summary>Where an extension was called from. A step can also give orders, which the world carries out when it returns.</summary>
    public readonly unsafe ref struct Call
    {
        private readonly SwCallInfo* info;
        private readonly SwCall* call;

        internal Call(SwCallInfo* info, SwCall* call)
        {
            this.info = info;
            this.call = call;
        }

        /// <summary>The attribute's actor, the effect's target or the ability's owner.</summary>
        public ActorId Holder => new ActorId(info->holder);
        /// <summary>The instigator.</summary>
        public ActorId Source => new ActorId(info->source);
        /// <summary>The actor that the step is acting on, else the first of the targets.</summary>
        public ActorId Target => new ActorId(info->target);
        /// <summary>The point of the data that a target check is to judge.</summary>
        public Vec3? Point => info->point == null ? (Vec3?)null : new Vec3(*info->point);
        /// <summary>The level of the effect or ability.</summary>
        public double Level => info->level;
        /// <summary>What <c>amount</c> was as the call began.</summary>
        public double Amount => info->amount;
        /// <summary>A function's arguments.</summary>
        public ReadOnlySpan<double> Arguments => new ReadOnlySpan<double>(info->arguments, (int)info->argument_count);

        [ThreadStatic] private static Reused<ActorId> targets;

        /// <summary>The current targets, or those that a target check is to judge.</summary>
        public ReadOnlySpan<ActorId> Targets => (targets ??= new Reused<ActorId>()).Fill(call, 0, (c, _, b) => Native.sw_call_targets((SwCall*)c, b, Error));

        /// <summary>An attribute's current value.</summary>
        public double Value(ActorId actor, AttributeId attribute) => Read(actor, SwReading.Value, attribute);
        /// <summary>Whether an actor has a tag, or one below it.</summary>
        public bool HasTag(ActorId actor, TagId tag) => Read(actor, SwReading.TagCount, tag) > 0;
        /// <summary>The stacks of an effect on an actor.</summary>
        public int Stacks(ActorId actor, EffectId effect) => (int)Read(actor, SwReading.Stacks, effect);

        private double Read(ActorId actor, SwReading reading, Id id)
        {
            double value;
            Native.sw_call_read(call, actor.Bits, (uint)reading, id.Bits, &value, Error).Check();
            return value;
        }

        /// <summary>Where an actor is.</summary>
        public Vec3 Position(ActorId actor)
        {
            Vec3 position;
            Native.sw_call_position(call, actor.Bits, (SwVec3*)&position, Error).Check();
            return position;
        }

        /// <summary>A field of the context, if it is set.</summary>
        public FieldValue? Field(FieldId field)
        {
            FieldValue value;
            Native.sw_call_field(call, field.Bits, (SwField*)&value, Error).Check();
            return value.IfSet;
        }

        /// <summary>Orders an effect. Without a source of its own, it has the step's.</summary>
        public void Apply(ActorId on, in EffectSpec spec)
        {
            using var arguments = Spellwire.Arguments.Open();
            Native.sw_call_apply(call, on.Bits, spec.CopyTo(arguments), Error).Check();
        }

        /// <summary>Orders one modifier.</summary>
        public void Modify(ActorId on, AttributeId attribute, Operation operation, double value) =>
            Native.sw_call_modify(call, on.Bits, attribute.Bits, (uint)operation, value, Error).Check();
        /// <summary>Orders a gameplay event.</summary>
        public void Send(ActorId on, TagId gameplayEvent, double value = 0) => Native.sw_call_send(call, on.Bits, gameplayEvent.Bits, value, Error).Check();
        /// <summary>Orders a one-shot cue.</summary>
        public void Cue(ActorId on, TagId cue, double value = 0) => Native.sw_call_cue(call, on.Bits, cue.Bits, value, Error).Check();
        /// <summary>Orders an ability to start.</summary>
        public void Activate(ActorId on, AbilityId ability) => Native.sw_call_activate(call, on.Bits, ability.Bits, Error).Check();
        /// <summary>Orders an actor's removal, once all that is running has finished.</summary>
        public void Despawn(ActorId actor) => Native.sw_call_despawn(call, actor.Bits, Error).Check();
        /// <summary>Changes <c>amount</c> for the steps that follow.</summary>
        public void SetAmount(double amount) => Native.sw_call_set_amount(call, amount, Error).Check();

        /// <summary>Replaces the targets for the steps that follow.</summary>
        public void SetTargets(ReadOnlySpan<ActorId> actors)
        {
            fixed (ActorId* first = actors) Native.sw_call_set_targets(call, (ulong*)first, (nuint)actors.Length, Error).Check();
        }
    }

    /// <summary>The game's own walls. Derive from <see cref="GameSpace"/> to hold the positions too.</summary>
    public abstract class Walls
    {
        /// <summary>Whether a moving sphere meets a wall; if so, after how much of its way, and the direction out of the wall.</summary>
        public virtual bool Sweep(Vec3 from, Vec3 to, double radius, out double fraction, out Vec3 normal)
        {
            (fraction, normal) = (1, default);
            return false;
        }
    }

    /// <summary>The game's own answer to where actors are. Its methods must not use the world that calls them.</summary>
    public abstract class GameSpace : Walls
    {
        /// <summary>Where an actor is, if that is known.</summary>
        public abstract Vec3? Position(ActorId actor);
        /// <summary>Writes the actors within a radius, as far as there is room, and returns how many there are. More may be given.</summary>
        public abstract int Within(Vec3 centre, double radius, Span<ActorId> found);
        /// <summary>For lag compensation: where an actor was on the tick that a client was looking at.</summary>
        public virtual Vec3? PositionAt(ActorId actor, ulong tick) => Position(actor);
        /// <summary>The rules have moved an actor, or summoned one. <see cref="Position"/> must give this from now on.</summary>
        public virtual void MoveTo(ActorId actor, Vec3 position) { }
        /// <summary>The rules have turned an actor.</summary>
        public virtual void TurnTo(ActorId actor, Vec3 facing) { }
    }

    // IL2CPP knows this attribute by its name.
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }

    /// <summary>The static methods that native code calls. No exception leaves one.</summary>
    internal static unsafe class Callbacks
    {
        private const CallingConvention C = CallingConvention.Cdecl;
        [UnmanagedFunctionPointer(C)] private delegate void OnRelease(IntPtr user);
        [UnmanagedFunctionPointer(C)] private delegate double OnCall(IntPtr user, SwCallInfo* info, SwCall* call);
        [UnmanagedFunctionPointer(C)] private delegate uint OnPosition(IntPtr user, ulong actor, Vec3* position);
        [UnmanagedFunctionPointer(C)] private delegate uint OnPositionAt(IntPtr user, ulong actor, ulong tick, Vec3* position);
        [UnmanagedFunctionPointer(C)] private delegate nuint OnWithin(IntPtr user, Vec3* centre, double radius, ActorId* found, nuint capacity);
        [UnmanagedFunctionPointer(C)] private delegate uint OnSweep(IntPtr user, Vec3* from, Vec3* to, double radius, double* fraction, Vec3* normal);
        [UnmanagedFunctionPointer(C)] private delegate void OnChange(IntPtr user, ulong actor, Vec3* vector);

        private static readonly void* release = Pin<OnRelease>(Release), run = Pin<OnCall>(Run), position = Pin<OnPosition>(Position),
            positionAt = Pin<OnPositionAt>(PositionAt), within = Pin<OnWithin>(Within), sweep = Pin<OnSweep>(Sweep),
            moveTo = Pin<OnChange>(MoveTo), turnTo = Pin<OnChange>(TurnTo);

        private static void* Pin<T>(T method)
        {
            GCHandle.Alloc(method);
            return (void*)Marshal.GetFunctionPointerForDelegate(method);
        }

        public static void Add(SwLoader* loader, SwExtensionKind kind, string name, int arity, RuleFunction function)
        {
            using var arguments = Arguments.Open();
            var extension = new SwExtension { size = Size<SwExtension>(), name = arguments.Text(name), kind = (uint)kind, arity = checked((uint)arity), callback = run, release = release };
            extension.user = (void*)GCHandle.ToIntPtr(GCHandle.Alloc(function));
            HandOver(Native.sw_loader_add_extension(loader, &extension, Error), extension.user);
        }

        public static void Set(SwWorld* world, Walls walls)
        {
            var space = new SwSpace { size = Size<SwSpace>(), sweep = sweep, release = release };
            if (walls is GameSpace)
                space = new SwSpace { size = space.size, sweep = sweep, release = release, position = position, position_at = positionAt, within = within, move_to = moveTo, turn_to = turnTo };
            space.user = (void*)GCHandle.ToIntPtr(GCHandle.Alloc(walls));
            HandOver(Native.sw_world_set_space(world, &space, Error), space.user);
        }

        private static void HandOver(Status status, void* user)
        {
            if (status != Status.Ok) Release((IntPtr)user);
            status.Check();
        }

        /// <summary>Marks the time in which a callback runs.</summary>
        private readonly ref struct Visit
        {
            private readonly Scratchpad pad;
            public readonly object Target;

            public Visit(IntPtr user)
            {
                (pad, Target) = (Scratchpad.OfThread, GCHandle.FromIntPtr(user).Target);
                pad.CallbackDepth++;
            }

            public GameSpace Space => (GameSpace)Target;

            public void Dispose() => pad.CallbackDepth--;
        }

        private static uint Fail(Exception exception)
        {
            Postpone(exception);
            return 0;
        }

        private static uint Tell(Vec3? known, Vec3* position)
        {
            *position = known.GetValueOrDefault();
            return Bit(known.HasValue);
        }

        [MonoPInvokeCallback(typeof(OnRelease))]
        private static void Release(IntPtr user) => GCHandle.FromIntPtr(user).Free();

        [MonoPInvokeCallback(typeof(OnCall))]
        private static double Run(IntPtr user, SwCallInfo* info, SwCall* call)
        {
            using var visit = new Visit(user);
            try { return ((RuleFunction)visit.Target)(new Call(info, call)); }
            catch (Exception exception) { return Fail(exception); }
        }

        [MonoPInvokeCallback(typeof(OnPosition))]
        private static uint Position(IntPtr user, ulong actor, Vec3* position)
        {
            using var visit = new Visit(user);
            try { return Tell(visit.Space.Position(new ActorId(actor)), position); }
            catch (Exception exception) { return Fail(exception); }
        }

        [MonoPInvokeCallback(typeof(OnPositionAt))]
        private static uint PositionAt(IntPtr user, ulong actor, ulong tick, Vec3* position)
        {
            using var visit = new Visit(user);
            try { return Tell(visit.Space.PositionAt(new ActorId(actor), tick), position); }
            catch (Exception exception) { return Fail(exception); }
        }

        [MonoPInvokeCallback(typeof(OnWithin))]
        private static nuint Within(IntPtr user, Vec3* centre, double radius, ActorId* found, nuint capacity)
        {
            using var visit = new Visit(user);
            try { return checked((nuint)visit.Space.Within(*centre, radius, new Span<ActorId>(found, (int)capacity))); }
            catch (Exception exception) { return Fail(exception); }
        }

        [MonoPInvokeCallback(typeof(OnSweep))]
        private static uint Sweep(IntPtr user, Vec3* from, Vec3* to, double radius, double* fraction, Vec3* normal)
        {
            using var visit = new Visit(user);
            try { return Bit(((Walls)visit.Target).Sweep(*from, *to, radius, out *fraction, out *normal)); }
            catch (Exception exception) { return Fail(exception); }
        }

        [MonoPInvokeCallback(typeof(OnChange))]
        private static void MoveTo(IntPtr user, ulong actor, Vec3* position)
        {
            using var visit = new Visit(user);
            try { visit.Space.MoveTo(new ActorId(actor), *position); }
            catch (Exception exception) { Fail(exception); }
        }

        [MonoPInvokeCallback(typeof(OnChange))]
        private static void TurnTo(IntPtr user, ulong actor, Vec3* facing)
        {
            using var visit = new Visit(user);
            try { visit.Space.TurnTo(new ActorId(actor), *facing); }
            catch (Exception exception) { Fail(exception); }
        }
    }
}
