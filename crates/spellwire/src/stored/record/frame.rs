//! The frames of a recording. Each holds whole ticks, and is written and verified as one.
//!
//! A frame is its length, that length inverted, its content and a checksum. The inverted copy
//! tells a damaged length from a file that ends early. Each checksum is seeded with the one
//! before, so frames cannot be dropped or swapped unnoticed.

use std::io::{self, Read, Write};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::ReplayError;
use crate::stored::content::Version;
use crate::stored::envelope::Format;

/// The most bytes in one frame of a recording: its start, or a tenth of a second of play.
pub const MAX_FRAME_BYTES: usize = 128 << 20;

pub(super) fn check_size(content: &[u8]) -> io::Result<()> {
    if content.len() > MAX_FRAME_BYTES {
        let limit = MAX_FRAME_BYTES >> 20;
        let why = format!("a frame of the recording is over the limit of {limit} MiB");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, why));
    }
    Ok(())
}

pub(super) struct FrameWriter {
    sink: Box<dyn Write + Send>,
    checksum: u64,
}

impl FrameWriter {
    pub fn new(mut sink: Box<dyn Write + Send>) -> io::Result<Self> {
        sink.write_all(&Format::Recording.header())?;
        Ok(Self { sink, checksum: 0 })
    }

    pub fn write(&mut self, content: &[u8]) -> io::Result<()> {
        check_size(content)?;
        let len = content.len() as u32;
        self.checksum = xxh3_64_with_seed(content, self.checksum);
        let head = [len, !len].map(u32::to_le_bytes);
        let tail = self.checksum.to_le_bytes();
        self.sink
            .write_all(&[head.as_flattened(), content, &tail].concat())?;
        self.sink.flush()
    }
}

pub(super) struct FrameReader<R> {
    source: R,
    checksum: u64,
}

impl<R: Read> FrameReader<R> {
    pub fn new(source: R) -> Result<(Self, Version), ReplayError> {
        let mut reader = Self {
            source,
            checksum: 0,
        };
        let header = reader.up_to(Format::HEADER_LEN)?;
        match header.strip_prefix(Format::Recording.signature()) {
            Some(&[found]) => match Version::from_byte(found) {
                Some(version) => Ok((reader, version)),
                None => Err(ReplayError::Version { found }),
            },
            Some(_) => Err(ReplayError::CutShort),
            None => Err(ReplayError::WrongKind {
                found: Format::describe(&header),
            }),
        }
    }

    pub fn read(&mut self) -> Result<Vec<u8>, ReplayError> {
        let len = u32::from_le_bytes(self.array()?);
        if u32::from_le_bytes(self.array()?) != !len || len as usize > MAX_FRAME_BYTES {
            return Err(ReplayError::Damaged("the length of a frame is wrong"));
        }
        let content = self.up_to(len as usize)?;
        if content.len() < len as usize {
            return Err(ReplayError::CutShort);
        }
        self.checksum = xxh3_64_with_seed(&content, self.checksum);
        if u64::from_le_bytes(self.array()?) != self.checksum {
            return Err(ReplayError::Damaged("a checksum is wrong"));
        }
        Ok(content)
    }

    pub fn is_exhausted(&mut self) -> io::Result<bool> {
        Ok(self.up_to(1)?.is_empty())
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], ReplayError> {
        self.up_to(N)?.try_into().map_err(|_| ReplayError::CutShort)
    }

    /// Memory grows with what is there, not with what a length claims.
    fn up_to(&mut self, len: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.source
            .by_ref()
            .take(len as u64)
            .read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
