//! The table `hbsig_state_v1`, and the statements on the rows of one key.
//!
//! Each deposit is a row, and they are used in order. What a row records beside its three columns
//! is in its name, `public key ‖ TAG ‖ number ‖ first index ‖ stamp`, so that no role needs the
//! right to alter the table. Only hex, numbers and a name that the server quoted enter a statement.
//!
//! The stamp says where the row was last written. A promotion changes the timeline, and loading a
//! dump gives the row another `xmin` than the transaction that it names.

use std::ops::Range;

use hbs_libpq::Row;
use sha2::{Digest, Sha256};

use super::database::{Failure, column};

const TAG: &[u8] = b"\0hbsig row\0\x02";
/// In version 1, this marked all but the first row, which was under the bare public key.
const TAG_1: &[u8] = b"\0hbsig top-up\0";
/// Version 1 put this into all three columns of a row that had gone backward.
const WIPED: u64 = i64::MAX as u64;

/// The parts of a stamp, of 8, 4, 1 and 4 bytes.
const CLUSTER: &str = "(SELECT int8send(system_identifier) FROM pg_control_system())";
const TRANSACTION: &str = "substr(int8send(txid_current()), 5)";
const STANDBYS: &str = "boolsend(current_setting('synchronous_standby_names') <> '')";
const TIMELINE: &str = "decode(left(pg_walfile_name(pg_current_wal_lsn()), 8), 'hex')";

const COLUMNS: &str = "encode(public_key, 'hex') AS name, last_start, next_index, end_index";

/// The tables of our name, in any schema. A search path could give two roles two tables.
pub(super) const FIND: &str = "SELECT format('%I.%I', nspname, relname) AS name
    FROM pg_catalog.pg_class JOIN pg_catalog.pg_namespace ON relnamespace = pg_namespace.oid
    WHERE relname = 'hbsig_state_v1' AND relkind = 'r' AND relpersistence <> 't'";

pub(super) fn create() -> String {
    format!(
        "DO $$ BEGIN IF NOT EXISTS ({FIND}) THEN
             CREATE TABLE hbsig_state_v1 (
                 public_key bytea PRIMARY KEY,
                 last_start bigint NOT NULL,
                 next_index bigint NOT NULL,
                 end_index  bigint NOT NULL,
                 CHECK (0 <= last_start AND last_start <= next_index AND next_index <= end_index)
             );
         END IF; END $$"
    )
}

/// One row.
#[derive(Clone)]
pub(super) struct Deposit {
    name: Vec<u8>,
    pub number: u64,
    /// All the indices that it was given. The first row of version 1 did not record its start.
    pub given: Range<u64>,
    /// The latest reservation. The unused indices follow it.
    pub reserved: Range<u64>,
    pub is_version_1: bool,
    pub is_wiped: bool,
}

impl Deposit {
    pub fn unused(&self) -> Range<u64> {
        self.reserved.end..self.given.end
    }

    /// Gives up the unused indices below `next`.
    pub fn skip_to(&mut self, next: u64) {
        let next = next.clamp(self.reserved.end, self.given.end);
        self.reserved = next..next;
    }
}

/// The rows of one key.
pub(super) struct KeyRows<'a> {
    /// The table's qualified name.
    pub table: String,
    pub public_key: &'a [u8],
}

impl KeyRows<'_> {
    /// The advisory lock under which they change.
    pub fn lock(&self) -> i64 {
        i64::from_be_bytes(Sha256::digest(self.public_key).as_chunks().0[0]) >> 1
    }

    fn under(&self, tag: &[u8]) -> String {
        let [low, high] =
            [0, 0xff].map(|byte| bytea(&[self.public_key, tag, &[byte; 16]].concat()));
        format!("public_key BETWEEN {low} AND {high}")
    }

    fn all(&self) -> String {
        format!(
            "({} OR {} OR public_key = {})",
            self.under(TAG),
            self.under(TAG_1),
            bytea(self.public_key)
        )
    }

    /// The bytes of a name before its stamp.
    fn head(&self) -> usize {
        self.public_key.len() + TAG.len() + 16
    }

    /// The name of a row that is written now.
    fn name(&self, number: u64, first: u64) -> String {
        stamped(&bytea(
            &[self.public_key, TAG, &number.to_be_bytes(), &first.to_be_bytes()].concat(),
        ))
    }

    /// Whether a row is where it was written. A server that only reads has no timeline to ask.
    fn is_current(&self) -> String {
        let at = self.head() + 1;
        format!(
            "CASE WHEN substr(public_key, {at}, 12) <> {CLUSTER} || xidsend(xmin) THEN false
                 WHEN pg_is_in_recovery() THEN true
                 ELSE substr(public_key, {at} + 13) = {TIMELINE}
                     OR substr(public_key, {at} + 12, 1) = boolsend(true) AND coalesce(
                         nullif(current_setting('hbsig.synchronous_failover', true), '')::bool, false)
             END"
        )
    }

    /// Selects what a server must have for a commit to outlast a power cut.
    pub fn durability(&self) -> String {
        format!(
            "SELECT current_setting('fsync')::bool AS syncs, relpersistence = 'p' AS is_logged
             FROM pg_catalog.pg_class WHERE oid = convert_from({}, pg_client_encoding())::regclass",
            bytea(self.table.as_bytes())
        )
    }

    pub fn select(&self) -> String {
        let (table, all, is_current) = (&self.table, self.all(), self.is_current());
        format!("SELECT {COLUMNS}, {is_current} AS is_current FROM {table} WHERE {all}")
    }

    /// Takes from the first row that has indices, and stamps all that do. Every right-hand side
    /// sees the row as it was, so `last_start` is the old `next_index`.
    pub fn reserve(&self, count: u64) -> String {
        let (table, count) = (&self.table, bigint(count));
        format!(
            "WITH open AS (
                 SELECT public_key AS name, {} AS is_current FROM {table}
                 WHERE {} AND next_index < end_index ORDER BY public_key
             )
             UPDATE {table} SET public_key = {}, last_start = next_index,
                 next_index = next_index + CASE public_key WHEN (SELECT name FROM open ORDER BY name LIMIT 1)
                     THEN LEAST({count}, end_index - next_index) ELSE 0 END
             WHERE public_key IN (SELECT name FROM open) AND (SELECT bool_and(is_current) FROM open)
                 AND (SELECT syncs AND is_logged FROM ({}) AS server)
             RETURNING {COLUMNS}",
            self.is_current(),
            self.under(TAG),
            stamped(&format!("substr(public_key, 1, {})", self.head())),
            self.durability()
        )
    }

    /// Adds a row after `known`, unless another has been added since those were read.
    pub fn insert(&self, known: &[Deposit], range: &Range<u64>) -> String {
        let (table, start, end) = (&self.table, bigint(range.start), bigint(range.end));
        format!(
            "INSERT INTO {table} SELECT {}, {start}, {start}, {end}
             WHERE (SELECT count(*) FROM {table} WHERE {}) = {}
             RETURNING 1",
            self.name(known.last().map_or(0, |last| last.number + 1), start),
            self.all(),
            known.len()
        )
    }

    /// Writes `row` under a new stamp, unless the table's has changed since it was read with this
    /// `next_index`. Only a claim or a migration may stamp a row that is not current.
    pub fn rewrite(&self, row: &Deposit, next_index: u64, is_claim: bool) -> String {
        let Range { start, end: next } = row.reserved;
        format!(
            "UPDATE {} SET public_key = {}, last_start = {start}, next_index = {next}, end_index = {}
             WHERE public_key = {} AND next_index = {} AND ({is_claim} OR {})
             RETURNING 1",
            self.table,
            self.name(row.number, row.given.start),
            row.given.end,
            bytea(&row.name),
            if row.is_wiped { WIPED } else { next_index },
            self.is_current()
        )
    }

    /// Spoils the stamps, by writing the rows without them.
    pub fn retire(&self) -> String {
        format!("UPDATE {} SET last_start = last_start WHERE {}", self.table, self.under(TAG))
    }

    /// Reads a row that `select` or `reserve` returned.
    pub fn parse(&self, row: &Row) -> Result<Deposit, Failure> {
        let name = hex::decode(column::<String>(row, "name")?).unwrap_or_default();
        let (start, next): (u64, u64) = (column(row, "last_start")?, column(row, "next_index")?);
        let (end, rest) = (
            column::<u64>(row, "end_index")?,
            name.get(self.public_key.len()..).unwrap_or_default(),
        );
        let numbers = rest.strip_prefix(TAG).or(rest.strip_prefix(TAG_1)).unwrap_or_default();
        let (number, first) = match numbers.as_chunks().0 {
            &[number, first, ..] => (u64::from_be_bytes(number), u64::from_be_bytes(first)),
            _ => (0, start.min(end.saturating_sub(1))),
        };
        let (is_version_1, is_wiped) = (!rest.starts_with(TAG), start == WIPED);
        let (given, reserved) = if is_wiped { (0..0, 0..0) } else { (first..end, start..next) };
        Ok(Deposit { name, number, given, reserved, is_version_1, is_wiped })
    }
}

fn stamped(head: &str) -> String {
    format!("{head} || {CLUSTER} || {TRANSACTION} || {STANDBYS} || {TIMELINE}")
}

fn bytea(bytes: &[u8]) -> String {
    format!("decode('{}', 'hex')", hex::encode(bytes))
}

fn bigint(number: u64) -> u64 {
    number.min(i64::MAX as u64)
}
