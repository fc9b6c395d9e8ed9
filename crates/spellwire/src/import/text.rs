//! From a file's bytes to its text.

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use super::MAX_FILE_BYTES;
use super::error::Fault;

/// Decodes by the byte-order mark, else as UTF-8, else as Windows-1252, and
/// ends every line with `\n`. The result holds no NUL.
pub(super) fn decode(bytes: &[u8]) -> Result<String, Fault> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Fault::whole(format!(
            "the file is larger than the limit of {} MiB",
            MAX_FILE_BYTES >> 20
        )));
    }
    let unmarked: &'static Encoding = match str::from_utf8(bytes) {
        Ok(_) => UTF_8,
        Err(_) => WINDOWS_1252,
    };
    let (text, encoding, malformed) = unmarked.decode(bytes);
    if malformed {
        return Err(Fault::whole(format!(
            "the file is marked as {} but is damaged or cut short",
            encoding.name()
        )));
    }
    if text.contains('\0') {
        return Err(Fault::whole(
            "this is not text, or is UTF-16 without a byte-order mark; save it as UTF-8",
        ));
    }
    let text = trim_end(&text).replace("\r\n", "\n").replace('\r', "\n");
    if trim(&text).is_empty() {
        return Err(Fault::whole("the file is empty"));
    }
    Ok(text)
}

/// Trims white space, and the invisible marks that pasted text brings along.
pub(super) fn trim(text: &str) -> &str {
    text.trim_matches(is_blank)
}

fn trim_end(text: &str) -> &str {
    const DOS_END_OF_FILE: char = '\x1a';
    text.trim_end_matches(|c| is_blank(c) || c == DOS_END_OF_FILE)
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}')
}
