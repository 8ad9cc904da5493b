//! A boot loader's check of an image, on a Cortex-M4 with no allocator.
//!
//! A feature chooses the set. The program succeeds if it accepts the signed image and refuses a
//! changed one, and it prints the instructions and the stack that this took.

#![no_std]
#![no_main]

mod board;
mod signed;

use core::hint::black_box;

use signed::library::{Error, Options, Pieces, SignaturePieces, VerifyingKey};
use signed::{IMAGE, PUBLIC_KEY, SIGNATURE, Set};

/// Storage that is read a page at a time, such as a serial flash chip.
struct Flash {
    content: &'static [u8],
    /// The start of a page that reads with one bit wrong.
    damaged: Option<usize>,
}

impl Flash {
    /// Reads from `offset` on, and returns the part of `page` that it filled.
    fn read<'a>(&self, offset: usize, page: &'a mut [u8]) -> &'a [u8] {
        let len = page.len().min(self.content.len() - offset);
        page[..len].copy_from_slice(&self.content[offset..][..len]);
        page[0] ^= u8::from(self.damaged == Some(offset));
        &page[..len]
    }
}

/// All that a boot loader needs of the library.
#[inline(never)]
fn verify(public_key: &[u8], flash: &Flash, signature: &[u8]) -> Result<(), Error> {
    let image = Pieces::new(|sink| {
        let mut page = [0; 256];
        for offset in (0..flash.content.len()).step_by(page.len()) {
            sink(flash.read(offset, &mut page));
        }
        Ok(())
    });
    // A signature in mapped flash could be given as its slice.
    let signature = SignaturePieces::new(signature.len(), |offset, buffer| {
        let stored = signature.get(offset..offset + buffer.len());
        stored.map(|bytes| buffer.copy_from_slice(bytes)).is_some()
    });
    VerifyingKey::<Set>::from_bytes(public_key)?.verify_pieces(image, signature, &Options::new())
}

/// A chip's hash engine would be driven here.
#[cfg(feature = "own-sha256")]
#[unsafe(no_mangle)]
extern "C" fn hbsig_sha256_compress(state: &mut [u32; 8], block: &[u8; 64]) {
    sha2::block_api::compress256(state, core::slice::from_ref(block));
}

fn main() -> bool {
    let (mut passed, mut stack) = (true, 0);
    // The compiler must not use what a real boot loader could not know.
    for damaged in black_box([None, Some(2816)].as_slice()) {
        let flash = Flash { content: &IMAGE, damaged: *damaged };
        let attempt = || verify(black_box(&PUBLIC_KEY), black_box(&flash), black_box(&SIGNATURE));
        let (answer, cost) = board::measure(attempt);
        passed &= answer.is_ok() == damaged.is_none();
        stack = stack.max(cost.stack);
        board::print(if answer.is_ok() { c"accepted, instructions: " } else { c"refused, instructions: " });
        board::print_line(cost.instructions);
    }
    board::print(c"stack: ");
    board::print_line(stack);
    passed
}
