//! A host has every set, key files and signers, and a message for each failure.

mod public_key;
mod signer;

use std::cell::RefCell;
use std::ffi::{CString, c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use hbs_core::SignatureSource;
use hbsig::{Message, Options, PublicKey, Set};

use crate::arguments::{self, Mistake, maybe_empty, text};
use crate::{HBSIG_ERROR, HBSIG_NOT_VALID, HBSIG_OK};

pub(crate) struct Failure(c_int, String);

impl From<Mistake> for Failure {
    fn from(mistake: Mistake) -> Self {
        Self(HBSIG_ERROR, mistake.into())
    }
}

impl From<hbsig::Error> for Failure {
    fn from(error: hbsig::Error) -> Self {
        Self(
            if error.is_invalid_signature() { HBSIG_NOT_VALID } else { HBSIG_ERROR },
            error.to_string(),
        )
    }
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

/// Every function runs its work through this, so that no panic reaches C.
pub fn call(work: impl FnOnce() -> Result<(), Failure>) -> c_int {
    let outcome = catch_unwind(AssertUnwindSafe(work));
    let outcome = outcome.unwrap_or_else(|_| Err("hbsig has met a bug of its own".into()));
    let Failure(status, message) = outcome.err().unwrap_or(Failure(HBSIG_OK, String::new()));
    // A call from the destructor of a thread may find no place for it.
    _ = MESSAGE.try_with(|kept| kept.replace(CString::new(message).unwrap_or_default()));
    status
}

/// Why this thread's last call did not return `HBSIG_OK`, in one line that holds no secret. It is
/// empty after a success, and stays until this thread's next call that returns an int.
#[unsafe(no_mangle)]
pub extern "C" fn hbsig_error() -> *const c_char {
    MESSAGE.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

fn set_named(name: &[u8]) -> Result<Set, Failure> {
    Ok(String::from_utf8_lossy(name).parse()?)
}

pub fn verify(
    name: &[u8],
    key: &[u8],
    message: &mut dyn Message,
    mut signature: impl SignatureSource,
    options: &Options<'_>,
) -> Result<(), Failure> {
    let key = PublicKey::from_bytes(&set_named(name)?, key)?;
    // A host has room for the whole, and verifies that faster. One byte too many is enough to refuse.
    let mut whole = vec![0; signature.size().min(key.set().signature_bytes() + 1)];
    if !signature.read(0, &mut whole) {
        return Err(hbsig::Error::from(hbs_core::Error::SignatureUnreadable).into());
    }
    Ok(key.verify(message, &whole, options)?)
}

/// Writes the digest of a message under a hash that `hbsig_options` can name. 64 bytes hold any.
///
/// Here and in every function that fills a buffer, `*len` gets the length of the result. If that is
/// more than `capacity`, nothing else is written or done, and the call returns `HBSIG_ERROR`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hbsig_digest(
    hash: *const c_char,
    message: *const u8,
    message_len: usize,
    digest: *mut u8,
    capacity: usize,
    len: *mut usize,
) -> c_int {
    // SAFETY: the pointers are the caller's.
    call(|| unsafe {
        let (hash, out) = (arguments::prehash(hash)?, Buffer::new(digest, capacity, len)?);
        out.fill(&hbsig::prehash(hash, maybe_empty(message, message_len, "the message is null")?)?)
    })
}

/// Room of the caller's, which may be uninitialised, and so is never a slice.
struct Buffer {
    start: *mut u8,
    capacity: usize,
    len: *mut usize,
}

impl Buffer {
    /// Unless they are null, both places must stay writable for as long as this exists.
    unsafe fn new(start: *mut u8, capacity: usize, len: *mut usize) -> Result<Self, Mistake> {
        match len.is_null() || start.is_null() && capacity > 0 {
            true => Err("the buffer for the result, or the place for its length, is null"),
            false => Ok(Self { start, capacity, len }),
        }
    }

    /// Tells the caller how many bytes are `needed`, and fails if it has fewer.
    fn check_room(&self, needed: usize) -> Result<(), Failure> {
        // SAFETY: `new` has the promise.
        unsafe { self.len.write(needed) };
        let lack = || format!("the buffer has {} bytes, and needs {needed}", self.capacity);
        (needed <= self.capacity).then_some(()).ok_or_else(|| Failure(HBSIG_ERROR, lack()))
    }

    fn fill(self, bytes: &[u8]) -> Result<(), Failure> {
        self.check_room(bytes.len())?;
        // SAFETY: there is room, and `bytes` are the library's own.
        unsafe { self.start.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) };
        Ok(())
    }
}

/// Gives the caller what `make` makes, or a null pointer.
unsafe fn hand_out<T>(out: *mut *mut T, make: impl FnOnce() -> Result<T, Failure>) -> c_int {
    call(|| {
        if out.is_null() {
            return Err("the place for the result is null".into());
        }
        // SAFETY: the caller has promised that it is writable.
        unsafe { out.write(std::ptr::null_mut()) };
        let made = Box::into_raw(Box::new(make()?));
        // SAFETY: the same.
        unsafe { out.write(made) };
        Ok(())
    })
}

unsafe fn path<'a>(start: *const c_char) -> Result<&'a Path, Mistake> {
    // SAFETY: this is the caller's text.
    let bytes = unsafe { text(start, "a path is null") }?;
    cfg_select! {
        unix => Ok(Path::new(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes))),
        _ => str::from_utf8(bytes).map(Path::new).map_err(|_| "a path is not UTF-8"),
    }
}
