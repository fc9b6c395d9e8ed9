//! From keys and the pointer to the client's commands.

use serde::Deserialize;
use spellwire::{AbilityId, Action, ActorId, Command, Reading, Runs, Target, Vec3, View, Why};
use spellwire_net::Client;
use tsify::Tsify;

use super::Network;
use super::hud::Panel;
use super::journal::Journal;
use crate::scene::{self, Ground, Key, Point, Profiles, Sight};

/// How far outside its radius the pointer is still on an actor, in metres.
const POINTER_SLACK: f64 = 0.6;

#[derive(Deserialize, Tsify)]
pub struct Controls {
    /// The time since the last frame.
    pub seconds: f64,
    pub network: Network,
    walk: Point,
    /// Absent for a player on the keyboard alone, who aims at the target.
    pointer: Option<Point>,
    selected: Option<Key>,
    strokes: Vec<Stroke>,
    /// Asks for a `Hud` with the frame.
    pub panel: Option<Panel>,
}

/// The key of an ability went down or came up.
#[derive(Clone, Copy, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Stroke {
    slot: usize,
    is_down: bool,
}

/// What the player is doing, kept until the client's next tick.
#[derive(Default)]
pub struct Hands {
    walk: Point,
    walked: Point,
    pointer: Option<Point>,
    selected: Option<Key>,
    strokes: Vec<Stroke>,
    /// The held abilities that are aimed as their key comes up.
    unaimed: Vec<AbilityId>,
}

impl Hands {
    pub fn take(&mut self, controls: &Controls) {
        self.walk = controls.walk;
        self.pointer = controls.pointer;
        self.selected = controls.selected;
        self.strokes.extend(&controls.strokes);
    }

    pub fn act(&mut self, client: &mut Client, journal: &mut Journal, profiles: &Profiles) {
        let Some(hero) = client.actor() else {
            return self.strokes.clear();
        };
        let direction = Ground::of(client.rules()).lift(self.walk);
        if client.walk(direction).is_ok() && self.walk != self.walked {
            self.walked = self.walk;
            journal.walk(client.tick(), profiles.name(hero), direction);
        }
        for stroke in std::mem::take(&mut self.strokes) {
            let Some(&ability) = slots(client).get(stroke.slot) else {
                continue;
            };
            let target = self.aim(client, ability, self.target(client, profiles));
            for action in self.actions(client, hero, ability, stroke.is_down, target) {
                let command = Command::new(ability, action);
                if client.command(command.clone()).is_ok() {
                    journal.command(client.tick(), client.rules(), hero, &command, profiles);
                }
            }
        }
    }

    fn actions(
        &mut self,
        client: &Client,
        hero: ActorId,
        ability: AbilityId,
        is_down: bool,
        target: Target,
    ) -> Vec<Action> {
        let rules = client.rules();
        let is_running = client.read(hero, Reading::Active(ability)) > 0.0;
        let is_held = rules.waits_for_release(ability);
        if !is_down {
            let is_unaimed = self.unaimed.contains(&ability);
            self.unaimed.retain(|&it| it != ability);
            let aim = (is_unaimed && is_running).then_some(Action::Aim(target, None));
            return aim
                .into_iter()
                .chain(is_held.then_some(Action::Release))
                .collect();
        }
        if is_running && rules.waits_for_input(ability) {
            vec![Action::Press]
        } else if is_held && !opens_by_aiming(client, hero, ability) {
            self.unaimed.push(ability);
            vec![Action::Activate(Target::none())]
        } else {
            vec![Action::Activate(target)]
        }
    }

    /// The actor under the pointer, or else the selected one, or else the nearest enemy.
    pub fn target(&self, client: &Client, profiles: &Profiles) -> Option<ActorId> {
        let hero = client.actor()?;
        let pointer = self.pointer.map(|it| Ground::of(client.rules()).lift(it));
        let from = pointer.or(client.place(hero))?;
        let gap = |actor| {
            let distance = client
                .place(actor)
                .map_or(f64::INFINITY, |it| it.distance(from));
            distance - client.read(actor, Reading::Radius)
        };
        let nearest = |a: &ActorId, b: &ActorId| gap(*a).total_cmp(&gap(*b));
        let is_other = |&it: &ActorId| it != hero && client.read(it, Reading::Untargetable) == 0.0;
        let others = client.actors().filter(is_other);
        let is_pointed_at = |&it: &ActorId| pointer.is_some() && gap(it) < POINTER_SLACK;
        let selected = self.selected.and_then(|it| profiles.find(it));
        let team = |actor| client.read(actor, Reading::Team);
        let is_foe = |&it: &ActorId| team(it) != team(hero) && !scene::is_down(client, it);
        (others.clone().filter(is_pointed_at).min_by(nearest))
            .or(selected.filter(|&it| client.contains(it) && is_other(&it)))
            .or_else(|| others.filter(is_foe).min_by(nearest))
    }

    /// What is meant for an ally goes to the player, if an enemy is targeted.
    pub fn aim(&self, client: &Client, ability: AbilityId, actor: Option<ActorId>) -> Target {
        let pointer = self.pointer.map(|it| Ground::of(client.rules()).lift(it));
        let point = pointer.or_else(|| client.place(actor?));
        let at = |actor: Option<ActorId>| {
            let target = Target::actors(actor);
            point.into_iter().fold(target, Target::with_point)
        };
        match client.actor() {
            Some(hero) if why(client, hero, ability, &at(actor)) == Some(Why::WrongTeam) => {
                at(Some(hero))
            }
            _ => at(actor),
        }
    }
}

/// The abilities that a player may ask for, in the order of their keys: as its archetype lists
/// them, and then any that it was granted.
pub fn slots(client: &Client) -> Vec<AbilityId> {
    let Some((world, hero)) = client.world().zip(client.actor()) else {
        return Vec::new();
    };
    let is_usable = |&it: &AbilityId| {
        client.rules().runs(it) != Runs::ServerOnly
            && why(client, hero, it, &Target::none()) != Some(Why::NotAllowed)
    };
    let archetype = world.archetype(hero);
    let written = archetype.map_or(&[][..], |it| client.rules().starting_abilities(it));
    let mut slots: Vec<_> = world
        .abilities(hero)
        .map(|it| it.0)
        .filter(is_usable)
        .collect();
    slots.sort_by_key(|&slot| written.iter().take_while(|it| it.0 != slot).count());
    slots
}

/// Whether it starts with a `target` step, which misses either the actor or the point.
fn opens_by_aiming(client: &Client, hero: ActorId, ability: AbilityId) -> bool {
    let halves = [Target::actor(hero), Target::point(Vec3::ZERO)];
    (halves.iter()).any(|half| why(client, hero, ability, half) == Some(Why::NoTarget))
}

fn why(client: &Client, hero: ActorId, ability: AbilityId, target: &Target) -> Option<Why> {
    Some(client.why_not(hero, ability, target).ok()??.why())
}
