//! Two hashes of one long message, side by side.

use alloc::vec::Vec;
use std::sync::{Mutex, mpsc::channel};

use super::source::{Message, Pieces};
use crate::error::Error;
use crate::system::stack::scrub_after;
use crate::system::threads::{locked, with_new_threads};

/// The second reader gets this much at a time, so that waking it costs little beside hashing.
const BUFFER_BYTES: usize = 256 << 10;

/// How far the first reader may run ahead.
const BUFFERS: usize = 4;

/// Passes `message` to `sink`, while `reader` reads a copy of the same bytes on another thread.
/// `None` means that the system had no thread or memory to give, and that nothing was read.
///
/// The thread is not rayon's: both readers wait for each other, and the pool may have none free.
pub(crate) fn feed_both(
    message: &mut dyn Message,
    sink: &mut dyn FnMut(&[u8]),
    reader: &mut (dyn FnMut(&mut dyn Message) -> Result<(), Error> + Send),
) -> Option<Result<(), Error>> {
    let ((send_full, full), (send_empty, empty)) = (channel::<Vec<u8>>(), channel());
    for _ in 0..BUFFERS {
        let mut buffer = Vec::new();
        buffer.try_reserve_exact(BUFFER_BYTES).ok()?;
        send_empty.send(buffer).ok()?;
    }
    let copy = Pieces::new(move |sink| {
        for mut buffer in &full {
            sink(&buffer);
            buffer.clear();
            _ = send_empty.send(buffer);
        }
        Ok(())
    });
    let (copy, reader) = (Mutex::new(Some(copy)), Mutex::new((reader, Ok(()))));
    let second = || {
        let (reader, checked) = &mut *locked(&reader);
        *checked =
            locked(&copy).take().map_or(Ok(()), |mut copy| scrub_after(|| reader(&mut copy)));
    };
    let read = with_new_threads(1, &second, move |started| {
        if started == 0 {
            return None;
        }
        // There is no buffer to be had only if the second reader has stopped, and it will say why.
        let mut filling = empty.recv().ok();
        let read = message.feed(&mut |piece| {
            for part in piece.chunks(BUFFER_BYTES) {
                if let Some(full) =
                    filling.take_if(|buffer| buffer.len() + part.len() > BUFFER_BYTES)
                {
                    _ = send_full.send(full);
                    filling = empty.recv().ok();
                }
                filling.iter_mut().for_each(|buffer| buffer.extend_from_slice(part));
                sink(part);
            }
        });
        _ = filling.map(|last| send_full.send(last));
        Some(read)
    })?;
    Some(read.and(core::mem::replace(&mut locked(&reader).1, Ok(()))))
}
