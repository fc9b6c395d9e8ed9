//! Runs the `spellwire` binary as a user would.

mod authoring;
mod demo;
mod describe;
mod fleet;
mod frame;
mod import;
mod outputs;
mod process;
mod replay;
mod rpg;
mod serve;
mod sim;
mod wire;

use std::process::Command;

/// What one run of the command left behind.
struct Run {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_spellwire"));
    command.args(args).env_remove("CLICOLOR_FORCE");
    command
}

fn spellwire(args: &[&str]) -> Run {
    command(args).output().unwrap().into()
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Self {
        Self {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}
