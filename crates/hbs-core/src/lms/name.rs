//! The name of a set, spelled while compiling so that a type can have it too.

use super::scheme::Scheme;

/// A name such as `LMS-SHA256_M32_H10_W4` or `HSS-SHA256_M32_H10_W4+H5_W8`.
pub struct Name {
    /// Eight levels take 70 bytes.
    bytes: [u8; 80],
    len: usize,
}

impl Name {
    /// The text.
    pub const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => unreachable!(),
        }
    }

    const fn push(&mut self, text: &[u8]) {
        self.bytes.split_at_mut(self.len).1.split_at_mut(text.len()).0.copy_from_slice(text);
        self.len += text.len();
    }

    /// Appends `label`, and a number below 100.
    const fn push_number(&mut self, label: &[u8], number: u8) {
        self.push(label);
        if number >= 10 {
            self.push(&[b'0' + number / 10]);
        }
        self.push(&[b'0' + number % 10]);
    }
}

impl Scheme {
    /// The name. Where the lower levels are not known, it ends with the number of levels.
    pub const fn name(&self) -> Name {
        let (mut name, levels) = (Name { bytes: [0; 80], len: 0 }, self.levels());
        name.push(if self.count == 1 { b"LMS-" } else { b"HSS-" });
        name.push(self.family.name.as_bytes());
        let mut i = 0;
        while i < levels.len() {
            name.push_number(if i == 0 { b"_H" } else { b"+H" }, levels[i].height);
            name.push_number(b"_W", levels[i].w);
            i += 1;
        }
        if levels.len() < self.count {
            name.push_number(b"_L", self.count as u8);
        }
        name
    }
}
