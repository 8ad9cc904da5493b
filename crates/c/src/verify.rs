//! Verifying under a raw key, which hosts and devices both do.

use core::ffi::{c_char, c_int, c_void};

use hbs_core::SignaturePieces;

use crate::arguments::{self, Options, Pieces, Read, ReadSignature, bytes, maybe_empty, text};
#[cfg(target_os = "none")]
use crate::device::{call, verify};
#[cfg(not(target_os = "none"))]
use crate::host::{call, verify};

/// Verifies a signature under a key of the named set. `key` has the bytes that
/// `hbsig export --format raw` writes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hbsig_verify(
    set: *const c_char,
    key: *const u8,
    key_len: usize,
    message: *const u8,
    message_len: usize,
    signature: *const u8,
    signature_len: usize,
) -> c_int {
    // A device that calls this alone then does not link the names of the pre-hashes.
    // SAFETY: the pointers are the caller's.
    call(|| unsafe {
        verify(
            text(set, "the name of the set is null")?,
            bytes(key, key_len, "the key is null")?,
            &mut maybe_empty(message, message_len, "the message is null")?,
            bytes(signature, signature_len, "the signature is null")?,
            &hbs_core::Options::new(),
        )
    })
}

/// `hbsig_verify` with a context or a pre-hash. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hbsig_verify_with(
    set: *const c_char,
    key: *const u8,
    key_len: usize,
    message: *const u8,
    message_len: usize,
    signature: *const u8,
    signature_len: usize,
    options: *const Options,
) -> c_int {
    // SAFETY: the pointers are the caller's.
    call(|| unsafe {
        verify(
            text(set, "the name of the set is null")?,
            bytes(key, key_len, "the key is null")?,
            &mut maybe_empty(message, message_len, "the message is null")?,
            bytes(signature, signature_len, "the signature is null")?,
            &arguments::options(options)?,
        )
    })
}

/// `hbsig_verify_with` for a message that `read` gives in pieces. `user` is passed to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hbsig_verify_pieces(
    set: *const c_char,
    key: *const u8,
    key_len: usize,
    read: Read,
    user: *mut c_void,
    signature: *const u8,
    signature_len: usize,
    options: *const Options,
) -> c_int {
    // SAFETY: the pointers are the caller's.
    call(|| unsafe {
        verify(
            text(set, "the name of the set is null")?,
            bytes(key, key_len, "the key is null")?,
            &mut Pieces::new(read, user)?,
            bytes(signature, signature_len, "the signature is null")?,
            &arguments::options(options)?,
        )
    })
}

/// `hbsig_verify_pieces` for a signature that is read in pieces too, and has `signature_len` bytes.
/// `user` is passed to both functions. Neither is called while a piece of the other is in use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hbsig_verify_all_pieces(
    set: *const c_char,
    key: *const u8,
    key_len: usize,
    read: Read,
    read_signature: ReadSignature,
    user: *mut c_void,
    signature_len: usize,
    options: *const Options,
) -> c_int {
    // SAFETY: the pointers are the caller's, and `buffer` has as many bytes as the function is told.
    call(|| unsafe {
        let copy = read_signature.ok_or("the function that reads the signature is null")?;
        let signature = SignaturePieces::new(signature_len, |offset, buffer| {
            copy(user, offset, buffer.as_mut_ptr(), buffer.len()) == 0
        });
        verify(
            text(set, "the name of the set is null")?,
            bytes(key, key_len, "the key is null")?,
            &mut Pieces::new(read, user)?,
            signature,
            &arguments::options(options)?,
        )
    })
}
