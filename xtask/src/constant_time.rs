//! Constant time, by valgrind: the secret seeds are marked as uninitialised, so it reports every
//! branch and address that depends on them.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use hbs_core::sphincs::{SigningKey, Sphincs, SphincsSet};
use hbs_core::state::hazmat::MemoryStore;
use hbs_core::xmss::{SecretKey, Settings, XmssMt};
use hbs_core::{Compute, Cpu, Options, Pieces, StatefulSet, plain};
use hbs_lanes::{classify, testing::test_bytes};
use hbsig::hbss::{Limits, dynamic};
use hbsig::{
    ascon_sign, k_sphincs, k_xmss, kupyna_sphincs, lms, slh_dsa, sphincs, streebog_sphincs, xmss,
};

#[derive(Clone, Copy, ValueEnum)]
pub enum Inside {
    /// Every family, on every kernel that valgrind's processor offers.
    Families,
    /// A construction over the crate `streebog`, which looks up tables by secret bytes.
    Leaky,
}

const FOUND_A_LEAK: i32 = 42;

pub fn run(inside: Option<Inside>) -> Result<bool> {
    let under_valgrind = |what: &str| -> Result<_> {
        let mut command = Command::new("valgrind");
        command.args(["--quiet", &format!("--error-exitcode={FOUND_A_LEAK}")]);
        command.arg(std::env::current_exe()?).args(["ct", what]);
        Ok(command)
    };
    match inside {
        Some(Inside::Families) => Cpu::all().try_for_each(families)?,
        Some(Inside::Leaky) => {
            stateless::<Toy<plain::Block<streebog::Streebog512>, 16>>(on(Cpu::PORTABLE))?
        }
        None => {
            let leaky = under_valgrind("leaky")?.output().context("running valgrind")?;
            ensure!(leaky.status.code() == Some(FOUND_A_LEAK), "the check missed a known leak");
            println!("the leaky construction was caught");
            return Ok(under_valgrind("families")?.status()?.success());
        }
    }
    Ok(true)
}

fn on(cpu: Cpu) -> Compute {
    Compute::new().on(cpu).one_thread()
}

/// The first two thirds are secret. In LMS that takes in some of I, which a key then calls public.
fn seed(len: usize) -> Vec<u8> {
    let mut seed = test_bytes(1, len);
    classify(&mut seed[..len / 3 * 2]);
    seed
}

/// The shape changes how often the code runs, and not which code.
type Toy<H, const N: usize> = Sphincs<H, N, 1, 2, 3, 4>;

/// Several blocks, and not frozen, so that it is hashed twice.
fn message() -> impl hbs_core::Message {
    Pieces::new(|sink| {
        sink(&[7; 300]);
        Ok(())
    })
}

fn stateless<P: SphincsSet>(compute: Compute) -> Result<()> {
    let mut key = SigningKey::<P>::from_seed_on(&seed(P::SEED_BYTES), compute)?;
    let mut opt_rand = vec![1; P::SEED_BYTES / 3];
    classify(&mut opt_rand);
    key.cache_upper_layers(200);
    key.sign_with(message(), &Options::new().randomness(&opt_rand))?;
    Ok(())
}

fn stateful<P: StatefulSet>(compute: Compute) -> Result<()> {
    let settings = Settings::new().compute(compute).work_ahead(true);
    let key = SecretKey::<P>::from_seed(&seed(P::SEED_BYTES), settings)?;
    key.into_signer(MemoryStore::new(1..2)).sign_with(message(), &Options::new())?;
    Ok(())
}

fn families(cpu: Cpu) -> Result<()> {
    let compute = on(cpu);
    macro_rules! each {
        ($check:ident $shape:ident: $($construction:ty => [$($n:literal),*],)*) => {
            $($($check::<$shape<$construction, $n>>(compute)?;)*)*
        };
    }
    each! { stateless Toy:
        slh_dsa::Sha2 => [16, 24, 32],
        sphincs::Sha2<true> => [16, 32],
        slh_dsa::Shake => [16, 24, 32],
        sphincs::Shake<true> => [24],
        sphincs::Haraka<false> => [16, 32],
        sphincs::Haraka<true> => [24],
        ascon_sign::Ascon<false> => [16],
        ascon_sign::Ascon<true> => [24],
        ascon_sign::AsconXof128 => [16],
        k_sphincs::Lsh<false> => [16, 32],
        k_sphincs::Lsh<true> => [24],
        k_sphincs::Cham<false> => [16, 32],
        k_sphincs::Cham<true> => [24],
        k_sphincs::Lea<false> => [16, 32],
        k_sphincs::Lea<true> => [24],
        streebog_sphincs::Streebog => [16, 24, 32],
        streebog_sphincs::Paper => [16, 24, 32],
        kupyna_sphincs::Kupyna => [16, 24, 32],
        kupyna_sphincs::Hybrid<false> => [32],
        kupyna_sphincs::Hybrid<true> => [32],
    }
    type Small<H, const N: usize> = XmssMt<H, N, 2, 2>;
    each! { stateful Small:
        xmss::Sha256 => [24, 32],
        xmss::Sha512 => [64],
        xmss::Shake128 => [32],
        xmss::Shake256 => [24, 32, 64],
        k_xmss::Lsh256 => [32],
        k_xmss::Lsh512 => [64],
        k_xmss::Cham => [32],
        k_xmss::Lea => [32],
    }
    type Stack<H, const N: usize> = lms::Hss<(lms::Lms<H, N, 5, 1>, lms::Lms<H, N, 5, 2>)>;
    each! { stateful Stack:
        lms::Sha256 => [24, 32],
        lms::Shake256 => [24, 32],
    }
    for variant in ["HBSS", "HBSS1D", "HBSS-Chain", "HBSS-Merkle", "HBSS-Multi"] {
        for (hash, n) in [("SHA256", 32), ("SHA512", 64)] {
            let extra = match variant {
                "HBSS-Chain" => "-s4",
                "HBSS-Multi" => "-t2",
                _ => "",
            };
            let params = format!("{variant}-{hash}-m5-k19{extra}").parse()?;
            let limits = Limits::new().allow_insecure();
            let key = dynamic::SecretKey::from_seed(params, &seed(3 * n), limits, compute)?;
            dynamic::hazmat::Epochs::new(key)?.write_link(1, &mut |_| Ok(()), &mut |_, _| {})?;
        }
    }
    println!("ran on {cpu}");
    Ok(())
}
