//! A connection on a thread of its own.
//!
//! The blocking client runs a tokio runtime, which panics if it is used or dropped inside another,
//! and it has no time-outs. Behind a channel it is safe anywhere, and can be left waiting.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{fmt, io};

use hbs_core::internal::Process;
use postgres::error::{Severity, SqlState};
use postgres::{Client, SimpleQueryMessage, SimpleQueryRow};

/// Makes a connection. If it can, it has the flag set whenever the server sends a warning.
pub(super) type Connect = Arc<dyn Fn(Arc<AtomicBool>) -> Result<Client, Failure> + Send + Sync>;

/// Why the database gave no answer that can be used.
#[derive(Debug)]
pub(super) enum Failure {
    Client(postgres::Error),
    System(io::Error),
    /// The commit returned before the synchronous standbys had it.
    NotReplicated,
    /// The client panicked, or an answer is not of the form that was asked for.
    Broken,
}

impl Failure {
    pub fn timed_out(why: impl Into<String>) -> Self {
        Self::System(io::Error::new(io::ErrorKind::TimedOut, why.into()))
    }

    pub fn code(&self) -> Option<&SqlState> {
        if let Self::Client(error) = self { error.code() } else { None }
    }

    /// Whether the server said that it undid the transaction. Errors of class 08 are about the
    /// connection, and may come from a pooler that does not know.
    pub fn is_abort(&self) -> bool {
        let Self::Client(error) = self else { return false };
        error.as_db_error().is_some_and(|error| {
            error.parsed_severity() == Some(Severity::Error)
                && !error.code().code().starts_with("08")
        })
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("PostgreSQL: ")?;
        match self {
            Self::Client(error) => match (error.as_db_error(), std::error::Error::source(error)) {
                (Some(error), _) => write!(f, "{}", error.message().escape_debug()),
                (None, Some(source)) => write!(f, "{error}: {source}"),
                (None, None) => error.fmt(f),
            },
            Self::System(error) => error.fmt(f),
            Self::NotReplicated => {
                f.write_str("the synchronous standby did not confirm the commit")
            }
            Self::Broken => f.write_str("the client failed, or its answer made no sense"),
        }
    }
}

impl std::error::Error for Failure {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Client(error) => Some(error),
            Self::System(error) => Some(error),
            _ => None,
        }
    }
}

impl From<Failure> for hbs_core::Error {
    fn from(failure: Failure) -> Self {
        Self::Store(failure.into())
    }
}

/// The rows of all the statements of a query, in order.
pub(super) type Rows = Vec<SimpleQueryRow>;

/// Column `name` of a row.
pub(super) fn column<T: std::str::FromStr>(row: &SimpleQueryRow, name: &str) -> Result<T, Failure> {
    row.try_get(name).ok().flatten().and_then(|text| text.parse().ok()).ok_or(Failure::Broken)
}

pub(super) struct Session {
    queries: mpsc::Sender<String>,
    answers: mpsc::Receiver<Result<Rows, Failure>>,
    warned: Arc<AtomicBool>,
    /// A forked child has neither the thread nor the right to the socket.
    pub process: Process,
}

impl Session {
    /// Connects. No query is sent before this returns, so a failure here has changed nothing.
    pub fn start(connect: Connect, timeout: Duration) -> Result<Self, Failure> {
        let ((queries, to_run), (to_answer, answers)) =
            (mpsc::channel::<String>(), mpsc::channel());
        let warned = Arc::new(AtomicBool::new(false));
        let flag = warned.clone();
        let serve = move || {
            let mut client = match check_descriptors().and_then(|()| connect(flag)) {
                Ok(client) => client,
                Err(failure) => return drop(to_answer.send(Err(failure))),
            };
            _ = to_answer.send(Ok(Rows::new()));
            for query in to_run {
                _ = to_answer.send(run(&mut client, &query));
            }
        };
        let thread = std::thread::Builder::new().name("hbsig-postgres".into());
        thread.spawn(serve).map_err(Failure::System)?;
        let session = Self { queries, answers, warned, process: Process::current() };
        session.answer(timeout).map(|_| session)
    }

    /// Runs statements. After a failure the session must be dropped: an answer may yet come.
    pub fn query(&self, statements: String, timeout: Duration) -> Result<Rows, Failure> {
        self.warned.store(false, SeqCst);
        self.queries.send(statements).map_err(|_| Failure::Broken)?;
        self.answer(timeout)
    }

    /// Whether the last query brought a warning, as far as this connection lets that be seen.
    pub fn was_warned(&self) -> bool {
        self.warned.load(SeqCst)
    }

    fn answer(&self, timeout: Duration) -> Result<Rows, Failure> {
        self.answers.recv_timeout(timeout).map_err(|error| match error {
            mpsc::RecvTimeoutError::Timeout => {
                Failure::timed_out(format!("timed out after {timeout:?} with no answer"))
            }
            mpsc::RecvTimeoutError::Disconnected => Failure::Broken,
        })?
    }
}

/// The simple protocol takes one round trip and leaves nothing prepared on the server, so a pooler
/// may give each transaction another connection.
fn run(client: &mut Client, query: &str) -> Result<Rows, Failure> {
    let row = |message| if let SimpleQueryMessage::Row(row) = message { Some(row) } else { None };
    Ok(client.simple_query(query).map_err(Failure::Client)?.into_iter().filter_map(row).collect())
}

/// The client panics if its runtime cannot have the few descriptors that it needs.
fn check_descriptors() -> Result<(), Failure> {
    (0..3).map(|_| io::pipe()).collect::<io::Result<Vec<_>>>().map(drop).map_err(Failure::System)
}
