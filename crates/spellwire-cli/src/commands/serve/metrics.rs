//! Prometheus metrics, served by a thread of their own so that no scrape holds up a tick.

use std::net::SocketAddr;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::anyhow;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use tiny_http::{Header, Request, Response, Server};

use crate::play::Host;

const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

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
        let (clients, tick_cpu) = (
            Gauge::default(),
            Histogram::new(exponential_buckets(0.000_125, 2.0, 11)),
        );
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
        let server = Server::http(address)
            .map_err(|error| anyhow!("cannot serve metrics on {address}: {error}"))?;
        tracing::info!("metrics at http://{}/metrics", server.server_addr());
        std::thread::spawn(move || {
            server
                .incoming_requests()
                .for_each(|r| answer(r, &registry))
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
            (&self.sent_bytes, traffic.sent_bytes),
            (&self.received_bytes, traffic.received_bytes),
        ] {
            counter.inner().store(total, Ordering::Relaxed);
        }
    }
}

fn answer(request: Request, registry: &Registry) {
    let mut text = String::new();
    let wanted = request.url().split('?').next() == Some("/metrics");
    let response = match Header::from_bytes("Content-Type", CONTENT_TYPE) {
        Ok(header) if wanted && encode(&mut text, registry).is_ok() => {
            Response::from_string(text).with_header(header)
        }
        _ => Response::from_string("Metrics are at /metrics\n").with_status_code(404),
    };
    if let Err(error) = request.respond(response) {
        tracing::debug!(%error, "a scrape broke off");
    }
}
