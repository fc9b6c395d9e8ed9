using System;
using static Spellwire.Interop;

namespace Spellwire
{
    public sealed unsafe partial class World
    {
        private readonly Reused<ActorId> actors = new Reused<ActorId>();
        private readonly Reused<ActiveEffect> effects = new Reused<ActiveEffect>();
        private readonly Reused<Cast> casts = new Reused<Cast>();
        private readonly Reused<Amount<AbilityId>> abilities = new Reused<Amount<AbilityId>>();
        private readonly Reused<Amount<TagId>> tags = new Reused<Amount<TagId>>();
        private readonly Reused<TagId> cues = new Reused<TagId>();
        private readonly Reused<Shot> shots = new Reused<Shot>();
        private readonly Reused<PhaseTask> tasks = new Reused<PhaseTask>();

        /// <summary>Every actor, or those in a client's view.</summary>
        public ReadOnlySpan<ActorId> Actors() => actors.Fill(Handle, 0, (w, _, b) => Native.sw_world_actors((SwWorld*)w, b, Error));
        /// <summary>An actor's instances, oldest first. Of another actor, a client has one entry for each effect and source, if the server sends effects.</summary>
        public ReadOnlySpan<ActiveEffect> Effects(ActorId actor) => effects.Fill(Handle, actor.Bits, (w, a, b) => Native.sw_world_effects((SwWorld*)w, a, b, Error));
        /// <summary>An actor's casts in progress.</summary>
        public ReadOnlySpan<Cast> Casts(ActorId actor) => casts.Fill(Handle, actor.Bits, (w, a, b) => Native.sw_world_casts((SwWorld*)w, a, b, Error));
        /// <summary>An actor's abilities, with their levels. A client knows only its own actor's.</summary>
        public ReadOnlySpan<Amount<AbilityId>> Abilities(ActorId actor) => abilities.Fill(Handle, actor.Bits, (w, a, b) => Native.sw_world_abilities((SwWorld*)w, a, b, Error));
        /// <summary>An actor's tags, parents too, with their counts.</summary>
        public ReadOnlySpan<Amount<TagId>> Tags(ActorId actor) => tags.Fill(Handle, actor.Bits, (w, a, b) => Native.sw_world_tags((SwWorld*)w, a, b, Error));
        /// <summary>The looping cues on an actor, each as often as it plays.</summary>
        public ReadOnlySpan<TagId> LoopingCues(ActorId actor) => cues.Fill(Handle, actor.Bits, (w, a, b) => Native.sw_world_looping_cues((SwWorld*)w, a, b, Error));
        /// <summary>Every shot in flight.</summary>
        public ReadOnlySpan<Shot> Shots() => shots.Fill(Handle, 0, (w, _, b) => Native.sw_world_shots((SwWorld*)w, b, Error));
        /// <summary>The open tasks of every phase: what a loading screen lists.</summary>
        public ReadOnlySpan<PhaseTask> Tasks() => tasks.Fill(Handle, 0, (w, _, b) => Native.sw_world_tasks((SwWorld*)w, b, Error));
        /// <summary>What to show the player of an open task.</summary>
        public string Text(PhaseTask task) => ToText(buffer => Native.sw_world_task_text(Handle, task.Id, buffer, Error));

        /// <summary>Whether an actor is in the world, or in a client's view.</summary>
        public bool Contains(ActorId actor)
        {
            uint contains;
            Native.sw_world_contains(Handle, actor.Bits, &contains, Error).Check();
            return contains != 0;
        }

        /// <summary>What an actor is and where.</summary>
        public ActorInfo Actor(ActorId actor)
        {
            ActorInfo info;
            Native.sw_world_actor_info(Handle, actor.Bits, (SwActorInfo*)&info, Size<ActorInfo>(), Error).Check();
            return info;
        }

        /// <summary>An attribute's current value. On a client, one that it is not told reads 0.</summary>
        public double Value(ActorId actor, AttributeId attribute)
        {
            double value;
            Native.sw_world_value(Handle, actor.Bits, attribute.Bits, &value, Error).Check();
            return value;
        }

        /// <summary>An attribute's value before lasting modifiers.</summary>
        public double Base(ActorId actor, AttributeId attribute) => Read(actor, SwReading.Base, attribute);
        /// <summary>Whether an actor has a tag, or one below it.</summary>
        public bool HasTag(ActorId actor, TagId tag) => TagCount(actor, tag) > 0;
        /// <summary>How many times an actor has a tag, those below it included.</summary>
        public int TagCount(ActorId actor, TagId tag) => (int)Read(actor, SwReading.TagCount, tag);
        /// <summary>The stacks of an effect on an actor.</summary>
        public int Stacks(ActorId actor, EffectId effect) => (int)Read(actor, SwReading.Stacks, effect);
        /// <summary>The seconds until an effect on an actor expires.</summary>
        public double Remaining(ActorId actor, EffectId effect) => Read(actor, SwReading.Remaining, effect);
        /// <summary>Whether an ability is running.</summary>
        public bool IsActive(ActorId actor, AbilityId ability) => Read(actor, SwReading.Active, ability) > 0;

        private double Read(ActorId actor, SwReading reading, Id id)
        {
            double value;
            Native.sw_world_read(Handle, actor.Bits, (uint)reading, id.Bits, &value, Error).Check();
            return value;
        }

        /// <summary>The present value of an instance's parameter, such as what is left of a shield.</summary>
        public double Param(ActorId actor, uint instance, string name)
        {
            using var arguments = Arguments.Open();
            double value;
            Native.sw_world_param(Handle, actor.Bits, instance, arguments.Text(name), &value, Error).Check();
            return value;
        }

        /// <summary>The state of a cooldown. A client knows only its own actor's.</summary>
        public Cooldown Cooldown(ActorId actor, AbilityId ability)
        {
            Cooldown cooldown;
            Native.sw_world_cooldown(Handle, actor.Bits, ability.Bits, (SwCooldown*)&cooldown, Size<Cooldown>(), Error).Check();
            return cooldown;
        }

        /// <summary>Whether a press would meet no obstacle now: for greying out a button.</summary>
        public bool CanActivate(ActorId actor, AbilityId ability, in Target target = default) => WhyNot(actor, ability, target) == null;

        /// <summary>The obstacle that a press would meet now, if any.</summary>
        public Denial? WhyNot(ActorId actor, AbilityId ability, in Target target = default)
        {
            using var arguments = Arguments.Open();
            Denial denial;
            Native.sw_world_why_not(Handle, actor.Bits, ability.Bits, target.CopyTo(arguments), (SwDenial*)&denial, null, Error).Check();
            return denial.Reason == Reason.None ? (Denial?)null : denial;
        }

        /// <summary>That obstacle in a few words for a player, or an empty string.</summary>
        public string WhyNotText(ActorId actor, AbilityId ability, in Target target = default)
        {
            using var arguments = Arguments.Open();
            var data = target.CopyTo(arguments);
            var denial = arguments.Reserve<SwDenial>(1);
            return ToText(buffer => Native.sw_world_why_not(Handle, actor.Bits, ability.Bits, data, denial, buffer, Error));
        }

        /// <summary>The tooltip of an ability, an effect, an attribute or an archetype, with an actor's numbers.</summary>
        /// <param name="actor">Whose numbers are used. On a client, its own actor.</param>
        /// <param name="subject">What to describe.</param>
        /// <param name="target">The actor that an ability's <c>target.</c> reads.</param>
        /// <param name="level">By default, the level at which the actor has it.</param>
        /// <param name="text">A text to fill in, such as a translation, in place of the definition's own.</param>
        public Tooltip Describe(ActorId actor, Id subject, ActorId target = default, double? level = null, string text = null) =>
            Describe(new SwDescribe { actor = actor.Bits, subject = subject.Bits, target = target.Bits }, level, text);

        /// <summary>The tooltip of an instance on an actor, with its own source, level and parameters.</summary>
        public Tooltip Describe(ActorId actor, uint instance, string text = null) => Describe(new SwDescribe { actor = actor.Bits, instance = instance }, null, text);

        private Tooltip Describe(SwDescribe what, double? level, string text)
        {
            using var arguments = Arguments.Open();
            what.size = Size<SwDescribe>();
            what.level = arguments.Optional(level);
            what.text = arguments.Text(text);
            var request = arguments.One(what);
            var numbers = arguments.Reserve<TooltipNumbers>(1);
            var words = ToText(buffer => Native.sw_world_describe(Handle, request, buffer, (SwDescription*)numbers, Size<TooltipNumbers>(), Error));
            return new Tooltip(words, *numbers, ToArray<Amount<AttributeId>>(buffer => Native.sw_world_describe_cost(Handle, request, buffer, Error)));
        }

        /// <summary>How an attribute's value came about, as a few lines of text.</summary>
        public string Explain(ActorId actor, AttributeId attribute) => ToText(buffer => Native.sw_world_explain(Handle, actor.Bits, attribute.Bits, buffer, Error));

        /// <summary>Compiles a formula, and gives its value for an actor.</summary>
        public double Evaluate(string formula, ActorId actor, ActorId target = default)
        {
            using var arguments = Arguments.Open();
            double value;
            Native.sw_world_evaluate(Handle, arguments.Text(formula), actor.Bits, target.Bits, &value, Error).Check();
            return value;
        }
    }
}
