//! Runs the command in a folder, to its end or in the background.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::{Run, command};

#[track_caller]
pub fn report(run: &Run) -> Value {
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    serde_json::from_str(&run.stdout).unwrap()
}

pub fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

pub fn run_in(folder: &TempDir, line: &str) -> Run {
    command(&words(line))
        .current_dir(folder)
        .output()
        .unwrap()
        .into()
}

/// A child process that does not outlive its test.
pub struct Running(pub Child);

impl Running {
    pub fn start(folder: &TempDir, line: &str) -> Self {
        let mut command = command(&words(line));
        command
            .current_dir(folder)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        Self(command.spawn().unwrap())
    }

    /// What follows `marker` in the next line of the log that has it.
    pub fn logged(&mut self, marker: &str) -> String {
        after(self.0.stderr.as_mut().unwrap(), marker)
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.0.id());
        assert!(
            std::process::Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
    }

    pub fn finish(&mut self) -> Run {
        let stdout = self
            .0
            .stdout
            .take()
            .map(|out| std::io::read_to_string(out).unwrap());
        let stderr = std::io::read_to_string(self.0.stderr.take().unwrap()).unwrap();
        let status = self.0.wait().unwrap().code();
        Run {
            status,
            stdout: stdout.unwrap_or_default(),
            stderr,
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn after(stream: impl Read, marker: &str) -> String {
    let mut lines = BufReader::with_capacity(1, stream)
        .lines()
        .map(Result::unwrap);
    let rest = lines.find_map(|line| Some(line.split_once(marker)?.1.to_owned()));
    rest.unwrap_or_else(|| panic!("{marker:?} never came"))
}
