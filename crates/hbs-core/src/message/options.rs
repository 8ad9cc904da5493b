//! Contexts, pre-hashing and randomness (FIPS 205, section 10).

use super::prehash::PreHash;
use super::source::Message;
use crate::error::Error;

/// How to sign or verify. The default is a pure, hedged signature with no context.
///
/// A context or a pre-hash needs a set with the framing of FIPS 205. Any other set refuses them.
///
/// ```
/// let options = hbs_core::Options::new().context(b"firmware").deterministic();
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    context: Option<&'a [u8]>,
    form: Form,
    pub(crate) randomness: Randomness<'a>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Form {
    #[default]
    Pure,
    Prehashed(PreHash),
    Unframed,
}

#[derive(Clone, Copy, Default)]
pub(crate) enum Randomness<'a> {
    #[default]
    System,
    None,
    Given(&'a [u8]),
}

impl core::fmt::Debug for Randomness<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str(if matches!(self, Self::None) { "deterministic" } else { "hedged" })
    }
}

impl<'a> Options<'a> {
    /// The default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Binds the signature to at most 255 bytes that the verifier must give too.
    #[must_use]
    pub const fn context(self, context: &'a [u8]) -> Self {
        Self { context: Some(context), ..self }
    }

    /// Says that the message is a digest made with `hash`, as in HashSLH-DSA. The set keeps its
    /// strength only if the digest has at least twice the bytes of its hash values.
    #[must_use]
    pub const fn prehashed(self, hash: PreHash) -> Self {
        Self { form: Form::Prehashed(hash), ..self }
    }

    /// Signs without randomness, so that a message always gets the same signature. Hedged signing
    /// stands up better to faults and side channels. XMSS and HBSS are always deterministic.
    #[must_use]
    pub const fn deterministic(self) -> Self {
        Self { randomness: Randomness::None, ..self }
    }

    /// Hedges with these bytes, `opt_rand` in FIPS 205, which are half as long as a public key.
    #[must_use]
    pub const fn randomness(self, opt_rand: &'a [u8]) -> Self {
        Self { randomness: Randomness::Given(opt_rand), ..self }
    }

    /// Signs the message as it is, with no framing: the internal interface of FIPS 205, section 9.
    /// That is for known-answer tests, and a key must not sign both with it and without.
    #[must_use]
    pub const fn unframed(self) -> Self {
        Self { form: Form::Unframed, ..self }
    }

    /// The hash that `prehashed` was given.
    pub const fn prehash(&self) -> Option<PreHash> {
        if let Form::Prehashed(hash) = self.form { Some(hash) } else { None }
    }

    /// Refuses what a set cannot honour, if it has the `framing` of FIPS 205 or if it has not.
    #[inline]
    pub fn check(&self, framing: bool) -> Result<(), Error> {
        match self.context {
            Some(_) if !framing || self.form == Form::Unframed => {
                Err(Error::Unsupported("a context"))
            }
            Some(context) if context.len() > 255 => Err(Error::ContextTooLong),
            _ if !framing && self.prehash().is_some() => Err(Error::Unsupported("a pre-hash")),
            _ => Ok(()),
        }
    }

    /// Refuses what a deterministic scheme without framing cannot honour.
    pub fn check_bare(&self) -> Result<(), Error> {
        match self.randomness {
            Randomness::Given(_) => Err(Error::Unsupported("randomness")),
            _ => self.check(false),
        }
    }

    /// Calls `then` on the message as the scheme signs it. If the set has framing, that is M′ of FIPS
    /// 205, algorithms 22 to 25.
    #[inline(always)]
    pub(crate) fn with_frame<T>(
        &self,
        framing: bool,
        message: &mut dyn Message,
        then: impl FnOnce(&mut dyn Message) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.check(framing)?;
        let (mut identified, mut framed);
        let mut message: &mut dyn Message = message;
        if let Form::Prehashed(hash) = self.form {
            identified = Identified { hash, digest: message };
            message = &mut identified;
        }
        if framing && self.form != Form::Unframed {
            let context = self.context.unwrap_or_default();
            let header = [u8::from(self.form != Form::Pure), context.len() as u8];
            framed = Framed { header, context, message };
            message = &mut framed;
        }
        then(message)
    }
}

struct Framed<'a> {
    header: [u8; 2],
    context: &'a [u8],
    message: &'a mut dyn Message,
}

impl Message for Framed<'_> {
    fn feed(&mut self, sink: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
        sink(&self.header);
        sink(self.context);
        self.message.feed(sink)
    }

    fn is_frozen(&self) -> bool {
        self.message.is_frozen()
    }
}

/// The identifier of a hash, and then a digest, which must be of its length.
struct Identified<'a> {
    hash: PreHash,
    digest: &'a mut dyn Message,
}

impl Message for Identified<'_> {
    fn feed(&mut self, sink: &mut dyn FnMut(&[u8])) -> Result<(), Error> {
        sink(&self.hash.der());
        let mut len = 0usize;
        self.digest.feed(&mut |piece| {
            len = len.saturating_add(piece.len());
            sink(piece);
        })?;
        Error::check_length("digest", self.hash.digest_bytes(), len)
    }

    fn is_frozen(&self) -> bool {
        self.digest.is_frozen()
    }
}
