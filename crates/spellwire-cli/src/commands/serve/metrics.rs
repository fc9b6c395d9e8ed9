//! Prometheus metrics, served by threads of their own so that no scrape holds up a tick.

mod http;

use std::net::{SocketAddr, TcpListener};
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::Context;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::play::Host;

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
            ticks_late: counter("ticks_late", "Ticks that ended after the next was due"),
            casts_started: counter("casts_started", "Casts started"),
            sent_bytes: counter("sent_bytes", "UDP payload sent"),
            received_bytes: counter("received_bytes", "UDP payload received"),
        };
        let listener = TcpListener::bind(address)
            .with_context(|| format!("cannot serve metrics on {address}"))?;
        tracing::info!("metrics at http://{}/metrics", listener.local_addr()?);
        std::thread::spawn(move || http::serve(&listener, registry));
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
