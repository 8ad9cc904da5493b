//! The state in PostgreSQL, for replicas that share one key.

mod connection;
mod database;
mod table;

use std::ops::Range;
use std::time::Duration;

use hbs_core::Error as SchemeError;
use hbs_core::state::Store;

use self::connection::ConnectionString;
use self::database::{Database, Failure, column};
use self::table::{Deposit, KeyRows};
use super::{Unused, Witness};
use crate::error::Error;

/// The SQLSTATE of a table that does not exist.
const UNDEFINED_TABLE: &str = "42P01";

/// The unused indices of any number of keys, in the table `hbsig_state_v1`.
///
/// A reservation is one round trip, and returns only when it is on the disk of the server and of
/// its synchronous standbys. It works behind a pooler, and under any default isolation level. After
/// a replica has been promoted or a dump loaded, a key gets no index until it is
/// [claimed](Self::claim).
///
/// Its calls block, as signing does, so async code makes them in `spawn_blocking`. The example
/// `service` does that with tokio.
///
/// ```no_run
/// use hbsig::store::PostgresStore;
/// use hbsig::{KeyFile, Settings};
///
/// let mut store = PostgresStore::open("host=db user=signer")?;
/// let key = KeyFile::open("root.key", &Settings::new())?;
/// key.deposit(1000, &mut store)?;
/// // Each replica needs the secret key alone, and makes a store without depositing.
/// let signer = key.into_secret_key().into_signer_with(store)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct PostgresStore {
    database: Database,
    /// The table's qualified name, once it has been found.
    table: Option<String>,
    /// The number of the row that the last reservation came from.
    deposit_number: u64,
}

impl PostgresStore {
    /// Takes a connection string of libpq, and connects at the first use and after any failure.
    ///
    /// With no `sslmode`, a server on another machine must be verified by TLS, as it must with
    /// `sslmode=require`. No error shows a password.
    pub fn open(connection: &str) -> Result<Self, Error> {
        let database = Database::new(ConnectionString::parse(connection)?);
        Ok(Self { database, table: None, deposit_number: 0 })
    }

    /// How long to wait for each host and for each answer, in the place of `connect_timeout`, whose
    /// default is 15 seconds. libpq gives a host whole seconds, and at least two.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        let seconds = timeout.as_secs().clamp(2, i32::MAX as u64);
        self.database.string.set("connect_timeout", &seconds.to_string());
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
        let (public_key, range) = (unused.public_key.clone(), unused.range());
        loop {
            let (key, known) = match self.deposits_or_new_table(&public_key) {
                Ok(found) => found,
                Err(cause) => return Err(unused.put_back(cause)),
            };
            let given = Vec::from_iter(known.iter().map(|row| row.given.clone()));
            if given.iter().any(|given| overlap(given, &range)) {
                unused.origin.iter().for_each(|origin| origin.retire(&public_key, &given));
                return Err(Error::RolledBack(
                    "the database has had these indices of this key already, so their source has \
                     gone backward, and is refused until it is claimed"
                        .into(),
                ));
            }
            match self.database.commit(key.lock(), &key.insert(&known, &range)) {
                // Another deposit came first.
                Ok(rows) if rows.is_empty() => {}
                Ok(_) => return Ok(()),
                Err(failure @ Failure::Aborted(..)) => return Err(unused.put_back(failure.into())),
                Err(failure) => return Err(unused.lose(failure.into())),
            }
        }
    }

    /// Lets a key go on after a promotion or a restore, and says how many indices it has left.
    ///
    /// **`from` is the index after the last one that has signed,** or 0 if the database has lost no
    /// change. Every index below it is given up, and so are the deposits before the one that has it.
    pub fn claim(&mut self, public_key: &[u8], from: u64) -> Result<u64, Error> {
        self.claim_past(public_key, from, None)
    }

    pub(crate) fn claim_past(
        &mut self,
        public_key: &[u8],
        from: u64,
        witness: Option<&Witness>,
    ) -> Result<u64, Error> {
        loop {
            let key = self.rows_of(public_key)?.ok_or_else(no_state)?;
            let (before, _) = self.read(&key)?;
            let mut rows = before.clone();
            let highest = rows.iter().map(|row| row.given.end).max().ok_or_else(no_state)?;
            let reached =
                rows.iter().rposition(|row| (row.given.start..=row.given.end).contains(&from));
            if reached.is_none() && (1..highest).contains(&from) {
                return Err(Error::refused(format!(
                    "index {from} is in no deposit that the database remembers. If signers had \
                     reached it, those that it does remember are spent: claim from {highest}. If \
                     it has lost no change, claim from 0"
                )));
            }
            for (i, row) in rows.iter_mut().enumerate() {
                let seen = witness
                    .map(|witness| witness.reached(row.number, row.given.clone()))
                    .transpose()?;
                let is_passed = from > 0 && Some(i) < reached;
                row.skip_to(if is_passed {
                    u64::MAX
                } else {
                    from.max(seen.flatten().unwrap_or(0))
                });
            }
            if self.adopt(&key, &before, &mut rows)? {
                return Ok(remaining(&rows));
            }
        }
    }

    /// Fails where a deposit would for want of a server, a right or a standby. It adds no row.
    pub(crate) fn rehearse(&mut self, public_key: &[u8], range: &Range<u64>) -> Result<(), Error> {
        let (key, known) = self.deposits_or_new_table(public_key)?;
        // The row is undone but the transaction is committed, so that it waits for the standbys.
        let write = format!("SAVEPOINT trial; {}; ROLLBACK TO trial", key.insert(&known, range));
        Ok(self.database.commit(key.lock(), &write).map(drop)?)
    }

    /// The statements for a key, or `None` if there is no table.
    fn rows_of<'a>(&mut self, public_key: &'a [u8]) -> Result<Option<KeyRows<'a>>, Error> {
        if self.table.is_none() {
            let found = self.database.query(table::FIND)?;
            let mut names =
                found.iter().map(|row| column(row, "name")).collect::<Result<Vec<String>, _>>()?;
            if names.len() > 1 {
                return Err(Error::State(format!(
                    "the database has several tables of indices, {names:?}, which may hold the same \
                     ones; move their rows into one, drop the others, and claim each key"
                )));
            }
            self.table = names.pop();
        }
        Ok(self.table.clone().map(|table| KeyRows { table, public_key }))
    }

    /// The rows of a key in order, and whether all that have indices are current.
    fn read(&mut self, key: &KeyRows<'_>) -> Result<(Vec<Deposit>, bool), Error> {
        let answer = match self.database.query(&format!("{}; {}", key.durability(), key.select())) {
            Err(Failure::Aborted(code, _)) if code == UNDEFINED_TABLE => {
                self.table = None;
                return Err(no_state());
            }
            other => other?,
        };
        let (server, rows) = answer.split_first().ok_or_else(no_state)?;
        for (name, fault) in
            [("syncs", "the server runs with fsync off"), ("is_logged", "the table is unlogged")]
        {
            if column::<char>(server, name)? != 't' {
                return Err(Error::State(format!(
                    "{fault}, so it could forget an index, and gives none"
                )));
            }
        }
        let (mut deposits, mut is_current) = (Vec::new(), true);
        for row in rows {
            let deposit = key.parse(row)?;
            is_current &= column::<char>(row, "is_current")? == 't'
                || !deposit.is_version_1 && deposit.unused().is_empty();
            deposits.push(deposit);
        }
        deposits.sort_by_key(|row| row.number);
        Ok((deposits, is_current))
    }

    /// The rows of a key that may give indices. Those of version 1 are migrated first.
    fn deposits(&mut self, key: &KeyRows<'_>) -> Result<Vec<Deposit>, Error> {
        loop {
            match self.read(key)? {
                (rows, true) => return Ok(rows),
                (rows, _) if rows.iter().all(|row| row.is_version_1 && !row.is_wiped) => {
                    self.adopt(key, &rows, &mut rows.clone())?;
                }
                _ => {
                    return Err(Error::RolledBack(
                        "the database may have gone backward: it was promoted or restored, or a \
                         signer saw it repeat an index. Go on with `hbsig claim --key X.key \
                         --database-env VARIABLE --from INDEX`, where INDEX follows the last that \
                         has signed"
                            .into(),
                    ));
                }
            }
        }
    }

    /// Stamps `rows` in the place of `before`, and says whether nobody had changed those meanwhile.
    fn adopt(
        &mut self,
        key: &KeyRows<'_>,
        before: &[Deposit],
        rows: &mut [Deposit],
    ) -> Result<bool, Error> {
        // A dump that was loaded beside the rows has doubled them, and the further one counts.
        for later in 1..rows.len() {
            let (earlier, [row, ..]) = rows.split_at_mut(later) else { continue };
            for twin in earlier.iter_mut().filter(|twin| overlap(&twin.given, &before[later].given))
            {
                twin.skip_to(before[later].reserved.end);
                row.skip_to(u64::MAX);
            }
            row.number = row.number.max(earlier[later - 1].number + 1);
        }
        let writes =
            rows.iter().zip(before).map(|(row, old)| key.rewrite(row, old.reserved.end, true));
        let written = self.database.commit(key.lock(), &Vec::from_iter(writes).join(";"))?;
        Ok(written.len() == rows.len())
    }

    /// Even `IF NOT EXISTS` needs the right to make tables, so it runs only if there is none.
    fn deposits_or_new_table<'a>(
        &mut self,
        public_key: &'a [u8],
    ) -> Result<(KeyRows<'a>, Vec<Deposit>), Error> {
        if self.rows_of(public_key)?.is_none() {
            self.database.commit(i64::from_be_bytes(*b"hbsig\0\0\0"), &table::create())?;
        }
        let key = self.rows_of(public_key)?.ok_or_else(no_state)?;
        self.deposits(&key).map(|rows| (key, rows))
    }

    /// The rows of a key that must have some.
    fn state<'a>(&mut self, public_key: &'a [u8]) -> Result<(KeyRows<'a>, Vec<Deposit>), Error> {
        let key = self.rows_of(public_key)?.ok_or_else(no_state)?;
        let rows = Some(self.deposits(&key)?).filter(|rows| !rows.is_empty());
        Ok((key, rows.ok_or_else(no_state)?))
    }

    fn take(&mut self, public_key: &[u8], count: u64) -> Result<Range<u64>, Error> {
        let key = self.rows_of(public_key)?.ok_or_else(no_state)?;
        loop {
            let rows = match self.database.commit(key.lock(), &key.reserve(count.max(1))) {
                Err(Failure::Aborted(code, _)) if code == UNDEFINED_TABLE => Vec::new(),
                other => other?,
            };
            let rows = rows.iter().map(|row| key.parse(row)).collect::<Result<Vec<_>, _>>()?;
            if let Some(row) = rows.into_iter().find(|row| !row.reserved.is_empty()) {
                self.deposit_number = row.number;
                return Ok(row.reserved);
            }
            // This finds out why, and migrates if that is the reason.
            if remaining(&self.state(public_key)?.1) == 0 {
                return Ok(0..0);
            }
        }
    }

    fn give_back(&mut self, public_key: &[u8], unused: Range<u64>) -> Result<bool, Error> {
        let (key, rows) = self.state(public_key)?;
        let row = rows.into_iter().find(|row| row.number == self.deposit_number);
        let mut row =
            row.filter(|row| row.reserved.end >= unused.end).ok_or(SchemeError::RolledBack)?;
        // Once a row is used up, signers move on to the next, and would take a return for a rollback.
        let is_latest = row.reserved.end == unused.end && row.reserved.start <= unused.start;
        if unused.is_empty() || !is_latest || row.unused().is_empty() {
            return Ok(unused.is_empty());
        }
        row.reserved.end = unused.start;
        Ok(!self.database.commit(key.lock(), &key.rewrite(&row, unused.end, false))?.is_empty())
    }
}

fn overlap(a: &Range<u64>, b: &Range<u64>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

fn remaining(rows: &[Deposit]) -> u64 {
    rows.iter().map(|row| row.unused().end - row.unused().start).sum()
}

fn no_state() -> Error {
    let cause = "the database has no valid state for this key, and a state is never started \
                 again; connect to the database that last signed, or deposit indices";
    Error::State(cause.into())
}

impl Store for PostgresStore {
    fn reserve(&mut self, public_key: &[u8], count: u64) -> Result<Range<u64>, SchemeError> {
        self.take(public_key, count).map_err(Error::of_store)
    }

    fn remaining(&mut self, public_key: &[u8]) -> Result<u64, SchemeError> {
        Ok(remaining(&self.state(public_key).map_err(Error::of_store)?.1))
    }

    fn retire(&mut self, public_key: &[u8]) -> Result<(), SchemeError> {
        let mut retire = || {
            let key = self.rows_of(public_key)?.ok_or_else(no_state)?;
            Ok(self.database.commit(key.lock(), &key.retire()).map(drop)?)
        };
        retire().map_err(Error::of_store)
    }

    fn take_back(&mut self, public_key: &[u8], unused: Range<u64>) -> Result<bool, SchemeError> {
        self.give_back(public_key, unused).map_err(Error::of_store)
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
