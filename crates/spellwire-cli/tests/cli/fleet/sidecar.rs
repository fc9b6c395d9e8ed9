//! A stand-in for the Agones sidecar, with the replies of its REST documentation.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{sleep, spawn};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use socket2::{Domain, Socket, Type};

#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    Prompt,
    /// Acts on each call, and keeps the caller waiting for as long as it stays so.
    Silent,
    /// Acts on each call, and closes the connection without a reply.
    Broken,
}

pub struct State {
    pub manner: Manner,
    pub name: &'static str,
    pub state: &'static str,
    annotations: Value,
    pub calls: Vec<String>,
    last_health: Instant,
}

impl State {
    pub fn count(&self, call: &str) -> usize {
        self.calls.iter().filter(|it| *it == call).count()
    }

    /// Whether three reports in a row are missing.
    pub fn is_unhealthy(&self) -> bool {
        self.last_health.elapsed() > Duration::from_millis(3500)
    }

    fn answer(&mut self, call: &str) -> Value {
        self.calls.push(call.to_owned());
        match call {
            "POST /ready" => self.state = "Ready",
            "POST /health" => self.last_health = Instant::now(),
            "POST /shutdown" => self.state = "Shutdown",
            "GET /gameserver" => {
                return json!({
                    "object_meta": {
                        "name": self.name, "namespace": "default", "generation": "1",
                        "annotations": self.annotations, "labels": {},
                    },
                    "status": {
                        "state": self.state, "address": "127.0.0.1", "players": null,
                        "ports": [{ "name": "default", "port": 7777 }],
                    },
                });
            }
            _ => panic!("the sidecar has no {call}"),
        }
        json!({})
    }
}

pub struct Sidecar {
    socket: Socket,
    state: Arc<Mutex<State>>,
}

impl Sidecar {
    /// Has its port, and refuses connections until it is started.
    pub fn late(name: &'static str) -> Self {
        let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
        socket
            .bind(&SocketAddr::from(([127, 0, 0, 1], 0)).into())
            .unwrap();
        let state = Arc::new(Mutex::new(State {
            manner: Manner::Prompt,
            name,
            state: "Scheduled",
            annotations: json!({}),
            calls: Vec::new(),
            last_health: Instant::now(),
        }));
        Self { socket, state }
    }

    pub fn new(name: &'static str) -> Self {
        let sidecar = Self::late(name);
        sidecar.start();
        sidecar
    }

    pub fn start(&self) {
        self.socket.listen(16).unwrap();
        let listener = TcpListener::from(self.socket.try_clone().unwrap());
        let state = self.state.clone();
        spawn(move || {
            for caller in listener.incoming().flatten() {
                let state = state.clone();
                spawn(move || while answer(&caller, &state).is_some() {});
            }
        });
    }

    pub fn port(&self) -> u16 {
        self.socket
            .local_addr()
            .unwrap()
            .as_socket()
            .unwrap()
            .port()
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    #[track_caller]
    pub fn until(&self, holds: impl Fn(&State) -> bool) {
        let start = Instant::now();
        while !holds(&self.state()) {
            assert!(start.elapsed().as_secs() < 60, "it never happened");
            sleep(Duration::from_millis(5));
        }
    }

    /// As a `GameServerAllocation` does, which takes only a server that is ready.
    pub fn allocate(&self, annotations: Value) {
        self.until(|it| it.state == "Ready");
        let mut state = self.state();
        (state.state, state.annotations) = ("Allocated", annotations);
        state.annotations["agones.dev/last-allocated"] = json!("2026-01-01T00:00:00Z");
    }
}

fn answer(mut caller: &TcpStream, state: &Mutex<State>) -> Option<()> {
    let mut reader = BufReader::new(caller);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let call = head.first()?.strip_suffix(" HTTP/1.1")?;
    if call.starts_with("POST") {
        let mut body = [0; 2];
        reader.read_exact(&mut body).ok()?;
        assert_eq!(&body, b"{}");
    }
    let body = state.lock().unwrap().answer(call).to_string();
    let manner = || state.lock().unwrap().manner;
    while manner() == Manner::Silent {
        sleep(Duration::from_millis(20));
    }
    if manner() == Manner::Broken {
        return None;
    }
    let headers = format!(
        "Content-Type: application/json\r\nContent-Length: {}",
        body.len()
    );
    let reply = format!("HTTP/1.1 200 OK\r\n{headers}\r\n\r\n{body}");
    caller.write_all(reply.as_bytes()).ok()
}
