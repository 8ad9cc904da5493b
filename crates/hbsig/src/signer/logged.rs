//! The digest that a log gives for a message.

use hbs_core::{Error as SchemeError, Message, PreHash};
use sha2::{Digest, Sha256};

use crate::journal::Line;

/// A message that is hashed as it is first read. A scheme that reads it again checks for a change.
pub(super) struct Logged<'a> {
    message: &'a mut dyn Message,
    /// If there is one, the message is a digest already.
    prehash: Option<PreHash>,
    digest: Option<Vec<u8>>,
}

impl<'a> Logged<'a> {
    pub fn new(message: &'a mut dyn Message, prehash: Option<PreHash>) -> Self {
        Self { message, prehash, digest: None }
    }

    pub fn line(self, index: Option<u64>, file: Option<&str>) -> Line<'_> {
        let hash = self.prehash.unwrap_or(PreHash::Sha256).name();
        Line { index, file, hash, digest: hex::encode(self.digest.unwrap_or_default()) }
    }
}

impl Message for Logged<'_> {
    fn feed(&mut self, sink: &mut dyn FnMut(&[u8])) -> Result<(), SchemeError> {
        if self.digest.is_some() {
            return self.message.feed(sink);
        }
        let (mut hash, mut start) = (Sha256::new(), Vec::new());
        self.message.feed(&mut |piece| {
            hash.update(piece);
            start.extend(piece.iter().take(64 - start.len()));
            sink(piece);
        })?;
        self.digest = Some(if self.prehash.is_some() { start } else { hash.finalize().to_vec() });
        Ok(())
    }

    fn is_frozen(&self) -> bool {
        self.message.is_frozen()
    }
}
