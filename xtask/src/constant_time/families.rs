//! Small keys of every construction.

use anyhow::Result;
use hbs_core::sphincs::{SigningKey, Sphincs, SphincsSet};
use hbs_core::state::hazmat::MemoryStore;
use hbs_core::xmss::{SecretKey, Settings, XmssMt};
use hbs_core::{Compute, Cpu, Options, Pieces, StatefulSet};
use hbs_lanes::classify;
use hbsig::hbss::{Limits, dynamic};
use hbsig::{
    ascon_sign, k_sphincs, k_xmss, kupyna_sphincs, lms, slh_dsa, sphincs, streebog_sphincs, xmss,
};

/// Makes the key of a seed on some kernels, and signs too if told to.
type Work = Box<dyn Fn(&[u8], Cpu, bool) -> Result<()>>;

pub struct Subject {
    pub name: String,
    pub seed_bytes: usize,
    pub work: Work,
}

fn on(cpu: Cpu) -> Compute {
    Compute::new().on(cpu).one_thread()
}

/// The shape changes how often the code runs, and not which code.
pub type Toy<H, const N: usize> = Sphincs<H, N, 1, 2, 3, 4>;

/// Several blocks, and not frozen, so that it is hashed twice.
fn message() -> impl hbs_core::Message {
    Pieces::new(|sink| {
        sink(&[7; 300]);
        Ok(())
    })
}

pub fn stateless<P: SphincsSet>(name: &str) -> Subject {
    let work = |seed: &[u8], cpu, signs| {
        let mut key = SigningKey::<P>::from_seed_on(seed, on(cpu))?;
        if signs {
            let mut opt_rand = vec![1; P::SEED_BYTES / 3];
            classify(&mut opt_rand);
            key.cache_upper_layers(200);
            key.sign_with(message(), &Options::new().randomness(&opt_rand))?;
        }
        Ok(())
    };
    Subject { name: name.into(), seed_bytes: P::SEED_BYTES, work: Box::new(work) }
}

fn stateful<P: StatefulSet>(name: &str) -> Subject {
    let work = |seed: &[u8], cpu, signs| {
        let settings = Settings::new().compute(on(cpu)).work_ahead(true);
        let key = SecretKey::<P>::from_seed(seed, settings)?;
        if signs {
            key.into_signer(MemoryStore::new(1..2)).sign_with(message(), &Options::new())?;
        }
        Ok(())
    };
    Subject { name: name.into(), seed_bytes: P::SEED_BYTES, work: Box::new(work) }
}

fn few_time(name: String, n: usize) -> Subject {
    let params = name.parse().expect("a name of HBSS");
    let work = move |seed: &[u8], cpu, signs| {
        let key =
            dynamic::SecretKey::from_seed(params, seed, Limits::new().allow_insecure(), on(cpu))?;
        match signs {
            true => {
                dynamic::hazmat::Epochs::new(key)?.write_link(1, &mut |_| Ok(()), &mut |_, _| {})?
            }
            false => key.write_public_key(&mut |_| Ok(()), &mut |_, _| {})?,
        }
        Ok(())
    };
    Subject { name, seed_bytes: 3 * n, work: Box::new(work) }
}

pub fn families() -> Vec<Subject> {
    let mut all = Vec::new();
    macro_rules! each {
        ($subject:ident $shape:ident: $($construction:ty => [$($n:literal),*],)*) => {
            $($(all.push($subject::<$shape<$construction, $n>>(stringify!($construction, $n)));)*)*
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
            all.push(few_time(format!("{variant}-{hash}-m5-k19{extra}"), n));
        }
    }
    all
}
