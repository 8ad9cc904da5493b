//! Two hashes of one long message, side by side.

use alloc::vec::Vec;
use std::sync::mpsc::channel;
use std::thread;

use crate::engine::scrub_after;
use crate::{Error, Message, Pieces};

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
    let mut copy = Pieces::new(move |sink| {
        for mut buffer in &full {
            sink(&buffer);
            buffer.clear();
            _ = send_empty.send(buffer);
        }
        Ok(())
    });
    thread::scope(move |scope| {
        let second = move || scrub_after(|| reader(&mut copy));
        let second = thread::Builder::new().spawn_scoped(scope, second).ok()?;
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
        drop(send_full);
        let checked = second.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        Some(read.and(checked))
    })
}
