//! The sets that the variable `HBSIG_SETS` names. They are looked up while compiling, so the code
//! of no other set is linked.

use hbs_device::Verifier;

const LIST: &[u8] =
    env!("HBSIG_SETS", "name the sets in HBSIG_SETS, with spaces between them").as_bytes();

/// The name at `place` in the list. Past the last it is empty.
const fn name(place: usize) -> &'static [u8] {
    let (mut rest, mut before, mut len) = (LIST.trim_ascii(), 0, 0);
    loop {
        if len < rest.len() && !rest[len].is_ascii_whitespace() {
            len += 1;
        } else if before == place {
            return rest.split_at(len).0;
        } else {
            (rest, before, len) = (rest.split_at(len).1.trim_ascii(), before + 1, 0);
        }
    }
}

const COUNT: usize = {
    let mut count = 0;
    while !name(count).is_empty() {
        count += 1;
    }
    count
};

const fn chosen(place: usize) -> (&'static [u8], Verifier) {
    match Verifier::by_name(name(place)) {
        Ok(verifier) => (name(place), verifier),
        Err(cause) => panic!("{}", cause),
    }
}

pub(super) const CHOSEN: [(&[u8], Verifier); COUNT] = {
    let (mut all, mut i) = ([chosen(0); COUNT], 1);
    while i < COUNT {
        (all[i], i) = (chosen(i), i + 1);
    }
    all
};
