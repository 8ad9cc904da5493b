//! Cases of one kind and one set, whatever form of file they came from.

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

pub struct Group {
    pub kind: String,
    pub set: String,
    /// An HBSS file may restate its set.
    pub params: Option<Value>,
    pub cases: Vec<Case>,
}

pub struct Case {
    /// How to find it in its file.
    pub label: String,
    /// The fields of our own form, or why it has none.
    pub fields: Result<Value>,
}

impl Group {
    pub fn new(kind: &str, set: &str, cases: Vec<Case>) -> Self {
        Self { kind: kind.into(), set: set.into(), params: None, cases }
    }

    /// Reads a file of our own form.
    pub fn read(file: Value) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct File {
            kind: String,
            set: String,
            #[serde(rename = "source")]
            _source: Option<String>,
            params: Option<Value>,
            cases: Vec<Value>,
        }
        let File { kind, set, params, cases, .. } = serde_json::from_value(file)?;
        let case = |(i, fields)| Case { label: format!("case {i}"), fields: Ok(fields) };
        Ok(Self { kind, set, params, cases: cases.into_iter().enumerate().map(case).collect() })
    }
}
