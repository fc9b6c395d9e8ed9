//! How the round stands, in the words and numbers that the screens show.

use std::cmp::Reverse;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire_net::{ClientStatus, DisconnectReason};
use bevy_spellwire::udp::ClientSocket;

use super::name_of;
use crate::display::{Look, Part};
use crate::game::{self, HEROES};

#[derive(SystemParam)]
pub struct Round<'w, 's> {
    pub spellwire: Res<'w, Spellwire>,
    socket: Option<Res<'w, ClientSocket>>,
    actors: Query<
        'w,
        's,
        (
            &'static Look,
            &'static Attributes,
            &'static Team,
            &'static Tags,
        ),
    >,
}

fn whole(attributes: &Attributes, name: &str) -> u32 {
    attributes.get(name).unwrap_or(0.0) as u32
}

impl Round<'_, '_> {
    pub fn connection(&self) -> String {
        let cause = self
            .socket
            .as_ref()
            .and_then(|socket| socket.close_reason());
        match (self.spellwire.client().map(|client| client.status()), cause) {
            (Some(ClientStatus::Disconnected(DisconnectReason::TimedOut)), Some(cause)) => {
                format!("Disconnected: {cause}")
            }
            (Some(ClientStatus::Disconnected(reason)), _) => format!("Disconnected: {reason}"),
            (Some(_), _) => "Connecting".into(),
            (None, _) => "Loading the rules".into(),
        }
    }

    pub fn seconds_left(&self) -> u64 {
        let left = self.spellwire.phase_remaining().unwrap_or_default();
        left.as_secs_f32().ceil() as u64
    }

    /// The kills of each side. Both are counted on the players' side, since an enemy may be hidden.
    pub fn kills(&self) -> [u32; 2] {
        let heroes = || self.actors.iter().filter(|it| *it.2 == HEROES);
        ["Kills", "Deaths"].map(|name| heroes().map(|it| whole(it.1, name)).sum())
    }

    pub fn verdict(&self) -> String {
        let boss = self.actors.iter().find(|it| it.0.part == Part::Boss);
        match (boss, self.kills()) {
            (Some((boss, .., tags)), _) if game::is_alive(tags) => {
                format!("The {} stands", boss.name)
            }
            (Some((boss, ..)), _) => format!("The {} has fallen", boss.name),
            (None, [won, lost]) if won > lost => format!("You win, {won} to {lost}"),
            (None, [won, lost]) if won < lost => format!("You lose, {won} to {lost}"),
            (None, [won, _]) => format!("A draw at {won}"),
        }
    }

    pub fn table(&self) -> String {
        let mut rows = Vec::from_iter(self.actors.iter().filter(|it| it.0.part.is_fighter()));
        rows.sort_by_key(|(_, attributes, team, _)| (team.0, Reverse(whole(attributes, "Dealt"))));
        let mut table = format!("{:<20} Kills  Deaths  Damage", "");
        for side in rows.chunk_by(|a, b| a.2 == b.2) {
            for (look, attributes, ..) in side {
                let [kills, deaths, dealt] =
                    ["Kills", "Deaths", "Dealt"].map(|it| whole(attributes, it));
                table += &format!(
                    "\n{:<20}{kills:>6}{deaths:>8}{dealt:>8}",
                    name_of(look, attributes)
                );
            }
            table.push('\n');
        }
        table.trim_end().into()
    }
}
