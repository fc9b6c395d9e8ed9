//! Which live formulas follow which inputs.

use crate::formula::{Facts, Reading, Who};
use crate::rules::{Definitions, EffectDef, Lifetime, Modifier};
use crate::vm::Formula;

/// What must be looked at again when one input of an actor changes.
#[derive(Clone, Default)]
pub(crate) struct Readers {
    /// The ranks of the attributes that some live formula ties to it.
    pub attributes: Vec<u32>,
    /// Whether `active_if`, `strongest`, `remove_if`, `cancel_if` or `wait_until` reads it.
    pub conditions: bool,
    /// Whether another actor's live formula can read it.
    pub foreign: bool,
}

impl Readers {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.attributes.is_empty() && !self.conditions
    }
}

/// How far some live formulas look.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reach {
    /// At an actor other than the holder.
    pub foreign: bool,
    /// At something that changes with time alone: `remaining`, `cooldown` or `distance`.
    pub clock: bool,
}

impl Reach {
    pub fn of<'a>(formulas: impl IntoIterator<Item = &'a Formula>) -> Self {
        let facts = formulas
            .into_iter()
            .fold(Facts::empty(), |all, it| all | it.facts);
        Self {
            foreign: facts.contains(Facts::FOREIGN),
            clock: facts.intersects(Facts::CLOCK | Facts::POSITION | Facts::MODIFIED),
        }
    }
}

pub(crate) struct Wiring {
    pub current: Vec<Readers>,
    pub base: Vec<Readers>,
    pub tags: Vec<Readers>,
    pub effects: Vec<Readers>,
    /// `active`, `cooldown` and `charges`, of any ability.
    pub abilities: Readers,
    pub team: Readers,
    /// `walking`, `summons` and the actor's body.
    pub space: Readers,
    pub phase: Readers,
    pub clock: Readers,
    /// All that read another actor.
    pub foreign: Readers,
    /// Whether an attribute's own formulas read the clock, so that every actor follows it.
    pub all_clocked: bool,
}

impl Wiring {
    pub fn new(defs: &Definitions, ranks: &[u32]) -> Self {
        let empty = |count| vec![Readers::default(); count];
        let mut wiring = Self {
            current: empty(defs.attributes.len()),
            base: empty(defs.attributes.len()),
            tags: empty(defs.tags.names().len()),
            effects: empty(defs.effects.len()),
            abilities: Readers::default(),
            team: Readers::default(),
            space: Readers::default(),
            phase: Readers::default(),
            clock: Readers::default(),
            foreign: Readers::default(),
            all_clocked: false,
        };
        for (def, &rank) in defs.attributes.iter().zip(ranks) {
            let formulas = || [&def.derive, &def.min, &def.max].into_iter().flatten();
            wiring.all_clocked |= Reach::of(formulas()).clock;
            formulas().for_each(|formula| wiring.connect(formula, Some(rank)));
        }
        for effect in &defs.effects {
            for modifier in effect.lasting_modifiers() {
                let rank = ranks[modifier.attribute.index()];
                modifier
                    .formulas()
                    .for_each(|formula| wiring.connect(formula, Some(rank)));
            }
            effect
                .conditions()
                .for_each(|formula| wiring.connect(formula, None));
        }
        for formula in defs.abilities.iter().flat_map(|def| def.conditions()) {
            wiring.connect(formula, None);
        }
        wiring.tidy();
        wiring
    }

    /// Makes an attribute (by its rank), or else the conditions, follow a formula's inputs.
    fn connect(&mut self, formula: &Formula, rank: Option<u32>) {
        let add = |readers: &mut Readers| match rank {
            Some(rank) => readers.attributes.push(rank),
            None => readers.conditions = true,
        };
        if Reach::of([formula]).clock {
            add(&mut self.clock);
        }
        if formula.facts.contains(Facts::PHASE) {
            add(&mut self.phase);
        }
        formula.expr.visit(&mut |expr| {
            if let Some((who, reading)) = expr.as_reading() {
                // The other actor may be the holder itself, so the holder follows it either way.
                let readers = self.readers_of(reading);
                add(readers);
                if who != Who::Holder {
                    readers.foreign = true;
                    add(&mut self.foreign);
                }
            }
        });
    }

    fn readers_of(&mut self, reading: Reading) -> &mut Readers {
        match reading {
            Reading::Current(attribute) => &mut self.current[attribute.index()],
            Reading::Base(attribute) => &mut self.base[attribute.index()],
            Reading::Has(tag) | Reading::Count(tag) => &mut self.tags[tag.index()],
            Reading::Stacks(effect) | Reading::Remaining(effect) | Reading::Param(effect, _) => {
                &mut self.effects[effect.index()]
            }
            Reading::Active(_) | Reading::Cooldown(_) | Reading::Charges(_) => &mut self.abilities,
            Reading::Team => &mut self.team,
            Reading::Summons(_)
            | Reading::Walking
            | Reading::Facing(_)
            | Reading::Radius
            | Reading::Hidden
            | Reading::Untargetable
            | Reading::Solid => &mut self.space,
        }
    }

    fn tidy(&mut self) {
        let lists = [
            &mut self.current,
            &mut self.base,
            &mut self.tags,
            &mut self.effects,
        ];
        let single = [
            &mut self.abilities,
            &mut self.team,
            &mut self.space,
            &mut self.phase,
            &mut self.clock,
            &mut self.foreign,
        ];
        for readers in lists.into_iter().flatten().chain(single) {
            readers.attributes.sort_unstable();
            readers.attributes.dedup();
        }
    }
}

impl Modifier {
    pub(super) fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.when.iter().chain([&self.value])
    }
}

impl EffectDef {
    /// The modifiers that count for as long as an instance is active, and never execute.
    pub(super) fn lasting_modifiers(&self) -> &[Modifier] {
        let executes = matches!(self.lifetime, Lifetime::Instant) || self.period.is_some();
        if executes { &[] } else { &self.modifiers }
    }

    pub(super) fn conditions(&self) -> impl Iterator<Item = &Formula> {
        let strength = self.strongest.as_ref().map(|strongest| &strongest.value);
        self.active_if.iter().chain(&self.remove_if).chain(strength)
    }
}
