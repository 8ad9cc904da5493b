//! Transactions that outlast a crash and a fail-over.

use std::time::Duration;
use std::{fmt, io};

use hbs_core::internal::Process;
use hbs_libpq::{Connection, Row};

use super::connection::ConnectionString;

/// Why the database gave no answer that can be used.
#[derive(Debug)]
pub(super) enum Failure {
    /// The server said that it undid the transaction, with this SQLSTATE.
    Aborted(String, String),
    /// Whatever was under way may or may not have happened.
    Other(String),
    System(io::Error),
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Aborted(_, message) | Self::Other(message) => write!(f, "PostgreSQL: {message}"),
            Self::System(error) => write!(f, "PostgreSQL: waiting for an answer: {error}"),
        }
    }
}

impl std::error::Error for Failure {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        if let Self::System(error) = self { Some(error) } else { None }
    }
}

impl From<Failure> for crate::Error {
    fn from(failure: Failure) -> Self {
        hbs_core::Error::Store(failure.into()).into()
    }
}

/// Column `name` of a row.
pub(super) fn column<T: std::str::FromStr>(row: &Row, name: &str) -> Result<T, Failure> {
    let value = row.get(name).and_then(|text| text.parse().ok());
    value.ok_or_else(|| Failure::Other(format!("the server's answer has no {name}")))
}

pub(super) struct Database {
    pub string: ConnectionString,
    /// The connection, and the process that made it.
    open: Option<(Connection, Process)>,
    pub timeout: Duration,
}

impl Database {
    pub fn new(string: ConnectionString) -> Self {
        Self { timeout: string.timeout(), string, open: None }
    }

    /// Runs statements, on a new connection if the last one failed. They take one round trip and
    /// leave nothing prepared, so a pooler may give each transaction another connection.
    pub fn query(&mut self, statements: &str) -> Result<Vec<Row>, Failure> {
        self.forget_parents_connection();
        let mut connection = match self.open.take() {
            Some((connection, _)) => connection,
            None => Connection::open(&self.string.text())
                .map_err(|error| self.explain(error, self.string.stricter))?,
        };
        let rows = connection
            .query(statements, self.timeout)
            .map_err(|error| self.explain(error, None))?;
        self.open = Some((connection, Process::current()));
        Ok(rows)
    }

    /// Runs `statements` under an advisory lock, and returns their rows once the commit is on the
    /// disk of the server and of its synchronous standbys.
    ///
    /// No default of the server, role or session counts. Stricter isolation would fail the second
    /// of two reservations, where this makes it wait. `local` and `remote_write` return before a
    /// standby has flushed, so they are raised too.
    pub fn commit(&mut self, lock: i64, statements: &str) -> Result<Vec<Row>, Failure> {
        let lock_timeout = self.timeout.as_millis().clamp(1, i32::MAX as u128);
        let rows = self.query(&format!(
            "BEGIN ISOLATION LEVEL READ COMMITTED;
             SET LOCAL client_min_messages = warning;
             SET LOCAL lock_timeout = {lock_timeout};
             SELECT pg_advisory_xact_lock({lock}),
                 CASE WHEN current_setting('synchronous_commit') <> 'remote_apply'
                 THEN set_config('synchronous_commit', 'on', true) END;
             {statements};
             COMMIT"
        ))?;
        // If its wait for a standby is cancelled, a commit succeeds with nothing but a warning.
        if self.open.as_ref().is_some_and(|(connection, _)| connection.was_warned()) {
            return Err(Failure::Other(
                "the synchronous standby did not confirm the commit".into(),
            ));
        }
        Ok(rows.into_iter().skip(1).collect())
    }

    fn explain(&self, error: hbs_libpq::Error, note: Option<&str>) -> Failure {
        use hbs_libpq::Error::{Client, Server, System};
        match error {
            // Errors of class 08 are about the connection, and may come from a pooler.
            Server { severity, code, message }
                if severity == "ERROR" && !code.starts_with("08") =>
            {
                Failure::Aborted(code, self.string.conceal(&message))
            }
            Server { message, .. } | Client(message) => {
                let note = note.map(|note| format!(" ({note})")).unwrap_or_default();
                Failure::Other(self.string.conceal(&message) + &note)
            }
            System(error) => Failure::System(error),
        }
    }

    /// A forked child shares the socket, so closing the connection would end its parent's too.
    fn forget_parents_connection(&mut self) {
        std::mem::forget(self.open.take_if(|(_, process)| process.check().is_err()));
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.forget_parents_connection();
    }
}
