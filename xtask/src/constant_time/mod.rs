//! Two checks that secrets decide nothing of the time.

mod families;
pub mod statistics;
pub mod valgrind;
