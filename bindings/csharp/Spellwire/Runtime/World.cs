using System;
using System.Collections.Generic;
using static Spellwire.Interop;

namespace Spellwire
{
    /// <summary>Actors, their effects and abilities, and the phase of their match. One thread at a time may use it.</summary>
    /// <remarks>
    /// A <see cref="Server"/> and a <see cref="Client"/> each have one too. A client's answers with what that client knows,
    /// predicts its own actor's commands, and refuses what only a server may do.
    /// A span that a method returns is overwritten by the next call of that method.
    /// </remarks>
    public sealed unsafe partial class World : IDisposable
    {
        private SwWorld* handle;
        // Set if a server or a client owns it.
        private readonly Action<GameEvent> tellOwner;
        private Rules rules;
        // The game may still hold those from before a reload.
        private readonly List<Rules> lentRules = new List<Rules>();

        /// <summary>An empty world. The same rules, seed and calls give the same world on every platform.</summary>
        public World(Rules rules, ulong seed)
        {
            fixed (SwWorld** place = &handle) Native.sw_world_create(rules.Handle, seed, place, Error).Check();
        }

        internal World(SwWorld* handle, Action<GameEvent> tellOwner)
        {
            this.handle = handle;
            this.tellOwner = tellOwner;
        }

        private SwWorld* Handle => Alive(handle, nameof(World));

        /// <summary>The rules in force. They last as long as the world.</summary>
        public Rules Rules
        {
            get
            {
                if (rules != null) return rules;
                SwRules* current;
                Native.sw_world_rules(Handle, &current, Error).Check();
                lentRules.Add(rules = new Rules(current, Array.Empty<Diagnostic>(), isLent: true));
                return rules;
            }
        }

        /// <summary>The current tick. A client's is the one that it predicts.</summary>
        public ulong Tick => Info.tick;
        /// <summary>The time of the current tick, in seconds.</summary>
        public double Now => Info.now;
        /// <summary>The current phase; none on a client that has not been admitted.</summary>
        public PhaseId Phase => new PhaseId(Info.phase);
        /// <summary>When the phase's <c>duration</c> runs out; infinite if it has none.</summary>
        public double PhaseEnds => Info.phase_ends;

        private SwWorldInfo Info
        {
            get
            {
                SwWorldInfo info;
                Native.sw_world_info(Handle, &info, Size<SwWorldInfo>(), Error).Check();
                return info;
            }
        }

        /// <summary>A digest of the tick, the phase, the rolls to come and every actor.</summary>
        public ulong StateHash()
        {
            ulong hash;
            Native.sw_world_state_hash(Handle, &hash, Error).Check();
            return hash;
        }

        /// <summary>Chooses the optional events. A client has this in its settings.</summary>
        public void SetReport(Report report) => Native.sw_world_set_report(Handle, (uint)report, Error).Check();
        /// <summary>Says whether the game carries what <c>emit</c> steps launch. If so, each raises <see cref="EventType.Emitted"/>.</summary>
        public void HandOverEmits(bool handOver) => Native.sw_world_hand_over_emits(Handle, Bit(handOver), Error).Check();
        /// <summary>Lets the game say where walls are, or with a <see cref="GameSpace"/> where actors are too. It is not saved.</summary>
        public void SetSpace(Walls space) => Callbacks.Set(Handle, space ?? throw new ArgumentNullException(nameof(space)));

        /// <summary>Adds a task that holds a phase until it is complete. If it is open for its timeout in seconds, the match is aborted.</summary>
        public void AddTask(ulong task, PhaseId phase, string text, double timeout = 0)
        {
            using var arguments = Arguments.Open();
            Native.sw_world_add_task(Handle, task, phase.Bits, arguments.Text(text), timeout, Error).Check();
        }

        /// <summary>Completes a task.</summary>
        public void CompleteTask(ulong task) => Native.sw_world_complete_task(Handle, task, Error).Check();
        /// <summary>Releases the current phase from its hold. It ends once its tasks are complete.</summary>
        public void AdvancePhase() => Native.sw_world_advance_phase(Handle, Error).Check();
        /// <summary>Enters a phase at once, and drops the tasks of the current one.</summary>
        public void SetPhase(PhaseId phase) => Native.sw_world_set_phase(Handle, phase.Bits, Error).Check();
        /// <summary>Enters <c>Abort</c>, and drops every task.</summary>
        public void AbortMatch() => Native.sw_world_abort_match(Handle, Error).Check();
        /// <summary>Enters the ruleset's <c>restart</c> phase, from any phase.</summary>
        public void RestartMatch() => Native.sw_world_restart_match(Handle, Error).Check();

        /// <summary>The bytes of the whole world, which are the same on every platform.</summary>
        public byte[] Save() => ToArray<byte>(buffer => Native.sw_world_save(Handle, buffer, Error));
        /// <summary>The bytes of one actor, with its effects, cooldowns and running abilities.</summary>
        public byte[] SaveActor(ActorId actor) => ToArray<byte>(buffer => Native.sw_world_save_actor(Handle, actor.Bits, buffer, Error));

        /// <summary>Makes a saved world again, in which every actor has its old id. The rules may have changed since.</summary>
        public static World Load(Rules rules, ReadOnlySpan<byte> save)
        {
            SwWorld* world;
            fixed (byte* first = save) Native.sw_world_load(rules.Handle, first, (nuint)save.Length, &world, Error).Check();
            return new World(world, tellOwner: null);
        }

        /// <summary>Brings a saved actor into this world, under a new id.</summary>
        public ActorId LoadActor(ReadOnlySpan<byte> save)
        {
            ulong actor;
            fixed (byte* first = save) Native.sw_world_load_actor(Handle, first, (nuint)save.Length, &actor, Error).Check();
            return new ActorId(actor);
        }

        /// <summary>Goes on under other rules; a server sends them to its clients. Call it straight after a step, and look every name up again.</summary>
        public void Reload(Rules changed)
        {
            rules = null;
            Native.sw_world_reload(Handle, changed.Handle, Error).Check();
        }

        /// <summary>What the latest load or reload dropped or altered to suit the rules.</summary>
        public string[] Misfits() => ToText(buffer => Native.sw_world_misfits(Handle, buffer, Error)).Split('\n', StringSplitOptions.RemoveEmptyEntries);

        /// <summary>Frees the world. A server's or a client's goes with its owner instead.</summary>
        public void Dispose()
        {
            if (tellOwner != null) return;
            fixed (SwWorld** place = &handle) Native.sw_world_destroy(place, Error).Check();
            Forget();
        }

        internal void Forget()
        {
            handle = null;
            lentRules.ForEach(it => it.Free());
        }
    }
}
