using System;
using static Spellwire.Interop;

namespace Spellwire
{
    public sealed unsafe partial class World
    {
        /// <summary>Spawns an actor from an archetype or a spec.</summary>
        public ActorId Spawn(in ActorSpec spec = default)
        {
            using var arguments = Arguments.Open();
            ulong actor;
            Native.sw_world_spawn_spec(Handle, spec.CopyTo(arguments), &actor, Error).Check();
            return new ActorId(actor);
        }

        /// <summary>Removes an actor. The effects that it put on others run on.</summary>
        public void Despawn(ActorId actor) => Native.sw_world_despawn(Handle, actor.Bits, Error).Check();
        /// <summary>Tells the world where an actor is, for ranges, areas and auras.</summary>
        public void SetPosition(ActorId actor, Vec3 position) => Native.sw_world_set_position(Handle, actor.Bits, position.Raw, Error).Check();
        /// <summary>Turns an actor.</summary>
        public void SetFacing(ActorId actor, Vec3 facing) => Native.sw_world_set_facing(Handle, actor.Bits, facing.Raw, Error).Check();
        /// <summary>Makes an actor hold a direction, at the rules' speed, until the next call. Zero stops. A client predicts it.</summary>
        public void Walk(ActorId actor, Vec3 direction) => Native.sw_world_walk(Handle, actor.Bits, direction.Raw, Error).Check();
        /// <summary>Moves an actor to a team.</summary>
        public void SetTeam(ActorId actor, int team) => Native.sw_world_set_team(Handle, actor.Bits, team, Error).Check();
        /// <summary>Says whether a player drives an actor. A player cannot ask for server-only, passive or triggered abilities.</summary>
        public void SetPlayer(ActorId actor, bool isPlayer) => Native.sw_world_set_player(Handle, actor.Bits, Bit(isPlayer), Error).Check();
        /// <summary>Gives an actor one count of a tag.</summary>
        public void AddTag(ActorId on, TagId tag) => Native.sw_world_add_tag(Handle, on.Bits, tag.Bits, Error).Check();

        /// <summary>Takes back one count of a tag that the game or the archetype gave, and says whether there was one.</summary>
        public bool RemoveTag(ActorId on, TagId tag)
        {
            uint had;
            Native.sw_world_remove_tag(Handle, on.Bits, tag.Bits, &had, Error).Check();
            return had != 0;
        }

        /// <summary>Applies one stack of an effect at level 1, with the actor as its own source.</summary>
        public Response Apply(ActorId on, EffectId effect)
        {
            Response response;
            Native.sw_world_apply(Handle, on.Bits, effect.Bits, (SwResult*)&response, Error).Check();
            return response;
        }

        /// <summary>Applies an effect with a source, a level, parameters or a context.</summary>
        public Response Apply(ActorId on, in EffectSpec spec)
        {
            using var arguments = Arguments.Open();
            Response response;
            Native.sw_world_apply_spec(Handle, on.Bits, spec.CopyTo(arguments), (SwResult*)&response, Error).Check();
            return response;
        }

        /// <summary>Applies a payload. It can be applied again.</summary>
        public Response Apply(ActorId on, Payload payload)
        {
            Response response;
            Native.sw_world_apply_payload(Handle, on.Bits, payload.Handle, (SwResult*)&response, Error).Check();
            return response;
        }

        /// <summary>Applies an effect to several actors, and says on how many it was accepted.</summary>
        public int ApplyToEach(ReadOnlySpan<ActorId> actors, in EffectSpec spec)
        {
            using var arguments = Arguments.Open();
            nuint accepted;
            fixed (ActorId* first = actors) Native.sw_world_apply_to_each(Handle, (ulong*)first, (nuint)actors.Length, spec.CopyTo(arguments), &accepted, Error).Check();
            return (int)accepted;
        }

        /// <summary>Makes an effect now, to apply later. The spec needs a source.</summary>
        public Payload Make(in EffectSpec spec)
        {
            using var arguments = Arguments.Open();
            SwPayload* payload;
            Native.sw_world_make(Handle, spec.CopyTo(arguments), &payload, Error).Check();
            return new Payload(payload);
        }

        /// <summary>Removes one instance.</summary>
        public void Remove(ActorId on, uint instance) => Native.sw_world_remove(Handle, on.Bits, instance, Error).Check();

        /// <summary>Removes every instance of an effect, or so many stacks of each, or only what one actor applied. Says how many there were.</summary>
        public int Remove(ActorId on, EffectId effect, uint stacks = 0, ActorId from = default)
        {
            nuint count;
            Native.sw_world_remove_effect(Handle, on.Bits, effect.Bits, stacks, from.Bits, &count, Error).Check();
            return (int)count;
        }

        /// <summary>Removes the effects whose <c>tags</c> or <c>grants</c> match, oldest first, and says how many. A limit of 0 takes all.</summary>
        public int Dispel(ActorId on, TagId tag, uint limit = 0)
        {
            nuint count;
            Native.sw_world_dispel(Handle, on.Bits, tag.Bits, limit, &count, Error).Check();
            return (int)count;
        }

        /// <summary>Executes one modifier on an attribute's base. On a meta attribute it runs <c>resolve</c>.</summary>
        public void Modify(ActorId on, AttributeId attribute, Operation operation, double value, ActorId by = default) =>
            Native.sw_world_modify(Handle, on.Bits, attribute.Bits, (uint)operation, value, by.Bits, Error).Check();

        /// <summary>Sends a gameplay event, and gives what the handlers made of its value.</summary>
        public double Send(ActorId on, TagId gameplayEvent, double value = 0, ActorId by = default)
        {
            Native.sw_world_send(Handle, on.Bits, gameplayEvent.Bits, value, by.Bits, &value, Error).Check();
            return value;
        }

        /// <summary>Plays a one-shot cue.</summary>
        public void Cue(ActorId on, TagId cue, double value = 0, in Context context = default)
        {
            using var arguments = Arguments.Open();
            Native.sw_world_cue(Handle, on.Bits, cue.Bits, value, context.CopyTo(arguments), Error).Check();
        }

        /// <summary>Starts an ability. A client predicts it, and sends it to the server.</summary>
        public Response Activate(ActorId actor, AbilityId ability, in Target target = default) => Command(actor, ability, SwAction.Activate, target);
        /// <summary>Sends target data to a running or queued ability; with a key, only to that activation.</summary>
        public Response Aim(ActorId actor, AbilityId ability, in Target target, uint key = 0) => Command(actor, ability, SwAction.Aim, target, key);
        /// <summary>Tells a running ability that its key went down again.</summary>
        public Response Press(ActorId actor, AbilityId ability) => Command(actor, ability, SwAction.Press);
        /// <summary>Tells a running ability that its key came up.</summary>
        public Response Release(ActorId actor, AbilityId ability) => Command(actor, ability, SwAction.Release);
        /// <summary>Cancels an ability, running or queued.</summary>
        public Response Cancel(ActorId actor, AbilityId ability) => Command(actor, ability, SwAction.Cancel);
        /// <summary>Starts an ability, even one that the actor's player may not ask for.</summary>
        public Response ActivateAsGame(ActorId actor, AbilityId ability, in Target target = default) => Command(actor, ability, SwAction.ActivateAsGame, target);
        /// <summary>Cancels an ability, even one that the actor's player may not cancel.</summary>
        public Response CancelAsGame(ActorId actor, AbilityId ability) => Command(actor, ability, SwAction.CancelAsGame);

        private Response Command(ActorId actor, AbilityId ability, SwAction action, in Target target = default, uint key = 0)
        {
            using var arguments = Arguments.Open();
            Response response;
            Native.sw_world_command(Handle, actor.Bits, ability.Bits, (uint)action, target.CopyTo(arguments, key), (SwResult*)&response, Error).Check();
            return response;
        }

        /// <summary>Grants an ability, in place of the game's or the archetype's earlier grant.</summary>
        public void Grant(ActorId on, AbilityId ability, double level = 1) => Native.sw_world_grant(Handle, on.Bits, ability.Bits, level, Error).Check();

        /// <summary>Takes back the game's or the archetype's grant, and says whether there was one.</summary>
        public bool Revoke(ActorId on, AbilityId ability)
        {
            uint had;
            Native.sw_world_revoke(Handle, on.Bits, ability.Bits, &had, Error).Check();
            return had != 0;
        }

        /// <summary>Cancels the running abilities whose tags match.</summary>
        public void Interrupt(ActorId on, TagId tag) => Native.sw_world_interrupt(Handle, on.Bits, tag.Bits, Error).Check();

        /// <summary>Changes the seconds that remain of a cooldown, and says whether one was running.</summary>
        public bool ModifyCooldown(ActorId on, AbilityId ability, Operation operation, double value)
        {
            uint wasRunning;
            Native.sw_world_modify_cooldown(Handle, on.Bits, ability.Bits, (uint)operation, value, &wasRunning, Error).Check();
            return wasRunning != 0;
        }
    }
}
