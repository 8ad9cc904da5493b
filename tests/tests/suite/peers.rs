//! Seeded keys, messages and contexts through the crates `slh-dsa` and `purecrypto`.

use hbs_lanes::testing::test_bytes;
use hbsig::{Compute, Options};
use proptest::collection::vec;
use proptest::prelude::*;
use purecrypto::{slhdsa, xmss};

use crate::{named, seeded};

fn slh_dsa<P: slh_dsa::ParameterSet>(
    set: slhdsa::ParamSet,
    seed: u64,
    message: &[u8],
    context: &[u8],
) {
    let (signer, public) = named(P::NAME, seed, Compute::new());
    let n = public.as_bytes().unwrap().len() / 2;
    let seed = test_bytes(seed, 3 * n);
    let seeds: Vec<_> = seed.chunks(n).collect();
    let options = Options::new().context(context);

    let theirs = slh_dsa::SigningKey::<P>::slh_keygen_internal(seeds[0], seeds[1], seeds[2]);
    let expected = theirs.try_sign_with_context(message, context, Some(seeds[1])).unwrap().to_vec();
    assert!(
        signer.sign(message, &options.randomness(seeds[1])).unwrap() == expected,
        "{}",
        P::NAME
    );

    let (theirs, their_public) = slhdsa::PrivateKey::from_seeds(set, seeds[0], seeds[1], seeds[2]);
    let expected = theirs.sign_deterministic(message, context).unwrap();
    assert_eq!(their_public.to_bytes(), public.as_bytes().unwrap());
    assert!(signer.sign(message, &options.deterministic()).unwrap() == expected, "{}", P::NAME);
    public.verify(message, &expected, &options).unwrap();
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn slh_dsa_agrees(seed: u64, message in vec(any::<u8>(), 0..400), context in vec(any::<u8>(), 0..256)) {
        use slhdsa::ParamSet::*;
        slh_dsa::<slh_dsa::Sha2_128f>(Sha2_128f, seed, &message, &context);
        slh_dsa::<slh_dsa::Sha2_192f>(Sha2_192f, seed, &message, &context);
        slh_dsa::<slh_dsa::Sha2_256f>(Sha2_256f, seed, &message, &context);
        slh_dsa::<slh_dsa::Shake128f>(Shake_128f, seed, &message, &context);
        slh_dsa::<slh_dsa::Shake192f>(Shake_192f, seed, &message, &context);
        slh_dsa::<slh_dsa::Shake256f>(Shake_256f, seed, &message, &context);
        slh_dsa::<slh_dsa::Sha2_128s>(Sha2_128s, seed, &message, &context);
    }

    #[test]
    fn xmss_agrees(seed: u64, messages in vec(vec(any::<u8>(), 0..200), 34)) {
        let bytes = test_bytes(seed, 96);
        let mut one = xmss::XmssPrivateKey::from_seed(xmss::XmssParamSet::Sha2_10_192, &bytes[..72]);
        let mut many = xmss::XmssMtPrivateKey::from_seed(xmss::XmssMtParamSet::Shake_20_4_256, &bytes);
        let [our_one, our_many] =
            ["XMSS-SHA2_10_192", "XMSSMT-SHAKE_20/4_256"].map(|name| named(name, seed, Compute::new()).0);
        for message in &messages {
            prop_assert!(our_one.sign(message, &Options::new()).unwrap() == one.sign(message).unwrap());
            prop_assert!(our_many.sign(message, &Options::new()).unwrap() == many.sign(message).unwrap());
        }
    }
}
