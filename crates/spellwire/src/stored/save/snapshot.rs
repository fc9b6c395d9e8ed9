//! A whole world as plain data.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;

use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};

use super::legend::Legend;
use super::translate::Translator;
use super::{MisfitKind, Misfits, SaveError};
use crate::engine::Changes;
use crate::state::{ActorState, ShotState};
use crate::store::{Departed, Phases, Store};
use crate::stored::budget::Budget;
use crate::stored::error::require;
use crate::{ActorId, PhaseId, Rules, Task, Tick, TickRate, Time, Vec3, World, WorldError, limits};

/// About what a world keeps for each place, even an empty one.
const PLACE_BYTES: usize = 400;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    pub(super) legend: Legend,
    pub(super) phase_names: Vec<String>,
    pub(super) tick_rate: u32,
    pub(super) tick: Tick,
    pub(super) finished: bool,
    pub(super) takes_emits: bool,
    #[serde(default)]
    pub(super) time_limit: Option<Time>,
    pub(super) rolls: Pcg64Mcg,
    pub(super) phases: Phases,
    /// By the index in an actor's id.
    pub(super) places: Vec<Place>,
    pub(super) spawned: u64,
    pub(super) departed: BTreeMap<ActorId, Departed>,
    pub(super) sweep_at: u64,
    #[serde(default)]
    pub(super) shots: Vec<ShotState>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Place {
    Taken(Box<Resident>),
    /// With the generation of its next actor.
    Vacant(NonZeroU32),
    Retired,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Resident {
    pub generation: NonZeroU32,
    pub spawn_order: u64,
    pub position: Vec3,
    pub state: ActorState,
}

/// The living actors among a world's places.
pub(super) fn residents(places: &[Place]) -> impl Iterator<Item = (ActorId, &Resident)> {
    (0..).zip(places).filter_map(|(index, place)| match place {
        Place::Taken(it) => Some((ActorId::new(index, it.generation), &**it)),
        Place::Vacant(_) | Place::Retired => None,
    })
}

impl Snapshot {
    pub fn of(world: &World) -> Self {
        let (rules, store) = (&world.rules, &world.store);
        let mut places = vec![Place::Retired; store.actors.places()];
        for id in &store.actors.vacant {
            places[id.index()] = Place::Vacant(id.generation);
        }
        for id in store.actors.ids() {
            let mut state = ActorState::default();
            world.view().state_into(id, &mut state);
            let place = id.index - store.actors.first_index;
            places[place as usize] = Place::Taken(Box::new(Resident {
                generation: id.generation,
                spawn_order: store.actors[id].spawn_order,
                position: store.actors[id].position,
                state,
            }));
        }
        let living = residents(&places).map(|(_, it)| &it.state);
        let mut legend = Legend::new(rules, living, store.departed.values());
        store
            .ground
            .shots
            .iter()
            .for_each(|it| legend.add_sweep(rules, &it.sweep));
        Self {
            legend,
            shots: store.ground.shots.iter().cloned().collect(),
            phase_names: rules
                .all()
                .map(|id: PhaseId| rules.name(id).into())
                .collect(),
            tick_rate: rules.tick_rate().get(),
            tick: store.tick,
            finished: store.finished,
            takes_emits: store.hands_over_emits,
            time_limit: Some(store.time_limit).filter(|&it| it != Time::NEVER),
            rolls: store.rolls.clone(),
            phases: store.phases.clone(),
            places,
            spawned: store.actors.spawned,
            departed: store.departed.clone(),
            sweep_at: store.sweep_at as u64,
        }
    }

    /// Checks it, and rewrites it for other rules. Gives what is then left for the engine to do,
    /// unless the rules are its own.
    pub(super) fn translate(
        &mut self,
        rules: &Rules,
        growth: Budget,
    ) -> Result<Option<Changes>, SaveError> {
        self.translate_clock(rules.tick_rate())?;
        let row_len = rules.plan().row_len;
        if self.places.len() > limits::ACTORS
            || (self.places.len() + self.departed.len()).saturating_mul(row_len) > limits::VALUES
        {
            return Err(WorldError::Limit("actors").into());
        }
        require(
            self.spawned < u64::MAX / 2 && self.sweep_at >= Store::FIRST_SWEEP as u64,
            "its counts of actors are impossible",
        )?;
        growth.spend((self.places.len() - residents(&self.places).count()) * PLACE_BYTES)?;
        let mut translator = Translator::new(rules, &self.legend, growth);
        for (index, place) in (0..).zip(&mut self.places) {
            if let Place::Taken(it) = place {
                require(it.position.is_finite(), "a position is not finite")?;
                it.state = translator.living(ActorId::new(index, it.generation), &it.state)?;
            }
        }
        for gone in self.departed.values_mut() {
            *gone = translator.departed(gone)?;
        }
        require(self.shots.len() <= limits::SHOTS, "it has too many shots")?;
        let shots = self
            .shots
            .iter()
            .filter_map(|it| translator.shot(it).transpose());
        self.shots = shots.collect::<Result<_, _>>()?;
        let (is_exact, mut changes) = (translator.is_exact, translator.changes);
        self.translate_phases(rules, &mut changes)?;
        Ok((!is_exact || !changes.is_empty()).then_some(changes))
    }

    /// At another tick rate, the world goes on from the first tick that is not in its past.
    fn translate_clock(&mut self, rate: TickRate) -> Result<(), SaveError> {
        let saved =
            TickRate::new(self.tick_rate).ok_or(SaveError::Damaged("it has no tick rate"))?;
        let now = saved.time_of(self.tick);
        require(now <= Time::LONGEST, "its world is too old")?;
        self.tick = rate.tick_at(now);
        Ok(())
    }

    fn translate_phases(&mut self, rules: &Rules, changes: &mut Changes) -> Result<(), SaveError> {
        let present = |saved: PhaseId| match self.phase_names.get(saved.index()) {
            Some(name) => Ok((name, rules.lookup::<PhaseId>(name))),
            None => Err(SaveError::Damaged(
                "it uses a phase for which it has no name",
            )),
        };
        let (name, current) = present(self.phases.current)?;
        if current.is_none() {
            let outcome = "was left for the `restart` phase: the rules no longer have it";
            changes.misfits.add(None, MisfitKind::Phase, name, outcome);
            changes.restart = true;
        }
        self.phases.current = current.unwrap_or(rules.abort_phase());
        let (tasks, mut ids) = (std::mem::take(&mut self.phases.tasks), BTreeSet::new());
        for task in tasks {
            require(
                ids.insert(task.id)
                    && ids.len() <= limits::TASKS
                    && task.text.len() <= limits::TASK_TEXT,
                "its tasks are malformed",
            )?;
            match present(task.phase)?.1 {
                Some(phase) => self.phases.tasks.push(Task { phase, ..task }),
                None => report_task(&mut changes.misfits, &task),
            }
        }
        Ok(())
    }
}

fn report_task(misfits: &mut Misfits, task: &Task) {
    let outcome = "was dropped: the rules no longer have its phase";
    misfits.add(None, MisfitKind::Task, &task.text, outcome);
}
