//! Warnings of tags that are looked for, but that nothing supplies.

use std::collections::BTreeSet;

use crate::TagId;
use crate::lang::loader::{Loader, TagUse};
use crate::rules::Tags;

struct Demand {
    demand: TagUse,
    supplies: &'static [TagUse],
    message: &'static str,
    hint: &'static str,
}

const DEMANDS: [Demand; 5] = [
    Demand {
        demand: TagUse::Tested,
        supplies: &[TagUse::Granted, TagUse::GrantedByEffect],
        message: "is tested but never granted",
        hint: "add it to the `grants` of an effect or ability, unless the game adds it",
    },
    Demand {
        demand: TagUse::Awaited,
        supplies: &[TagUse::Sent],
        message: "is an event that nothing sends",
        hint: "add a `send` step, unless the game sends it",
    },
    Demand {
        demand: TagUse::MatchesEffects,
        supplies: &[TagUse::OnEffect, TagUse::GrantedByEffect],
        message: "matches no effect",
        hint: "add it to an effect's `tags` or `grants`",
    },
    Demand {
        demand: TagUse::MatchesAbilities,
        supplies: &[TagUse::OnAbility],
        message: "matches no ability",
        hint: "add it to an ability's `tags`",
    },
    Demand {
        demand: TagUse::MatchesCause,
        supplies: &[TagUse::OnEffect, TagUse::OnAbility],
        message: "describes no effect or ability",
        hint: "add it to the `tags` of one; `grants` do not count here",
    },
];

pub(super) fn warn(loader: &Loader, tags: &Tags) {
    let uses = loader.tag_uses.borrow();
    let name = |tag: &TagId| tags.names()[tag.index()].as_str();
    for Demand {
        demand,
        supplies,
        message,
        hint,
    } in DEMANDS
    {
        let supplied = uses
            .keys()
            .filter(|(purpose, _)| supplies.contains(purpose));
        let supplied: BTreeSet<_> = supplied.flat_map(|&(_, tag)| tags.lineage(tag)).collect();
        for ((purpose, tag), span) in uses.iter() {
            if *purpose == demand && !supplied.contains(tag) && !loader.report.is_full_of_warnings()
            {
                let siblings = supplied
                    .iter()
                    .take_while(|_| loader.report.can_suggest())
                    .map(name)
                    .filter(|known| known.len().abs_diff(name(tag).len()) <= 2);
                let hint = match loader
                    .report
                    .suggest(name(tag), &Vec::from_iter(siblings))
                    .filter(|near| strsim::osa_distance(near, name(tag)) <= 2)
                {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => hint.to_owned(),
                };
                loader.warn(*span, format!("the tag `{}` {message}", name(tag)), hint);
            }
        }
    }
}
