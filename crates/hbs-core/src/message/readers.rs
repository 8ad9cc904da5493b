//! Messages from `std::io`.

use std::fs::{File, Metadata};
use std::io::{BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::time::SystemTime;

use super::source::Message;
use crate::error::Error;

/// A seekable source, from its position when first read to its end.
#[derive(Debug)]
pub struct Reader<R> {
    source: R,
    start: Option<u64>,
}

impl<R: Read + Seek> Reader<R> {
    /// Takes `source`, which needs no buffering.
    pub fn new(source: R) -> Self {
        Self { source, start: None }
    }
}

impl<R: Read + Seek> Message for Reader<R> {
    fn feed(&mut self, sink: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
        let from = self.start.map_or(SeekFrom::Current(0), SeekFrom::Start);
        self.start = Some(self.source.seek(from)?);
        drain(&mut self.source, sink)
    }
}

/// A pipe or other source that can be read only once. That is enough to verify, and to sign
/// with XMSS; a second reading is an error.
#[derive(Debug)]
pub struct Stream<R>(Option<R>);

impl<R: Read> Stream<R> {
    /// Takes `source`, which needs no buffering.
    pub fn new(source: R) -> Self {
        Self(Some(source))
    }
}

impl<R: Read> Message for Stream<R> {
    fn feed(&mut self, sink: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
        let source = self.0.take();
        drain(source.ok_or(Error::Unsupported("a message that can be read only once"))?, sink)
    }
}

/// A file, from its position when first read to its end. One that is written to meanwhile is
/// [`Error::MessageChanged`], even in a scheme that reads it once. A pipe is read as by [`Stream`].
#[derive(Debug)]
pub struct FileReader {
    file: Reader<File>,
    /// Its length and its time of change, at the first reading.
    stamp: Option<(u64, Option<SystemTime>)>,
}

impl FileReader {
    /// Takes `file`.
    pub fn new(file: File) -> Self {
        Self { file: Reader::new(file), stamp: None }
    }
}

impl Message for FileReader {
    fn feed(&mut self, sink: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
        let stamp = |metadata: Metadata| (metadata.len(), metadata.modified().ok());
        let (before, is_first) = (self.file.source.metadata()?, self.stamp.is_none());
        let (is_ordinary, first) = (before.is_file(), *self.stamp.get_or_insert(stamp(before)));
        if !is_ordinary {
            return Stream(is_first.then_some(&self.file.source)).feed(sink);
        }
        self.file.feed(sink)?;
        (stamp(self.file.source.metadata()?) == first).then_some(()).ok_or(Error::MessageChanged)
    }
}

fn drain(source: impl Read, sink: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
    let mut source = BufReader::with_capacity(1 << 16, source);
    loop {
        match source.fill_buf() {
            Ok([]) => return Ok(()),
            Ok(piece) => sink(piece),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
        source.consume(source.buffer().len());
    }
}
