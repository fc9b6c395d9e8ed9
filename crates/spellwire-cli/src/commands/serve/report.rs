//! What a server measures of itself, and reports as it stops.

use std::io::{self, Write};
use std::time::Duration;

use hdrhistogram::Histogram;
use serde::Serialize;

use crate::play::{self, Host};

pub struct Timings {
    pub late: u64,
    cpu: Duration,
    cpu_micros: Histogram<u64>,
}

#[derive(Serialize)]
pub struct Report {
    clients_peak: usize,
    clients_dropped: u64,
    /// Those that were played to their end.
    matches: u64,
    ticks: u64,
    ticks_late: u64,
    casts_started: u64,
    tick_cpu_p50_us: u64,
    tick_cpu_p99_us: u64,
    /// Processor time in stepping, replication and encoding.
    own_cpu_us: u128,
    /// Processor time in the socket and in QUIC.
    transport_cpu_us: u128,
    client_seconds: f64,
    down_bytes_per_client_second: f64,
    up_bytes_per_client_second: f64,
    /// Absent where the system does not tell.
    peak_rss_kb: Option<u64>,
}

impl Timings {
    pub fn new() -> anyhow::Result<Self> {
        const MINUTE_MICROS: u64 = 60_000_000;
        Ok(Self {
            late: 0,
            cpu: Duration::ZERO,
            cpu_micros: Histogram::new_with_max(MINUTE_MICROS, 3)?,
        })
    }

    pub fn record(&mut self, cpu: Duration, is_late: bool) {
        self.late += u64::from(is_late);
        self.cpu += cpu;
        self.cpu_micros.saturating_record(cpu.as_micros() as u64);
    }

    pub fn report(&self, host: &Host, matches: u64) -> Report {
        let (stats, traffic) = (host.stats, host.udp.traffic());
        let transport = host.udp.transport_time();
        let rate = |bytes| play::per_client_second(bytes, stats.client_time);
        Report {
            clients_peak: stats.clients_peak,
            clients_dropped: stats.clients_dropped,
            matches,
            ticks: stats.ticks,
            ticks_late: self.late,
            casts_started: stats.casts_started,
            tick_cpu_p50_us: self.cpu_micros.value_at_quantile(0.5),
            tick_cpu_p99_us: self.cpu_micros.value_at_quantile(0.99),
            own_cpu_us: self.cpu.saturating_sub(transport).as_micros(),
            transport_cpu_us: transport.as_micros(),
            client_seconds: stats.client_time.as_millis() as f64 / 1000.0,
            down_bytes_per_client_second: rate(traffic.bytes_sent),
            up_bytes_per_client_second: rate(traffic.bytes_received),
            peak_rss_kb: peak_rss_kb(),
        }
    }
}

fn peak_rss_kb() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    line.split_whitespace().next()?.parse().ok()
}

impl Report {
    pub fn print(&self, out: &mut impl Write) -> io::Result<()> {
        let p50 = self.tick_cpu_p50_us;
        let p99 = self.tick_cpu_p99_us;
        let own = self.own_cpu_us / 1000;
        let transport = self.transport_cpu_us / 1000;
        let down = self.down_bytes_per_client_second;
        let up = self.up_bytes_per_client_second;
        writeln!(
            out,
            "Clients    {} at most, {} dropped",
            self.clients_peak, self.clients_dropped
        )?;
        writeln!(out, "Matches    {} finished", self.matches)?;
        writeln!(out, "Ticks      {}, {} late", self.ticks, self.ticks_late)?;
        writeln!(out, "Casts      {}", self.casts_started)?;
        writeln!(
            out,
            "Tick time  {p50} µs at the median, {p99} µs at the 99th percentile"
        )?;
        writeln!(
            out,
            "Processor  {own} ms in Spellwire, {transport} ms in the transport"
        )?;
        writeln!(
            out,
            "Bandwidth  {down:.0} B/s down and {up:.0} B/s up for each client"
        )?;
        match self.peak_rss_kb {
            Some(kb) => writeln!(out, "Memory     {} MiB at most", kb.div_ceil(1024)),
            None => Ok(()),
        }
    }
}
