//! From what C passes to what safe Rust takes. An error here is the caller's mistake, in words.

use core::ffi::{CStr, c_char, c_int, c_void};
use core::{ptr, slice};

use hbs_core::{Error, Message, PreHash};

/// What signer and verifier must agree on. Only the sets of SLH-DSA's kind take either field. A
/// null pointer in the place of the options, or a struct of zeros, chooses neither.
#[repr(C)]
pub struct Options {
    /// At most 255 bytes that the signature is bound to, or null.
    pub context: *const u8,
    /// The length of the context.
    pub context_len: usize,
    /// Null, or the name of a hash such as "SHA2-256". The message is then a digest under that
    /// hash, as in HashSLH-DSA.
    pub prehash: *const c_char,
}

/// Gives the message a piece at a time. It points `*piece` at some bytes from `offset` on, writes
/// their number to `*len`, and returns 0. They must stay until it is called again. A length of 0
/// ends the message, and any other result than 0 ends the call with an error.
///
/// Verifying reads from 0 to the end once. Signing may do so twice.
pub type Read = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        offset: u64,
        piece: *mut *const u8,
        len: *mut usize,
    ) -> c_int,
>;

/// Copies `len` bytes of the signature, from `offset` on, to `buffer`, and returns 0. Any other result
/// ends the call with an error. No read passes the end, and on a device none is longer than 64 bytes.
pub type ReadSignature = Option<
    unsafe extern "C" fn(user: *mut c_void, offset: usize, buffer: *mut u8, len: usize) -> c_int,
>;

pub type Mistake = &'static str;

pub unsafe fn bytes<'a>(start: *const u8, len: usize, null: Mistake) -> Result<&'a [u8], Mistake> {
    if start.is_null() {
        return Err(null);
    } else if len > isize::MAX as usize {
        return Err("a length is larger than any object");
    }
    // SAFETY: the caller has promised that there are so many bytes.
    Ok(unsafe { slice::from_raw_parts(start, len) })
}

/// `bytes`, where C programs are used to passing null for none.
pub unsafe fn maybe_empty<'a>(
    start: *const u8,
    len: usize,
    null: Mistake,
) -> Result<&'a [u8], Mistake> {
    // SAFETY: the caller has promised that there are so many bytes.
    if len == 0 { Ok(&[]) } else { unsafe { bytes(start, len, null) } }
}

pub unsafe fn text<'a>(start: *const c_char, null: Mistake) -> Result<&'a [u8], Mistake> {
    // SAFETY: the caller has promised that text ends with a zero byte.
    if start.is_null() { Err(null) } else { Ok(unsafe { CStr::from_ptr(start) }.to_bytes()) }
}

/// `eq_ignore_ascii_case`, in a fifth of its code.
#[inline(always)]
pub fn same_name(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len()
        && a.iter().zip(b).all(|(a, b)| a == b || a ^ b == 0x20 && a.is_ascii_alphabetic())
}

pub unsafe fn prehash(name: *const c_char) -> Result<PreHash, Mistake> {
    // SAFETY: this is the caller's text.
    let name = unsafe { text(name, "the name of the hash is null") }?;
    let is_named = |hash: &&PreHash| same_name(hash.name().as_bytes(), name);
    let found = PreHash::ALL.iter().find(is_named).copied();
    found.ok_or("the hash is none of SHA-2, SHA-3 and SHAKE by such a name as SHA2-256")
}

pub unsafe fn options<'a>(given: *const Options) -> Result<hbs_core::Options<'a>, Mistake> {
    let mut options = hbs_core::Options::new();
    // SAFETY: the struct and what it points to are the caller's.
    unsafe {
        let Some(given) = given.as_ref() else { return Ok(options) };
        // No context and an empty one are the same in FIPS 205, and other sets take only the first.
        if given.context_len > 0 {
            options =
                options.context(bytes(given.context, given.context_len, "the context is null")?);
        }
        if !given.prehash.is_null() {
            options = options.prehashed(prehash(given.prehash)?);
        }
    }
    Ok(options)
}

/// A message that a function of the caller gives.
pub struct Pieces(Read, *mut c_void);

impl Pieces {
    /// `read` must keep the promises of its type when it is called with `user`.
    pub unsafe fn new(read: Read, user: *mut c_void) -> Result<Self, Mistake> {
        read.map(|_| Self(read, user)).ok_or("the function that reads the message is null")
    }
}

impl Message for Pieces {
    fn feed(&mut self, sink: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
        let (read, mut offset) = (self.0.ok_or(Error::MessageUnreadable)?, 0);
        loop {
            let (mut start, mut len) = (ptr::null(), 0);
            // SAFETY: `new` has the promise that the function can be called, and gives so many bytes.
            let piece = unsafe {
                let failed = read(self.1, offset, &mut start, &mut len) != 0;
                if failed { None } else { maybe_empty(start, len, "").ok() }
            };
            match piece.ok_or(Error::MessageUnreadable)? {
                [] => return Ok(()),
                piece => sink(piece),
            }
            offset += len as u64;
        }
    }
}
