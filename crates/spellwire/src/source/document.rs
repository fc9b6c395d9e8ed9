//! A TOML file as a tree in written order, in which everything knows where it was written.

pub(crate) mod extent;
mod parse;

use std::ops::Range;

pub(crate) use self::parse::parse;
use super::span::{Span, Word};

#[derive(Debug)]
pub(crate) struct Node {
    pub span: Span,
    pub value: Value,
}

#[derive(Debug)]
pub(crate) enum Value {
    Text(Text),
    Number(f64),
    Bool(bool),
    List(Box<[Node]>),
    Table(Box<[KeyValue]>),
    /// Something that has been reported already.
    Broken,
}

#[derive(Debug)]
pub(crate) struct KeyValue {
    pub key: Box<str>,
    pub key_span: Span,
    pub node: Node,
}

/// A string, with its escapes resolved.
#[derive(Debug)]
pub(crate) struct Text {
    pub content: Box<str>,
    /// From each of these offsets in `content` on, it runs in step with the file from the second.
    anchors: smallvec::SmallVec<[(u32, u32); 1]>,
}

impl KeyValue {
    pub fn name(&self) -> Word<'_> {
        Word {
            text: &self.key,
            span: self.key_span,
        }
    }
}

impl Node {
    /// The entry for `key`, if this is a table that has one.
    pub fn entry(&self, key: &str) -> Option<&KeyValue> {
        self.entries().iter().find(|entry| &*entry.key == key)
    }

    /// Empty unless this is a table.
    pub fn entries(&self) -> &[KeyValue] {
        let Value::Table(entries) = &self.value else {
            return &[];
        };
        entries
    }

    pub fn as_str(&self) -> Option<&str> {
        let Value::Text(text) = &self.value else {
            return None;
        };
        Some(&text.content)
    }

    pub fn is_table(&self) -> bool {
        matches!(self.value, Value::Table(_))
    }

    /// Calls `see` with this node and every one below it.
    pub fn visit<'a>(&'a self, see: &mut impl FnMut(&'a Self)) {
        see(self);
        match &self.value {
            Value::List(items) => items.iter().for_each(|item| item.visit(see)),
            Value::Table(entries) => entries.iter().for_each(|entry| entry.node.visit(see)),
            Value::Text(_) | Value::Number(_) | Value::Bool(_) | Value::Broken => {}
        }
    }

    /// Where a part of this string was written.
    pub fn span_of(&self, part: Range<usize>) -> Span {
        let Value::Text(text) = &self.value else {
            return self.span;
        };
        Span::new(
            self.span.file(),
            text.in_file(part.start)..text.in_file(part.end),
        )
    }
}

impl Text {
    /// `written` is the string with its quotes, and begins at `start` in its file.
    pub fn new(content: &str, written: &str, start: usize) -> Self {
        let is_multiline = written.starts_with("\"\"\"") || written.starts_with("'''");
        let mut rest = written
            .get(if is_multiline { 3.. } else { 1.. })
            .unwrap_or("");
        if is_multiline {
            rest = rest
                .strip_prefix("\r\n")
                .or(rest.strip_prefix('\n'))
                .unwrap_or(rest);
        }
        let position = |rest: &str| (start + written.len() - rest.len()) as u32;
        let mut anchors = smallvec::smallvec![(0, position(rest))];
        let mut offset = 0;
        while written.starts_with('"')
            && let Some((plain, escape)) = rest.split_once('\\')
        {
            offset += plain.len();
            if escape.starts_with(char::is_whitespace) {
                rest = escape.trim_ascii_start();
            } else {
                let digits = match escape.as_bytes().first() {
                    Some(b'x') => 2,
                    Some(b'u') => 4,
                    Some(b'U') => 8,
                    _ => 0,
                };
                rest = escape.get(1 + digits..).unwrap_or("");
                offset = content.ceil_char_boundary(offset + 1);
            }
            anchors.push((offset as u32, position(rest)));
        }
        Self {
            content: content.into(),
            anchors,
        }
    }

    /// A formula that stands alone in its file, without quotes.
    pub fn bare(content: &str) -> Self {
        Self {
            content: content.into(),
            anchors: smallvec::smallvec![(0, 0)],
        }
    }

    fn in_file(&self, offset: usize) -> usize {
        let after = self
            .anchors
            .partition_point(|&(from, _)| from as usize <= offset);
        let (from, position) = self.anchors[after - 1];
        position as usize + offset - from as usize
    }
}
