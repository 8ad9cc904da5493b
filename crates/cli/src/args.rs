//! The command line.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;

use bytesize::ByteSize;
use clap::{Args, Parser, Subcommand, ValueEnum};
use hbsig::Settings;

const EXAMPLES: &str = "\
Examples:
  hbsig keygen --out release                         write release.key and release.pub
  hbsig sign --key release.key app.tar               write app.tar.sig
  hbsig verify --pub release.pub app.tar
  hbsig sign -k release.key --list dist/SUMS dist    sign a whole folder
  hbsig verify -p release.pub --list dist/SUMS
  hbsig list ascon

Exit status: 0 done or valid, 1 a signature or listed file is not valid, 2 any other error.
The file name - stands for standard input or output.";

/// Hash-based post-quantum signatures
#[derive(Parser)]
#[command(name = "hbsig", version, after_help = EXAMPLES)]
pub struct Program {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub limits: Limits,
}

#[derive(Args)]
#[command(next_help_heading = "Limits on sets")]
pub struct Limits {
    /// Refuse an HBSS set that needs more memory
    #[arg(long, global = true, value_name = "SIZE", default_value = "1GiB")]
    pub max_memory: ByteSize,
    /// Refuse an HBSS set that needs more disk space
    #[arg(long, global = true, value_name = "SIZE", default_value = "4GiB")]
    pub max_disk: ByteSize,
    /// Accept a set that is too small to be secure
    #[arg(long, global = true)]
    pub allow_insecure: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// List the parameter sets
    #[command(after_help = "Example:\n  hbsig list 'xmss*_10_256'")]
    List(List),
    /// Make a key pair; never overwrites
    #[command(after_help = "Example:\n  hbsig keygen --set XMSS-SHA2_16_256 --out boot --encrypt")]
    Keygen(Keygen),
    /// Sign files, writing FILE.sig for each, or a list of their digests
    #[command(after_help = "Examples:\n  hbsig sign --key release.key --list dist/SUMS dist\n  \
                            tar c src | hbsig sign --key release.key - --out src.sig")]
    Sign(Sign),
    /// Verify files against FILE.sig, or against a signed list
    #[command(after_help = "Examples:\n  hbsig verify --pub old.pub --pub new.pub dist/*\n  \
                            hbsig verify --pub release.pub --list dist/SUMS")]
    Verify(Verify),
    /// Describe a key, certificate or signature, and say how many signatures are left
    #[command(after_help = "Example:\n  hbsig inspect boot.key --json")]
    Inspect(Inspect),
    /// Add, change or remove the passphrase of a secret key
    #[command(after_help = "Example:\n  hbsig passwd --key release.key --new-passphrase-env NEW")]
    Passwd(Passwd),
    /// Say where a stateful key goes on, after it was carried here, restored or made from a seed
    #[command(after_help = "Example:\n  hbsig claim --key spare.key --from 824")]
    Claim(Claim),
    /// Move unused indices of a stateful key to a new key file
    #[command(after_help = "Example:\n  hbsig split --key boot.key --count 1000 --out spare")]
    Split(Split),
    /// Move unused indices of a stateful key to PostgreSQL, for many signers to share
    #[cfg(feature = "postgres")]
    #[command(
        after_help = "Example:\n  hbsig deposit --key boot.key --count 500 --database-env DB"
    )]
    Deposit(Deposit),
    /// Write a public key in another form
    #[command(after_help = "Example:\n  hbsig export --key release.key --format hex")]
    Export(Export),
    /// Make key files from raw bytes or hex, or take over the LMS key of another tool
    #[command(
        after_help = "Examples:\n  hbsig import --set SLH-DSA-SHA2-128s --public pk.bin --out peer\n  \
                      hbsig import --secret old.prv --public old.pub --out root"
    )]
    Import(Import),
    /// Print or check digests, as sha256sum does
    #[command(after_help = "Example:\n  hbsig hash --alg LSH-256-256 app.tar")]
    Hash(Hash),
    /// Time key generation, signing and verification
    #[command(after_help = "Example:\n  hbsig speed SLH-DSA-SHA2-128f 'ascon*128f' --csv")]
    Speed(Speed),
    /// Find the best numbers for a SPHINCS+ or SLH-DSA set
    #[command(
        after_help = "Example:\n  hbsig search Ascon-Sign-128s-simple --q 20 --max-sign-hashes 2M"
    )]
    Search(Search),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    Man {
        /// Write a page for every command into this folder instead
        #[arg(short, long, value_name = "FOLDER")]
        out: Option<PathBuf>,
    },
}

#[derive(Args)]
pub struct List {
    /// Part of a name or family, in any case; * matches anything. Or the whole name of a set that is
    /// not listed, such as HSS-SHA256_M32_H10_W4+H10_W4 or SLH-DSA-SHA2-128s:h=20,d=2,q=20
    pub pattern: Option<String>,
    /// Write JSON
    #[arg(long)]
    pub json: bool,
}

/// A passphrase is never an argument, where other users could see it.
#[derive(Args)]
#[group(multiple = false)]
pub struct Passphrase {
    /// Take the secret key's passphrase from the first line of this file
    #[arg(long, value_name = "FILE")]
    pub passphrase_file: Option<PathBuf>,
    /// Take the secret key's passphrase from this environment variable
    #[arg(long, value_name = "VARIABLE")]
    pub passphrase_env: Option<OsString>,
}

/// Nor is a connection string, which may hold a password.
#[cfg(feature = "postgres")]
#[derive(Args)]
pub struct Database {
    /// Use the key's indices in PostgreSQL, whose connection string is in this environment variable
    #[arg(long, value_name = "VARIABLE")]
    pub database_env: Option<OsString>,
}

#[derive(Args)]
pub struct Journal {
    /// Keep the key's journal here, apart from the key, and log each signature in DIR/log.jsonl; a
    /// stateful key remembers this [default: the user's state folder, with no log]
    #[arg(long, value_name = "DIR", env = "HBSIG_JOURNAL", hide_env_values = true)]
    pub journal: Option<OsString>,
}

impl Journal {
    /// An empty variable names none.
    pub fn apply(&self, settings: Settings) -> Settings {
        self.journal.iter().filter(|folder| !folder.is_empty()).fold(settings, Settings::journal)
    }
}

#[derive(Args)]
pub struct NewKey {
    /// Write X.key and X.pub; an X that ends in .key or .pub is taken without that
    #[arg(short, long, value_name = "X")]
    pub out: PathBuf,
    /// Encrypt the secret key, asking for a passphrase unless an option gives one
    #[arg(long)]
    pub encrypt: bool,
    #[command(flatten)]
    pub passphrase: Passphrase,
}

#[derive(Args)]
pub struct Machine {
    /// Use at most this many threads [default: one for each core]
    #[arg(short = 'j', long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

#[derive(Args)]
pub struct Keygen {
    /// The parameter set; see `hbsig list`
    #[arg(short, long, default_value = "SLH-DSA-SHA2-128s")]
    pub set: String,
    /// Derive the key from the hex seed in this file
    #[arg(long, value_name = "HEXFILE")]
    pub seed_file: Option<PathBuf>,
    /// Have an HBSS key certify a successor whenever its budget runs out, in X.chain
    #[arg(long)]
    pub extendable: bool,
    /// Have a stateless key keep this much of its trees in X.key.cache, to load and sign faster
    #[arg(long, value_name = "SIZE")]
    pub cache: Option<ByteSize>,
    #[command(flatten)]
    pub journal: Journal,
    #[command(flatten)]
    pub new: NewKey,
    #[command(flatten)]
    pub machine: Machine,
}

/// What signer and verifier must agree on.
#[derive(Args)]
pub struct Framing {
    /// Bind the signature to this text, of at most 255 bytes
    #[arg(short, long, value_name = "TEXT")]
    pub context: Option<String>,
    /// The same, for a context that is not text
    #[arg(long, value_name = "HEX", conflicts_with = "context")]
    pub context_hex: Option<String>,
    /// Sign the file's digest, as HashSLH-DSA: SHA2-256, SHA2-512, SHAKE-128, SHAKE-256, …
    #[arg(long, value_name = "HASH")]
    pub prehash: Option<String>,
    /// In the place of a FILE, its digest under the hash of --prehash
    #[arg(long, value_name = "HEX", conflicts_with_all = ["files", "list", "alg"])]
    pub digest: Option<String>,
}

#[derive(Args)]
pub struct Sign {
    /// The secret key
    #[arg(short, long, value_name = "X.key", required_unless_present = "key_env")]
    pub key: Option<PathBuf>,
    /// Take a stateless secret key, in PEM, from this environment variable
    #[arg(long, value_name = "VARIABLE", conflicts_with = "key")]
    #[cfg_attr(feature = "postgres", arg(conflicts_with = "database_env"))]
    pub key_env: Option<OsString>,
    /// The files to sign, and with --list folders too; X.sig beside X is taken as its signature
    #[arg(value_name = "FILE", required_unless_present = "digest")]
    pub files: Vec<PathBuf>,
    /// Write the signature of the one FILE, the list or the digest here
    #[arg(short, long, value_name = "SIG")]
    pub out: Option<PathBuf>,
    /// Write the files' digests to LIST, and sign only that; they must lie in LIST's folder
    #[arg(short, long, value_name = "LIST")]
    pub list: Option<PathBuf>,
    /// The hash of the list [default: SHA-2 or the set's national hash, as strong as the set]
    #[arg(short, long, value_name = "NAME", requires = "list")]
    pub alg: Option<String>,
    #[command(flatten)]
    pub framing: Framing,
    /// Use no randomness, so that a file always gets the same signature
    #[arg(long)]
    pub deterministic: bool,
    /// Write the signature of one LMS tree without its first four bytes, as OpenSSL takes it
    #[arg(long)]
    pub bare: bool,
    /// Write JSON, with the index of each file
    #[arg(long)]
    pub json: bool,
    /// Take up to N indices of a stateful key with each write of its state; a crash loses them
    #[arg(long, value_name = "N")]
    pub reserve: Option<NonZero<u64>>,
    #[command(flatten)]
    pub journal: Journal,
    #[cfg(feature = "postgres")]
    #[command(flatten)]
    pub database: Database,
    #[command(flatten)]
    pub passphrase: Passphrase,
    #[command(flatten)]
    pub machine: Machine,
}

#[derive(Args)]
pub struct Verify {
    /// The public key, or an X.509 certificate; its dates are checked, and not who issued it.
    /// If this is repeated, any one of the keys will do
    #[arg(short, long = "pub", value_name = "X.pub", required = true)]
    pub public: Vec<PathBuf>,
    /// The files to verify; X.sig beside X is taken as its signature. With --list, check only
    /// these files and folders, and refuse a file there that the list does not name
    #[arg(value_name = "FILE", required_unless_present_any = ["list", "digest"])]
    pub files: Vec<PathBuf>,
    /// Read the signature of the one FILE, the list or the digest from here
    #[arg(short, long, value_name = "SIG")]
    pub sig: Option<PathBuf>,
    /// Verify this list of digests, and then each file in its folder that it names
    #[arg(short, long, value_name = "LIST")]
    pub list: Option<PathBuf>,
    /// The hash of a list that does not name it [default: SHA-2]
    #[arg(short, long, value_name = "NAME", requires = "list")]
    pub alg: Option<String>,
    /// The chain of an extendable HBSS key; several go to the HBSS keys in order
    #[arg(long, value_name = "X.chain")]
    pub chain: Vec<PathBuf>,
    #[command(flatten)]
    pub framing: Framing,
    /// Report failures only
    #[arg(short, long)]
    pub quiet: bool,
    /// Write JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub machine: Machine,
}

#[derive(Args)]
pub struct Inspect {
    /// A public key, secret key, certificate or signature
    pub file: PathBuf,
    /// Write JSON
    #[arg(long)]
    pub json: bool,
    #[cfg(feature = "postgres")]
    #[command(flatten)]
    pub database: Database,
    #[command(flatten)]
    pub passphrase: Passphrase,
}

#[derive(Args)]
pub struct Passwd {
    /// The secret key, which is written again
    #[arg(short, long, value_name = "X.key")]
    pub key: PathBuf,
    #[command(flatten)]
    pub old: Passphrase,
    #[command(flatten)]
    pub new: NewPassphrase,
}

/// Without any of these, the new passphrase is asked for.
#[derive(Args)]
#[group(multiple = false)]
pub struct NewPassphrase {
    /// Take the new passphrase from this file of one line [default: ask for it]
    #[arg(long, value_name = "FILE")]
    pub new_passphrase_file: Option<PathBuf>,
    /// Take the new passphrase from this environment variable
    #[arg(long, value_name = "VARIABLE")]
    pub new_passphrase_env: Option<OsString>,
    /// Leave the key unencrypted
    #[arg(long)]
    pub no_passphrase: bool,
}

#[derive(Args)]
pub struct Claim {
    /// The secret key
    #[arg(short, long, value_name = "X.key")]
    pub key: PathBuf,
    /// An index past all that any copy of the key has used. It goes on from there, or from later if
    /// its state or its journal knows of more
    #[arg(short, long, value_name = "INDEX")]
    pub from: u64,
    #[command(flatten)]
    pub journal: Journal,
    #[cfg(feature = "postgres")]
    #[command(flatten)]
    pub database: Database,
    #[command(flatten)]
    pub passphrase: Passphrase,
}

#[derive(Args)]
pub struct Split {
    /// The secret key that gives them up
    #[arg(short, long, value_name = "X.key")]
    pub key: PathBuf,
    /// How many indices to move
    #[arg(short = 'n', long, value_name = "N")]
    pub count: u64,
    /// Write Y.key and its state
    #[arg(short, long, value_name = "Y")]
    pub out: PathBuf,
    #[command(flatten)]
    pub journal: Journal,
    #[command(flatten)]
    pub passphrase: Passphrase,
}

#[cfg(feature = "postgres")]
#[derive(Args)]
pub struct Deposit {
    /// The secret key that gives them up
    #[arg(short, long, value_name = "X.key")]
    pub key: PathBuf,
    /// How many indices to move; they are added to any that the database has for this key
    #[arg(short = 'n', long, value_name = "N")]
    pub count: u64,
    /// The environment variable that holds the connection string
    #[arg(long, value_name = "VARIABLE")]
    pub database_env: OsString,
    #[command(flatten)]
    pub journal: Journal,
    #[command(flatten)]
    pub passphrase: Passphrase,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Form {
    /// As in X.pub
    Pem,
    /// SubjectPublicKeyInfo, for a standard set
    Der,
    /// The bytes that the scheme defines
    Raw,
    /// The raw bytes in hex
    Hex,
    /// The raw bytes as an array in a C header, with the name of the set
    C,
    /// The PEM that Botan reads, for a standard XMSS set
    Botan,
    /// The key of one LMS tree without its first four bytes, as OpenSSL 3.6 reads it
    Bare,
}

#[derive(Args)]
pub struct Export {
    /// A secret key, whose public key is written
    #[arg(short, long, value_name = "X.key", required_unless_present = "public")]
    pub key: Option<PathBuf>,
    /// A public key or certificate
    #[arg(short, long = "pub", value_name = "X.pub", conflicts_with = "key")]
    pub public: Option<PathBuf>,
    /// The form to write
    #[arg(short, long, value_enum, ignore_case = true, default_value = "pem")]
    pub format: Form,
    /// Write to this new file
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    pub out: PathBuf,
    #[command(flatten)]
    pub passphrase: Passphrase,
}

#[derive(Args)]
pub struct Import {
    /// The parameter set, which raw bytes do not name
    #[arg(short, long)]
    pub set: Option<String>,
    /// The raw secret key of a stateless set; or with no --set, an LMS or HSS secret key of
    /// hash-sigs, wolfSSL, wolfBoot, pyhsslms, spsdk, Bouncy Castle or Botan, which becomes FILE.retired
    #[arg(long, value_name = "FILE", required_unless_present = "public")]
    pub secret: Option<PathBuf>,
    /// A raw public key, of which only X.pub is written; or the deployed public key of that LMS key
    #[arg(long, value_name = "FILE")]
    pub public: Option<PathBuf>,
    #[command(flatten)]
    pub new: NewKey,
}

#[derive(Args)]
pub struct Hash {
    /// A SHA-2, SHA-3, SHAKE, LSH, Kupyna, Streebog, Ascon or Tandem-DM function; a wrong name
    /// lists them. Streebog's bytes are in the order of other programs, the reverse of the
    /// standard's examples [default: SHA2-256, or what the list says]
    #[arg(short, long, value_name = "NAME")]
    pub alg: Option<String>,
    /// The files to hash
    #[arg(value_name = "FILE", default_value = "-")]
    pub files: Vec<PathBuf>,
    /// Check the files that this list names, in its folder; no signature is verified
    #[arg(short, long, value_name = "LIST", conflicts_with = "files")]
    pub check: Option<PathBuf>,
    /// With --check, report failures only
    #[arg(short, long, requires = "check", conflicts_with = "files")]
    pub quiet: bool,
    #[command(flatten)]
    pub machine: Machine,
}

#[derive(Args)]
pub struct Speed {
    /// The names of sets, or patterns as for `hbsig list`
    #[arg(value_name = "PATTERN", required_unless_present = "set")]
    pub patterns: Vec<String>,
    /// The same, as an option
    #[arg(short, long, num_args = 1..)]
    pub set: Vec<String>,
    /// portable, avx2, avx512 or neon [default: the best]
    #[arg(long, value_name = "B")]
    pub backend: Option<String>,
    /// The number of threads
    #[arg(short = 'j', long, value_name = "N", default_value = "1")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: u16,
    #[command(flatten)]
    pub forms: Forms,
}

/// The ways to write a table.
#[derive(Args)]
pub struct Forms {
    /// Write JSON
    #[arg(long)]
    pub json: bool,
    /// Write CSV
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
    /// Also draw a chart in this file
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
}

#[derive(Args)]
pub struct Search {
    /// The set whose hash and size of values stay
    pub set: String,
    /// A key makes at most 2^Q signatures
    #[arg(long)]
    pub q: u32,
    /// The least strength after so many [default: that of the set]
    #[arg(long)]
    pub bits: Option<u32>,
    /// The most hash calls to make a key, such as 500000 or 2M
    #[arg(long, value_name = "N")]
    pub max_keygen_hashes: Option<ByteSize>,
    /// The most hash calls to sign
    #[arg(long, value_name = "N")]
    pub max_sign_hashes: Option<ByteSize>,
    /// The most hash calls to verify
    #[arg(long, value_name = "N")]
    pub max_verify_hashes: Option<ByteSize>,
    /// The largest signature
    #[arg(long, value_name = "SIZE")]
    pub max_signature_bytes: Option<ByteSize>,
    #[command(flatten)]
    pub forms: Forms,
}
