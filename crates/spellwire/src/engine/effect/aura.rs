//! Effects that are held: by an aura, or by a running ability.

use crate::engine::space::{Ranked, Search, sort_nearest_first};
use crate::engine::{Engine, Frame};
use crate::lang::steps::targeting::Side;
use crate::rules::Aura;
use crate::space::geometry::Figure;
use crate::state::Age;
use crate::store::{Due, Instance, InstanceRef, Member};
use crate::{ActorId, Application};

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
        let (def, _) = self.effect(self.store.instances[place].effect);
        let (aura, mut frame) = (def.aura.as_ref()?, self.instance_frame(place));
        let mut picked = std::mem::take(&mut self.work.in_aura);
        if self.pick(aura, &mut frame, &mut picked).is_some() {
            self.keep_members(owner, &mut picked);
            self.react();
            sort_nearest_first(&mut picked);
            for &(.., actor) in &picked {
                if self.store.instances[place].active
                    && let Some(made) = &mut self.make_held(aura.effect, actor, owner.1, &frame)
                    && let Application::Lasting(handle) = self.apply(actor, made)
                    && let Some(instance) = self.store.find_instance(handle)
                {
                    self.admit(owner, place, instance);
                }
            }
        }
        picked.clear();
        self.work.in_aura = picked;
        Some(())
    }

    /// Lists the actors that an aura takes, by id, if that can be told.
    fn pick(&mut self, aura: &Aura, frame: &mut Frame, picked: &mut Vec<Ranked>) -> Option<()> {
        let (holder, radius) = (frame.holder, self.value(&aura.radius, frame)?);
        if self.store.predicting {
            // A client can tell only whether its own aura takes its own actor.
            let is_known = frame.source == holder || aura.team == Side::Any;
            let takes = aura.team != Side::Enemy
                && radius >= 0.0
                && self.store.actors[holder].body.targetable
                && self.passes(aura.filter.as_ref(), holder, frame);
            picked.extend(takes.then_some((0.0, 0, holder)));
            return (is_known && !frame.lacking).then_some(());
        }
        let search = Search {
            centre: self.position(holder)?,
            size: radius,
            figure: Figure::Sphere,
            untargetable: false,
            seen_at: None,
            side: aura.team,
            filter: aura.filter.as_ref(),
            order_by: None,
            distinct: false,
            limit: u32::MAX,
        };
        self.search_all(&search, frame, picked);
        Some(())
    }

    fn admit(&mut self, owner: Owner, aura: InstanceRef, member: InstanceRef) {
        if self.store.instances[aura].active && self.enrol(owner, member).is_some() {
            return;
        }
        // The application itself ended or inhibited the aura.
        self.release_held(self.store.instances[member].holder, owner);
        self.react();
    }

    fn enrol(&mut self, owner: Owner, instance: InstanceRef) -> Option<()> {
        let Instance { holder, age, .. } = self.store.instances[instance];
        let members = self.members(owner)?;
        let at = members.partition_point(|it| (it.actor, it.age) < (holder, age));
        let member = Member {
            actor: holder,
            age,
            instance,
        };
        match members.get_mut(at) {
            Some(known) if (known.actor, known.age) == (holder, age) => *known = member,
            _ => members.insert(at, member),
        }
        Some(())
    }

    fn members(&mut self, owner: Owner) -> Option<&mut Vec<Member>> {
        let at = self
            .store
            .auras
            .binary_search_by_key(&owner, |aura| aura.owner)
            .ok()?;
        Some(&mut self.store.auras[at].members)
    }

    pub fn release_aura(&mut self, owner: Owner) {
        self.keep_members(owner, &mut Vec::new());
    }

    /// Makes due the removal of what an aura holds on those who are not `picked`, and leaves in that
    /// list only the newcomers. Forgets the instances that have gone by other means.
    fn keep_members(&mut self, owner: Owner, picked: &mut Vec<Ranked>) {
        let Some(mut members) = self.members(owner).map(std::mem::take) else {
            return picked.clear();
        };
        // Both lists are sorted by id, so each is walked once.
        let mut ahead = picked.iter().map(|&(.., actor)| actor).peekable();
        members.retain(
            |&Member {
                 actor,
                 age,
                 instance,
             }| {
                while ahead.next_if(|&it| it < actor).is_some() {}
                let (held, is_picked) = (
                    &self.store.instances[instance],
                    ahead.peek() == Some(&actor),
                );
                let is_there = !held.gone
                    && (held.holder, held.age) == (actor, age)
                    && self.store.actors.contains(actor);
                if is_there && !is_picked {
                    self.release_held(actor, owner);
                }
                is_there && is_picked
            },
        );
        let mut kept = members.iter().map(|it| it.actor).peekable();
        picked.retain(|&(.., actor)| {
            while kept.next_if(|&it| it < actor).is_some() {}
            kept.peek() != Some(&actor)
        });
        if let Some(place) = self.members(owner) {
            *place = members;
        }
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
            let instance = self.store.actors[actor].notable[at];
            if let Some(owner) = self.store.held_by(&self.store.instances[instance]) {
                self.enrol(owner, instance);
            }
        }
    }
}
