//! Builds the C tests as strict C99, and runs them against the shared library.
//!
//! If `C_TEST_RUNNER` is set, it runs them: `valgrind --error-exitcode=1`, say.

#![cfg(unix)]

#[path = "../examples/reference/duel.rs"]
mod duel;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{command:?}: {}\n{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

fn run(name: &str) -> String {
    let this = env::current_exe().unwrap();
    let libraries = this.parent().unwrap().display();
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("c-{name}"));
    output_of(
        Command::new(env::var("CC").as_deref().unwrap_or("cc"))
            .args([
                "-std=c99",
                "-pedantic-errors",
                "-Wall",
                "-Wextra",
                "-Werror",
                "-g",
            ])
            .args([
                format!("-I{CRATE}/../../bindings/c"),
                format!("{CRATE}/tests/c/{name}.c"),
            ])
            .args([format!("-L{libraries}"), format!("-Wl,-rpath,{libraries}")])
            .args(["-I", env!("CARGO_TARGET_TMPDIR"), "-lspellwire_ffi", "-o"])
            .arg(&program),
    );
    let runner = env::var("C_TEST_RUNNER").unwrap_or_default();
    // Cargo's search path may lead to the library of an earlier build.
    let mut command = Command::new("env");
    command
        .env_remove("LD_LIBRARY_PATH")
        .current_dir(format!("{CRATE}/tests/c"));
    if name == "quic" {
        // Valgrind takes the authentication tags from `ring`'s assembly for uninitialised.
        command.env("VALGRIND_OPTS", "--undef-value-errors=no");
    }
    output_of(command.args(runner.split_whitespace()).arg(program))
}

#[test]
fn a_whole_game_can_be_played_from_c() {
    run("world");
}

#[test]
fn mistakes_give_errors() {
    run("mistakes");
}

#[test]
fn a_client_predicts_on_the_games_own_transport() {
    run("network");
}

#[test]
fn a_client_joins_over_quic_with_a_token() {
    run("quic");
}

#[test]
fn the_same_calls_end_on_the_same_hash_as_from_rust() {
    let hash = duel::play(&format!("{CRATE}/tests/c/rules.toml")).unwrap();
    assert_eq!(run("duel"), format!("{hash:016x}\n"));
}

/// Writes a call of each function that can fail, for `careless.c` to make with many arguments.
#[test]
fn no_function_crashes_on_careless_arguments() {
    let header = fs::read_to_string(format!("{CRATE}/../../bindings/c/spellwire.h")).unwrap();
    let calls = header.split("\nSwStatus ").skip(1).map(|rest| {
        let (name, parameters) = rest.split_once(");").unwrap().0.split_once('(').unwrap();
        let arguments =
            parameters
                .split(',')
                .map(|it| match it.trim().trim_start_matches("const ") {
                    "struct SwRules *rules" => "rules",
                    "struct SwLoader *loader" => "loader",
                    "struct SwWorld *world" => "world",
                    "struct SwServer *server" => "server",
                    "struct SwClient *client" => "client",
                    "struct SwError *error" => "&error",
                    it if it.contains('*') => "NULL",
                    it if it.contains("SwVec3") => "sw_vec3(number, 0, 0)",
                    it if it.contains("double") => "number",
                    it if it.contains("SwActor") => "actor",
                    _ => "integer",
                });
        format!(
            "SURVIVES({name}({}));\n",
            arguments.collect::<Vec<_>>().join(", ")
        )
    });
    let mut calls: Vec<_> = calls.collect();
    // The other calls need the actor.
    calls.sort_by_key(|call| call.contains("despawn"));
    assert!(calls.len() > 100);
    fs::write(
        Path::new(env!("CARGO_TARGET_TMPDIR")).join("every_call.h"),
        calls.concat(),
    )
    .unwrap();
    run("careless");
}
