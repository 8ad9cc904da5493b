//! Changes to genuine bytes. A signature is too long for the fuzzer to mutate well, so its input
//! lists edits instead.

use arbitrary::{Result, Unstructured};

/// Applies the rest of `input`, as edits that each choose one of `parts`.
pub fn apply(mut input: Unstructured<'_>, parts: &mut [&mut Vec<u8>]) -> Result<()> {
    while !input.is_empty() {
        let bytes = &mut **input.choose_index(parts.len()).map(|i| &mut parts[i])?;
        let (kind, unit) = (input.int_in_range(0..=5)?, *input.choose(&[1, 16, 24, 32, 64])?);
        // Whole values are what a proof is made of.
        let mut place = || input.int_in_range(0..=bytes.len() / unit).map(|i| i * unit);
        let (at, other) = (place()?, place()?);
        let len = unit.min(bytes.len() - at.max(other));
        match kind {
            0 => bytes[at..][..len.min(1)].fill(input.arbitrary()?),
            1 => bytes.copy_within(other..other + len, at),
            2 => (0..len).for_each(|i| bytes.swap(at + i, other + i)),
            3 => drop(bytes.drain(at..at + len)),
            4 => drop(bytes.splice(at..at, bytes[other..][..len].to_vec())),
            _ => bytes.truncate(at),
        }
    }
    Ok(())
}
