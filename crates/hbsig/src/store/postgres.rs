//! The state in PostgreSQL, for replicas that share one key.

use std::ops::Range;

use postgres::{Client, Row, types::ToSql};

use super::{Store, Unused};
use crate::Error;

/// The lock keeps two first users from racing to make the table.
const CREATE_TABLE: &str = "
    SELECT pg_advisory_xact_lock(hashtext('hbsig_state_v1'));
    CREATE TABLE IF NOT EXISTS hbsig_state_v1 (
        public_key bytea PRIMARY KEY,
        last_start bigint NOT NULL,
        next_index bigint NOT NULL,
        end_index  bigint NOT NULL,
        CHECK (0 <= last_start AND last_start <= next_index AND next_index <= end_index)
    )";

/// Each statement that writes turns on synchronous commit for itself, if the session has it off. A
/// stronger setting stays.
macro_rules! durably {
    ($statement:literal) => {
        concat!(
            $statement,
            ", CASE current_setting('synchronous_commit') WHEN 'off' \
               THEN set_config('synchronous_commit', 'on', true) END"
        )
    };
}

const INSERT: &str = durably!(
    "INSERT INTO hbsig_state_v1 VALUES ($1, $2, $2, $3) ON CONFLICT DO NOTHING RETURNING 1"
);

/// Every right-hand side sees the row as it was, so `last_start` is the old `next_index`.
const RESERVE: &str = durably!(
    "UPDATE hbsig_state_v1
     SET last_start = next_index, next_index = next_index + LEAST($2, end_index - next_index)
     WHERE public_key = $1 RETURNING last_start, next_index"
);

const REMAINING: &str = "SELECT end_index - next_index FROM hbsig_state_v1 WHERE public_key = $1";

type Connect = Box<dyn FnMut() -> Result<Client, postgres::Error> + Send>;

/// One row of the table `hbsig_state_v1` for each key. A reservation is one statement, and is
/// committed synchronously.
///
/// The server must run with `fsync` on. **Fail-over to a replica that lags, or restoring a backup,
/// repeats indices**: use synchronous replication, or none.
///
/// ```no_run
/// use hbsig::store::{PostgresStore, client};
/// use hbsig::{SecretKey, Settings};
///
/// let mut key = SecretKey::generate(&"XMSS-SHA2_16_256".parse()?, &Settings::new())?;
/// let mut store = PostgresStore::new(|| client::Client::connect("host=db", client::NoTls));
/// store.deposit(key.take_indices()?)?;
/// // Each other replica decodes `key.to_pem()`, and makes a store without depositing.
/// let signer = key.into_signer_with(store)?;
/// # Ok::<(), hbsig::Error>(())
/// ```
pub struct PostgresStore {
    connect: Connect,
    client: Option<Client>,
}

impl PostgresStore {
    /// `connect` is called at the first use, and again after any failure. The client that it gives
    /// must not be inside a transaction.
    pub fn new(connect: impl FnMut() -> Result<Client, postgres::Error> + Send + 'static) -> Self {
        Self { connect: Box::new(connect), client: None }
    }

    /// Makes the key's row, and the table if need be. A key that has a row is refused.
    pub fn deposit(&mut self, unused: Unused) -> Result<(), Error> {
        let [start, end] = [unused.range.start, unused.range.end].map(signed);
        self.with_client(|client| client.batch_execute(CREATE_TABLE))?;
        match self.row(INSERT, &[&unused.public_key, &start, &end])? {
            Some(_) => Ok(()),
            None => Err(Error::refused("the database holds a state for this key already")),
        }
    }

    fn with_client<T>(
        &mut self,
        query: impl FnOnce(&mut Client) -> Result<T, postgres::Error>,
    ) -> Result<T, hbs_core::Error> {
        let failed = |error: postgres::Error| {
            let detail = std::error::Error::source(&error).map(|source| format!(": {source}"));
            hbs_core::Error::Store(
                format!("PostgreSQL: {error}{}", detail.unwrap_or_default()).into(),
            )
        };
        let mut client = self.client.take().map_or_else(&mut self.connect, Ok).map_err(failed)?;
        let result = query(&mut client).map_err(failed)?;
        self.client = Some(client);
        Ok(result)
    }

    /// Reads to the end of the reply, which follows the commit.
    fn row(
        &mut self,
        statement: &str,
        values: &[&(dyn ToSql + Sync)],
    ) -> Result<Option<Row>, hbs_core::Error> {
        self.with_client(|client| client.query_opt(statement, values))
    }
}

fn signed(number: u64) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

fn column(row: Option<&Row>, column: usize) -> Result<u64, hbs_core::Error> {
    let cause = "the database has no valid state for this key, and a state is never started again; \
                 connect to the database that last signed, or make a new key";
    let number = row.and_then(|row| row.try_get::<_, i64>(column).ok()?.try_into().ok());
    number.ok_or_else(|| hbs_core::Error::Store(cause.into()))
}

impl Store for PostgresStore {
    fn reserve(&mut self, public_key: &[u8], count: u64) -> Result<Range<u64>, hbs_core::Error> {
        let row = self.row(RESERVE, &[&public_key, &signed(count)])?;
        Ok(column(row.as_ref(), 0)?..column(row.as_ref(), 1)?)
    }

    fn remaining(&mut self, public_key: &[u8]) -> Result<u64, hbs_core::Error> {
        column(self.row(REMAINING, &[&public_key])?.as_ref(), 0)
    }
}

impl std::fmt::Debug for PostgresStore {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PostgresStore").finish_non_exhaustive()
    }
}
