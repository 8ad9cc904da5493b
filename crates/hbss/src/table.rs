//! The table of commitments, streamed in bounded memory.

use hbs_core::Error;
use hbs_core::internal::zeroed;
use hbs_lanes::{MAX_LANES, declassify};

use crate::address::{COMMIT, entry};
use crate::hashes::Secrets;
use crate::work::{Meter, Sink, in_pieces, overlap};
use crate::{Variant, checkpoints};

/// Passes the table to `sink`. While one stretch of it is written, threads make the next.
pub fn write(
    key: Secrets<'_>,
    cache: &[u8],
    sink: Sink<'_>,
    meter: &mut Meter<'_>,
) -> Result<(), Error> {
    let (params, compute) = (key.instance.params, key.instance.compute);
    let (n, stretch) = (params.n(), params.stretch());
    let make = |first: u64, out: &mut [u8]| fill(key, cache, first as u32, out);
    let (mut ready, mut next) = (zeroed(stretch as usize * n)?, zeroed(stretch as usize * n)?);
    make(0, &mut ready);
    for following in 1..params.entries() / stretch {
        overlap(compute, || sink(&ready), &mut next, |next| make(following * stretch, next))?;
        meter.advance(stretch);
        core::mem::swap(&mut ready, &mut next);
    }
    sink(&ready).map(|()| meter.advance(stretch))
}

/// Fills `out` with the commitments from entry `first` on, on threads if they are allowed.
pub fn fill(key: Secrets<'_>, cache: &[u8], first: u32, out: &mut [u8]) {
    let params = key.instance.params;
    // A piece repays setting up the kernels, and gives `HBSS-Chain` a block for each lane.
    let piece = (MAX_LANES as u64 * params.s()).max(1 << 11).min(params.stretch()) as usize;
    in_pieces(key.instance.compute, out, piece * params.n(), |i, out| {
        commitments(key, cache, first + (i * piece) as u32, out);
    });
}

/// `fill`, on this thread.
fn commitments(key: Secrets<'_>, cache: &[u8], first: u32, out: &mut [u8]) {
    let position = |i: usize| entry(first + i as u32);
    key.engine().run(&mut |scheduler| {
        if key.instance.params.variant() == Variant::Chain {
            checkpoints::blocks(key.instance.params, scheduler, cache, first, out);
            scheduler.f_each(&[COMMIT], position, out);
        } else {
            scheduler.secrets(COMMIT, position, 1, out);
        }
    });
    declassify(out);
}
