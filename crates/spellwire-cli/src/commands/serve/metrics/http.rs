//! As much HTTP as a scrape needs.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Weak};
use std::time::Duration;

use prometheus_client::encoding::text::encode;
use prometheus_client::registry::Registry;

const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// A request is read up to this length, and its body never. `tiny_http` would
/// allocate its `Content-Length`, and so let one request abort the process.
const MAX_REQUEST_BYTES: u64 = 16 << 10;

/// The most open connections. A new one displaces the oldest, so slow clients keep nobody out.
const MAX_SCRAPERS: usize = 64;

/// How long a connection outlasts silence.
const TIMEOUT: Duration = Duration::from_secs(10);

/// Answers each connection on a thread of its own, for ever.
pub fn serve(listener: &TcpListener, registry: Registry) {
    let registry = Arc::new(registry);
    let mut open = VecDeque::<Weak<TcpStream>>::new();
    for scraper in listener.incoming() {
        let Ok(scraper) = scraper.map(Arc::new) else {
            // Such as running out of file descriptors, which trying again at once would not mend.
            std::thread::sleep(Duration::from_millis(50));
            continue;
        };
        open.retain(|it| it.strong_count() > 0);
        if open.len() >= MAX_SCRAPERS
            && let Some(oldest) = open.pop_front().and_then(|it| it.upgrade())
        {
            let _ = oldest.shutdown(Shutdown::Both);
        }
        open.push_back(Arc::downgrade(&scraper));
        let registry = registry.clone();
        let answering = std::thread::Builder::new().spawn(move || {
            if let Err(error) = answer(&scraper, &registry) {
                tracing::debug!(%error, "a scrape broke off");
            }
        });
        if let Err(error) = answering {
            tracing::debug!(%error, "a scrape was turned away");
        }
    }
}

fn answer(mut scraper: &TcpStream, registry: &Registry) -> io::Result<()> {
    scraper.set_read_timeout(Some(TIMEOUT))?;
    scraper.set_write_timeout(Some(TIMEOUT))?;
    let mut lines = BufReader::new(scraper.take(MAX_REQUEST_BYTES)).lines();
    let request = lines.next().transpose()?.unwrap_or_default();
    while lines.next().transpose()?.is_some_and(|it| !it.is_empty()) {}

    let mut words = request.split([' ', '?']);
    let (method, path) = (words.next(), words.next());
    let mut body = String::new();
    let status = match (method, path) {
        (Some("GET" | "HEAD"), Some("/metrics")) => {
            encode(&mut body, registry).map_err(io::Error::other)?;
            "200 OK"
        }
        (_, Some("/metrics")) => "405 Method Not Allowed\r\nAllow: GET, HEAD",
        _ => "404 Not Found",
    };
    let length = body.len();
    let headers = format!("Content-Type: {CONTENT_TYPE}\r\nContent-Length: {length}");
    if method == Some("HEAD") {
        body.clear();
    }
    scraper.write_all(format!("HTTP/1.0 {status}\r\n{headers}\r\n\r\n{body}").as_bytes())
}
