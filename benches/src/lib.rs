//! What the benchmarks share: implementations behind one trait, and a way to time them in turns.

mod baseline;
pub mod ours;
#[cfg(feature = "peers")]
pub mod peers;
pub mod timing;

/// A fixed seed, of which a set takes the start.
pub const SEED: [u8; 192] = [0x5a; 192];

/// One set in one library, with a key.
pub trait Subject {
    /// Replaces the key by a new one.
    fn keygen(&mut self);

    /// How many more signatures the key can make.
    fn remaining(&self) -> u64 {
        u64::MAX
    }

    /// Signs, deterministically where the library can.
    fn sign(&mut self, message: &[u8]) -> Vec<u8>;

    /// Verifies a signature of the current key.
    fn verify(&self, message: &[u8], signature: &[u8]) -> bool;
}

/// The `i`th message of 32 bytes.
pub fn message(i: u64) -> [u8; 32] {
    std::array::from_fn(|at| i.to_le_bytes()[at % 8])
}
