//! One message of SHA-512, by another library.

use hbs_lanes::{Absorber, LaneHash, Lanes, Portable, Scalar64, write_big_endian};

use super::sliced::Sliced;

/// SHA-512 on one message by the crate `sha2`, which finds ARM's SHA-512 instructions by itself.
#[allow(dead_code, reason = "it is no faster on other targets")]
pub struct Library;

impl LaneHash for Library {
    type Word = Lanes<Scalar64, 8>;
    type State = [Self::Word; 8];
    type Block = [Self::Word; 16];
    const BLOCK: usize = 128;
    const OUTPUT: usize = 64;

    #[inline(always)]
    fn token(&self) -> Portable {
        Portable
    }

    #[inline(always)]
    fn initial(&self) -> Self::State {
        Sliced(Portable).initial()
    }

    #[inline(never)]
    fn compress(&self, state: &mut Self::State, block: &Self::Block, _: u64) {
        let (mut words, mut bytes) = (state.map(|word| word.0.get()), [0; 128]);
        hbs_lanes::store_lane(block, 0, &mut bytes);
        ::sha2::block_api::compress512(&mut words, &[bytes]);
        *state = words.map(|word| Lanes(Scalar64::new(Portable, word)));
    }

    #[inline(always)]
    fn finish(mut input: Absorber<'_, Self>, digest: &mut [Self::Word], len: usize) {
        input.pad_with_length();
        write_big_endian(&input.midstate.state, digest, len);
    }
}
