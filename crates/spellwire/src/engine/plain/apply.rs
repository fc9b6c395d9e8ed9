//! Applying a plain effect that the game asks for, to one actor or to a crowd.

use super::Subject;
use crate::engine::warm;
use crate::id::Hint;
use crate::rules::Plain;
use crate::spec::Bare;
use crate::store::{Instance, Store, TimerKind};
use crate::{ActorId, Application, EffectHandle, EventKind, Rules};

impl Store {
    #[inline(always)]
    fn plain<'r>(&self, rules: &'r Rules, bare: Bare) -> Option<&'r Plain> {
        let plain = rules.plan().plain.get(bare.effect.index())?.as_ref();
        plain.filter(|_| self.has_short_way() && !self.tape.is_on())
    }

    #[inline(always)]
    fn subject(&self, on: ActorId, bare: Bare) -> Option<Subject> {
        Some(Subject {
            on,
            row: self.actors.row(on)?,
            source: bare.source.unwrap_or(on),
            key: None,
        })
    }

    /// Applies what the game asks for, unless it needs the general way.
    pub fn apply_plain(&mut self, rules: &Rules, on: ActorId, bare: Bare) -> Option<Application> {
        let (plain, it) = (self.plain(rules, bare)?, self.subject(on, bare)?);
        if plain.instant {
            self.apply_instant(rules, it, plain);
            return Some(Application::Executed);
        }
        let handle = self.add_plain(rules, it, plain, bare.level)?;
        Some(Application::Lasting(handle))
    }

    /// Applies an effect to one actor after another, until one needs the general way. Gives how
    /// many that was.
    pub fn apply_plain_to_each(&mut self, rules: &Rules, actors: &[ActorId], bare: Bare) -> usize {
        let Some(plain) = self.plain(rules, bare) else {
            return 0;
        };
        if plain.instant {
            return self.for_each_subject(actors, plain, bare, |store, it| {
                store.apply_instant(rules, it, plain);
                Some(())
            });
        }

        self.for_each_subject(actors, plain, bare, |store, it| {
            store.add_plain(rules, it, plain, bare.level).map(drop)
        })
    }

    #[inline(always)]
    fn for_each_subject(
        &mut self,
        actors: &[ActorId],
        plain: &Plain,
        bare: Bare,
        mut apply: impl FnMut(&mut Self, Subject) -> Option<()>,
    ) -> usize {
        for (done, &on) in actors.iter().enumerate() {
            if done % warm::AHEAD == 0 {
                self.warm_next_actors(&actors[done..], plain);
            }
            if self
                .subject(on, bare)
                .and_then(|it| apply(self, it))
                .is_none()
            {
                return done;
            }
        }
        actors.len()
    }

    #[inline(always)]
    fn apply_instant(&mut self, rules: &Rules, it: Subject, plain: &Plain) {
        self.announce_plain(it, plain);
        self.execute_plain(rules, it, plain);
    }

    #[inline(always)]
    fn announce_plain(&mut self, Subject { on, source, .. }: Subject, plain: &Plain) {
        let effect = plain.effect;
        self.events
            .raise(on, None, || EventKind::Applied { effect, source });
    }

    #[inline(always)]
    fn add_plain(
        &mut self,
        rules: &Rules,
        it: Subject,
        plain: &Plain,
        level: f64,
    ) -> Option<EffectHandle> {
        let on = it.on;
        if !self.has_room(on) || !self.has_few_terms(on) {
            return None;
        }
        let age = self.take_age(on);
        let (expires, next_execution) = (self.now + plain.duration, self.now + plain.period);
        let place = self.add_instance(on, plain.weight, || Instance {
            level,
            expires,
            next_execution,
            active: true,
            ..Instance::blank(on, it.source, plain.effect, age)
        });
        let timers = &mut self.timers;
        timers.set(expires, TimerKind::Expiry, on.index, age, place.raw());
        timers.set(
            next_execution,
            TimerKind::Execution,
            on.index,
            age,
            place.raw(),
        );
        self.announce_plain(it, plain);
        self.count_plain(rules, it, plain, 1);
        if plain.executes_at_once {
            self.execute_plain(rules, it, plain);
        }
        Some(EffectHandle {
            actor: on,
            age,
            place: Hint(place.raw()),
        })
    }
}
