//! Version 1 of the stored formats, which release 0.1 wrote in positional postcard.
//!
//! These types are frozen: their order is the format. Their names are those of version 2, so the
//! migration writes them out as version 2 and reads that, and later fields get their defaults.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::budget::Budget;
use super::content::{self, MALFORMED};
use super::error::SaveError;
use super::meter::Metered;

/// Reads the `Frozen` at the start of `bytes` as its present type, and gives the rest too.
pub(super) fn migrate<Frozen, Live>(bytes: &[u8]) -> Result<(Live, &[u8]), SaveError>
where
    Frozen: Serialize + DeserializeOwned,
    Live: DeserializeOwned,
{
    let budget = Budget::memory();
    let mut reader = postcard::Deserializer::from_bytes(bytes);
    let frozen = Frozen::deserialize(Metered::new(&mut reader, &budget));
    budget.check()?;
    let (frozen, rest) = frozen.ok().zip(reader.finalize().ok()).ok_or(MALFORMED)?;
    let mut named = Vec::new();
    content::append(&frozen, &mut named);
    drop(frozen);
    Ok((content::read_named(&named)?.0, rest))
}

macro_rules! frozen {
    ($($item:item)*) => {$(
        #[derive(Serialize, Deserialize)]
        #[cfg_attr(test, derive(arbitrary::Arbitrary))]
        $item
    )*};
}

/// The position of an attribute, effect, ability, tag, archetype, phase or context field.
type Id = u32;
type Age = u32;
type Time = u64;
type Tick = u64;
type Team = i32;
type TaskId = u64;
type PredictionKey = NonZeroU32;

// What saves and recordings share.
frozen! {
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    pub(super) struct ActorId { index: u32, generation: NonZeroU32 }
    pub(super) struct Vec3 { x: f64, y: f64, z: f64 }
    pub(super) struct Hit { actor: Option<ActorId>, point: Vec3, normal: Vec3 }
    pub(super) struct Target {
        actors: Vec<ActorId>,
        point: Option<Vec3>,
        hit: Option<Box<Hit>>,
        seen_at: Option<Tick>,
    }
    pub(super) struct Context {
        instigator: Option<ActorId>,
        ability: Option<Id>,
        flags: u64,
        rare: Option<Box<Rare>>,
    }
    pub(super) struct Rare {
        causer: Option<ActorId>,
        source_object: Option<u64>,
        actors: Vec<ActorId>,
        hit: Option<Hit>,
        origin: Option<Vec3>,
        fields: Vec<(Id, FieldValue)>,
    }
    pub(super) enum FieldValue { Flag, Number(f64), Vector(Vec3), Tag(Id) }
}

// An actor.
frozen! {
    pub(super) struct ActorState {
        team: Team,
        player: bool,
        next_age: Age,
        values: Vec<f64>,
        tags: Vec<(Id, u32)>,
        grants: Vec<(Id, f64)>,
        effects: Vec<InstanceState>,
        activations: Vec<ActivationState>,
        cooldowns: Vec<CooldownState>,
        global_cooldown: Time,
        queued: Option<QueuedState>,
        flights: Vec<FlightState>,
    }
    pub(super) struct InstanceState {
        effect: Id,
        age: Age,
        applied: Age,
        source: ActorId,
        level: f64,
        stacks: u32,
        active: bool,
        eligible: bool,
        expires: Time,
        duration: Time,
        next_execution: Time,
        period: Time,
        key: Option<PredictionKey>,
        held_by: Option<(ActorId, Age)>,
        context: Context,
        vars: Vec<f64>,
    }
    pub(super) struct ActivationState {
        ability: Id,
        age: Age,
        level: f64,
        key: Option<PredictionKey>,
        lateness: Time,
        stalled: bool,
        amount: f64,
        waited: f64,
        context: Context,
        cause: Option<Cause>,
        other: Option<ActorId>,
        targets: Vec<ActorId>,
        point: Option<Vec3>,
        targeted: Vec<ActorId>,
        mailbox: Vec<Target>,
        pressed: Option<Time>,
        released: bool,
        strands: Vec<Strand>,
        vars: Vec<f64>,
    }
    pub(super) enum Cause { Effect(Id), Ability(Id) }
    pub(super) struct Strand { status: StrandStatus, position: u32, since: Time, due: Time }
    pub(super) enum StrandStatus { Idle, Ready, Waiting, Joining }
    pub(super) struct CooldownState {
        group: u32,
        ability: Id,
        level: f64,
        spent: u32,
        since: Time,
        due: Time,
    }
    pub(super) struct QueuedState {
        ability: Id,
        key: Option<PredictionKey>,
        amount: f64,
        context: Context,
        cause: Option<Cause>,
        other: Option<ActorId>,
        mailbox: Vec<Target>,
        aimed_at_start: bool,
    }
    pub(super) struct FlightState {
        due: Time,
        effect: Id,
        source: ActorId,
        level: f64,
        stacks: u32,
        key: Option<PredictionKey>,
        context: Context,
        vars: Vec<f64>,
    }
    pub(super) struct Departed { state: ActorState, tags: Vec<(Id, u32)>, position: Vec3, at: Time }
}

// Saves.
frozen! {
    pub(super) struct Snapshot {
        legend: Legend,
        phase_names: Vec<String>,
        tick_rate: u32,
        tick: Tick,
        finished: bool,
        takes_emits: bool,
        rolls: Rolls,
        phases: Phases,
        places: Vec<Place>,
        spawned: u64,
        departed: BTreeMap<ActorId, Departed>,
        sweep_at: u64,
    }
    pub(super) struct SavedActor {
        legend: Legend,
        id: ActorId,
        now: Time,
        position: Vec3,
        state: ActorState,
        acquaintances: BTreeMap<ActorId, Departed>,
    }
    pub(super) struct Rolls { state: u128 }
    pub(super) struct Phases {
        current: Id,
        ends: Time,
        released: bool,
        snapshots: Vec<f64>,
        next_check: Time,
        tasks: Vec<Task>,
    }
    pub(super) struct Task { id: TaskId, phase: Id, text: String, timeout: Option<Time>, deadline: Time }
    pub(super) enum Place { Taken(Box<Resident>), Vacant(NonZeroU32), Retired }
    pub(super) struct Resident {
        generation: NonZeroU32,
        spawn_order: u64,
        position: Vec3,
        state: ActorState,
    }
    pub(super) struct Legend {
        rules_hash: u64,
        row: Vec<Label>,
        tags: BTreeMap<Id, String>,
        effects: BTreeMap<Id, EffectEntry>,
        abilities: BTreeMap<Id, AbilityEntry>,
        cooldown_groups: BTreeMap<u32, String>,
        fields: BTreeMap<Id, String>,
        flags: BTreeMap<u8, String>,
    }
    pub(super) struct EffectEntry { name: String, vars: Vec<Label> }
    pub(super) struct AbilityEntry { name: String, vars: Vec<Label>, landmarks: Vec<Landmark> }
    pub(super) struct Landmark { position: u32, kind: String }
    pub(super) enum Label {
        Current(String),
        Stored(String),
        Derived(String),
        Meta(String),
        Min(String),
        Max(String),
        ScaledTo(String),
        Announced(String),
        Parameter(String),
        Snapshot(u64),
        Modifier(String),
        ModifierCondition(String),
        Strength,
        HandlerCooldown(String),
        Let(String),
        LoopIndex,
        LoopCount,
        Note,
    }
}

// Recordings.
frozen! {
    pub(super) struct Start {
        release: String,
        rules: RulesText,
        world: Snapshot,
        report: Report,
        has_space: bool,
    }
    pub(super) struct RulesText {
        sources: Sources,
        functions: Vec<(String, u32)>,
        steps: Vec<String>,
        target_checks: Vec<String>,
    }
    pub(super) struct Sources {
        files: Vec<SourceFile>,
        imports: BTreeMap<String, Vec<u8>>,
        tick_rate: Option<u32>,
    }
    pub(super) struct SourceFile { name: String, text: String }
    pub(super) struct Report { changes: bool, modifiers: bool, reasons: bool, targets: bool }
    pub(super) enum Entry { Input(Input), Answer(Answer), Check(Check), End(Check, u64) }
    pub(super) struct Check { world: [u8; 4], actors: Vec<(ActorId, Option<[u8; 4]>)> }
    pub(super) enum Answer {
        Number(f64),
        Verdict(bool),
        Orders(Vec<Order>),
        Position(Option<Vec3>),
        Actors(Vec<ActorId>),
    }
    pub(super) enum Order {
        Apply(ActorId, EffectSpec),
        Modify(ActorId, Id, Operation, f64),
        Send(ActorId, Id, f64),
        Cue(ActorId, Id, f64),
        Activate(ActorId, Id),
        SetAmount(f64),
        SetTargets(Vec<ActorId>),
    }
    pub(super) enum Input {
        FinishTick,
        BeginTick,
        SkipTo(Tick),
        Report(Report),
        TakeEmits(bool),
        SetSpace,
        Spawn(ActorSpec),
        Despawn(ActorId),
        SetPosition(ActorId, Vec3),
        SetTeam(ActorId, Team),
        SetPlayer(ActorId, bool),
        ChangeTag(ActorId, Id, bool),
        ChangeGrant(ActorId, Id, Option<f64>),
        Command(ActorId, Command),
        Interrupt(ActorId, Id),
        ModifyCooldown(ActorId, Id, Operation, f64),
        WhyNot(ActorId, Id, Target),
        Apply(ActorId, EffectSpec),
        Make(EffectSpec),
        Remove(EffectHandle),
        RemoveEffect(ActorId, Id, Option<u32>, Option<ActorId>),
        Dispel(ActorId, Id, Option<u32>),
        Modify(ActorId, Id, Operation, f64, ActorId),
        Send(ActorId, Id, f64, ActorId),
        Cue(ActorId, Id, f64, Context),
        AddTask(TaskId, Id, String, Option<Time>),
        CompleteTask(TaskId),
        AdvancePhase,
        SetPhase(Id),
        Abort,
        Restart,
        LoadActor(Box<SavedActor>),
        Reload(Box<RulesText>),
    }
    pub(super) enum Operation { Add, Increase, Divide, Multiply, AddFinal, Override }
    pub(super) struct ActorSpec {
        archetype: Option<Id>,
        attributes: Vec<(Id, f64)>,
        tags: Vec<Id>,
        abilities: Vec<(Id, f64)>,
        effects: Vec<(Id, f64)>,
        player: bool,
        team: Team,
        position: Vec3,
    }
    pub(super) struct EffectSpec {
        effect: Id,
        source: Option<ActorId>,
        level: f64,
        stacks: u32,
        params: Vec<(String, f64)>,
        context: Context,
        made: Option<Vec<f64>>,
    }
    pub(super) struct EffectHandle { actor: ActorId, age: Age }
    pub(super) struct Command { ability: Id, action: Action, key: Option<PredictionKey>, lateness: Time }
    pub(super) enum Action { Activate(Target), Aim(Target, Option<PredictionKey>), Press, Release, Cancel }
}

#[cfg(test)]
mod tests {
    use arbitrary::{Arbitrary, Unstructured};
    use rand_core::{Rng, SeedableRng};

    use crate::stored::content::{Stored, Version, decode};
    use crate::stored::{record, save};

    /// Reading refuses a name that the live types lack, and a live field without a default.
    fn assert_migrates<T: Stored<V1: for<'a> Arbitrary<'a>>>(cases: u64) {
        let mut noise = vec![0; 4096];
        for seed in 0..cases {
            rand_pcg::Pcg64Mcg::seed_from_u64(seed).fill_bytes(&mut noise);
            let Ok(frozen) = T::V1::arbitrary(&mut Unstructured::new(&noise)) else {
                continue;
            };
            let bytes = postcard::to_allocvec(&frozen).unwrap();
            if decode::<T>(Version::V1, &bytes).is_err() {
                let named = rmp_serde::to_vec_named(&frozen).unwrap();
                let cause = rmp_serde::from_slice::<T>(&named).err();
                panic!("stored files no longer open (see stored.rs): {cause:?}, or a lost field");
            }
        }
    }

    #[test]
    fn whatever_version_1_could_hold_becomes_a_live_value() {
        assert_migrates::<save::Snapshot>(200);
        assert_migrates::<save::SavedActor>(200);
        assert_migrates::<record::Start>(200);
        assert_migrates::<record::Entry>(5000);
    }
}
