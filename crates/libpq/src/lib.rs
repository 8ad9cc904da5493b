//! The few calls of libpq, PostgreSQL's client library, that the store of `hbsig` makes. This is a
//! crate of its own so that `hbsig` has no `unsafe` code.

#![cfg(feature = "link")]
#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char, c_void};
use std::io;
use std::ptr::{self, NonNull};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use pq_sys::*;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::fd::BorrowedFd;
use zeroize::Zeroizing;

/// Why a call failed. Its text may repeat any part of the connection string.
pub enum Error {
    /// The server refused a statement.
    Server {
        /// Such as `ERROR` or `FATAL`, whatever the server's language.
        severity: String,
        /// The SQLSTATE.
        code: String,
        /// Its words.
        message: String,
    },
    /// libpq's own words.
    Client(String),
    /// Waiting failed, or took too long.
    System(io::Error),
}

/// One setting of a connection.
pub struct Setting {
    /// Its name in a connection string.
    pub keyword: String,
    /// The environment variable that stands in for it, or nothing.
    pub variable: String,
    /// What the connection string says.
    pub value: Option<Zeroizing<String>>,
}

/// The columns of a row by their names. NULL is empty.
pub type Row = BTreeMap<String, String>;

/// Every setting that this libpq knows, with its value in a connection string of either form.
pub fn parse(connection: &str) -> Result<Vec<Setting>, Error> {
    let (connection, mut error) = (c_text(connection)?, ptr::null_mut());
    // SAFETY: the text ends with a zero. The result is null, or an array that ends with a null
    // keyword. It and the message are ours to free, and are copied before that.
    unsafe {
        let all = PQconninfoParse(connection.as_ptr(), &mut error);
        if all.is_null() {
            let message = text(error);
            PQfreemem(error.cast());
            return Err(Error::Client(message));
        }
        let options = (0..).map(|i| &*all.add(i)).take_while(|option| !option.keyword.is_null());
        let settings = Vec::from_iter(options.map(|option| Setting {
            keyword: text(option.keyword),
            variable: text(option.envvar),
            value: (!option.val.is_null()).then(|| text(option.val).into()),
        }));
        PQconninfoFree(all);
        Ok(settings)
    }
}

/// A connection to a server.
pub struct Connection {
    raw: NonNull<PGconn>,
    /// libpq has its address, for `on_notice`.
    warned: Arc<AtomicBool>,
}

// SAFETY: libpq lets any thread use a connection, one at a time, and every call takes `&mut self`.
unsafe impl Send for Connection {}
// SAFETY: no call reaches libpq through `&self`.
unsafe impl Sync for Connection {}

impl Connection {
    /// Connects. Each host of the string gets `connect_timeout` seconds.
    pub fn open(connection: &str) -> Result<Self, Error> {
        let connection = c_text(connection)?;
        // SAFETY: the text ends with a zero.
        let raw = NonNull::new(unsafe { PQconnectdb(connection.as_ptr()) });
        let raw = raw.ok_or_else(|| Error::System(io::ErrorKind::OutOfMemory.into()))?;
        let mut this = Self { raw, warned: Arc::default() };
        // SAFETY: the connection is live, and is finished before the flag is freed.
        unsafe {
            PQsetNoticeReceiver(raw.as_ptr(), Some(on_notice), Arc::as_ptr(&this.warned) as _);
            if PQstatus(raw.as_ptr()) != ConnStatusType::CONNECTION_OK {
                return Err(this.error());
            }
        }
        Ok(this)
    }

    /// Runs statements in one round trip, and gives all their rows in order. After an error the
    /// connection must be dropped, since an answer may yet come.
    pub fn query(&mut self, statements: &str, timeout: Duration) -> Result<Vec<Row>, Error> {
        let (raw, statements) = (self.raw.as_ptr(), c_text(statements)?);
        let (start, mut rows) = (Instant::now(), Vec::new());
        self.warned.store(false, SeqCst);
        // SAFETY: the connection is live, the text ends with a zero, and each result is cleared once.
        unsafe {
            if PQsendQuery(raw, statements.as_ptr()) == 0 {
                return Err(self.error());
            }
            loop {
                while PQisBusy(raw) == 1 {
                    self.receive(timeout.saturating_sub(start.elapsed()))?;
                }
                let result = PQgetResult(raw);
                if result.is_null() {
                    return Ok(rows);
                }
                let more = rows_of(result);
                PQclear(result);
                rows.extend(more?);
            }
        }
    }

    /// Whether the server sent a warning during the last query.
    pub fn was_warned(&self) -> bool {
        self.warned.load(SeqCst)
    }

    fn receive(&mut self, timeout: Duration) -> Result<(), Error> {
        // SAFETY: the connection is live.
        let socket = unsafe { PQsocket(self.raw.as_ptr()) };
        if socket < 0 {
            return Err(self.error());
        }
        // SAFETY: libpq keeps the socket open until the next call.
        let socket = unsafe { BorrowedFd::borrow_raw(socket as _) };
        match poll(&mut [PollFd::new(&socket, PollFlags::IN)], timeout.try_into().ok().as_ref()) {
            Ok(0) => Err(Error::System(io::ErrorKind::TimedOut.into())),
            Err(error) if error != rustix::io::Errno::INTR => Err(Error::System(error.into())),
            // SAFETY: the connection is live.
            _ if unsafe { PQconsumeInput(self.raw.as_ptr()) } == 0 => Err(self.error()),
            _ => Ok(()),
        }
    }

    fn error(&mut self) -> Error {
        // SAFETY: the connection is live, and its message is copied at once.
        Error::Client(unsafe { text(PQerrorMessage(self.raw.as_ptr())) })
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // SAFETY: the connection is live, and is not used again.
        unsafe { PQfinish(self.raw.as_ptr()) }
    }
}

unsafe extern "C" fn on_notice(warned: *mut c_void, notice: *const PGresult) {
    // SAFETY: libpq passes a live notice, and the flag that `open` gave it.
    unsafe { (*warned.cast::<AtomicBool>()).fetch_or(field(notice, b'V') == "WARNING", SeqCst) };
}

/// `result` is live.
unsafe fn rows_of(result: *const PGresult) -> Result<Vec<Row>, Error> {
    // SAFETY: the result is live, and is asked only for rows and columns that it has.
    unsafe {
        if PQresultStatus(result) != ExecStatusType::PGRES_FATAL_ERROR {
            let cell = |row, i| (text(PQfname(result, i)), text(PQgetvalue(result, row, i)));
            let row = |row| (0..PQnfields(result)).map(|i| cell(row, i)).collect();
            return Ok((0..PQntuples(result)).map(row).collect());
        }
        // An error of libpq's own has no SQLSTATE.
        Err(match [b'V', b'C', b'M'].map(|code| field(result, code)) {
            [_, code, _] if code.is_empty() => Error::Client(text(PQresultErrorMessage(result))),
            [severity, code, message] => Error::Server { severity, code, message },
        })
    }
}

/// A field of a live error or notice, by its code in the protocol.
unsafe fn field(result: *const PGresult, code: u8) -> String {
    // SAFETY: the result is live, and the field is null or text within it.
    unsafe { text(PQresultErrorField(result, code.into())) }
}

/// `start` is null, or text that ends with a zero.
unsafe fn text(start: *const c_char) -> String {
    if start.is_null() {
        return String::new();
    }
    // SAFETY: the caller has promised the zero.
    unsafe { CStr::from_ptr(start) }.to_string_lossy().into()
}

fn c_text(text: &str) -> Result<Zeroizing<CString>, Error> {
    CString::new(text)
        .map(Zeroizing::new)
        .map_err(|_| Error::Client("the text has a zero byte".into()))
}
