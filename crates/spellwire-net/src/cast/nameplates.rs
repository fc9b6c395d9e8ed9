//! What an observer shows over the heads of those who cast.

use std::fmt;
use std::time::Duration;

use foldhash::HashMap;
use spellwire::TickRate;

use super::CastBroadcast;

/// A row stays this long, so that a quick cast can be read.
const MINIMUM_SHOWN: Duration = Duration::from_millis(600);
/// How long a row outlasts its cast when no stop comes.
const GRACE: Duration = Duration::from_millis(1500);
/// The least time allowed for holding a charge or a channel.
const MINIMUM_HOLD: Duration = Duration::from_secs(1);

/// What the receiver knows of a cast's reference.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CastInfo {
    name: String,
    duration: Duration,
    hold_allowance: Duration,
}

impl CastInfo {
    /// A cast that takes `duration`, the caster's haste included. Zero is an instant one.
    pub fn new(name: impl Into<String>, duration: Duration) -> Self {
        Self {
            name: name.into(),
            duration,
            hold_allowance: Duration::ZERO,
        }
    }

    /// Marks a charge or a channel, which may be held for twice its `activation_time`.
    #[must_use]
    pub fn with_hold(self, activation_time: Duration) -> Self {
        Self {
            hold_allowance: activation_time.saturating_mul(2).max(MINIMUM_HOLD),
            ..self
        }
    }
}

/// One caster's row. It displays as its text, such as `Casting FireBolt`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Nameplate {
    start: CastBroadcast,
    info: Option<CastInfo>,
    shown_at: Duration,
    /// How much of the cast was over when the row appeared.
    missed: Duration,
    expires_at: Duration,
}

impl Nameplate {
    /// The reference of the cast's start message.
    pub fn reference(&self) -> i64 {
        self.start.reference
    }

    /// How far the cast has come at `now`, from 0 to 1.
    pub fn progress(&self, now: Duration) -> f64 {
        let duration = self
            .info
            .as_ref()
            .map_or(Duration::ZERO, |info| info.duration);
        let elapsed = self
            .missed
            .saturating_add(now.saturating_sub(self.shown_at));
        if elapsed >= duration {
            1.0
        } else {
            elapsed.div_duration_f64(duration)
        }
    }

    /// When the row goes, unless a message changes that.
    pub fn expires_at(&self) -> Duration {
        self.expires_at
    }
}

impl fmt::Display for Nameplate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.info, self.start.consumable) {
            (Some(info), false) => write!(f, "Casting {}", info.name),
            (Some(info), true) => write!(f, "Using {}", info.name),
            (None, false) => f.write_str("Casting"),
            (None, true) => f.write_str("Using an item"),
        }
    }
}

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
            row.iter_mut()
                .for_each(|row| row.stop(now, message.reference));
        } else if self.local_caster != Some(message.caster) {
            *row = lifetime(info.as_ref(), missed).map(|lifetime| Nameplate {
                start: message,
                info,
                shown_at: now,
                missed,
                expires_at: now.saturating_add(lifetime),
            });
        }
    }

    /// The row of `caster` at `now`.
    pub fn get(&self, caster: i32, now: Duration) -> Option<&Nameplate> {
        self.casters
            .get(&caster)?
            .as_ref()
            .filter(|row| now < row.expires_at)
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

impl Nameplate {
    fn stop(&mut self, now: Duration, reference: i64) {
        if reference == self.start.reference || reference == 0 || self.start.reference == 0 {
            let earliest = self.shown_at.saturating_add(MINIMUM_SHOWN);
            self.expires_at = self.expires_at.min(now.max(earliest));
        }
    }
}

/// How long a row lasts without a stop, or `None` if its cast is already over.
fn lifetime(info: Option<&CastInfo>, missed: Duration) -> Option<Duration> {
    let Some(info) = info else { return Some(GRACE) };
    let remaining = info.duration.saturating_sub(missed);
    if info.duration.is_zero() && info.hold_allowance.is_zero() {
        Some(MINIMUM_SHOWN)
    } else if !info.duration.is_zero() && remaining.is_zero() {
        None
    } else {
        Some(
            remaining
                .saturating_add(info.hold_allowance)
                .saturating_add(GRACE),
        )
    }
}
