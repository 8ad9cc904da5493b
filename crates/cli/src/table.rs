//! The rows of `speed` and `search`, in the form that was asked for, and their chart.

use std::io::Read;
use std::path::Path;

use anyhow::{Result, ensure};
use hbsig::files::{Draft, Role};
use serde_json::{Map, Value};

use crate::args::Forms;
use crate::output::{print, print_json, print_table, show};
use crate::paths::is_standard;

pub type Row = Map<String, Value>;

/// Starts the chart's file before the work. It replaces only an empty file or another picture.
pub fn start_chart(path: &Path) -> Result<Draft> {
    let is_picture = || {
        let mut start = Vec::new();
        let read = std::fs::File::open(path).and_then(|file| file.take(4).read_to_end(&mut start));
        read.is_ok_and(|len| len == 0 || start == b"<svg")
    };
    ensure!(!is_standard(path), "--svg needs a file, since the rows go to standard output");
    ensure!(
        path.symlink_metadata().is_err() || path.is_file() && is_picture(),
        "{}: this is not a chart, and is never overwritten",
        show(path)
    );
    Ok(Draft::new(path, Role::Output)?)
}

pub fn finish_chart(mut draft: Draft, svg: &str) -> Result<()> {
    draft.write(svg.as_bytes())?;
    Ok(draft.replace()?)
}

/// JSON and CSV have every field, and a table for people those that `is_shown`.
pub fn print_rows(forms: &Forms, rows: Vec<Row>, is_shown: impl Fn(&str) -> bool) -> Result<()> {
    if forms.json {
        return print_json(&rows.into());
    }
    let text = |value: &Value| match value {
        Value::String(text) => text.clone(),
        Value::Null => String::new(),
        _ => value
            .as_f64()
            .filter(|_| value.is_f64())
            .map_or(value.to_string(), |ms| format!("{ms:.4}")),
    };
    let Some(first) = rows.first() else { return Ok(()) };
    let names = Vec::from_iter(first.keys().filter(|name| forms.csv || is_shown(name)));
    let head =
        names.iter().map(|name| name.replace('_', if forms.csv { "_" } else { " " })).collect();
    let body = rows.iter().map(|row| names.iter().map(|&name| text(&row[name])).collect());
    let lines = Vec::<Vec<String>>::from_iter([head].into_iter().chain(body));
    if !forms.csv {
        return print_table(&lines);
    }
    let mut csv = csv::Writer::from_writer(Vec::new());
    lines.into_iter().try_for_each(|line| csv.write_record(line))?;
    print(csv.into_inner()?)
}
