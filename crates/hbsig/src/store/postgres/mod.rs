//! The state in PostgreSQL, for replicas that share one key.

mod database;
mod session;
mod table;

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, TryLockError};
use std::time::Duration;

use hbs_core::Error as SchemeError;
use hbs_core::state::Store;
use postgres::error::{Severity, SqlState};
use postgres::tls::{MakeTlsConnect, TlsConnect};
use postgres::{Client, Config, Socket};

use self::database::Database;
use self::session::Failure;
use self::table::{Deposit, KeyRows};
use super::unused::Unused;
use crate::error::Error;

/// The unused indices of any number of keys, in the table `hbsig_state_v1`.
///
/// A reservation is one round trip, and returns only when it is on the disk of the server and of
/// its synchronous standbys. It works behind a pooler, and under any default isolation level. The
/// server must run with `fsync` on. **Fail-over to a replica that lags, or restoring a backup,
/// repeats indices**: use synchronous replication, or none.
///
/// The connection lives on a thread of its own, so a store can be made, used and dropped anywhere.
/// Its calls block, as signing does, so async code makes them in `spawn_blocking`. The example
/// `service` does that with tokio.
///
/// ```no_run
/// use hbsig::store::{PostgresStore, client};
/// use hbsig::{KeyFile, Settings};
///
/// let mut store = PostgresStore::with_config("host=db".parse()?, client::NoTls);
/// let key = KeyFile::open("root.key", &Settings::new())?;
/// key.deposit(1000, &mut store)?;
/// // Each replica needs the secret key alone, and makes a store without depositing.
/// let signer = key.into_secret_key().into_signer_with(store)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct PostgresStore {
    database: Database,
    /// The number of the row that the last reservation came from.
    deposit_number: u64,
}

impl PostgresStore {
    /// Connects with `config` at the first use, and again after any failure.
    ///
    /// The store takes over the `notice_callback`, because a warning is the only sign that the
    /// server has given up waiting for a standby.
    pub fn with_config<T>(config: Config, tls: T) -> Self
    where
        T: MakeTlsConnect<Socket> + Clone + Send + Sync + 'static,
        T::TlsConnect: Send,
        T::Stream: Send,
        <T::TlsConnect as TlsConnect<Socket>>::Future: Send,
    {
        let connect = move |warned: Arc<AtomicBool>| {
            let mut config = config.clone();
            config.notice_callback(move |notice| {
                warned.fetch_or(notice.parsed_severity() == Some(Severity::Warning), SeqCst);
            });
            config.connect(tls.clone()).map_err(Failure::Client)
        };
        Self { database: Database::new(Arc::new(connect), true), deposit_number: 0 }
    }

    /// Calls `connect`, on another thread, at the first use and again after any failure. The client
    /// that it gives must not be inside a transaction.
    ///
    /// With a synchronous standby, prefer [`with_config`](Self::with_config). Such a client keeps
    /// the server's warnings to itself, so each commit is followed by a look at
    /// `pg_stat_replication`. A role without `pg_read_all_stats` commits a second time instead,
    /// which does not help if the waits of both commits are cancelled.
    pub fn new(connect: impl FnMut() -> Result<Client, postgres::Error> + Send + 'static) -> Self {
        let connect = Mutex::new(connect);
        let connect = move |_| match connect.try_lock() {
            Ok(mut connect) => connect().map_err(Failure::Client),
            Err(TryLockError::WouldBlock) => {
                Err(Failure::timed_out("an attempt to connect that timed out has not ended yet"))
            }
            Err(TryLockError::Poisoned(_)) => Err(Failure::Broken),
        };
        Self { database: Database::new(Arc::new(connect), false), deposit_number: 0 }
    }

    /// How long to wait for a connection, and for each answer. The default is 15 seconds.
    ///
    /// A connection that times out is left to its thread, and the next call makes a new one. Set
    /// `connect_timeout` and `keepalives_idle` for the client too, so that such threads end soon.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.database.timeout = timeout;
        self
    }

    /// Stores indices of a key, and makes the table if need be. A key that has some already is
    /// topped up; indices that the database has had before are refused.
    ///
    /// After a failure the indices go back to where they came from, unless the error is
    /// [`Error::IndicesLost`]. [`KeyFile::deposit`](crate::KeyFile::deposit) is safer still: it
    /// tries the database before it takes them.
    pub fn deposit(&mut self, unused: Unused) -> Result<(), Error> {
        let (key, range) = (KeyRows(&unused.public_key), unused.range());
        loop {
            let known = match self.deposits_or_new_table(key) {
                Ok(known) => known,
                Err(cause) => return Err(unused.put_back(cause.into())),
            };
            if known.iter().any(|row| row.had.start < range.end && range.start < row.had.end) {
                unused.origin.iter().for_each(|origin| origin.retire(key.0));
                return Err(Error::refused(
                    "the database has had these indices of this key already, so their source has \
                     gone backward and must not be used again",
                ));
            }
            match self.database.commit(&key.insert(&known, &range), &key.touch()) {
                Ok(rows) if rows.len() == 2 => return Ok(()),
                // Another deposit came first.
                Ok(_) => {}
                Err(failure) if failure.is_abort() => {
                    return Err(unused.put_back(SchemeError::from(failure).into()));
                }
                Err(failure) => return Err(unused.lose(SchemeError::from(failure).into())),
            }
        }
    }

    /// Fails where a deposit would for want of a server, a right or a standby. It adds no row.
    pub(crate) fn rehearse(&mut self, public_key: &[u8], range: &Range<u64>) -> Result<(), Error> {
        let key = KeyRows(public_key);
        let known = self.deposits_or_new_table(key)?;
        // The row is undone but the transaction is committed, so that it waits for the standbys.
        let write = format!("SAVEPOINT trial; {}; ROLLBACK TO trial", key.insert(&known, range));
        self.database.commit(&write, &write).map_err(SchemeError::from)?;
        Ok(())
    }

    /// The rows of a key, in order, or `None` if there is no table.
    fn deposits(&mut self, key: KeyRows<'_>) -> Result<Option<Vec<Deposit>>, SchemeError> {
        let rows = match self.database.query(key.select()) {
            Err(failure) if failure.code() == Some(&SqlState::UNDEFINED_TABLE) => return Ok(None),
            other => other?,
        };
        let deposits = rows.iter().map(|row| key.parse(row)).collect::<Result<Vec<_>, _>>()?;
        if deposits.iter().any(Deposit::is_retired) {
            return Err(SchemeError::RolledBack);
        }
        Ok(Some(deposits))
    }

    /// Even `IF NOT EXISTS` needs the right to make tables, so it runs only if there is none.
    fn deposits_or_new_table(&mut self, key: KeyRows<'_>) -> Result<Vec<Deposit>, SchemeError> {
        match self.deposits(key)? {
            Some(deposits) => Ok(deposits),
            None => Ok(self.database.query(table::create()).map(|_| Vec::new())?),
        }
    }

    /// The rows of a key that must have some.
    fn state(&mut self, key: KeyRows<'_>) -> Result<Vec<Deposit>, SchemeError> {
        let cause = "the database has no valid state for this key, and a state is never started \
                     again; connect to the database that last signed, or deposit indices";
        let deposits = self.deposits(key)?.filter(|deposits| !deposits.is_empty());
        deposits.ok_or_else(|| Error::State(cause.into()).of_store())
    }
}

impl Store for PostgresStore {
    fn reserve(&mut self, public_key: &[u8], count: u64) -> Result<Range<u64>, SchemeError> {
        let key = KeyRows(public_key);
        let rows = match self.database.commit(&key.reserve(count), &key.touch()) {
            Err(failure) if failure.code() == Some(&SqlState::UNDEFINED_TABLE) => Vec::new(),
            other => other?,
        };
        let Some(row) = rows.first() else { return self.state(key).map(|_| 0..0) };
        let deposit = key.parse(row)?;
        self.deposit_number = deposit.number;
        Ok(deposit.reserved)
    }

    fn remaining(&mut self, public_key: &[u8]) -> Result<u64, SchemeError> {
        let deposits = self.state(KeyRows(public_key))?;
        Ok(deposits.iter().map(|row| row.unused.end.saturating_sub(row.unused.start)).sum())
    }

    fn retire(&mut self, public_key: &[u8]) -> Result<(), SchemeError> {
        let key = KeyRows(public_key);
        Ok(self.database.commit(&key.retire(), &key.touch()).map(drop)?)
    }

    fn take_back(&mut self, public_key: &[u8], unused: Range<u64>) -> Result<bool, SchemeError> {
        let (key, number) = (KeyRows(public_key), self.deposit_number());
        let deposits = self.state(key)?;
        match deposits.iter().find(|row| row.number == number) {
            Some(row) if row.unused.start < unused.end => Err(SchemeError::RolledBack),
            None => Err(SchemeError::RolledBack),
            Some(_) if unused.is_empty() => Ok(true),
            Some(row) => {
                Ok(!self.database.commit(&row.take_back(&unused), &key.touch())?.is_empty())
            }
        }
    }

    fn deposit_number(&self) -> u64 {
        self.deposit_number
    }
}

impl std::fmt::Debug for PostgresStore {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PostgresStore").finish_non_exhaustive()
    }
}
