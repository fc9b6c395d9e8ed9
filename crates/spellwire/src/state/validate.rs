//! Checking that a state from a packet or a file is one that the rules could have produced, as
//! far as the engine relies on it.

use super::{
    ActivationState, ActorState, Age, BranchStatus, Cause, FlightState, InstanceState, SweepState,
};

use crate::{Rules, Target, Time, Vec3, limits};

type Verdict = Result<(), &'static str>;

fn require(holds: bool, otherwise: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise) }
}

fn rises<T: Ord>(keys: impl Iterator<Item = T>) -> bool {
    keys.is_sorted_by(|a, b| a < b)
}

fn is_known(rules: &Rules, cause: Option<Cause>) -> bool {
    match cause {
        Some(Cause::Effect(effect)) => rules.contains(effect),
        Some(Cause::Ability(ability)) => rules.contains(ability),
        None => true,
    }
}

fn is_mailbox(mailbox: &[Target]) -> bool {
    mailbox.len() <= limits::MAILBOX && mailbox.iter().all(Target::is_valid)
}

impl ActorState {
    pub(crate) fn validate(&self, rules: &Rules) -> Verdict {
        require(
            self.values.len() == rules.plan().row_len,
            "the number of attribute values is not that of the rules",
        )?;
        require(self.next_age > Age(0), "the age counter is zero")?;
        require(
            self.archetype.is_none_or(|it| rules.contains(it)),
            "the archetype is unknown",
        )?;
        self.validate_space(rules)?;
        self.validate_grants(rules)?;
        self.validate_effects(rules)?;
        self.validate_activations(rules)?;
        self.validate_cooldowns(rules)?;
        self.validate_queue(rules)?;
        self.validate_flights(rules)
    }

    fn validate_space(&self, rules: &Rules) -> Verdict {
        let motion = &self.motion;
        let is_direction = |it: Vec3| (it.length() - 1.0).abs() < 1e-6;
        require(
            is_direction(motion.facing)
                && (is_direction(motion.walk) || motion.walk == Vec3::ZERO)
                && self.position.is_finite()
                && motion
                    .chase
                    .is_none_or(|it| it.offset.is_finite() && it.within.is_finite()),
            "its motion is impossible",
        )?;
        require(
            self.body.radius.is_finite() && self.body.radius >= 0.0,
            "its radius is impossible",
        )?;
        require(
            self.summons.len() <= limits::SUMMONS_PER_ACTOR
                && self.summons.iter().all(|it| rules.contains(it.0)),
            "its summons are unknown",
        )?;
        motion
            .displacement
            .iter()
            .try_for_each(|it| it.validate(rules))
    }

    fn validate_grants(&self, rules: &Rules) -> Verdict {
        require(
            rises(self.tags.iter().map(|it| it.0)),
            "the tags are out of order",
        )?;
        require(
            self.tags
                .iter()
                .all(|&(tag, count)| rules.contains(tag) && count > 0),
            "a tag is unknown",
        )?;
        require(
            rises(self.grants.iter().map(|it| it.0)),
            "the grants are out of order",
        )?;
        require(
            self.grants
                .iter()
                .all(|&(ability, level)| rules.contains(ability) && level.is_finite()),
            "a grant is unknown",
        )
    }

    fn validate_effects(&self, rules: &Rules) -> Verdict {
        require(
            self.effects.len() <= limits::EFFECTS_PER_ACTOR,
            "there are too many effects",
        )?;
        require(
            rises(self.effects.iter().map(|it| it.age).chain([self.next_age])),
            "the effects are out of order",
        )?;
        self.effects
            .iter()
            .try_for_each(|instance| instance.validate(rules))
    }

    fn validate_activations(&self, rules: &Rules) -> Verdict {
        require(
            self.activations.len() <= limits::ACTIVATIONS_PER_ACTOR,
            "there are too many activations",
        )?;
        require(
            rises(
                self.activations
                    .iter()
                    .map(|it| it.age)
                    .chain([self.next_age]),
            ),
            "the activations are out of order",
        )?;
        self.activations
            .iter()
            .try_for_each(|activation| activation.validate(rules))
    }

    fn validate_cooldowns(&self, rules: &Rules) -> Verdict {
        require(
            rises(self.cooldowns.iter().map(|it| it.group)),
            "the cooldowns are out of order",
        )?;
        for cooldown in &self.cooldowns {
            let def = rules
                .defs()
                .abilities
                .get(cooldown.ability.index())
                .and_then(|def| def.cooldown.as_ref());
            require(
                def.is_some_and(|def| def.group == cooldown.group),
                "a cooldown is unknown",
            )?;
            require(
                cooldown.spent <= limits::STACKS,
                "a cooldown has too many charges out",
            )?;
        }
        Ok(())
    }

    fn validate_queue(&self, rules: &Rules) -> Verdict {
        let Some(queued) = &self.queued else {
            return Ok(());
        };
        let is_sound = rules.contains(queued.ability)
            && queued.context.fits(rules)
            && is_known(rules, queued.cause);
        require(
            is_sound && is_mailbox(&queued.mailbox),
            "the queued activation is unknown",
        )
    }

    fn validate_flights(&self, rules: &Rules) -> Verdict {
        require(
            self.flights.len() <= limits::FLIGHTS_PER_ACTOR,
            "too many effects are in flight",
        )?;
        self.flights
            .iter()
            .try_for_each(|flight| flight.validate(rules))
    }
}

impl InstanceState {
    fn validate(&self, rules: &Rules) -> Verdict {
        require(
            rules.is_lasting(self.effect),
            "an effect is unknown, or not a lasting one",
        )?;
        let def = &rules.defs().effects[self.effect.index()];
        let plan = &rules.plan().effects[self.effect.index()];
        require(
            self.vars.len() == plan.vars,
            "an effect has the wrong number of values",
        )?;
        require(
            self.age > Age(0) && (1..=limits::STACKS).contains(&self.stacks),
            "an effect has no age, or no stacks",
        )?;
        require(
            self.period > Time::ZERO && self.duration > Time::ZERO,
            "an effect's period or duration is zero",
        )?;
        require(
            def.period.is_some() || self.next_execution == Time::NEVER,
            "an effect without a period is due to execute",
        )?;
        require(
            self.active || plan.conditional,
            "an effect that cannot be inhibited is",
        )?;
        require(
            self.context.fits(rules),
            "an effect's context does not fit the rules",
        )
    }
}

impl ActivationState {
    fn validate(&self, rules: &Rules) -> Verdict {
        let plan = rules
            .plan()
            .abilities
            .get(self.ability.index())
            .ok_or("a running ability is unknown")?;
        require(
            self.vars.len() == plan.vars && self.branches.len() == plan.script.branches.len(),
            "an activation does not fit its ability",
        )?;
        require(
            self.context.fits(rules) && is_known(rules, self.cause),
            "an activation's context does not fit the rules",
        )?;
        require(
            is_mailbox(&self.mailbox) && rises(self.targeted.iter()),
            "an activation's targets are malformed",
        )?;
        (0..).zip(&self.branches).try_for_each(|(number, branch)| {
            let landmark = plan
                .script
                .landmarks
                .get(branch.position as usize)
                .filter(|it| it.branch == number);
            let fits = match branch.status {
                BranchStatus::Idle => true,
                BranchStatus::Ready => self.stalled,
                BranchStatus::Waiting => landmark.is_some_and(|it| it.wait().is_some()),
                BranchStatus::Joining => landmark.is_some_and(|it| it.fork().is_some()),
            };
            require(
                fits,
                "an activation is at a step that its ability does not have",
            )
        })
    }
}

impl FlightState {
    fn validate(&self, rules: &Rules) -> Verdict {
        let fits = rules
            .defs()
            .effects
            .get(self.effect.index())
            .is_some_and(|def| def.slots.count() == self.vars.len());
        require(
            fits && self.stacks > 0 && self.context.fits(rules),
            "an effect in flight is unknown",
        )
    }
}

impl SweepState {
    pub(crate) fn validate(&self, rules: &Rules) -> Verdict {
        let step = rules.defs().space.sweeps.get(&self.step);
        require(
            step.is_some_and(|it| it.lets == self.lets.len() && it.vars == self.vars.len())
                && self.context.fits(rules)
                && is_known(rules, self.cause),
            "a shot or a displacement is unknown",
        )?;
        require(
            (self.velocity * self.seconds_left).is_finite()
                && self.seconds_left >= 0.0
                && self.level.is_finite()
                && self.hit.len().saturating_add(self.hits_left as usize) <= limits::HITS as usize
                && rises(self.hit.iter()),
            "a shot or a displacement is impossible",
        )?;
        self.effect.iter().try_for_each(|it| it.validate(rules))
    }
}
