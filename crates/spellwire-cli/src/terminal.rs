//! Standard output and standard error: colour, closed pipes and users' text.

use std::fmt::{self, Display, Write as _};
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anstyle::{AnsiColor, Style};
use serde::Serialize;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const GREEN: Style = AnsiColor::Green.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();

static PIPE_IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Where results go. Styles are dropped unless it is a terminal.
///
/// Once the reader has gone, what is written is discarded. The command goes on to its end, so
/// that its exit status still says how it went.
pub fn stdout() -> impl Write {
    Results(anstream::stdout())
}

/// Whether nobody reads the results any more, so that a command that would go on and on can stop.
pub fn pipe_is_closed() -> bool {
    PIPE_IS_CLOSED.load(Ordering::Relaxed)
}

struct Results<W>(W);

impl<W: Write> Results<W> {
    fn unless_closed(&mut self, act: impl FnOnce(&mut W) -> io::Result<()>) -> io::Result<()> {
        if pipe_is_closed() {
            return Ok(());
        }
        match act(&mut self.0) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                PIPE_IS_CLOSED.store(true, Ordering::Relaxed);
                Ok(())
            }
            result => result,
        }
    }
}

impl<W: Write> Write for Results<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unless_closed(|out| out.write_all(bytes))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unless_closed(W::flush)
    }
}

/// Prints a command's one JSON object.
pub fn json(report: &impl Serialize) -> anyhow::Result<()> {
    let text = serde_json::to_string(report)?;
    Ok(writeln!(stdout(), "{text}")?)
}

/// Writes a line to standard error as it is, styles included.
pub fn note(message: impl Display) {
    // There is nowhere left to report that standard error is gone.
    let _ = writeln!(anstream::stderr(), "{message}");
}

pub fn error(message: impl Display) {
    labelled(RED, "error", message);
}

pub fn warning(message: impl Display) {
    labelled(YELLOW, "warning", message);
}

fn labelled(style: Style, label: &str, message: impl Display) {
    let message = message.to_string();
    let lines: Vec<_> = message.lines().map(|l| Plain(l).to_string()).collect();
    note(format_args!(
        "{style}{label}{style:#}: {}",
        lines.join("\n")
    ));
}

/// Such as `1 check` or `2 checks`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// A user's text with its control characters escaped, so that it cannot drive
/// the terminal. It honours width and alignment.
pub struct Plain<T>(pub T);

impl<T: Display> Display for Plain<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut escaped = String::new();
        for c in self.0.to_string().chars() {
            if c.is_control() {
                write!(escaped, "{}", c.escape_default())?;
            } else {
                escaped.push(c);
            }
        }
        f.pad(&escaped)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_in_users_text_are_escaped() {
        assert_eq!(Plain("é\x1b[2J\n").to_string(), r"é\u{1b}[2J\n");
    }
}
