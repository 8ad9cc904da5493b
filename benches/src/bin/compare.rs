//! temp
use hbs_benches::{Subject, ours, peers, timing};
use hbsig::{Backend, Compute, Cpu, Feature};
fn main() {
    let mut subjects: Vec<(String, Box<dyn Subject>)> = vec![];
    for name in std::env::args().skip(1) {
        if let Some(p) = peers::purecrypto(&name) {
            subjects.push((format!("{name} peer"), p));
        }
        if let Some(p) = ours::plain(&name) {
            subjects.push((format!("{name} plain"), p));
        }
        let mut cpus = vec![Cpu::detect(), Cpu::of(Backend::Avx2).unwrap()];
        if name.contains("SHA2") {
            cpus.push(cpus[1].without(Feature::Sha2));
        }
        for cpu in cpus {
            subjects.push((
                format!("{name} {cpu}"),
                Box::new(ours::Named::new(&name, Compute::new().one_thread().on(cpu))),
            ));
        }
    }
    let names: Vec<_> = subjects.iter().map(|s| s.0.clone()).collect();
    let mut fs: Vec<_> = subjects.iter_mut().map(|s| || timing::round(&mut *s.1)).collect();
    let mut es: Vec<_> = fs.iter_mut().map(|f| f as &mut dyn FnMut() -> timing::Times).collect();
    for (n, t) in names
        .iter()
        .zip(timing::best_in_turns(&mut es, std::env::var("R").map_or(5, |r| r.parse().unwrap())))
    {
        println!("{n:60} {t:9.4?}");
    }
}
