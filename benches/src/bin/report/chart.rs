//! The chart of signing times.

use crate::figure;

/// A label, milliseconds, and whether it is this library.
pub type Bar = (String, f64, bool);

const ROW: usize = 21;
const LEFT: f64 = 270.0;
const LONGEST: f64 = 400.0;

/// Horizontal bars. Each group has its own scale, from zero.
pub fn draw(groups: &[(&str, Vec<Bar>)]) -> String {
    let title = "Time to sign on one thread (shorter is better; each group has its own scale)";
    let mut body = format!("<text x='14' y='24' font-size='15'>{title}</text>\n");
    let mut y = 30;
    for (name, bars) in groups {
        y += ROW + 10;
        body += &format!("<text x='14' y='{y}' font-weight='bold'>{name}</text>\n");
        let slowest = bars.iter().map(|bar| bar.1).fold(0.0, f64::max);
        for (label, ms, ours) in bars {
            y += ROW;
            let (width, fill) = (LONGEST * ms / slowest, if *ours { "#1f6fb5" } else { "#b0b4ba" });
            body += &format!(
                "<text x='{}' y='{y}' text-anchor='end'>{label}</text>\
                 <rect x='{LEFT}' y='{}' width='{width:.1}' height='15' fill='{fill}'/>\
                 <text x='{:.1}' y='{y}'>{} ms</text>\n",
                LEFT - 8.0,
                y - 12,
                LEFT + width + 6.0,
                figure(*ms),
            );
        }
    }
    let height = y + 16;
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='760' height='{height}' \
         font-family='sans-serif' font-size='13' fill='#222'>\n<title>{title}</title>\n\
         <rect width='100%' height='100%' fill='#fff'/>\n{body}</svg>\n"
    )
}
