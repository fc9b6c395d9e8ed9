//! Which definition leads to which.

use std::collections::BTreeSet;

use super::Rules;
use crate::lang::steps::abilities::AbilityAction;
use crate::lang::steps::summons::SummonAction;
use crate::lang::steps::{Action, Step, Verb, walk};
use crate::{AbilityId, ArchetypeId, AttributeId, EffectId, PhaseId};

macro_rules! definitions {
    ($($kind:ident($id:ident),)*) => {
        /// Something that a ruleset defines, of whichever kind.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Definition {
            $(#[doc = concat!("By its [`", stringify!($id), "`].")] $kind($id),)*
        }

        $(impl From<$id> for Definition {
            fn from(id: $id) -> Self {
                Self::$kind(id)
            }
        })*

        impl Definition {
            /// Its name, or `?` if these rules do not have it.
            pub fn name(self, rules: &Rules) -> &str {
                match self { $(Self::$kind(id) => rules.name(id),)* }
            }
        }
    };
}

definitions! {
    Ability(AbilityId),
    Effect(EffectId),
    Archetype(ArchetypeId),
    Attribute(AttributeId),
    Phase(PhaseId),
}

/// One definition's mention of another, from [`Rules::links`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Link {
    /// Where it is written, or inherited.
    pub from: Definition,
    /// What it does with the other.
    pub kind: LinkKind,
    /// What it names.
    pub to: Definition,
}

/// What one definition does with another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum LinkKind {
    /// It applies an effect: by a step, an aura, or its `effects`.
    Applies,
    /// It has an ability in its `abilities`.
    Grants,
    /// It starts an ability, with `activate` or `invoke`.
    Starts,
    /// It has a `spawn` step for an archetype.
    Summons,
}

impl Rules {
    /// Everything that each definition applies, grants, starts or summons, routines included. Each link comes
    /// once, in order.
    pub fn links(&self) -> Vec<Link> {
        let (defs, mut links) = (self.defs(), Links::default());
        for (id, def) in self.all::<AbilityId>().zip(&defs.abilities) {
            links.add_steps(id, def.lists());
            links.add(id, LinkKind::Applies, def.effects.iter().copied());
        }
        for (id, def) in self.all::<EffectId>().zip(&defs.effects) {
            links.add_steps(id, def.lists());
            links.add(id, LinkKind::Applies, def.aura.iter().map(|it| it.effect));
            links.add(id, LinkKind::Grants, def.abilities.iter().copied());
        }
        for (id, def) in self.all::<ArchetypeId>().zip(&defs.archetypes) {
            links.add(
                id,
                LinkKind::Applies,
                def.spec.effects.iter().map(|it| it.0),
            );
            links.add(
                id,
                LinkKind::Grants,
                def.spec.abilities.iter().map(|it| it.0),
            );
        }
        for (id, def) in self.all::<AttributeId>().zip(&defs.attributes) {
            links.add_steps(id, def.lists());
        }
        for (id, def) in self.all::<PhaseId>().zip(&defs.phases.phases) {
            links.add_steps(id, [&def.on_enter.steps[..]].into_iter());
        }
        Vec::from_iter(links.0)
    }
}

#[derive(Default)]
struct Links(BTreeSet<Link>);

impl Links {
    fn add(
        &mut self,
        from: impl Into<Definition>,
        kind: LinkKind,
        others: impl IntoIterator<Item: Into<Definition>>,
    ) {
        let from = from.into();
        self.0.extend(others.into_iter().map(|to| Link {
            from,
            kind,
            to: to.into(),
        }));
    }

    fn add_steps<'a>(
        &mut self,
        from: impl Into<Definition> + Copy,
        lists: impl Iterator<Item = &'a [Step]>,
    ) {
        for list in lists {
            walk(list, &mut |step, parts| {
                self.add(from, LinkKind::Applies, parts.makes.map(|it| it.effect));
                self.add(from, LinkKind::Starts, started_by(step));
                self.add(from, LinkKind::Summons, summoned_by(step));
            });
        }
    }
}

fn started_by(step: &Step) -> Option<AbilityId> {
    let Verb::Action(action) = &step.verb else {
        return None;
    };
    if let Action::Ability(AbilityAction::Activate(it)) = &**action {
        Some(it.0)
    } else if let Action::Ability(AbilityAction::Invoke(it)) = &**action {
        it.ability
    } else {
        None
    }
}

fn summoned_by(step: &Step) -> Option<ArchetypeId> {
    if let Verb::Action(action) = &step.verb
        && let Action::Summon(SummonAction::Spawn(it)) = &**action
    {
        Some(it.archetype)
    } else {
        None
    }
}
