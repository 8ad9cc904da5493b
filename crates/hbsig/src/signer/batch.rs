//! Signing many messages with one key.

use std::sync::{Mutex, OnceLock};

use hbs_core::internal::{Begun, Counter, locked, on_pool};
use hbs_core::{Error as SchemeError, Message, Options};

use super::Signer;
use crate::error::Error;
use crate::scheme::{AnyStore, Written};

/// How much of a message is read before the next one may take its index. Hashing this much is
/// quicker than the rest of a signature.
const READ_IN_TURN: usize = 64 << 10;

type Answer = OnceLock<Result<Vec<u8>, Error>>;

impl Signer {
    /// Signs the messages, on every core with the feature `parallel`, and answers for each in order.
    ///
    /// A stateful key reserves the indices of the whole batch with one call of its store. LMS and
    /// XMSS give them to the messages in order, and fill the lanes across signatures. What a failure
    /// leaves unused stays with the signer, for its next signature or for [`finish`](Self::finish).
    /// An index can be out of order, or too old for the store to take back, only if reading its
    /// message fails after the first 64 KiB.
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
        // Asking for the threads starts them, which one message is not worth.
        let threads = if answers.len() > 1 { self.batch_compute.thread_count() } else { 1 };
        let share = answers.len().div_ceil(threads).min(Begun::BATCH);
        on_pool(self.batch_compute, answers.len(), &|| {
            let mut waiting = Vec::new();
            while let mut turn = locked(&queue)
                && fault.get().is_none()
                && let Some((message, answer)) = turn.next()
            {
                let mut message = InTurn { message, turn: has_order.then_some(turn) };
                let mut signature = vec![0; self.buffer_bytes];
                match self.sign_and_log(None, &mut message, options, &mut signature) {
                    Ok(Written { len, begun, .. }) => {
                        signature.truncate(len);
                        waiting.push((begun, signature, answer));
                    }
                    Err(error) => {
                        if ends_batch(&error) {
                            _ = fault.set(error.kind());
                        }
                        _ = answer.set(Err(error));
                    }
                }
                drop(message);
                if waiting.len() == share {
                    self.complete(&mut waiting);
                }
            }
            self.complete(&mut waiting);
        });

        let last = answers.iter().rev().find_map(|answer| answer.get()?.as_ref().err());
        let kind = fault.into_inner().or(last.map(Error::kind));
        let skipped = || Err(Error::Skipped { kind: kind.expect("only a failure skips messages") });
        answers.into_iter().map(|answer| answer.into_inner().unwrap_or_else(skipped)).collect()
    }

    /// Adds the one-time signatures, side by side, and answers.
    fn complete(&self, waiting: &mut Vec<(Option<Begun>, Vec<u8>, &Answer)>) {
        let begun =
            waiting.iter_mut().map(|(begun, bytes, _)| begun.take().zip(Some(&mut **bytes)));
        self.inner.spend(begun.flatten().collect());
        waiting.drain(..).for_each(|(_, signature, answer)| _ = answer.set(Ok(signature)));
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
