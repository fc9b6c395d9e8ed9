//! What the playground's workers call. Each call takes and gives JSON, whose TypeScript types are
//! made from the Rust ones.

mod balance;
mod check;
mod lineup;
mod play;
mod project;
mod scene;
mod timeline;

use serde::Serialize;
use serde::de::DeserializeOwned;
use spellwire::{FetchedFiles, Rules};
use wasm_bindgen::prelude::*;

use self::play::Match;

type Json = Result<String, JsError>;

#[wasm_bindgen]
extern "C" {
    /// Tells the page how many fights are over, in the middle of a call.
    #[wasm_bindgen(js_namespace = self, js_name = postMessage)]
    fn report_progress(fights: u32);

    /// Leaves a panic's message for the worker, since the trap that follows has none.
    #[wasm_bindgen(js_namespace = self, js_name = notePanic)]
    fn note_panic(message: &str);
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| note_panic(&panic.to_string())));
}

fn answer<Request: DeserializeOwned, Reply: Serialize>(
    request: &str,
    call: impl FnOnce(Request) -> anyhow::Result<Reply>,
) -> Json {
    let reply = call(serde_json::from_str(request)?).map_err(plain)?;
    Ok(serde_json::to_string(&reply)?)
}

fn plain(error: anyhow::Error) -> JsError {
    JsError::new(&project::without_root(&error.to_string()))
}

/// The JSON Schema of rules files.
#[wasm_bindgen]
pub fn schema() -> String {
    Rules::json_schema()
}

/// The text of a file, if it is in an encoding that Spellwire reads.
#[wasm_bindgen]
pub fn decode(bytes: &[u8]) -> Option<String> {
    FetchedFiles::text_of(bytes).map(Into::into)
}

/// From a `Project` to a `Checked`.
#[wasm_bindgen]
pub fn check(request: &str) -> Json {
    answer(request, |project| Ok(check::check(&project)))
}

/// From a `ScenarioRequest` to a `Timeline`.
#[wasm_bindgen(js_name = runScenario)]
pub fn run_scenario(request: &str) -> Json {
    answer(request, timeline::of_scenario)
}

/// From a `BalanceRequest` to a `Balance`.
#[wasm_bindgen]
pub fn simulate(request: &str) -> Json {
    answer(request, |request| balance::run(request, report_progress))
}

/// A running match.
#[wasm_bindgen]
pub struct Session(Match);

#[wasm_bindgen]
impl Session {
    /// From a `MatchRequest`.
    #[wasm_bindgen(constructor)]
    pub fn new(request: &str) -> Result<Session, JsError> {
        let started = Match::start(serde_json::from_str(request)?);
        started.map(Self).map_err(plain)
    }

    /// From `Controls` to a `Frame`.
    pub fn advance(&mut self, request: &str) -> Json {
        answer(request, |controls| self.0.advance(controls))
    }

    /// From a `Project` to a line for each thing that did not fit the new rules.
    pub fn reload(&mut self, request: &str) -> Json {
        answer(request, |project| self.0.reload(&project))
    }

    /// A `Timeline` of the last minutes.
    pub fn timeline(&self) -> Json {
        Ok(serde_json::to_string(&self.0.timeline())?)
    }

    /// A `Kept`.
    pub fn keep(&self) -> Json {
        Ok(serde_json::to_string(&self.0.keep().map_err(plain)?)?)
    }
}
