//! Frozen samples.
