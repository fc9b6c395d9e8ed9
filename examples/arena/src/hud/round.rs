//! How the round stands, in the words and numbers that the screens show.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_spellwire::prelude::*;
use bevy_spellwire::spellwire_net::{ClientStatus, DisconnectReason};
use bevy_spellwire::udp::ClientSocket;

use crate::game::Fighter;

#[derive(SystemParam)]
pub struct Round<'w, 's> {
    pub spellwire: Res<'w, Spellwire>,
    socket: Option<Res<'w, ClientSocket>>,
    fighters: Query<'w, 's, (&'static Fighter, &'static Attributes, Has<LocalActor>)>,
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

    pub fn kills(&self, team: Team) -> u32 {
        let members = self
            .fighters
            .iter()
            .filter(|(fighter, ..)| fighter.class.team() == team);
        members
            .map(|(_, attributes, _)| whole(attributes, "Kills"))
            .sum()
    }

    pub fn table(&self) -> String {
        let mut rows = Vec::from_iter(&self.fighters);
        rows.sort_by_key(|(fighter, attributes, _)| {
            (
                fighter.class.team().0,
                u32::MAX - whole(attributes, "Kills"),
            )
        });
        let rows = rows.into_iter().map(|(fighter, attributes, is_own)| {
            let name = format!("{fighter}{}", if is_own { " (you)" } else { "" });
            let [level, kills, deaths] =
                ["Level", "Kills", "Deaths"].map(|it| whole(attributes, it));
            format!("\n{name:<18}{level:>6}{kills:>7}{deaths:>8}")
        });
        format!("{:<18} Level  Kills  Deaths{}", "", String::from_iter(rows))
    }
}
