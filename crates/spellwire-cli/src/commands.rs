//! The subcommands. Each has a module with its `Args` and its `run`.

mod bots;
mod check;
mod completions;
mod demo;
mod describe;
mod eval;
mod import;
mod init;
mod replay;
mod schema;
mod serve;
mod sim;
mod test;
mod token;
mod wire;

use std::process::ExitCode;

use clap::Subcommand;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Watch a server and predicting bots play a match over UDP on loopback
    Demo(demo::Args),
    /// Write a starter ruleset with a scenario and a simulation
    Init(init::Args),
    /// Report every error and warning in a ruleset
    Check(check::Args),
    /// Run scenario files, or folders of them
    Test(test::Args),
    /// Play thousands of fights, and report damage, win rates and what each ability did
    Sim(Box<sim::Args>),
    /// Print a formula's value for a freshly spawned actor
    Eval(eval::Args),
    /// Print an ability's text and numbers, or write the reference page of a whole ruleset
    Describe(describe::Args),
    /// Run a dedicated server
    Serve(serve::Args),
    /// Connect predicting bots to a running server
    Bots(bots::Args),
    /// Play a recording again, and verify its state hashes
    Replay(replay::Args),
    /// Sign a join token for a player
    Token(token::Args),
    /// Turn one message into hex, or back into JSON
    Wire(wire::Args),
    /// Print an Unreal curve table, tag list, attribute table or data table as ruleset TOML
    Import(import::Args),
    /// Print the JSON Schema of rules files, for completion and hover help in an editor
    Schema(schema::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Command {
    /// An `Err` is wrong input: it is printed, and the exit status is 2.
    pub fn run(self) -> anyhow::Result<Outcome> {
        match self {
            Self::Demo(args) => demo::run(args),
            Self::Serve(args) => serve::run(args),
            Self::Bots(args) => bots::run(args),
            Self::Replay(args) => replay::run(args),
            Self::Token(args) => token::run(args),
            Self::Wire(args) => wire::run(args),
            Self::Check(args) => check::run(args),
            Self::Schema(args) => schema::run(args),
            Self::Completions(args) => completions::run(args),
            Self::Test(args) => test::run(args),
            Self::Sim(args) => sim::run(&args),
            Self::Eval(args) => eval::run(args),
            Self::Describe(args) => describe::run(&args),
            Self::Init(args) => init::run(args),
            Self::Import(args) => import::run(args),
        }
    }
}

/// How a command that has already said all it has to say ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Success = 0,
    /// A check or a test failed.
    Failed = 1,
    /// The input or the call is wrong.
    BadInput = 2,
}

impl From<Outcome> for ExitCode {
    fn from(outcome: Outcome) -> Self {
        Self::from(outcome as u8)
    }
}
