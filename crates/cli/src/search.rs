//! `search`.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use hbs_chart::{Mark, Plot, Series};
use hbs_core::sphincs::Parameters;
use hbsig::{Compute, Options, SecretKey, Set, Settings};

use crate::args::Search;
use crate::describe::fields;
use crate::machine::check_randomness;
use crate::output::note;
use crate::table::{finish_chart, print_rows, start_chart};

pub fn run(args: &Search, settings: Settings, allows_insecure: bool) -> Result<()> {
    check_randomness()?;
    let (set, mut search): (Set, _) = (args.set.parse()?, hbsig::Search::new(args.q));
    search.bits = args.bits;
    [
        search.max_keygen_hashes,
        search.max_sign_hashes,
        search.max_verify_hashes,
        search.max_signature_bytes,
    ] = [
        args.max_keygen_hashes,
        args.max_sign_hashes,
        args.max_verify_hashes,
        args.max_signature_bytes,
    ]
    .map(|limit| Some(limit?.as_u64()));
    ensure!(
        allows_insecure || args.bits.is_none_or(|bits| bits >= Parameters::LEAST_BITS),
        "--bits: under {} is too weak to be secure; see --allow-insecure",
        Parameters::LEAST_BITS
    );
    let chart = args.forms.svg.as_deref().map(start_chart).transpose()?;
    let found = set.search(&search)?;
    if found.is_empty() {
        ensure!(
            args.forms.json && chart.is_none(),
            "no numbers give {set} that strength within these limits"
        );
        return print_rows(&args.forms, Vec::new(), |_| true);
    }

    let listed: Set = set.name().split(':').next().unwrap_or_default().parse()?;
    let [signing, verifying] = milliseconds_of_a_call(&listed, settings)?;
    let row = |set: &Set| {
        let mut row = fields(set);
        for (job, each) in [("keygen", signing), ("sign", signing), ("verify", verifying)] {
            let time = row[&format!("{job}_hashes")].as_f64().map(|calls| calls * each);
            row.insert(format!("estimated_{job}_ms"), time.into());
        }
        row
    };
    let is_shown = |name: &str| {
        ["set", "signature_bytes"].contains(&name)
            || name.ends_with("_hashes")
            || name.ends_with("_ms")
    };
    print_rows(&args.forms, found.iter().map(row).collect(), is_shown)?;
    note("the times are estimates for one thread of this machine; `hbsig speed SET` measures one");
    chart.map_or(Ok(()), |chart| finish_chart(chart, &draw(&listed, args.q, &found)))
}

/// The time of one hash call in signing and in verifying, from a set with small trees.
fn milliseconds_of_a_call(listed: &Set, settings: Settings) -> Result<[f64; 2]> {
    let set: Set = format!("{listed}:h=10,d=2,a=8,k=16,lgw=4").parse()?;
    let key =
        SecretKey::generate(&set, &settings.allow_insecure().compute(Compute::new().one_thread()))?;
    let (public, signer, options) = (key.public_key()?, key.into_signer()?, Options::new());
    let (begun, mut best) = (Instant::now(), [Duration::MAX; 2]);
    while best[0] == Duration::MAX || begun.elapsed() < Duration::from_millis(60) {
        let start = Instant::now();
        let (signature, signing) = (signer.sign("", &options)?, start.elapsed());
        public.verify("", &signature, &options)?;
        best = [best[0].min(signing), best[1].min(start.elapsed() - signing)];
    }
    let calls = set.hash_calls().context("it has no count of calls")?;
    Ok([(best[0], calls.sign), (best[1], calls.verify)]
        .map(|(time, calls)| 1e3 * time.as_secs_f64() / calls as f64))
}

fn draw(listed: &Set, q: u32, found: &[Set]) -> String {
    let point = |set: &Set| {
        (set.hash_calls().map_or(1, |calls| calls.sign) as f64, set.signature_bytes() as f64)
    };
    let all = Vec::from_iter(found.iter().map(point));
    // They come smallest first, so each of these signs more cheaply than any smaller one.
    let mut cheapest = f64::INFINITY;
    let mut edge = all.clone();
    edge.retain(|&(calls, _)| {
        let is_cheaper = calls < cheapest;
        cheapest = cheapest.min(calls);
        is_cheaper
    });
    let series = |name: String, mark, points| Series { name, mark, points };
    let limit = listed.signature_limit().map_or(64, u64::ilog2);
    hbs_chart::plots(&[Plot {
        title: format!("{listed} with other numbers, for 2^{q} signatures"),
        axes: ["signing, hash calls", "signature, bytes"],
        series: vec![
            series("sets that verify more cheaply".into(), Mark::Faint, all),
            series("the smallest at each cost".into(), Mark::Line, edge),
            series(format!("{listed}, for 2^{limit}"), Mark::Bold, vec![point(listed)]),
        ],
    }])
}
