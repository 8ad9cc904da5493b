//! A connection string, as libpq reads it, with safe defaults and no password in any error.

use std::net::IpAddr;
use std::time::Duration;

use hbs_libpq::Setting;
use zeroize::Zeroizing;

use crate::error::Error;

/// Settings that ask for safety, and that an older libpq does not know. It refuses them in a string,
/// and would ignore their variables.
const NEWER: [(&str, &str); 3] = [
    ("require_auth", "PGREQUIREAUTH"),
    ("sslcertmode", "PGSSLCERTMODE"),
    ("sslnegotiation", "PGSSLNEGOTIATION"),
];

pub(super) struct ConnectionString {
    settings: Vec<Setting>,
    /// Why the server's certificate is verified, if the string alone would not have libpq do so.
    pub stricter: Option<&'static str>,
}

impl ConnectionString {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let text = text.trim_start_matches('\u{feff}').trim();
        let settings = hbs_libpq::parse(text).map_err(|error| unreadable(text, error))?;
        let mut this = Self { settings, stricter: None };
        this.check(text)?;
        if this.get("connect_timeout").is_none() {
            this.set("connect_timeout", "15");
        }
        this.choose_tls()?;
        Ok(this)
    }

    /// A value that the string or the environment gives.
    fn get(&self, keyword: &str) -> Option<Zeroizing<String>> {
        let setting = self.settings.iter().find(|setting| setting.keyword == keyword)?;
        let variable = || {
            std::env::var_os(&setting.variable)
                .map(|value| value.to_string_lossy().into_owned().into())
        };
        setting.value.clone().or_else(variable).filter(|value| !value.is_empty())
    }

    pub fn set(&mut self, keyword: &str, value: &str) {
        let setting = self.settings.iter_mut().find(|setting| setting.keyword == keyword);
        setting.expect("every libpq has it").value = Some(value.to_owned().into());
    }

    /// Refuses what libpq would take in a sense that nobody means, or would pass over.
    fn check(&self, text: &str) -> Result<(), Error> {
        let is_url = text.starts_with("postgres://") || text.starts_with("postgresql://");
        for Setting { keyword, value, .. } in &self.settings {
            let Some(value) = value else { continue };
            let is_secret = keyword.ends_with("password");
            let is_inside = |other: &&Setting| {
                let name = format!("{}=", other.keyword);
                let starts_word = |(at, _): (usize, _)| {
                    at == 0 || !is_secret && value[..at].ends_with(['?', '&', ' '])
                };
                value.match_indices(&name).any(starts_word)
            };
            if let Some(other) = self.settings.iter().rfind(is_inside) {
                return Err(refusal(format!(
                    "the value of {keyword} has swallowed {}",
                    other.keyword
                )));
            }
            let is_address = ["host", "port", "dbname"].contains(&keyword.as_str());
            if is_url && is_address && value.contains('@') && !text.contains("%40") {
                return Err(refusal(format!(
                    "{keyword} has an @; in a URL, write a password's @ and / as %40 and %2F"
                )));
            }
        }
        if self.get("service").is_some() {
            return Err(refusal(
                "service and PGSERVICE are not taken; give the settings themselves".into(),
            ));
        }
        let is_ignored = |(keyword, variable): &&(&str, &str)| {
            std::env::var_os(variable).is_some()
                && self.settings.iter().all(|known| known.keyword != *keyword)
        };
        NEWER.iter().find(is_ignored).map_or(Ok(()), |(_, variable)| {
            Err(refusal(format!("this libpq is too old for {variable}")))
        })
    }

    /// Has the server verified unless it is on this machine, or `sslmode` says otherwise.
    fn choose_tls(&mut self) -> Result<(), Error> {
        let (roots, mode) = (self.get("sslrootcert"), self.get("sslmode"));
        let is_system = roots.as_ref().is_some_and(|roots| **roots == "system");
        let is_required = std::env::var("PGREQUIRESSL").is_ok_and(|value| value.starts_with('1'));
        self.stricter = match mode.as_ref().map(|mode| mode.as_str()) {
            Some("verify-full") => None,
            Some("require") => Some("sslmode=require verifies the server, as verify-full does"),
            Some(_) if is_system => {
                return Err(refusal("sslrootcert=system needs sslmode=verify-full".into()));
            }
            None if is_system || is_required || !self.is_local() => {
                Some("with no sslmode, the server must be verified by TLS")
            }
            _ => return Ok(()),
        };
        self.set("sslmode", "verify-full");
        let has_own =
            std::env::home_dir().is_some_and(|home| home.join(".postgresql/root.crt").exists());
        if is_system || roots.is_none() && !has_own {
            // libpq knows the word `system` only from version 16 on.
            let bundle = openssl_probe::probe().cert_file;
            self.set(
                "sslrootcert",
                bundle.as_ref().and_then(|path| path.to_str()).unwrap_or("system"),
            );
        }
        Ok(())
    }

    /// Whether every host is a socket file or the loopback. An address counts before its name.
    fn is_local(&self) -> bool {
        let [names, addresses] =
            ["host", "hostaddr"].map(|keyword| self.get(keyword).unwrap_or_default());
        let (names, addresses) =
            (Vec::from_iter(names.split(',')), Vec::from_iter(addresses.split(',')));
        (0..names.len().max(addresses.len())).all(|i| {
            let host = *addresses
                .get(i)
                .filter(|address| !address.is_empty())
                .or(names.get(i))
                .unwrap_or(&"");
            matches!(host, "" | "localhost")
                || host.starts_with(['/', '@'])
                || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
        })
    }

    /// `connect_timeout`, of which 0 means none.
    pub fn timeout(&self) -> Duration {
        let seconds = self.get("connect_timeout").and_then(|seconds| seconds.trim().parse().ok());
        seconds.filter(|&seconds| seconds > 0).map_or(Duration::MAX, Duration::from_secs)
    }

    /// The string for libpq.
    pub fn text(&self) -> Zeroizing<String> {
        let given = || {
            self.settings
                .iter()
                .filter_map(|setting| Some((&setting.keyword, setting.value.as_ref()?)))
        };
        // With room for every escape, the text never moves and leaves no copy.
        let room = given().map(|(keyword, value)| keyword.len() + 2 * value.len() + 4).sum();
        let mut text = Zeroizing::new(String::with_capacity(room));
        for (keyword, value) in given() {
            text.extend([keyword, "='"]);
            text.extend(
                value
                    .chars()
                    .flat_map(|c| "\\'".contains(c).then_some('\\').into_iter().chain([c])),
            );
            text.push_str("' ");
        }
        text
    }

    /// A message of libpq or the server as one line, without any password.
    pub fn conceal(&self, message: &str) -> String {
        let secrets =
            ["password", "sslpassword"].into_iter().filter_map(|keyword| self.get(keyword));
        let message =
            secrets.fold(message.to_owned(), |message, secret| message.replace(&**secret, "…"));
        Vec::from_iter(
            message.split(char::is_control).map(str::trim).filter(|part| !part.is_empty()),
        )
        .join(" ")
    }
}

fn refusal(cause: String) -> Error {
    Error::Format(format!("the connection string is refused: {cause}"))
}

/// libpq's words quote the string. Only the name of a setting is repeated, and only where it cannot
/// be a piece of a password.
fn unreadable(text: &str, error: hbs_libpq::Error) -> Error {
    let hbs_libpq::Error::Client(words) = error else {
        return refusal("libpq cannot read it".into());
    };
    let is_safe = |name: &&str| {
        let is_plain =
            !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        let around = text.split_once(&format!("{name}="));
        let is_apart =
            around.is_some_and(|(before, after)| !before.contains("pass") && !after.contains('@'));
        NEWER.iter().any(|(keyword, _)| keyword == name) || is_plain && is_apart
    };
    refusal(match words.rsplit('"').nth(1).filter(is_safe) {
        Some(name) => format!("libpq does not take the setting {name}"),
        None => "libpq cannot read it as key=value pairs or as a postgres:// URL".into(),
    })
}
