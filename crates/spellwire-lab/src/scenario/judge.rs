//! Decides a timeline's checks.

use spellwire::internals::script::{Check, Expected, Measure};
use spellwire::{ActorId, Reading, View, World};

use super::counts::Mark;
use super::run::{Run, Witness};
use super::schedule::Due;

impl Run<'_> {
    pub fn judge(&mut self, witness: Witness, view: &impl View, due: Due, check: &Check) {
        self.verdict.checks += 1;
        let actual = self.measure(witness, view, &check.measure);
        let (holds, expected, found) = match check.is {
            Expected::Truth(truth) if actual.is_nan() => {
                (false, truth.to_string(), "not a number".into())
            }
            Expected::Truth(truth) => (
                (actual != 0.0) == truth,
                truth.to_string(),
                (actual != 0.0).to_string(),
            ),
            Expected::Value { ref value, within } => {
                let expected = value.evaluate(view, self.subjects(None));
                // Equal infinities have no finite difference.
                let holds = actual == expected || (actual - expected).abs() <= within;
                (holds, expected.to_string(), actual.to_string())
            }
        };
        let subject = match &check.measure {
            Measure::Value { formula, .. } => format!("`{}`", formula.text()),
            Measure::Count { event, .. } => format!("the count of `{}`", event.name()),
        };
        let outcome = if holds { "ok" } else { "FAILED" };
        self.log(
            witness,
            due.at,
            format_args!("check {outcome}: {subject} is {found}"),
        );
        if !holds {
            let seen = witness
                .map(|player| format!(" on {}'s client", self.name(player)))
                .unwrap_or_default();
            let hint = self.inputs(view, &check.measure);
            self.fail(
                due,
                format_args!("expected {subject} to be {expected}{seen}, but it is {found}"),
                hint,
            );
        }
    }

    fn measure(&mut self, witness: Witness, view: &impl View, measure: &Measure) -> f64 {
        match *measure {
            Measure::Value { ref formula, .. } => formula.evaluate(view, self.subjects(None)),
            Measure::Count {
                event,
                name,
                on,
                reason,
            } => {
                let filter = Mark {
                    event,
                    name,
                    on: on.map(|on| self.actors[on]),
                    reason,
                };
                self.counts
                    .get(&witness)
                    .map_or(0, |tally| tally.count(filter)) as f64
            }
        }
    }

    /// The attributes behind a formula that is more than one of them.
    fn inputs(&self, view: &impl View, measure: &Measure) -> Option<String> {
        let Measure::Value { formula, reads } = measure else {
            return None;
        };
        let inputs = reads.iter().filter_map(|&(actor, attribute)| {
            let name = format!("{}.{}", self.name(actor), self.rules().name(attribute));
            let value = view.read(self.actors[actor], Reading::Current(attribute));
            (name != formula.text()).then(|| format!("{name} is {value}"))
        });
        Some(inputs.collect::<Vec<_>>().join(", ")).filter(|inputs| !inputs.is_empty())
    }

    /// Logs how each attribute that a check reads came to its value.
    pub fn explain(&mut self, world: &World, check: &Check) {
        if let (true, Measure::Value { reads, .. }) = (self.scenario.keeps_log, &check.measure) {
            for &(actor, attribute) in reads {
                if let Ok(explanation) = world.explain(self.actors[actor], attribute) {
                    let name = |id: ActorId| self.name(id.index());
                    let text = format!("{}.{}", self.name(actor), explanation.display_with(name));
                    text.lines()
                        .for_each(|line| self.log(None, world.now(), format_args!("  {line}")));
                }
            }
        }
    }
}
