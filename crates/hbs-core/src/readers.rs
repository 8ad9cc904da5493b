//! Messages from `std::io`.

use std::io::{BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom};

use crate::{Error, Message};

/// A file or other seekable source, from its position when first read to its end.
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
