//! An actor's instances of [ranked](crate::rules::EffectPlan::ranked) effects, strongest first.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::iter::successors;

use super::InstanceRef;
use crate::formula::tolerance::at_most;
use crate::state::Age;

#[derive(Clone, Copy)]
pub(crate) struct Rival {
    pub group: u32,
    pub strength: f64,
    pub age: Age,
    pub instance: InstanceRef,
}

impl Rival {
    fn compare(&self, other: &Self) -> Ordering {
        self.group
            .cmp(&other.group)
            .then(other.strength.total_cmp(&self.strength))
            .then(self.age.cmp(&other.age))
    }
}

#[derive(Default)]
pub(crate) struct Rivals(VecDeque<Rival>);

impl Rivals {
    pub fn insert(&mut self, rival: Rival) {
        if let Err(at) = self.0.binary_search_by(|it| it.compare(&rival)) {
            self.0.insert(at, rival);
        }
    }

    pub fn remove(&mut self, rival: Rival) {
        if let Ok(at) = self.0.binary_search_by(|it| it.compare(&rival)) {
            self.0.remove(at);
        }
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The oldest of those that count as equal to a group's strongest.
    pub fn winner(&self, group: u32) -> Option<InstanceRef> {
        let top = self
            .first_after(|it| it.group < group)
            .filter(|it| it.group == group)?;
        let weaker = |last: &&Rival| {
            self.first_after(|it| {
                it.group < group || it.group == group && it.strength >= last.strength
            })
        };
        let equals = successors(Some(top), weaker)
            .take_while(|it| it.group == group && at_most(top.strength, it.strength));
        equals.min_by_key(|it| it.age).map(|it| it.instance)
    }

    pub fn winners(&self) -> impl Iterator<Item = InstanceRef> {
        successors(self.0.front(), |last| {
            self.first_after(|it| it.group <= last.group)
        })
        .filter_map(|it| self.winner(it.group))
    }

    fn first_after(&self, is_before: impl Fn(&Rival) -> bool) -> Option<&Rival> {
        self.0.get(self.0.partition_point(is_before))
    }
}
