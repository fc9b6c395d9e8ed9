//! A TOML file as a tree in written order, in which everything knows where it was written.

pub(crate) mod extent;
mod parse;

use std::ops::Range;

pub(crate) use self::parse::parse;
use super::span::{Heir, Span, Word};

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub span: Span,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Text(Text),
    Number(f64),
    Bool(bool),
    List(Box<[Node]>),
    Table(Box<[KeyValue]>),
    /// Something that has been reported already.
    Broken,
}

#[derive(Clone, Debug)]
pub(crate) struct KeyValue {
    pub key: Box<str>,
    pub key_span: Span,
    pub node: Node,
}

/// A string, with its escapes resolved.
#[derive(Clone, Debug)]
pub(crate) struct Text {
    pub content: Box<str>,
    /// From each of these offsets in `content` on, it runs in step with the file from the second.
    anchors: smallvec::SmallVec<[(u32, u32); 1]>,
}

impl KeyValue {
    /// Marks all of it as inherited.
    pub fn pass_to(&mut self, heir: Heir) {
        self.key_span = self.key_span.inherited_by(heir);
        self.node.pass_to(heir);
    }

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

    /// Empty unless this is a list.
    pub fn items(&self) -> &[Self] {
        let Value::List(items) = &self.value else {
            return &[];
        };
        items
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
        match &self.value {
            Value::Text(text) if !text.anchors.is_empty() => {
                let range = text.in_file(part.start)..text.in_file(part.end);
                Span::new(self.span.file(), range).inherited_by(self.span.heir())
            }
            Value::Text(_)
            | Value::Number(_)
            | Value::Bool(_)
            | Value::List(_)
            | Value::Table(_)
            | Value::Broken => self.span,
        }
    }

    /// A part of this string, as a string of its own.
    pub fn part(&self, range: Range<usize>) -> Self {
        let Value::Text(text) = &self.value else {
            return self.clone();
        };
        let span = self.span_of(range.clone());
        let first = (text.anchors.first()).map(|_| (0, span.range().start as u32));
        let after = text
            .anchors
            .partition_point(|it| it.0 as usize <= range.start);
        let later = text.anchors[after..]
            .iter()
            .take_while(|it| it.0 as usize <= range.end);
        let later = later.map(|&(from, position)| (from - range.start as u32, position));
        let value = Value::Text(Text {
            anchors: first.into_iter().chain(later).collect(),
            content: text.content[range].into(),
        });
        Self { span, value }
    }

    fn pass_to(&mut self, heir: Heir) {
        self.span = self.span.inherited_by(heir);
        match &mut self.value {
            Value::List(items) => items.iter_mut().for_each(|item| item.pass_to(heir)),
            Value::Table(entries) => entries.iter_mut().for_each(|entry| entry.pass_to(heir)),
            Value::Text(_) | Value::Number(_) | Value::Bool(_) | Value::Broken => {}
        }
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

    /// A text that comes from an imported file, and so has no parts in this one.
    pub fn imported(content: &str) -> Self {
        Self {
            content: content.into(),
            anchors: smallvec::SmallVec::new(),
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
