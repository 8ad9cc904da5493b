//! One short hash outside any scheduler.

use hbs_lanes::{
    Absorber, Cpu, Family, LaneHash, Midstate, Secrecy, Token, Visitor, Words, store_lane,
};

use super::lane_form::Value;

/// Hashes a few bytes by a family's serial kernel. `digest` has at most 64 bytes.
pub fn hash_once(family: &impl Family, input: &[&[u8]], digest: &mut [u8]) {
    struct Once<'a> {
        input: &'a [&'a [u8]],
        digest: &'a mut [u8],
    }

    impl Visitor for Once<'_> {
        fn visit<H: LaneHash>(self, hash: H) {
            let mut midstate = Midstate::blank(&hash);
            let mut words = Value::<H>::zero(hash.token());
            hash.token().run(
                #[inline(always)]
                || {
                    let mut input = Absorber::start(&hash, &mut midstate);
                    for part in self.input {
                        input.bytes(part);
                    }
                    H::finish(input, words.as_mut(), self.digest.len());
                },
            );
            store_lane(words.as_ref(), 0, self.digest);
        }
    }
    family.serial(Cpu::detect(), Secrecy::Secret, Once { input, digest });
}
