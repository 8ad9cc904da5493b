//! The command line.

use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;

use bytesize::ByteSize;
use clap::{Args, Parser, Subcommand, ValueEnum};

const EXAMPLES: &str = "\
Examples:
  hbsig keygen --out release                 write release.key and release.pub
  hbsig sign --key release.key app.tar       write app.tar.sig
  hbsig verify --pub release.pub app.tar
  hbsig list ascon

Exit status: 0 done or valid, 1 a signature is not valid, 2 any other error.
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
#[command(next_help_heading = "Limits on HBSS sets")]
pub struct Limits {
    /// Refuse a set that needs more memory
    #[arg(long, global = true, value_name = "SIZE", default_value = "1GiB")]
    pub max_memory: ByteSize,
    /// Refuse a set that needs more disk space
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
    /// Sign files, writing FILE.sig for each
    #[command(after_help = "Example:\n  tar c src | hbsig sign --key release.key - --out src.sig")]
    Sign(Sign),
    /// Verify files against FILE.sig
    #[command(after_help = "Example:\n  hbsig verify --pub release.pub *.tar")]
    Verify(Verify),
    /// Describe a key or certificate, and how many signatures are left
    #[command(after_help = "Example:\n  hbsig inspect boot.key --json")]
    Inspect(Inspect),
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
    /// Make key files from raw bytes or hex
    #[command(
        after_help = "Example:\n  hbsig import --set SLH-DSA-SHA2-128s --public pk.bin --out peer"
    )]
    Import(Import),
    /// Print digests, as sha256sum does
    #[command(after_help = "Example:\n  hbsig hash --alg LSH-256-256 app.tar")]
    Hash(Hash),
    /// Time key generation, signing and verification
    #[command(
        after_help = "Example:\n  hbsig speed --set SLH-DSA-SHA2-128f Ascon-Sign-128f-simple"
    )]
    Speed(Speed),
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    Man {
        /// Write a page for every command into this folder instead
        #[arg(long, value_name = "FOLDER")]
        out: Option<PathBuf>,
    },
}

#[derive(Args)]
pub struct List {
    /// Part of a name or family, in any case; * matches anything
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
pub struct NewKey {
    /// Write X.key and X.pub
    #[arg(long, value_name = "X")]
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
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

#[derive(Args)]
pub struct Keygen {
    /// The parameter set; see `hbsig list`
    #[arg(long, default_value = "SLH-DSA-SHA2-128s")]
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
    pub new: NewKey,
    #[command(flatten)]
    pub machine: Machine,
}

/// What signer and verifier must agree on.
#[derive(Args)]
pub struct Framing {
    /// Bind the signature to this text, of at most 255 bytes
    #[arg(long, value_name = "TEXT")]
    pub context: Option<String>,
    /// The same, for a context that is not text
    #[arg(long, value_name = "HEX", conflicts_with = "context")]
    pub context_hex: Option<String>,
    /// Sign the file's digest, as HashSLH-DSA: SHA2-256, SHA2-512, SHAKE-128, SHAKE-256, …
    #[arg(long, value_name = "HASH")]
    pub prehash: Option<String>,
}

#[derive(Args)]
pub struct Sign {
    /// The secret key
    #[arg(long, value_name = "X.key")]
    pub key: PathBuf,
    /// The files to sign
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Write the signature of the one FILE here
    #[arg(long, value_name = "SIG")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub framing: Framing,
    /// Use no randomness, so that a file always gets the same signature
    #[arg(long)]
    pub deterministic: bool,
    /// Take up to N indices of a stateful key with each write of its state; a crash loses them
    #[arg(long, value_name = "N")]
    pub reserve: Option<NonZero<u64>>,
    /// Log each signature in DIR/log.jsonl and refuse an index that is there; keep it apart from the key
    #[arg(long, value_name = "DIR", env = "HBSIG_JOURNAL", hide_env_values = true)]
    pub journal: Option<PathBuf>,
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
    /// The public key, or an X.509 certificate; only its key is used, and no chain is validated
    #[arg(long = "pub", value_name = "X.pub")]
    pub public: PathBuf,
    /// The files to verify
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Read the signature of the one FILE from here
    #[arg(long, value_name = "SIG")]
    pub sig: Option<PathBuf>,
    /// The chain of an extendable HBSS key
    #[arg(long, value_name = "X.chain")]
    pub chain: Option<PathBuf>,
    #[command(flatten)]
    pub framing: Framing,
}

#[derive(Args)]
pub struct Inspect {
    /// A public key, secret key or certificate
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
pub struct Split {
    /// The secret key that gives them up
    #[arg(long, value_name = "X.key")]
    pub key: PathBuf,
    /// How many indices to move
    #[arg(long, value_name = "N")]
    pub count: u64,
    /// Write Y.key and its state
    #[arg(long, value_name = "Y")]
    pub out: PathBuf,
    #[command(flatten)]
    pub passphrase: Passphrase,
}

#[cfg(feature = "postgres")]
#[derive(Args)]
pub struct Deposit {
    /// The secret key that gives them up
    #[arg(long, value_name = "X.key")]
    pub key: PathBuf,
    /// How many indices to move; they are added to any that the database has for this key
    #[arg(long, value_name = "N")]
    pub count: u64,
    /// The environment variable that holds the connection string
    #[arg(long, value_name = "VARIABLE")]
    pub database_env: OsString,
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
    /// The PEM that Botan reads, for a standard XMSS set
    Botan,
}

#[derive(Args)]
pub struct Export {
    /// A secret key, whose public key is written
    #[arg(long, value_name = "X.key", required_unless_present = "public")]
    pub key: Option<PathBuf>,
    /// A public key or certificate
    #[arg(long = "pub", value_name = "X.pub", conflicts_with = "key")]
    pub public: Option<PathBuf>,
    /// The form to write
    #[arg(long, value_enum, ignore_case = true, default_value = "pem")]
    pub format: Form,
    /// Write to this new file
    #[arg(long, value_name = "FILE", default_value = "-")]
    pub out: PathBuf,
    #[command(flatten)]
    pub passphrase: Passphrase,
}

#[derive(Args)]
pub struct Import {
    /// The parameter set, which raw bytes do not name
    #[arg(long)]
    pub set: String,
    /// The secret key of a stateless set, which is checked against its root
    #[arg(long, value_name = "FILE", required_unless_present = "public")]
    pub secret: Option<PathBuf>,
    /// A public key; only X.pub is written
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["secret", "encrypt", "passphrase_file", "passphrase_env"])]
    pub public: Option<PathBuf>,
    #[command(flatten)]
    pub new: NewKey,
}

#[derive(Args)]
pub struct Hash {
    /// An LSH, Kupyna, Streebog, Ascon or Tandem-DM function; a wrong name lists them. Streebog's
    /// bytes are in the order of other programs, the reverse of the standard's examples
    #[arg(long, value_name = "NAME")]
    pub alg: String,
    /// The files to hash
    #[arg(value_name = "FILE", default_value = "-")]
    pub files: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Speed {
    /// The parameter sets
    #[arg(long, required = true, num_args = 1..)]
    pub set: Vec<String>,
    /// portable, avx2, avx512 or neon [default: the best]
    #[arg(long, value_name = "B")]
    pub backend: Option<String>,
    /// The number of threads
    #[arg(long, value_name = "N", default_value = "1")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: u16,
    /// Write JSON
    #[arg(long)]
    pub json: bool,
}
