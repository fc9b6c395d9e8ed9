//! The steps that move and turn actors.

use std::sync::Arc;

use super::declaration::keywords;
use super::keys::{BY, ON, WHEN};
use super::place::{PLACE, Place, WAY, Way};
use super::sweep::{SWEEP, Sweep};
use super::{Declaration, Keyword, Parts, VerbFacts, Written, verbs};
use crate::source::document::Value;
use crate::source::shape::{Kind, key, required};
use crate::vm::Formula;

verbs! {
    enum MotionAction {
        Displace(Displace),
        Teleport(Teleport),
        Face(Face),
        Chase(Chase),
    }
}

#[derive(Debug)]
pub(crate) struct Displace {
    distance: Formula,
    pub way: Way,
    pub time: Option<Formula>,
    pub sweep: Arc<Sweep>,
}

impl Declaration for Displace {
    keywords! {
        CHANGES_WORLD: [
            required("displace", Kind::Formula, "Moves the actor this far, or away if negative. The step does not wait."),
            key("time", Kind::Formula, "How long that takes. Default: no time."),
            ON, WHEN,
        ], WAY, SWEEP;
    }

    fn read(step: &mut Written) -> Option<Self> {
        let (distance, way, time) = (step.formula(), step.way(step.table), step.optional("time"));
        Some(Self {
            distance,
            time,
            sweep: Sweep::read(step, None)?,
            way: way?,
        })
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            operand: Some(&self.distance),
            reaches: true,
            ..self.sweep.parts()
        }
    }
}

#[derive(Debug)]
pub(crate) struct Teleport(pub Place);

impl Declaration for Teleport {
    keywords! {
        CHANGES_WORLD: [required("teleport", PLACE, "Puts the actor at this place, whatever lies between."), ON, BY, WHEN];
    }

    fn read(step: &mut Written) -> Option<Self> {
        step.place(step.verb).map(Self)
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            reaches: true,
            ..Parts::default()
        }
    }
}

#[derive(Debug)]
pub(crate) struct Face(pub Place);

impl Declaration for Face {
    keywords! {
        CHANGES_WORLD: [required("face", PLACE, "Turns the actor toward this place."), ON, WHEN];
    }

    fn read(step: &mut Written) -> Option<Self> {
        step.place(step.verb).map(Self)
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            reaches: true,
            ..Parts::default()
        }
    }
}

#[derive(Debug)]
pub(crate) struct Chase {
    /// Absent for `chase = false`.
    pub place: Option<Place>,
    pub within: Option<Formula>,
}

impl Declaration for Chase {
    keywords! {
        CHANGES_WORLD: [
            required("chase", Kind::Either(&[PLACE, Kind::Bool]), "Steers the actor straight at this place, following it, until the next `chase`, `chase = false` or new input."),
            key("within", Kind::Formula, "It stands while it is this near. Default: 0."),
            ON, WHEN,
        ];
    }

    fn read(step: &mut Written) -> Option<Self> {
        step.scope
            .loader
            .first_chase
            .update(|first| first.or(Some(step.verb.key.span)));
        let within = step.optional("within");
        let stops = matches!(step.verb.node.value, Value::Bool(false));
        Some(Self {
            place: if stops {
                None
            } else {
                Some(step.place(step.verb)?)
            },
            within,
        })
    }

    fn parts(&self) -> Parts<'_> {
        Parts {
            reaches: true,
            ..Parts::default()
        }
    }
}
