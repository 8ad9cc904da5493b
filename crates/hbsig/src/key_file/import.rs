//! Taking over the LMS or HSS key of another tool.

use std::path::Path;

use super::{KeyFile, NewFiles, kept};
use crate::disk::{self, step, with_suffix};
use crate::error::{About, Error};
use crate::format::{self, Encoding, Opened};
use crate::public::PublicKey;
use crate::secret::SecretKey;
use crate::set::Set;
use crate::settings::Settings;

/// A key that [`KeyFile::import`] has taken over.
#[derive(Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The new key, which needs a [claim](KeyFile::claim).
    pub key: KeyFile,
    /// Whose file it was.
    pub tool: &'static str,
    /// What that tool's file cannot tell.
    pub warning: Option<&'static str>,
}

impl KeyFile {
    /// Takes over an LMS or HSS secret key of hash-sigs, wolfSSL, wolfBoot, pyhsslms, spsdk, Bouncy
    /// Castle or Botan, as `<stem>.key`. `deployed` is the public key that verifiers have.
    ///
    /// The source is renamed to `<source>.retired`, out of its tool's reach. The new key starts past
    /// every one-time key that the file says is used, and keeps any limit that it has. After a
    /// failure no file has changed.
    pub fn import(
        source: impl AsRef<Path>,
        deployed: &PublicKey,
        stem: impl AsRef<Path>,
        settings: &Settings,
    ) -> Result<Imported, Error> {
        let (source, deployed) = (source.as_ref(), deployed.encode(Encoding::Raw)?);
        let opened = Opened::open(source)?;
        let read = format::decode_foreign(opened.head(), &deployed, settings.chosen_passphrase());
        let (tool, foreign) = read.about(source)?;
        let refusal = |cause: String| Err(Error::Refused(cause)).about(source);
        let set = foreign.set().map(|name| name.parse::<Set>()).transpose().about(source)?;
        let end = foreign.unused.end.min(set.as_ref().and_then(Set::capacity).unwrap_or(u64::MAX));
        let Some(set) = set.filter(|_| foreign.unused.start < end) else {
            return refusal(format!("this key of {tool} is spent"));
        };
        let metadata = opened.file.metadata().about(source)?;
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::nlink(&metadata) > 1 {
            return refusal(
                "this file has other hard links, by which its tool could still sign".into(),
            );
        }
        if !metadata.is_file() {
            return refusal(
                "the source must be an ordinary file, so that it can be retired".into(),
            );
        }
        let real = source.canonicalize().about(source)?;
        let retired = with_suffix(&real, ".retired");
        disk::check_free(&retired)?;
        let files = NewFiles::start(stem.as_ref())?;

        // A tall tree takes minutes, so all but its root is compared first.
        let derive = || SecretKey::from_seed(&set, &foreign.seed, settings);
        let key = foreign.fits(&deployed).then(derive).transpose()?;
        let Some(key) = key.filter(|key| key.inner.public_key().is_ok_and(|own| own == deployed))
        else {
            let excuse = foreign.excuse.map(|excuse| format!(", {excuse}")).unwrap_or_default();
            return refusal(format!(
                "this key of {tool} is not the one of that public key{excuse}"
            ));
        };

        let rename = |from, to| {
            step(|| std::fs::rename(from, to)).and_then(|()| disk::sync_folder(disk::folder(to)))
        };
        let take_over = || {
            rename(&real, &retired).about(source)?;
            if Opened::open(&retired)?.head() != opened.head() {
                return Err(Error::refused("the file has changed meanwhile; stop its tool"))
                    .about(source);
            }
            Self::write(files, key, foreign.unused.start..end).map(kept)
        };
        let key = disk::uninterrupted(|| take_over().inspect_err(|_| _ = rename(&retired, &real)))?;
        Ok(Imported { key, tool, warning: foreign.warning })
    }
}
