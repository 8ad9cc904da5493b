//! Making keys, and signing.

use std::ffi::{c_char, c_int, c_void};

use hbsig::{KeyFile, Message, SecretKey, Settings};

use super::public_key::PublicKey;
use super::{Buffer, Failure, call, hand_out, path, set_named};
use crate::arguments::{self, Mistake, Options, Pieces, Read, bytes, maybe_empty, text};

/// A secret key that is ready to sign. Threads can share one. A stateful one must not be used on
/// both sides of a fork.
pub struct Signer(hbsig::Signer);

impl Signer {
    /// The room is checked first, so that a buffer that is too small costs no index.
    fn sign(
        &self,
        message: impl Message,
        options: &hbsig::Options<'_>,
        out: Buffer,
    ) -> Result<(), Failure> {
        out.check_room(self.0.buffer_bytes())?;
        out.fill(&self.0.sign(message, options)?)
    }
}

unsafe fn signer_at<'a>(signer: *const Signer) -> Result<&'a Signer, Mistake> {
    // SAFETY: the caller got the pointer from this library, and has not freed it.
    unsafe { signer.as_ref() }.ok_or("the signer is null")
}

unsafe fn settings(passphrase: *const c_char) -> Result<Settings, Mistake> {
    // SAFETY: this is the caller's text.
    match unsafe { text(passphrase, "") } {
        Ok([]) => Err("the passphrase is empty; pass null for none"),
        Ok(passphrase) => Ok(Settings::new().passphrase(passphrase)),
        Err(_) => Ok(Settings::new()),
    }
}

/// Makes a key of the named set, and writes STEM.key, STEM.pub and what else the set needs. No
/// file is overwritten. Unless `passphrase` is null, it encrypts the secret key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hbsig_keygen(
    set: *const c_char,
    stem: *const c_char,
    passphrase: *const c_char,
) -> c_int {
    // SAFETY: the pointers are the caller's.
    call(|| unsafe {
        let set = set_named(text(set, "the name of the set is null")?)?;
        Ok(KeyFile::generate_whole(&set, None, path(stem)?, &settings(passphrase)?)?)
    })
}

/// Opens a secret key file. This is the only way to a stateful key, which counts in the state file
/// beside it. `passphrase` may be null. So may `journal`, the folder of `hbsig sign --journal`.
/// Free `*out` with `hbsig_signer_free`; it is null after a failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hbsig_signer_open(
    file: *const c_char,
    passphrase: *const c_char,
    journal: *const c_char,
    out: *mut *mut Signer,
) -> c_int {
    // SAFETY: the pointers are the caller's.
    unsafe {
        hand_out(out, || {
            let journal = (!journal.is_null()).then(|| path(journal)).transpose()?;
            let settings = journal.into_iter().fold(settings(passphrase)?, Settings::journal);
            Ok(Signer(KeyFile::open(path(file)?, &settings)?.into_signer()?))
        })
    }
}

/// `hbsig_signer_open` for the contents of the file of a stateless key. Wipe them afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hbsig_signer_decode(
    contents: *const u8,
    contents_len: usize,
    passphrase: *const c_char,
    out: *mut *mut Signer,
) -> c_int {
    // SAFETY: the pointers are the caller's.
    unsafe {
        hand_out(out, || {
            let contents = bytes(contents, contents_len, "the key is null")?;
            let key = SecretKey::decode(contents, &settings(passphrase)?)?;
            if key.set().is_stateful() {
                return Err("a stateful key signs only from its file, by hbsig_signer_open".into());
            }
            Ok(Signer(key.into_signer()?))
        })
    }
}

/// Gives the signer's public key. Free `*out` with `hbsig_public_key_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hbsig_signer_public_key(
    signer: *const Signer,
    out: *mut *mut PublicKey,
) -> c_int {
    // SAFETY: the pointers are the caller's.
    unsafe { hand_out(out, || PublicKey::new(signer_at(signer)?.0.public_key())) }
}

/// The capacity that `hbsig_sign` needs. It is 0 if the signer is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hbsig_signer_signature_len(signer: *const Signer) -> usize {
    // SAFETY: the pointer is the caller's.
    unsafe { signer_at(signer) }.map_or(0, |signer| signer.0.buffer_bytes())
}

/// Writes how many more signatures a stateful key can make, or `UINT64_MAX` for a stateless one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hbsig_signer_remaining(signer: *const Signer, count: *mut u64) -> c_int {
    // SAFETY: the pointers are the caller's.
    call(|| unsafe {
        let count = std::ptr::NonNull::new(count).ok_or("the place for the count is null")?;
        count.write(signer_at(signer)?.0.remaining()?.unwrap_or(u64::MAX));
        Ok(())
    })
}

/// Signs a message. A stateful key's index is on disk before this returns, and a buffer that is too
/// small spends none. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hbsig_sign(
    signer: *const Signer,
    message: *const u8,
    message_len: usize,
    options: *const Options,
    signature: *mut u8,
    capacity: usize,
    len: *mut usize,
) -> c_int {
    // SAFETY: the pointers are the caller's.
    call(|| unsafe {
        let message = maybe_empty(message, message_len, "the message is null")?;
        let out = Buffer::new(signature, capacity, len)?;
        signer_at(signer)?.sign(message, &arguments::options(options)?, out)
    })
}

/// `hbsig_sign` for a message that `read` gives in pieces. One that changes meanwhile is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hbsig_sign_pieces(
    signer: *const Signer,
    read: Read,
    user: *mut c_void,
    options: *const Options,
    signature: *mut u8,
    capacity: usize,
    len: *mut usize,
) -> c_int {
    // SAFETY: the pointers are the caller's.
    call(|| unsafe {
        let out = Buffer::new(signature, capacity, len)?;
        signer_at(signer)?.sign(Pieces::new(read, user)?, &arguments::options(options)?, out)
    })
}

/// Wipes and frees a signer. It may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hbsig_signer_free(signer: *mut Signer) {
    if !signer.is_null() {
        // SAFETY: `hand_out` made the pointer, and the caller gives it up.
        let Signer(signer) = *unsafe { Box::from_raw(signer) };
        // An index whose message could not be read goes back to the state.
        _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| signer.finish()));
    }
}
