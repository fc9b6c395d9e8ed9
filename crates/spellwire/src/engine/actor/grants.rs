//! The tags and abilities that an actor has been given.

use smallvec::SmallVec;

use crate::engine::Engine;
use crate::store::add_count;
use crate::store::{Due, Grant};
use crate::{AbilityId, ActorId, TagId, Team};

impl Engine<'_> {
    /// Adds or takes one of the game's own counts of a tag. Says whether there was one to take.
    pub fn change_own_tag(&mut self, actor: ActorId, tag: TagId, adding: bool) -> bool {
        let change = if adding { 1 } else { -1 };
        let changed = add_count(&mut self.store.actors[actor].own_tags, tag, change) > 0 || adding;
        if changed {
            self.count_tag(actor, tag, change);
            self.settle(actor);
        }
        changed
    }

    /// Replaces or takes back the game's own grant. Says whether there was one.
    pub fn change_own_grant(
        &mut self,
        actor: ActorId,
        ability: AbilityId,
        level: Option<f64>,
    ) -> bool {
        let had = self.store_own_grant(actor, ability, level);
        self.settle(actor);
        had
    }

    pub fn store_own_grant(
        &mut self,
        actor: ActorId,
        ability: AbilityId,
        level: Option<f64>,
    ) -> bool {
        let grants = &mut self.store.actors[actor].own_grants;
        let found = grants.binary_search_by_key(&ability, |&(ability, _)| ability);
        match (found, level) {
            (Ok(at), Some(level)) => grants[at].1 = level,
            (Ok(at), None) => drop(grants.remove(at)),
            (Err(at), Some(level)) => grants.insert(at, (ability, level)),
            (Err(_), None) => {}
        }
        self.recheck_grants();
        found.is_ok()
    }

    pub fn change_team(&mut self, actor: ActorId, team: Team) {
        self.store.actors[actor].team = team;
        self.notify(&self.plan.wiring.team);
        self.settle(actor);
    }

    /// Works out which abilities an actor has, and makes due what follows from a change.
    pub fn refresh_grants(&mut self, actor: ActorId) {
        self.collect_grants(actor, true);
        self.make_due(actor, Due::CANCELLATION);
        self.make_due(actor, Due::PASSIVE);
    }

    pub fn collect_grants(&mut self, actor: ActorId, try_passives: bool) {
        let body = &self.store.actors[actor];
        let mut found: SmallVec<[(AbilityId, f64); 32]> = body.own_grants.iter().copied().collect();
        for instance in body
            .notable
            .iter()
            .map(|&place| &self.store.instances[place])
            .filter(|it| it.active)
        {
            let (def, _) = self.effect(instance.effect);
            let of_context = def
                .grants_context_ability
                .then(|| self.store.context_of(instance).ability())
                .flatten();
            found.extend(
                def.abilities
                    .iter()
                    .chain(&of_context)
                    .map(|&ability| (ability, instance.level)),
            );
        }
        found.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        found.dedup_by_key(|&mut (ability, _)| ability);
        let grants: SmallVec<[Grant; 32]> = found
            .into_iter()
            .map(|(ability, level)| {
                let before = body
                    .abilities
                    .binary_search_by_key(&ability, |grant| grant.ability);
                let untried = before
                    .map_or(try_passives && self.ability(ability).0.passive, |at| {
                        body.abilities[at].untried
                    });
                Grant {
                    ability,
                    level,
                    untried,
                }
            })
            .collect();
        let abilities = &mut self.store.actors[actor].abilities;
        abilities.clear();
        abilities.extend_from_slice(&grants);
    }
}
