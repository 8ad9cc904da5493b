//! Public keys from files and certificates.

use std::ffi::{CString, c_char, c_int, c_void};

use hbsig::Encoding;

use super::{Buffer, Failure, call, hand_out, path};
use crate::arguments::{self, Mistake, Options, Pieces, Read, bytes, maybe_empty};

/// A public key that knows its set. Threads can share one.
pub struct PublicKey {
    key: hbsig::PublicKey,
    set: CString,
}

impl PublicKey {
    pub(super) fn new(key: Result<hbsig::PublicKey, hbsig::Error>) -> Result<Self, Failure> {
        let key = key?;
        Ok(Self { set: CString::new(key.set().name()).unwrap_or_default(), key })
    }
}

unsafe fn key_at<'a>(key: *const PublicKey) -> Result<&'a hbsig::PublicKey, Mistake> {
    // SAFETY: the caller got the pointer from this library, and has not freed it.
    unsafe { key.as_ref() }.map(|key| &key.key).ok_or("the public key is null")
}

/// Reads a public key file, or takes the key of an X.509 certificate, in PEM or DER. Of a certificate
/// only the dates are checked, by each verification. Free `*out` with `hbsig_public_key_free`; it is null after a failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hbsig_public_key_open(
    file: *const c_char,
    out: *mut *mut PublicKey,
) -> c_int {
    // SAFETY: the pointers are the caller's.
    unsafe { hand_out(out, || PublicKey::new(hbsig::PublicKey::open(path(file)?))) }
}

/// `hbsig_public_key_open` for the contents of such a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hbsig_public_key_decode(
    contents: *const u8,
    contents_len: usize,
    out: *mut *mut PublicKey,
) -> c_int {
    // SAFETY: the pointers are the caller's.
    unsafe {
        hand_out(out, || {
            PublicKey::new(hbsig::PublicKey::decode(bytes(
                contents,
                contents_len,
                "the key is null",
            )?))
        })
    }
}

/// The name of the key's set, which stays as long as the key. It is null if the key is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hbsig_public_key_set(key: *const PublicKey) -> *const c_char {
    // SAFETY: the caller got the pointer from this library, and has not freed it.
    unsafe { key.as_ref() }.map_or(std::ptr::null(), |key| key.set.as_ptr())
}

/// Writes the bytes that `hbsig_verify` takes as a key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hbsig_public_key_raw(
    key: *const PublicKey,
    raw: *mut u8,
    capacity: usize,
    len: *mut usize,
) -> c_int {
    // SAFETY: the pointers are the caller's.
    call(|| unsafe { Buffer::new(raw, capacity, len)?.fill(&key_at(key)?.encode(Encoding::Raw)?) })
}

/// `hbsig_verify_with` under a key that was loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hbsig_public_key_verify(
    key: *const PublicKey,
    message: *const u8,
    message_len: usize,
    signature: *const u8,
    signature_len: usize,
    options: *const Options,
) -> c_int {
    // SAFETY: the pointers are the caller's.
    call(|| unsafe {
        let message = &mut maybe_empty(message, message_len, "the message is null")?;
        let signature = bytes(signature, signature_len, "the signature is null")?;
        Ok(key_at(key)?.verify(message, signature, &arguments::options(options)?)?)
    })
}

/// `hbsig_verify_pieces` under a key that was loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hbsig_public_key_verify_pieces(
    key: *const PublicKey,
    read: Read,
    user: *mut c_void,
    signature: *const u8,
    signature_len: usize,
    options: *const Options,
) -> c_int {
    // SAFETY: the pointers are the caller's.
    call(|| unsafe {
        let signature = bytes(signature, signature_len, "the signature is null")?;
        Ok(key_at(key)?.verify(
            Pieces::new(read, user)?,
            signature,
            &arguments::options(options)?,
        )?)
    })
}

/// Frees a key. It may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hbsig_public_key_free(key: *mut PublicKey) {
    if !key.is_null() {
        // SAFETY: `hand_out` made the pointer, and the caller gives it up.
        drop(unsafe { Box::from_raw(key) });
    }
}
