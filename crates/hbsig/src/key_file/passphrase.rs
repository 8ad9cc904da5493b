//! Writing a key file again under another passphrase.

use subtle::ConstantTimeEq;

use super::KeyFile;
use crate::disk::{Draft, Role};
use crate::error::{About, Error};
use crate::format::{self, Kind, Opened, SecretRecord};

impl KeyFile {
    /// Encrypts the file with `passphrase`, or with `None` leaves it unencrypted.
    ///
    /// The new file is stored whole before it takes the place of the old, so after a failure or a
    /// crash the key opens with one of the two passphrases. Its state, share, cache and chain stay
    /// valid, and signers that run meanwhile are not disturbed. It is PEM, keeps its owner, and is
    /// readable by nobody else.
    ///
    /// Spares, backups and other hard links keep the old passphrase. A file that also holds a
    /// certificate or another key is refused, since those would be lost; plain text around the key
    /// is dropped.
    pub fn change_passphrase(&mut self, passphrase: Option<&[u8]>) -> Result<(), Error> {
        self.write_again(passphrase).about(&self.path)?;
        self.key.settings.set_passphrase(passphrase);
        Ok(())
    }

    fn write_again(&self, passphrase: Option<&[u8]>) -> Result<(), Error> {
        if self.is_piped {
            return Err(Error::refused("only a key in an ordinary file can be written again"));
        }
        if passphrase.is_some_and(<[u8]>::is_empty) {
            return Err(Error::refused("the passphrase is empty"));
        }
        // A prompt may have waited long enough for another key to take this name.
        let present = Opened::open(&self.path)?;
        if format::is_bundle(present.head()) {
            let cause = "this holds more than the key, and the rest would be lost; separate them";
            return Err(Error::refused(cause));
        }
        let found: Option<SecretRecord> =
            format::decode_secret(present.head(), self.key.settings.chosen_passphrase()).ok();
        // Its outcome is no secret, but the comparison of two secrets must not stop early.
        let is_ours = |found: SecretRecord| {
            found.share == self.key.share && bool::from(found.bytes.ct_eq(self.key.as_bytes()))
        };
        if !found.is_some_and(is_ours) {
            return Err(Error::refused(
                "the file has changed since it was read, and is left alone",
            ));
        }
        if passphrase.is_none() && !format::identify(present.head()).is_some_and(Kind::is_encrypted)
        {
            return Ok(());
        }
        let old = self.key.settings.chosen_passphrase();
        let pem = format::encrypt_again(present.head(), old, passphrase)?;
        // A rename needs a temporary name, under which a kill would leave a plain key.
        let first = if passphrase.is_some() { pem.as_bytes() } else { present.head() };
        let draft = Draft::with(&self.path, Role::Secret, first)?;
        draft.take_owner_of(&present.file)?;
        // Not every file system of Windows replaces a file that is open.
        let old_contents = present.close();
        match passphrase {
            Some(_) => draft.replace(),
            None => draft.replace_and_overwrite(&old_contents, pem.as_bytes()),
        }
    }
}
