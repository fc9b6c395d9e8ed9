//! The calls of the sidecar's REST interface. Each of them blocks.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;
use ureq::http::Response;
use ureq::{Agent, Body, Error};

use super::Allocation;

const TIMEOUT: Duration = Duration::from_secs(10);

/// Kubernetes keeps no object of half this size.
const MAX_REPLY_BYTES: u64 = 4 << 20;

pub struct Sidecar {
    agent: Agent,
    port: u16,
    is_failing: bool,
}

#[derive(Deserialize)]
struct GameServer {
    object_meta: ObjectMeta,
    status: Status,
}

#[derive(Deserialize)]
struct ObjectMeta {
    name: String,
    annotations: Option<BTreeMap<String, String>>,
}

#[derive(Deserialize)]
struct Status {
    state: String,
}

impl Sidecar {
    pub fn new(port: u16) -> Self {
        // The sidecar is in the same pod, so no call follows `HTTP_PROXY` or a redirect out of it.
        let config = Agent::config_builder()
            .proxy(None)
            .max_redirects(0)
            .timeout_global(Some(TIMEOUT));
        Self {
            agent: config.build().new_agent(),
            port,
            is_failing: false,
        }
    }

    pub fn post(&mut self, path: &str) -> Result<(), Error> {
        let request = self.agent.post(self.url(path));
        let response = request.content_type("application/json").send("{}");
        self.log(path, response.and_then(read).map(drop))
    }

    /// Gives nothing while the server is in any other state than `Allocated`.
    pub fn allocation(&mut self) -> Result<Option<Allocation>, Error> {
        let reply = self.agent.get(self.url("gameserver")).call().and_then(read);
        let parsed = reply.and_then(|reply| {
            serde_json::from_slice::<GameServer>(&reply).map_err(|error| Error::Io(error.into()))
        });
        let server = self.log("gameserver", parsed)?;
        Ok((server.status.state == "Allocated").then(|| Allocation {
            server_name: server.object_meta.name,
            annotations: server.object_meta.annotations.unwrap_or_default(),
        }))
    }

    fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}/{path}", self.port)
    }

    /// An outage takes two lines, however long it lasts.
    fn log<T>(&mut self, path: &str, result: Result<T, Error>) -> Result<T, Error> {
        let was_failing = std::mem::replace(&mut self.is_failing, result.is_err());
        match &result {
            Err(error) if !was_failing => {
                tracing::warn!("the Agones sidecar fails on /{path}, and is tried again: {error}");
            }
            Ok(_) if was_failing => tracing::info!("the Agones sidecar answers /{path}"),
            _ => {}
        }
        result
    }
}

fn read(response: Response<Body>) -> Result<Vec<u8>, Error> {
    if !response.status().is_success() {
        return Err(Error::StatusCode(response.status().as_u16()));
    }
    let body = response.into_body().into_with_config();
    body.limit(MAX_REPLY_BYTES).read_to_vec()
}
