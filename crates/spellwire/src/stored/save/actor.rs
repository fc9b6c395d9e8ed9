//! Taking one actor out of a world, and bringing it into another.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::legend::Legend;
use super::translate::Translator;
use super::{ActorSave, Misfit, SaveError};
use crate::record::Input;
use crate::state::ActorState;
use crate::store::{Departed, Row};
use crate::stored::budget::Budget;
use crate::stored::error::require;
use crate::{ActorId, ActorSpec, Time, Vec3, World, WorldError};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SavedActor {
    legend: Legend,
    id: ActorId,
    now: Time,
    position: Vec3,
    state: ActorState,
    /// The other actors that its formulas can read, as they were.
    acquaintances: BTreeMap<ActorId, Departed>,
}

impl World {
    /// Copies one actor with its effects, cooldowns and running abilities: for logging out, or
    /// for moving to another server. The actor stays in this world.
    ///
    /// # Errors
    /// If the actor has gone, or the world is a client's.
    pub fn save_actor(&self, actor: ActorId) -> Result<ActorSave, WorldError> {
        self.check().authority()?;
        let Departed {
            state, position, ..
        } = self.check().actor(actor).map(|()| self.likeness(actor))?;
        let known = |other| match self.contains(other) {
            true => Some((other, self.likeness(other))),
            false => Some((other, self.store.departed.get(&other)?.clone())),
        };
        let others: BTreeSet<_> = state.readable().filter(|&other| other != actor).collect();
        let acquaintances: BTreeMap<_, _> = others.into_iter().filter_map(known).collect();
        Ok(ActorSave(SavedActor {
            legend: Legend::new(&self.rules, [&state], acquaintances.values()),
            id: actor,
            now: self.now(),
            position,
            state,
            acquaintances,
        }))
    }

    /// Brings a saved actor into this world, under a new id. No time has passed for it: what had
    /// 3 seconds left has 3 seconds left. The others that it knew, such as the sources of its
    /// effects, count as actors that have gone, and the effects that their auras held end.
    ///
    /// # Errors
    /// If the save holds what no actor could, or too much for these rules; or if the world is full or a client's.
    pub fn load_actor(&mut self, save: &ActorSave) -> Result<(ActorId, Vec<Misfit>), SaveError> {
        let saved = &save.0;
        self.check().authority()?;
        self.check()
            .actor_spec(&ActorSpec::new().with_position(saved.position))?;
        require(saved.now <= Time::LONGEST, "its world is too old")?;
        let id = self.store.actors.next_id();
        let mut translator = Translator::new(&self.rules, &saved.legend, Budget::growth());
        let mut state = translator.living(id, &saved.state)?;
        let acquaintances = saved.acquaintances.iter();
        let mut acquaintances = acquaintances
            .map(|(&id, gone)| Ok((id, translator.departed(gone)?)))
            .collect::<Result<BTreeMap<_, _>, SaveError>>()?;
        let (is_exact, mut changes) = (translator.is_exact, translator.changes);

        self.note(|| Input::LoadActor(Box::new(saved.clone())));
        let store = &mut self.store;
        store.actors.take_id();
        store.admit(self.rules.plan(), id).position = saved.position;
        store.grid.insert(id, saved.position);
        // Each other actor gets an id that is spent at once, so that it names nobody here.
        let mut ids = BTreeMap::from([(saved.id, id)]);
        state.rename_actors(|other| {
            *ids.entry(other).or_insert_with(|| {
                let spent = store.actors.take_id();
                store.actors.insert(spent, Row::default());
                store.actors.remove(spent);
                spent
            })
        });
        state.move_clock(&self.rules, saved.now, store.now);
        state.forget_client();
        state.stand_still();
        acquaintances.remove(&saved.id);
        for (old, mut gone) in acquaintances {
            let Some(&new) = ids.get(&old) else { continue };
            gone.state
                .rename_actors(|other| *ids.get(&other).unwrap_or(&ActorId::NOBODY));
            gone.state.move_clock(&self.rules, gone.at, store.now);
            gone.at = store.now;
            store.departed.insert(new, gone);
        }
        changes.cancelled.iter_mut().for_each(|it| it.2 = None);
        changes.same_rules = is_exact;

        let mut engine = self.engine();
        engine.restore(id, &state);
        engine.rejoin_auras(id);
        engine.adapt(&[id], &mut changes);
        Ok((id, changes.misfits.into_list()))
    }

    /// A living actor as it would be remembered if it went now.
    fn likeness(&self, actor: ActorId) -> Departed {
        let (body, mut state) = (&self.store.actors[actor], ActorState::default());
        self.view().state_into(actor, &mut state);
        Departed {
            state,
            tags: self.store.actors.active_effects(actor).tags.to_vec(),
            position: self.store.position(actor).unwrap_or(body.position),
            at: self.now(),
        }
    }
}
