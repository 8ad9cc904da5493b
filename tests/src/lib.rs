//! The checks across crates are in `tests/suite`. This library only runs the manual's snippets.

/// Runs the Rust blocks of the manual as doc tests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../README.md")]
    struct Readme;
    #[doc = include_str!("../../docs/comparing.md")]
    struct Comparing;
    #[doc = include_str!("../../docs/library.md")]
    struct Library;
}
