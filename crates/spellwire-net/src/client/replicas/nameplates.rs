//! What an observer shows over the heads of those who cast.

use std::time::Duration;

use foldhash::HashMap;
use spellwire::TickRate;

use super::{CastInfo, Nameplate};
use crate::CastBroadcast;

/// The receiver of [`CastBroadcast`]s: at most one row for each caster.
///
/// [`Client`](crate::Client) keeps one up to date. Times are on any steady clock of the caller's.
///
/// ```
/// use std::time::Duration;
/// use spellwire::TickRate;
/// use spellwire_net::{CastBroadcast, CastInfo, Nameplates};
///
/// let mut plates = Nameplates::new(TickRate::new(60).unwrap());
/// plates.add_caster(9);
/// let info = CastInfo::new("FireBolt", Duration::from_secs(2));
/// plates.handle_broadcast(Duration::ZERO, 130, CastBroadcast::start(9, 1, 100), Some(info));
///
/// let row = plates.get(9, Duration::ZERO).unwrap();
/// assert_eq!(row.to_string(), "Casting FireBolt");
/// assert_eq!(row.progress(Duration::ZERO), 0.25);
/// ```
#[derive(Clone, Debug)]
pub struct Nameplates {
    tick_rate: TickRate,
    interpolation_delay: u32,
    local_caster: Option<i32>,
    casters: HashMap<i32, Option<Nameplate>>,
}

impl Nameplates {
    /// No casters yet, for a server that runs at `tick_rate`.
    pub fn new(tick_rate: TickRate) -> Self {
        Self {
            tick_rate,
            interpolation_delay: 0,
            local_caster: None,
            casters: HashMap::default(),
        }
    }

    /// Sets how many ticks behind the server the game draws other characters.
    pub fn set_interpolation_delay(&mut self, ticks: u32) {
        self.interpolation_delay = ticks;
    }

    /// Names the caster who gets no row, because the game draws its predicted cast bar.
    pub fn set_local_caster(&mut self, caster: Option<i32>) {
        self.local_caster = caster;
    }

    /// Makes `caster` known. If the id was someone else's, that row goes.
    pub fn add_caster(&mut self, caster: i32) {
        self.casters.insert(caster, None);
    }

    /// Forgets a caster who has despawned, and its row.
    pub fn remove_caster(&mut self, caster: i32) {
        self.casters.remove(&caster);
    }

    /// Forgets every caster and row, as on a change of world.
    pub fn clear(&mut self) {
        self.casters.clear();
    }

    /// Takes a message that came at `now`, when the server is thought to be at `server_tick`.
    /// `info` is what its reference stands for, if that is known.
    pub fn handle_broadcast(
        &mut self,
        now: Duration,
        server_tick: u32,
        message: CastBroadcast,
        info: Option<CastInfo>,
    ) {
        let missed = self.missed(server_tick, message.tick);
        let Some(row) = self.casters.get_mut(&message.caster) else {
            return;
        };
        if !message.started {
            if let Some(row) = row {
                row.stop(now, message.reference);
            }
        } else if self.local_caster != Some(message.caster) {
            *row = Nameplate::start(now, message, info, missed);
        }
    }

    /// The row of `caster` at `now`.
    pub fn get(&self, caster: i32, now: Duration) -> Option<&Nameplate> {
        self.casters
            .get(&caster)?
            .as_ref()
            .filter(|row| now < row.expires_at())
    }

    /// Every caster that has a row at `now`, in rising order.
    pub fn iter(&self, now: Duration) -> impl Iterator<Item = (i32, &Nameplate)> {
        let row = |&caster| Some((caster, self.get(caster, now)?));
        let mut rows: Vec<_> = self.casters.keys().filter_map(row).collect();
        rows.sort_unstable_by_key(|&(caster, _)| caster);
        rows.into_iter()
    }

    fn missed(&self, server_tick: u32, start_tick: u32) -> Duration {
        if start_tick == 0 {
            return Duration::ZERO;
        }
        let age = server_tick
            .wrapping_sub(start_tick)
            .cast_signed()
            .max(0)
            .cast_unsigned();
        let ticks = age.saturating_sub(self.interpolation_delay);
        Duration::from_secs(ticks.into()) / self.tick_rate.get()
    }
}
