//! `sign`.

mod files;
mod list;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Error, Result, ensure};
use hbs_core::internal::locked;
use hbsig::store::Usage;
use hbsig::{ErrorKind, Message, Options, SecretKey, Settings, Signer};
use serde_json::{Value, json};

use crate::args::Sign;
use crate::frame::Frame;
use crate::input::check_standard_once;
use crate::machine::{check_randomness, compute};
use crate::output::{note, print_json, show};
use crate::passphrase::{KEY_VARIABLE, key_in_variable, open_key};
use crate::paths::{descriptor, is_standard};
use crate::progress::{self, Task};
use crate::report::name_in_json;
use crate::sink::Destinations;
use crate::status::{Status, describe};

pub fn run(args: &Sign, settings: Settings) -> Result<Status> {
    ensure!(
        args.out.is_none() || args.list.is_some() || args.files.len() <= 1,
        "--out takes the signature of one file only"
    );
    let inputs = args.files.iter().chain(&args.key).chain(&args.passphrase.passphrase_file);
    check_standard_once(inputs.map(PathBuf::as_path))?;
    if args.json {
        let outputs = args.out.as_ref().map_or(&args.files[..], std::slice::from_ref);
        let is_shared = outputs.iter().any(|path| is_standard(path) || descriptor(path) == Some(1));
        ensure!(!is_shared, "--json takes standard output, so the signature needs --out FILE");
        check_randomness()?;
    }
    let compute = compute(args.machine.threads);
    let settings = args.journal.apply(settings.compute(compute));
    let run = Run::load(args, progress::shown(settings.clone(), Task::Building))?;

    let outcome = match (&args.list, &run.frame.digest) {
        (Some(path), _) => list::sign(&run, path, settings).map(|()| Status::Done),
        (_, Some(digest)) => run.sign_digest(digest).map(|()| Status::Done),
        _ => files::sign(&run, compute),
    };
    // What was signed before a failure has spent its index too.
    let records = std::mem::take(&mut *locked(&run.records));
    let printed = if args.json { print_json(&records.into()) } else { Ok(()) };
    match outcome.and_then(|status| printed.map(|()| status)) {
        Ok(status) => finish(run.signer, run.usage, &run.key).map(|()| status),
        // The store would only fail again, perhaps after another long wait.
        Err(error) if matches!(kind(&error), Some(ErrorKind::Store | ErrorKind::RolledBack)) => {
            Err(error)
        }
        Err(error) if kind(&error) == Some(ErrorKind::Exhausted) => {
            let way_on = if run.usage.is_some() {
                "go on with a spare or a new key"
            } else {
                "deposit more"
            };
            anyhow::bail!("{}; {way_on}", describe(&error))
        }
        Err(error) => {
            _ = run.signer.finish();
            Err(error)
        }
    }
}

/// A key that is ready to sign, with options that it has been checked to take.
struct Run<'a> {
    args: &'a Sign,
    signer: Signer,
    frame: Frame,
    /// What errors call the key.
    key: String,
    /// The key's file and those beside it.
    key_files: Vec<PathBuf>,
    /// The state of the key's file, before the run.
    usage: Option<Usage>,
    /// For `--json`: each signature that has reached its place.
    records: Mutex<Vec<Value>>,
}

impl<'a> Run<'a> {
    fn load(args: &'a Sign, settings: Settings) -> Result<Self> {
        let key = args.key.as_deref().map_or(KEY_VARIABLE.into(), show);
        let frame_for = |secret: &SecretKey| {
            let set = secret.set();
            ensure!(set.has_bare_forms() || !args.bare, "--bare: {set} is not one LMS tree");
            ensure!(set.is_stateful() || args.reserve.is_none(), "--reserve: {set} has no indices");
            let frame = Frame::new(&args.framing, set, &key)?;
            if secret.lacks_cache() {
                note(format_args!(
                    "{key} has no valid cache beside it, so its tree is built again first, which \
                     takes as long as making the key"
                ));
            }
            Ok(frame)
        };
        let records = Mutex::default();
        let Some(path) = &args.key else {
            let variable = args.key_env.as_ref().expect("clap requires one");
            let secret = key_in_variable(variable, &args.passphrase, settings)?;
            let (frame, signer) = (frame_for(&secret)?, secret.into_signer()?);
            return Ok(Self {
                args,
                signer,
                frame,
                key,
                key_files: Vec::new(),
                usage: None,
                records,
            });
        };
        let file = open_key(path, &args.passphrase, settings)?;
        let (frame, key_files) = (frame_for(file.secret_key())?, file.paths());
        #[cfg(feature = "postgres")]
        if let Some(variable) = &args.database.database_env {
            let signer = file.into_signer_with(crate::database::store(variable)?)?;
            return Ok(Self { args, signer, frame, key, key_files, usage: None, records });
        }
        let usage = file.usage()?;
        Ok(Self { args, signer: file.into_signer()?, frame, key, key_files, usage, records })
    }

    /// The files, other than messages, that the arguments have the run read or change.
    fn own_files(&self) -> Vec<PathBuf> {
        let named = self.args.key.iter().chain(&self.args.passphrase.passphrase_file).cloned();
        named.chain(self.signer.journal().into_iter().flat_map(hbsig::files::of_journal)).collect()
    }

    /// The rules for a run that reads these messages.
    fn destinations<'m>(&self, messages: impl IntoIterator<Item = &'m Path>) -> Destinations {
        let own = self.own_files();
        let inputs =
            own.iter().map(PathBuf::as_path).chain(messages.into_iter().map(|path| path as _));
        Destinations::new(self.signer.set(), inputs)
    }

    fn options(&self) -> Options<'_> {
        let options = self.frame.options();
        if self.args.deterministic { options.deterministic() } else { options }
    }

    /// Signs the contents of `file`, or their digest if there is a pre-hash.
    fn sign(&self, file: &Path, contents: impl Message) -> Result<Vec<u8>, hbsig::Error> {
        let (name, options) = (file.to_string_lossy(), self.options());
        let signature = match self.frame.prehash {
            Some(hash) => self.signer.sign_named(&name, &hbsig::prehash(hash, contents)?, &options),
            None => self.signer.sign_named(&name, contents, &options),
        }?;
        let bare = self.args.bare.then(|| self.signer.set().to_bare(&signature)).flatten();
        Ok(bare.map(<[u8]>::to_vec).unwrap_or(signature))
    }

    fn sign_digest(&self, digest: &[u8]) -> Result<()> {
        let out = self.args.out.as_deref().context("--digest needs --out, for the signature")?;
        let destinations = self.destinations([]);
        let sink = destinations.open(out)?;
        let signature = self.signer.sign(digest, &self.options()).context(self.key.clone())?;
        destinations.finish(sink, out, &signature)?;
        self.record(None, out, self.signer.set().index_of(&signature));
        Ok(())
    }

    fn record(&self, file: Option<&Path>, out: &Path, index: Option<u64>) {
        if self.args.json {
            let (file, signature) = (file.map(name_in_json), name_in_json(out));
            locked(&self.records)
                .push(json!({ "file": file, "signature": signature, "index": index }));
        }
    }
}

/// Returns the unused reserve, and warns of a key that is nearly spent.
fn finish(signer: Signer, usage: Option<Usage>, key: &str) -> Result<()> {
    let warn = |text: String| note(format_args!("warning: {key}: {text}"));
    let left = signer.remaining().ok().flatten();
    let lost = match signer.finish() {
        Err(error) if matches!(error.kind(), ErrorKind::RolledBack | ErrorKind::State) => {
            return Err(error).context(key.to_owned());
        }
        // The signatures are good, and the next run will meet this fault before it spends anything.
        Err(error) => {
            warn(describe(&error.into()));
            return Ok(());
        }
        Ok(lost) => lost,
    };
    if lost > 0 {
        warn(format!("{lost} reserved indices could not be returned, and are lost"));
    }
    let few = usage.map_or(0, |usage| (usage.used + usage.remaining) / 10).max(10);
    if let Some(left) = left.map(|left| left.saturating_sub(lost)).filter(|&left| left <= few) {
        warn(format!("only {left} signatures remain"));
    }
    Ok(())
}

fn kind(error: &Error) -> Option<ErrorKind> {
    error.downcast_ref().map(hbsig::Error::kind)
}
