//! The kinds of file that hold a key or belong to one.

use std::fmt;

pub(crate) const TABLE_MAGIC: &[u8] = b"HBSIG TABLE\0";
/// The start of a chain, with its version.
pub(crate) const CHAIN_HEADER: &[u8] = b"HBSIG CHAIN\0\x01";

/// A kind of document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A SubjectPublicKeyInfo.
    Public,
    /// An X.509 certificate.
    Certificate,
    /// A secret key in PKCS #8.
    Secret,
    /// The same under a passphrase.
    Encrypted,
    /// A public key that no standard has a form for.
    OwnPublic,
    /// Such a secret key.
    OwnSecret,
    /// The same under a passphrase.
    OwnEncrypted,
    /// The public key of HBSS, where that is a table.
    Table,
    /// `X.chain`.
    Chain,
    /// `X.key.state`.
    State,
    /// `X.key.cache`.
    Cache,
    /// A public key that tells its set, with nothing around it.
    RawPublic,
}

impl Kind {
    /// Whether it holds a secret key.
    pub fn is_secret(self) -> bool {
        matches!(self, Self::Secret | Self::Encrypted | Self::OwnSecret | Self::OwnEncrypted)
    }

    /// Whether it holds a secret key under a passphrase.
    pub fn is_encrypted(self) -> bool {
        matches!(self, Self::Encrypted | Self::OwnEncrypted)
    }

    pub(super) fn is_public(self) -> bool {
        matches!(
            self,
            Self::Table | Self::Public | Self::Certificate | Self::OwnPublic | Self::RawPublic
        )
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Certificate => "a certificate",
            Self::Chain => "a key's chain",
            Self::State => "a key's signing state",
            Self::Cache => "a key's cache",
            kind if kind.is_secret() => "a secret key",
            _ => "a public key",
        })
    }
}
