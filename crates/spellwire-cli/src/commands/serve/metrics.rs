//! Prometheus metrics, served by a thread of their own so that no scrape holds up a tick.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::Context;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::play::Host;

const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// A request is read up to this length, and its body never. `tiny_http` would
/// allocate its `Content-Length`, and so let one request abort the process.
const MAX_REQUEST_BYTES: u64 = 16 << 10;

/// How long a silent scraper may keep the next one waiting.
const SCRAPE_TIMEOUT: Duration = Duration::from_secs(2);

pub struct Metrics {
    clients: Gauge,
    tick_cpu: Histogram,
    clients_dropped: Counter,
    ticks: Counter,
    ticks_late: Counter,
    casts_started: Counter,
    sent_bytes: Counter,
    received_bytes: Counter,
}

impl Metrics {
    pub fn serve(address: SocketAddr) -> anyhow::Result<Self> {
        let mut registry = Registry::with_prefix("spellwire");
        let clients = Gauge::default();
        let tick_cpu = Histogram::new(exponential_buckets(0.000_125, 2.0, 11));
        registry.register("clients", "Connected clients", clients.clone());
        registry.register(
            "tick_cpu_seconds",
            "Processor time of a tick",
            tick_cpu.clone(),
        );
        let mut counter = |name: &str, help: &str| {
            let counter = Counter::default();
            registry.register(name, help, counter.clone());
            counter
        };
        let metrics = Self {
            clients,
            tick_cpu,
            clients_dropped: counter("clients_dropped", "Clients that did not leave cleanly"),
            ticks: counter("ticks", "Ticks run"),
            ticks_late: counter(
                "ticks_late",
                "Ticks that ended over 50 ms after they were due",
            ),
            casts_started: counter("casts_started", "Casts started"),
            sent_bytes: counter("sent_bytes", "UDP payload sent"),
            received_bytes: counter("received_bytes", "UDP payload received"),
        };
        let listener = TcpListener::bind(address)
            .with_context(|| format!("cannot serve metrics on {address}"))?;
        tracing::info!("metrics at http://{}/metrics", listener.local_addr()?);
        std::thread::spawn(move || {
            for scraper in listener.incoming() {
                if let Err(error) = scraper.and_then(|scraper| answer(&scraper, &registry)) {
                    tracing::debug!(%error, "a scrape broke off");
                }
            }
        });
        Ok(metrics)
    }

    pub fn record(&self, host: &Host, tick_cpu: Duration, ticks_late: u64) {
        let (stats, traffic) = (host.stats, host.udp.traffic());
        self.clients.set(stats.clients as i64);
        self.tick_cpu.observe(tick_cpu.as_secs_f64());
        for (counter, total) in [
            (&self.clients_dropped, stats.clients_dropped),
            (&self.ticks, stats.ticks),
            (&self.ticks_late, ticks_late),
            (&self.casts_started, stats.casts_started),
            (&self.sent_bytes, traffic.bytes_sent),
            (&self.received_bytes, traffic.bytes_received),
        ] {
            counter.inner().store(total, Ordering::Relaxed);
        }
    }
}

fn answer(mut scraper: &TcpStream, registry: &Registry) -> io::Result<()> {
    scraper.set_read_timeout(Some(SCRAPE_TIMEOUT))?;
    scraper.set_write_timeout(Some(SCRAPE_TIMEOUT))?;
    let mut lines = BufReader::new(scraper.take(MAX_REQUEST_BYTES)).lines();
    let request = lines.next().transpose()?.unwrap_or_default();
    while lines
        .next()
        .transpose()?
        .is_some_and(|header| !header.is_empty())
    {}

    let mut body = String::new();
    let status = if request.split([' ', '?']).take(2).eq(["GET", "/metrics"]) {
        encode(&mut body, registry).map_err(io::Error::other)?;
        "200 OK"
    } else {
        "404 Not Found"
    };
    let headers = format!(
        "Content-Type: {CONTENT_TYPE}\r\nContent-Length: {}",
        body.len()
    );
    scraper.write_all(format!("HTTP/1.0 {status}\r\n{headers}\r\n\r\n{body}").as_bytes())
}
