//! Reads a timeline's actions.

use super::entry::EntryScope;
use super::{Act, Aim, Deed, Network, PhaseAction, What};
use crate::formula::Who;
use crate::lang::loader::TagUse;
use crate::lang::scope::Allowed;
use crate::{Query, Target, Time};

impl EntryScope<'_, '_> {
    pub(super) fn action(&mut self) -> Option<What> {
        let (table, verb) = (self.table, self.verb);
        let network = |reader: &Self, change| {
            Some(What::Network {
                player: reader.player(verb.word()?)?,
                change,
            })
        };
        let on_itself = |reader: &Self, deed| {
            reader
                .actor(verb.word()?)
                .map(|on| What::Game { on, by: on, deed })
        };
        match verb.key.text {
            "activate" => self.act(Act::Activate),
            "aim" => self.act(Act::Aim),
            "press" => self.act(Act::Press),
            "release" => self.act(Act::Release),
            "cancel" => self.act(Act::Cancel),
            "task" | "complete" | "phases" => self.phase_action().map(What::Phases),
            "outage" => {
                let time = self.time("time", Time::ZERO)?;
                network(self, Network::Outage(time))
            }
            "disconnect" => network(self, Network::Disconnect),
            "connect" => network(self, Network::Connect),
            "move" => {
                let position = self.scope.point(table.get("position")?)?;
                on_itself(self, Deed::Move(position))
            }
            "walk" => {
                let direction = self.scope.point(verb)?;
                Some(What::Walk {
                    by: self.parties()?.1,
                    direction,
                })
            }
            "despawn" => on_itself(self, Deed::Despawn),
            _ => {
                let parties = self.parties();
                let (on, by) = parties.unwrap_or_default();
                self.scope.source = Who::Named(by as u32);
                let deed = self.deed(on, by)?;
                parties.map(|_| What::Game { on, by, deed })
            }
        }
    }

    fn count_query(&mut self, key: &str) -> Option<Query> {
        self.scope
            .count(self.table, key, Allowed::ACTION)
            .map(Query)
    }

    fn query(&mut self, key: &str) -> Option<Query> {
        self.scope
            .optional(self.table, key, Allowed::ACTION)
            .map(Query)
    }

    fn deed(&mut self, on: usize, by: usize) -> Option<Deed> {
        let (loader, name) = (self.loader, self.verb.word()?);
        Some(match self.verb.key.text {
            "apply" => self.apply()?,
            "remove" => Deed::Remove {
                stacks: self.count_query("stacks"),
                from: self.table.word("from").and_then(|from| match from.text {
                    "self" => Some(on),
                    "source" => Some(by),
                    _ => self.actor(from),
                }),
                effect: loader.effect(name)?,
            },
            "dispel" => Deed::Dispel {
                limit: self.count_query("limit"),
                tag: loader.tag(name, TagUse::Other)?,
            },
            "modify" => {
                let attribute = loader.changed_attribute(name);
                let (operation, value) = self.scope.operation(self.table, Allowed::ACTION)?;
                Deed::Modify {
                    attribute: attribute?,
                    operation,
                    value: Query(value),
                }
            }
            "send" => Deed::Send {
                value: self.query("value"),
                event: loader.tag(name, TagUse::Sent)?,
            },
            "tag" => Deed::Tag(loader.tag(name, TagUse::Granted)?),
            "untag" => Deed::Untag(loader.tag(name, TagUse::Other)?),
            "grant" => Deed::Grant {
                level: self.query("level"),
                ability: loader.ability(name)?,
            },
            _ => Deed::Revoke(loader.ability(name)?),
        })
    }

    fn apply(&mut self) -> Option<Deed> {
        let (level, stacks) = (self.query("level"), self.count_query("stacks"));
        let effect = self.loader.effect(self.verb.word()?);
        let values = self.scope.with(self.table, effect, Allowed::ACTION)?;
        let names = self
            .table
            .sorted_entries("with")
            .map(|entry| entry.key.text.to_owned());
        let with = names
            .zip(values)
            .map(|(name, (_, value))| (name, Query(value)))
            .collect();
        Some(Deed::Apply {
            effect: effect?,
            with,
            level,
            stacks,
        })
    }

    fn act(&mut self, act: Act) -> Option<What> {
        let (table, parties) = (self.table, self.parties());
        let (mut targets, mut point) = (Vec::new(), None);
        if let Act::Activate | Act::Aim = act {
            targets.extend(table.words("targets").filter_map(|name| self.actor(name)));
            point = table
                .get("point")
                .and_then(|field| match field.node.as_str() {
                    Some(_) => self.actor(field.word()?).map(Aim::Actor),
                    None => self.scope.point(field).map(Aim::At),
                });
        }
        if targets.len() > Target::MAX_ACTORS {
            table
                .get("targets")?
                .expected::<()>(&format!("no more than the limit of {}", Target::MAX_ACTORS));
        }
        let ability = self.loader.ability(self.verb.word()?)?;
        let (on, by) = parties?;
        if on != by {
            let hint = "name whom it aims at in `targets = [\"…\"]`";
            self.loader.error(
                table.get("on")?.key.span,
                "an actor's own action is not `on` another",
                hint,
            );
        }
        Some(What::Actor {
            by,
            ability,
            act,
            targets,
            point,
        })
    }

    fn phase_action(&mut self) -> Option<PhaseAction> {
        Some(match self.verb.key.text {
            "task" => PhaseAction::Task {
                phase: self
                    .table
                    .word("phase")
                    .and_then(|name| self.loader.phase(name)),
                timeout: self.time("timeout", Time::ZERO),
                text: self.verb.text()?.into(),
            },
            "complete" => PhaseAction::Complete(self.verb.text()?.into()),
            _ => {
                let actions = [
                    ("advance", &PhaseAction::Advance),
                    ("abort", &PhaseAction::Abort),
                    ("restart", &PhaseAction::Restart),
                ];
                self.table.choice("phases", &actions)?.clone()
            }
        })
    }
}
