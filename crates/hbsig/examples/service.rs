//! Signs from tokio tasks with a stateful key whose indices are in PostgreSQL.
//!
//! ```text
//! export DATABASE='host=/run/postgresql user=signer'
//! hbsig keygen --set XMSS-SHA2_10_256 --out root
//! hbsig deposit --key root.key --count 100 --database-env DATABASE
//! cargo run --release -p hbsig --features postgres --example service root.key one two three
//! ```

use std::sync::Arc;

use hbsig::store::PostgresStore;
use hbsig::{ErrorKind, KeyFile, Options, Settings, Signer};
use tokio::task::{JoinSet, spawn_blocking};

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Signing waits for the database and computes for a while, so it must not run on the threads
/// that drive other tasks.
async fn sign(signer: Arc<Signer>, message: String) -> Result<Vec<u8>, Failure> {
    match spawn_blocking(move || signer.sign(&message, &Options::new())).await? {
        Ok(signature) => Ok(signature),
        // The store connects again by itself, so the caller may simply ask again.
        Err(error) if error.kind() == ErrorKind::Store => Err(format!("try later: {error}").into()),
        Err(error) => Err(error.into()),
    }
}

/// Signs each message in a task of its own, and returns the indices that they took.
pub async fn serve(
    key: String,
    database: &str,
    messages: Vec<String>,
) -> Result<Vec<u64>, Failure> {
    let store = PostgresStore::open(database)?;
    let load = || KeyFile::open(key, &Settings::new())?.into_signer_with(store);
    let signer = Arc::new(spawn_blocking(load).await??);

    let tasks = JoinSet::from_iter(messages.into_iter().map(|text| sign(signer.clone(), text)));
    let signatures = tasks.join_all().await.into_iter().collect::<Result<Vec<_>, _>>()?;
    Ok(signatures.iter().filter_map(|signature| signer.set().index_of(signature)).collect())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Failure> {
    let mut arguments = std::env::args().skip(1);
    let key = arguments.next().ok_or("give a secret key file, and then the messages")?;
    let indices = serve(key, &std::env::var("DATABASE")?, arguments.collect()).await?;
    println!("signed with the indices {indices:?}");
    Ok(())
}
