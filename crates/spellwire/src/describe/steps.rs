//! Follows an ability's steps without running them, to find its cast and its range.

use super::Reader;
use crate::formula::truth;
use crate::lang::steps::flow::Flow;
use crate::lang::steps::{Step, Verb};

/// The first of each that it would come to. Its `let` names are left as they would end.
pub(super) fn follow(steps: &[Step], reader: &mut Reader) -> (Option<f64>, Option<f64>) {
    let mut course = Course {
        reader,
        cast: None,
        range: None,
    };
    course.list(steps, true);
    (course.cast.flatten(), course.range.flatten())
}

struct Course<'r, 'a> {
    reader: &'r mut Reader<'a>,
    /// Set by the first such step, even if its number cannot be told.
    cast: Option<Option<f64>>,
    range: Option<Option<f64>>,
}

impl Course<'_, '_> {
    /// A step whose condition cannot be told is followed, but is not certain to run.
    fn list(&mut self, steps: &[Step], is_certain: bool) {
        for step in steps {
            let holds = step
                .when
                .as_ref()
                .map_or(Some(true), |it| self.reader.number(it).map(truth));
            if holds != Some(false) {
                self.step(step, is_certain && holds.is_some());
            }
        }
    }

    fn step(&mut self, step: &Step, mut is_certain: bool) {
        let reader = &mut *self.reader;
        if let Verb::Wait(wait) = &step.verb {
            if let Some(time) = wait.length().filter(|_| wait.is_cast()) {
                self.cast.get_or_insert_with(|| reader.number(time));
            } else if let Some(range) = wait.target().and_then(|it| it.range.as_ref()) {
                self.range.get_or_insert_with(|| reader.number(range));
            }
        } else if let Verb::Flow(flow) = &step.verb {
            if let Flow::Let(it) = &**flow {
                reader.kept[it.slot.index()] = reader.number(&it.value).filter(|_| is_certain);
            } else if let Flow::If(it) = &**flow
                && let Some(holds) = reader.number(&it.condition).map(truth)
            {
                return self.list(if holds { &it.then } else { &it.otherwise }, is_certain);
            }
            is_certain &= !matches!(**flow, Flow::If(_) | Flow::Pick(_));
            step.parts()
                .lists
                .iter()
                .for_each(|list| self.list(list, is_certain));
        }
    }
}
