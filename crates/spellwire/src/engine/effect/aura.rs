//! Effects that are held: by an aura, or by a running ability.

use crate::engine::Engine;
use crate::engine::attribute::insert_sorted;
use crate::engine::space::Search;

use crate::lang::steps::targeting::Side;
use crate::space::geometry::Figure;
use crate::state::Age;
use crate::store::{Due, InstanceRef};
use crate::{ActorId, Application, EffectHandle};

type Owner = (ActorId, Age);

impl Engine<'_> {
    /// Lets every aura pick its actors.
    pub fn spread_auras(&mut self) {
        let mut done = None;
        loop {
            let at = self
                .store
                .auras
                .partition_point(|aura| Some(aura.owner) <= done);
            let Some(aura) = self.store.auras.get(at) else {
                break;
            };
            let (owner, place) = (aura.owner, aura.instance);
            done = Some(owner);
            if self.store.instances[place].active {
                self.spread(owner, place);
                self.end_action();
            }
        }
    }

    fn spread(&mut self, owner: Owner, place: InstanceRef) -> Option<()> {
        let aura = self
            .effect(self.store.instances[place].effect)
            .0
            .aura
            .as_ref()?;
        let mut frame = self.instance_frame(place);
        let radius = self.value(&aura.radius, &mut frame)?;
        let mut picked = if self.store.predicting {
            // A client can tell only whether its own aura takes its own actor.
            let is_known = frame.source == owner.0 || aura.team == Side::Any;
            let takes = aura.team != Side::Enemy
                && radius >= 0.0
                && self.store.actors[owner.0].body.targetable
                && self.passes(aura.filter.as_ref(), owner.0, &mut frame);
            let mut picked = Some(self.spare_list()).filter(|_| is_known && !frame.lacking)?;
            picked.extend(takes.then_some(owner.0));
            picked
        } else {
            let centre = self.position(owner.0)?;
            self.search(
                &Search {
                    centre,
                    size: radius,
                    figure: Figure::Sphere,
                    untargetable: false,
                    seen_at: None,
                    side: aura.team,
                    filter: aura.filter.as_ref(),
                    order_by: None,
                    distinct: false,
                    limit: u32::MAX,
                },
                &mut frame,
            )
        };
        let mut kept = self.spare_list();
        kept.extend_from_slice(&picked);
        kept.sort_unstable();
        self.release_members(owner, |actor| kept.binary_search(&actor).is_ok());
        self.return_list(kept);
        self.react();
        for actor in picked.drain(..) {
            let is_member = |members: &mut Vec<Owner>| {
                members
                    .binary_search_by_key(&actor, |member| member.0)
                    .is_ok()
            };
            if !self.store.instances[place].active || self.members(owner).is_none_or(is_member) {
                continue;
            }
            if let Some(made) = self.make_held(aura.effect, actor, owner.1, &frame)
                && let Application::Lasting(handle) = self.apply(actor, made)
            {
                self.admit(owner, place, handle);
            }
        }
        self.return_list(picked);
        Some(())
    }

    fn admit(&mut self, owner: Owner, place: InstanceRef, member: EffectHandle) {
        let is_active = self.store.instances[place].active;
        match self.members(owner) {
            Some(members) if is_active => insert_sorted(members, (member.actor, member.age)),
            // The application itself ended or inhibited the aura.
            _ => {
                self.release_held(member.actor, owner);
                self.react();
            }
        }
    }

    fn members(&mut self, owner: Owner) -> Option<&mut Vec<Owner>> {
        let at = self
            .store
            .auras
            .binary_search_by_key(&owner, |aura| aura.owner)
            .ok()?;
        Some(&mut self.store.auras[at].members)
    }

    pub fn release_aura(&mut self, owner: Owner) {
        self.release_members(owner, |_| false);
    }

    /// Makes due the removal of what an aura holds, except on the actors to keep. Forgets the
    /// instances that have gone by other means.
    fn release_members(&mut self, owner: Owner, keep: impl Fn(ActorId) -> bool) -> Option<()> {
        let mut members = std::mem::take(self.members(owner)?);
        members.retain(|&(actor, age)| {
            let Some(body) = self.store.actors.get(actor) else {
                return false;
            };
            let is_there = body
                .notable
                .binary_search_by_key(&age, |&place| self.store.instances[place].age)
                .is_ok();
            if is_there && !keep(actor) {
                self.release_held(actor, owner);
            }
            is_there && keep(actor)
        });
        *self.members(owner)? = members;
        Some(())
    }

    /// Makes due the removal of what an aura or an activation holds on an actor.
    pub fn release_held(&mut self, actor: ActorId, owner: Owner) {
        for at in 0..self.store.actors[actor].notable.len() {
            let place = self.store.actors[actor].notable[at];
            if self.store.held_by(&self.store.instances[place]) == Some(owner) {
                self.store.instances[place].released = true;
                self.make_due(actor, Due::REMOVAL);
            }
        }
    }

    /// Tells the auras which of a restored actor's instances they hold.
    pub fn rejoin_auras(&mut self, actor: ActorId) {
        for at in 0..self.store.actors[actor].notable.len() {
            let instance = &self.store.instances[self.store.actors[actor].notable[at]];
            let age = instance.age;
            if let Some(members) = self
                .store
                .held_by(instance)
                .and_then(|owner| self.members(owner))
            {
                insert_sorted(members, (actor, age));
            }
        }
    }
}
