//! Verifying under a raw key, which hosts and devices both do.

use core::ffi::{c_char, c_int, c_void};
use core::ptr;

use crate::arguments::{self, Options, Pieces, Read, bytes, maybe_empty, text};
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
    // SAFETY: the pointers are passed on as they came.
    unsafe {
        hbsig_verify_with(
            set,
            key,
            key_len,
            message,
            message_len,
            signature,
            signature_len,
            ptr::null(),
        )
    }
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
