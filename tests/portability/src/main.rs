//! Checks the bytes of every kernel on the processor that runs it, which may be an emulated one.
//!
//! It reads no file, so it can be the only program of a machine. `.ci/targets` runs it.

mod cases;
mod primitives;
mod schemes;

use std::process::ExitCode;

use hbs_core::{Backend, Cpu, Feature};
use sha2::{Digest, Sha256};

const USAGE: &str = "\
usage: hbs-portability [--require TEXT]... [--only TEXT] [--print]
  --require TEXT  fail unless the name of some Cpu that ran contains TEXT
  --only TEXT     run only on each Cpu whose name contains TEXT
  --print         instead, print the table for src/digests.txt";

/// A line for each case: a SHA-256 digest and a name. Make it with `--print`, and only where the
/// known answers pass, since it is no evidence of its own that the bytes are right.
const DIGESTS: &str = include_str!("digests.txt");

/// The bytes that a case made, or why it made none.
type Outcome = Result<Vec<u8>, Box<dyn std::error::Error + Send + Sync>>;

/// Work whose bytes must not depend on the processor.
#[derive(Clone, Copy)]
struct Case {
    name: &'static str,
    run: fn(Cpu) -> Outcome,
}

impl Case {
    /// Runs it, for its line of the table.
    fn line(&self, cpu: Cpu) -> Result<String, String> {
        let digest = Sha256::digest((self.run)(cpu).map_err(|error| error.to_string())?);
        let digits: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        // `stringify!` promises nothing about spaces.
        Ok(format!("{digits} {}", self.name.split_whitespace().collect::<String>()))
    }

    fn compare(&self, cpu: Cpu) -> Result<(), String> {
        let line = self.line(cpu)?;
        let known = DIGESTS.lines().any(|known| known == line);
        known.then_some(()).ok_or_else(|| format!("the table does not have {line}"))
    }
}

#[derive(Default)]
struct Arguments {
    required: Vec<String>,
    only: String,
    print: bool,
}

impl Arguments {
    fn parse(mut words: impl Iterator<Item = String>) -> Option<Self> {
        let mut all = Self::default();
        while let Some(word) = words.next() {
            match word.as_str() {
                "--require" => all.required.push(words.next()?),
                "--only" => all.only = words.next()?,
                "--print" => all.print = true,
                _ => return None,
            }
        }
        Some(all)
    }
}

/// Whether multiplying by one complements each byte, as it does in Bochs 2.7. Streebog sums an even
/// number of such products, which cancels the fault, and Kupyna does not.
#[allow(unreachable_code, unused_variables)]
fn gfni_inverts(cpu: Cpu) -> bool {
    hbs_lanes::on_x86! {
        use hbs_lanes::x86::{Avx512Gfni, Zmm};
        use hbs_lanes::{Register, Token, bytes::Bytes};
        return Avx512Gfni::new(cpu).is_some_and(|token| {
            let byte = std::hint::black_box(0x35);
            token.run(#[inline(always)] || Zmm::splat::<1>(token, byte).times::<1>().bytes()[0]) == !0x35
        });
    }
    false
}

/// Runs the cases and reports. It is true if some ran and none failed.
fn check(arguments: &Arguments) -> bool {
    let cpus: Vec<_> = Cpu::all().filter(|cpu| cpu.to_string().contains(&arguments.only)).collect();
    let (mut passed, mut failed) = (0, 0);
    for &cpu in &cpus {
        println!("{cpu}");
        // Less GFNI, AVX-512 has other kernels only for two hashes, and an emulator is slow.
        let repeats = cpu.backend() == Backend::Avx512 && cpu != Cpu::detect();
        let inverts = gfni_inverts(Cpu::detect());
        for case in cases::all() {
            let of = |hash| case.name.to_lowercase().contains(hash);
            if repeats && !of("streebog") && !of("kupyna") {
                continue;
            }
            // A scheme hashes its message with all that the processor has.
            if inverts && of("kupyna") && (cpu.has(Feature::Gfni) || of("sphincs")) {
                println!("  SKIPPED {}: this processor's GF2P8AFFINEQB is wrong", case.name);
                continue;
            }
            match case.compare(cpu) {
                Ok(()) => passed += 1,
                Err(reason) => {
                    println!("  FAILED {}: {reason}", case.name);
                    failed += 1;
                }
            }
        }
    }
    for text in &arguments.required {
        if !cpus.iter().any(|cpu| cpu.to_string().contains(text)) {
            println!("FAILED: no Cpu has {text}");
            failed += 1;
        }
    }
    println!("{passed} passed, {failed} failed");
    passed > 0 && failed == 0
}

fn main() -> ExitCode {
    let Some(arguments) = Arguments::parse(std::env::args().skip(1)) else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };
    if arguments.print {
        for case in cases::all() {
            println!("{}", case.line(Cpu::detect()).expect(case.name));
        }
        return ExitCode::SUCCESS;
    }
    let passed = check(&arguments);
    // Linux panics when its first process ends, and would write over our last line as it drains.
    if std::process::id() == 1 {
        std::thread::sleep(std::time::Duration::from_secs(1));
    }
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

#[test]
fn this_processor_gives_the_bytes_of_the_table() {
    assert_eq!(DIGESTS.lines().count(), cases::all().len());
    assert!(check(&Arguments::default()));
}
