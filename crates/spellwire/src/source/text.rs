//! From a file's bytes to its text.

use std::borrow::Cow;

#[derive(Debug, thiserror::Error)]
#[error("line {line} is not UTF-8; save the file as UTF-8")]
pub(crate) struct NotText {
    line: usize,
}

/// Reads UTF-8, or the UTF-16 with a byte-order mark that Windows shells write.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if is_damaged {
        let good = text.split(char::REPLACEMENT_CHARACTER).next();
        let line = good.unwrap_or_default().split('\n').count();
        return Err(NotText { line });
    }
    Ok(text)
}
