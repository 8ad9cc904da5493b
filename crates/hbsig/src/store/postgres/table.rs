//! The table `hbsig_state_v1`, and the statements on the rows of one key.
//!
//! Each deposit is a row, and they are used in order. The first is under the public key itself.
//! Each later one is under `public key ‖ TOP_UP ‖ number ‖ first index`, so topping up needs no
//! other table and no other right. Only hex and numbers are ever put into a statement.

use std::ops::Range;

use postgres::SimpleQueryRow;

use super::session::{Failure, column};

const TOP_UP: &[u8] = b"\0hbsig top-up\0";

/// All three numbers of a row have this value once its key has gone backward.
const RETIRED: u64 = i64::MAX as u64;

/// Keeps two deposits from racing to make the table, or the same row.
const LOCK: &str = "SELECT pg_advisory_xact_lock(hashtext('hbsig_state_v1'))";

const COLUMNS: &str = "encode(public_key, 'hex') AS name, last_start, next_index, end_index";

pub(super) fn create() -> String {
    format!(
        "{LOCK};
         CREATE TABLE IF NOT EXISTS hbsig_state_v1 (
             public_key bytea PRIMARY KEY,
             last_start bigint NOT NULL,
             next_index bigint NOT NULL,
             end_index  bigint NOT NULL,
             CHECK (0 <= last_start AND last_start <= next_index AND next_index <= end_index)
         )"
    )
}

/// One row.
pub(super) struct Deposit {
    name: Vec<u8>,
    pub number: u64,
    /// The indices that it is known to have had. The first row does not record where it began.
    pub had: Range<u64>,
    /// The latest reservation.
    pub reserved: Range<u64>,
    pub unused: Range<u64>,
}

impl Deposit {
    pub fn is_retired(&self) -> bool {
        self.reserved.start == RETIRED
    }

    /// Undoes the end of the latest reservation. Once a row is used up, signers move on to the
    /// next, and would take a return to this one for a rollback.
    pub fn take_back(&self, unused: &Range<u64>) -> String {
        let (start, end) = (bigint(unused.start), bigint(unused.end));
        format!(
            "UPDATE hbsig_state_v1 SET next_index = {start}
             WHERE public_key = {} AND last_start <= {start} AND {start} <= next_index
                 AND next_index = {end} AND next_index < end_index
             RETURNING 1",
            bytea(&self.name)
        )
    }
}

/// The rows of the key with these bytes.
#[derive(Clone, Copy)]
pub(super) struct KeyRows<'a>(pub &'a [u8]);

impl KeyRows<'_> {
    fn filter(self) -> String {
        let [low, high] = [0, 0xff].map(|byte| bytea(&[self.0, TOP_UP, &[byte; 16]].concat()));
        format!("(public_key = {} OR public_key BETWEEN {low} AND {high})", bytea(self.0))
    }

    pub fn select(self) -> String {
        format!("SELECT {COLUMNS} FROM hbsig_state_v1 WHERE {} ORDER BY public_key", self.filter())
    }

    /// Every right-hand side sees the row as it was, so `last_start` is the old `next_index`.
    pub fn reserve(self, count: u64) -> String {
        format!(
            "UPDATE hbsig_state_v1
             SET last_start = next_index,
                 next_index = next_index + LEAST({}, end_index - next_index)
             WHERE public_key = (
                 SELECT public_key FROM hbsig_state_v1 WHERE {} AND next_index < end_index
                 ORDER BY public_key LIMIT 1 FOR UPDATE
             )
             RETURNING {COLUMNS}",
            bigint(count),
            self.filter()
        )
    }

    /// Adds a row after `known`, unless another has been added since those were read. It returns
    /// one row for the lock, and a second if it inserted.
    pub fn insert(self, known: &[Deposit], range: &Range<u64>) -> String {
        let (start, end) = (bigint(range.start), bigint(range.end));
        let name = match known.last() {
            None => self.0.to_vec(),
            Some(last) => {
                [self.0, TOP_UP, &(last.number + 1).to_be_bytes(), &start.to_be_bytes()].concat()
            }
        };
        format!(
            "{LOCK};
             INSERT INTO hbsig_state_v1 SELECT {}, {start}, {start}, {end}
             WHERE (SELECT count(*) FROM hbsig_state_v1 WHERE {}) = {}
             RETURNING 1",
            bytea(&name),
            self.filter(),
            known.len()
        )
    }

    pub fn retire(self) -> String {
        format!(
            "UPDATE hbsig_state_v1
             SET last_start = {RETIRED}, next_index = {RETIRED}, end_index = {RETIRED} WHERE {}",
            self.filter()
        )
    }

    /// A write that changes nothing.
    pub fn touch(self) -> String {
        format!(
            "UPDATE hbsig_state_v1 SET last_start = last_start WHERE public_key = {}",
            bytea(self.0)
        )
    }

    /// Reads a row that `select` or `reserve` returned.
    pub fn parse(self, row: &SimpleQueryRow) -> Result<Deposit, Failure> {
        let name = hex::decode(column::<String>(row, "name")?).map_err(|_| Failure::Broken)?;
        let (last_start, next): (u64, u64) =
            (column(row, "last_start")?, column(row, "next_index")?);
        let end: u64 = column(row, "end_index")?;
        let (number, first) = match name.get(self.0.len() + TOP_UP.len()..).map(<[u8]>::as_chunks) {
            Some((&[number, first], [])) => (u64::from_be_bytes(number), u64::from_be_bytes(first)),
            None => (0, last_start.min(end.saturating_sub(1))),
            Some(_) => return Err(Failure::Broken),
        };
        Ok(Deposit { name, number, had: first..end, reserved: last_start..next, unused: next..end })
    }
}

fn bytea(bytes: &[u8]) -> String {
    format!("decode('{}', 'hex')", hex::encode(bytes))
}

fn bigint(number: u64) -> u64 {
    number.min(i64::MAX as u64)
}
