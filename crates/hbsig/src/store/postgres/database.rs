//! Transactions that outlast a crash and a fail-over.

use std::time::{Duration, Instant};

use super::session::{Connect, Failure, Rows, Session, column};

pub(super) struct Database {
    connect: Connect,
    /// Whether the connections tell of the server's warnings.
    hears_warnings: bool,
    session: Option<Session>,
    pub timeout: Duration,
}

impl Database {
    pub fn new(connect: Connect, hears_warnings: bool) -> Self {
        Self { connect, hears_warnings, session: None, timeout: Duration::from_secs(15) }
    }

    /// Runs statements, on a new connection if the last one failed.
    pub fn query(&mut self, statements: String) -> Result<Rows, Failure> {
        self.forget_parents_session();
        let start = || Session::start(self.connect.clone(), self.timeout);
        let session = self.session.take().map_or_else(start, Ok)?;
        let rows = session.query(statements, self.timeout)?;
        self.session = Some(session);
        Ok(rows)
    }

    /// Runs `statements`, and returns their rows once the commit is on the disk of the server and
    /// of its synchronous standbys. `touch` is a statement that writes and changes nothing.
    pub fn commit(&mut self, statements: &str, touch: &str) -> Result<Rows, Failure> {
        let (standbys, rows) = self.commit_once(statements)?;
        if !self.hears_warnings && standbys > 0 {
            // The commit stands, so a failure here must not pass for one that undid it.
            let checked = self.await_standbys(standbys, touch);
            checked.map_err(
                |failure| if failure.is_abort() { Failure::NotReplicated } else { failure },
            )?;
        }
        Ok(rows)
    }

    /// Also returns how many standbys the server waits for.
    fn commit_once(&mut self, statements: &str) -> Result<(u64, Rows), Failure> {
        let mut rows = self.query(format!("{}; {statements}; COMMIT", self.begin()))?;
        // If its wait for a standby is cancelled, a commit succeeds with nothing but a warning.
        if self.session.as_ref().is_some_and(Session::was_warned) {
            return Err(Failure::NotReplicated);
        }
        let names: String = column(rows.first().ok_or(Failure::Broken)?, "standbys")?;
        Ok((standbys_needed(&names), rows.split_off(1)))
    }

    /// Starts a transaction whose safety depends on no default of the server, role or session.
    ///
    /// Stricter isolation would fail the second of two reservations, where this makes it wait.
    /// `local` and `remote_write` return before a standby has flushed, so they are raised too.
    fn begin(&self) -> String {
        let lock_timeout = self.timeout.as_millis().clamp(1, i32::MAX as u128);
        format!(
            "BEGIN ISOLATION LEVEL READ COMMITTED;
             SET LOCAL client_min_messages = warning;
             SET LOCAL lock_timeout = {lock_timeout};
             SELECT current_setting('synchronous_standby_names') AS standbys,
                 CASE WHEN current_setting('synchronous_commit') <> 'remote_apply'
                 THEN set_config('synchronous_commit', 'on', true) END"
        )
    }

    /// Where a cancelled wait cannot be heard of, asks the server how far its standbys have come.
    ///
    /// A role that may not see that sees only how many are connected. It then commits once more:
    /// a standby that confirms the later commit has the earlier one too.
    fn await_standbys(&mut self, needed: u64, touch: &str) -> Result<(), Failure> {
        let (start, mut goal) = (Instant::now(), "pg_current_wal_flush_lsn()".to_owned());
        while start.elapsed() < self.timeout {
            let rows = self.query(format!(
                "SELECT {goal} AS goal,
                     count(*) FILTER (WHERE sync_state IN ('sync', 'quorum') AND flush_lsn >= {goal})
                         AS arrived,
                     count(*) FILTER (WHERE state IS NULL) AS hidden
                 FROM pg_stat_replication"
            ))?;
            let row = rows.first().ok_or(Failure::Broken)?;
            if column::<u64>(row, "arrived")? >= needed {
                return Ok(());
            } else if column::<u64>(row, "hidden")? >= needed {
                return self.commit_once(touch).map(drop);
            }
            let position: postgres::types::PgLsn = column(row, "goal")?;
            goal = format!("'{position}'::pg_lsn");
            std::thread::sleep(start.elapsed().min(Duration::from_millis(100)) / 2);
        }
        Err(Failure::NotReplicated)
    }

    /// Dropping the channels of a thread that a fork left behind could wait for that thread.
    fn forget_parents_session(&mut self) {
        std::mem::forget(self.session.take_if(|session| session.process.check().is_err()));
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.forget_parents_session();
    }
}

/// Reads `synchronous_standby_names`: `[FIRST | ANY] number (names)`, or bare names for one.
fn standbys_needed(names: &str) -> u64 {
    let number = names.split_once('(').and_then(|(head, _)| head.split_whitespace().last());
    number.and_then(|number| number.parse().ok()).unwrap_or((!names.trim().is_empty()).into())
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_forms_of_the_setting() {
        let forms = ["", "*", "a, b", "2 (a, b)", "FIRST 3(a, b, c)", "any 2 (*)", "\"a(1)\""];
        assert_eq!(forms.map(super::standbys_needed), [0, 1, 1, 2, 3, 2, 1]);
    }
}
