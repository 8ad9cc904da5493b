//! Signing many messages with one key.

use std::sync::{Mutex, OnceLock};

use hbs_core::internal::{Counter, locked, on_pool};
use hbs_core::{Error as SchemeError, Message, Options};

use super::Signer;
use crate::error::Error;
use crate::scheme::AnyStore;

/// How much of a message is read before the next one may take its index. Hashing this much is
/// quicker than the rest of a signature.
const READ_IN_TURN: usize = 64 << 10;

impl Signer {
    /// Signs the messages, on every core with the feature `parallel`, and answers for each in order.
    ///
    /// A stateful key reserves the indices of the whole batch with one call of its store, and XMSS
    /// gives them to the messages in order. What a failure leaves unused stays with the signer, for
    /// its next signature or for [`finish`](Self::finish). An index can be out of order, or too old
    /// for the store to take back, only if reading its message fails after the first 64 KiB.
    ///
    /// A message that cannot be read fails alone. After a failure of the key, its store or its
    /// journal, the messages that have not begun get [`Error::Skipped`].
    ///
    /// ```
    /// use hbsig::{Options, SecretKey, Settings};
    ///
    /// let key = SecretKey::generate(&"SLH-DSA-SHA2-128f".parse()?, &Settings::new())?;
    /// let signatures = key.into_signer()?.sign_batch(["one", "two"], &Options::new());
    /// assert!(signatures.iter().all(Result::is_ok));
    /// # Ok::<(), hbsig::Error>(())
    /// ```
    pub fn sign_batch<M: Message + Send>(
        &self,
        messages: impl IntoIterator<Item = M>,
        options: &Options<'_>,
    ) -> Vec<Result<Vec<u8>, Error>> {
        let mut messages = Vec::from_iter(messages);
        let answers = Vec::from_iter(messages.iter().map(|_| OnceLock::new()));
        let shortfall = self.reserve_for(messages.len(), options);
        if let Some((count, error)) = shortfall {
            messages.truncate(count);
            _ = answers[count].set(Err(error));
        }

        let has_order = self.set.is_stateful() && !self.set.is_few_time();
        let (queue, fault) = (Mutex::new(messages.into_iter().zip(&answers)), OnceLock::new());
        on_pool(self.batch_compute, answers.len(), &|| {
            while let mut turn = locked(&queue)
                && fault.get().is_none()
                && let Some((mut message, answer)) = turn.next()
            {
                let signed = if has_order {
                    self.sign_to_vec(None, &mut InTurn { message, turn: Some(turn) }, options)
                } else {
                    drop(turn);
                    self.sign_to_vec(None, &mut message, options)
                };
                if let Some(error) = signed.as_ref().err().filter(|error| ends_batch(error)) {
                    _ = fault.set(error.kind());
                }
                _ = answer.set(signed);
            }
        });

        let last = answers.iter().rev().find_map(|answer| answer.get()?.as_ref().err());
        let kind = fault.into_inner().or(last.map(Error::kind));
        let skipped = || Err(Error::Skipped { kind: kind.expect("only a failure skips messages") });
        answers.into_iter().map(|answer| answer.into_inner().unwrap_or_else(skipped)).collect()
    }

    /// Has the counter hold `count` indices. If it cannot, says how many it holds, and why no more.
    fn reserve_for(&self, count: usize, options: &Options<'_>) -> Option<(usize, Error)> {
        // Options that every message will be refused for must not cost indices.
        if count == 0 || options.check_bare().is_err() {
            return None;
        }
        let shortfall = self.with_counter(|counter| hold(counter, count));
        shortfall.map_or_else(|error| Some((0, error)), Option::flatten)
    }
}

fn hold(counter: &mut Counter<AnyStore>, count: usize) -> Option<(usize, Error)> {
    let (block, mut held) = (counter.block, Vec::new());
    let outcome = (1..=count as u64).rev().try_for_each(|wanted| {
        counter.block = block.max(wanted);
        counter.take().map(|index| held.push(index))
    });
    counter.block = block;
    let shortfall = outcome.err().map(|error| (held.len(), error.into()));
    // The counter hands out first what came back last.
    held.into_iter().rev().for_each(|index| counter.give_back(index));
    shortfall
}

/// Whether later messages would fail too, perhaps each after a long wait or at the cost of an index.
fn ends_batch(error: &Error) -> bool {
    use SchemeError::{Exhausted, RolledBack, Store};
    match error {
        Error::Scheme(error) => matches!(error, Exhausted | RolledBack | Store(_)),
        Error::Refused(_) => false,
        _ => true,
    }
}

/// A message that keeps the later ones waiting until it has its index and has proved readable.
/// XMSS takes the index before it reads.
struct InTurn<M, Turn> {
    message: M,
    turn: Option<Turn>,
}

impl<M: Message, Turn> Message for InTurn<M, Turn> {
    fn feed(&mut self, sink: &mut dyn FnMut(&[u8])) -> Result<(), SchemeError> {
        let mut read = 0usize;
        self.message.feed(&mut |piece| {
            read = read.saturating_add(piece.len());
            self.turn.take_if(|_| read > READ_IN_TURN);
            sink(piece);
        })?;
        self.turn = None;
        Ok(())
    }
}
