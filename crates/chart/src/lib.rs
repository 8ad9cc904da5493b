//! The SVG charts of the program `hbsig` and of its manual.
//!
//! Each has a white ground, so that it reads on a light or a dark page, and its words stay text.
//!
//! ```
//! let bars = vec![hbs_chart::Bar { label: "a <set>".into(), value: 1.5, stands_out: true }];
//! let svg = hbs_chart::bars(&[hbs_chart::Bars { title: "Signing".into(), axis: "ms", bars }]);
//! assert!(svg.contains("a &lt;set&gt;"));
//! ```

#![forbid(unsafe_code)]

use std::error::Error;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::combinators::WithKeyPoints;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

const WIDTH: u32 = 860;
const FONT: &str = "sans-serif";
/// The palette of Okabe and Ito, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 5] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
];
const GREY: RGBColor = RGBColor(165, 170, 177);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), Box<dyn Error>>;

/// A panel of horizontal bars, on a scale from zero.
pub struct Bars<'a> {
    /// The heading.
    pub title: String,
    /// The quantity, with its unit.
    pub axis: &'a str,
    /// From the top down.
    pub bars: Vec<Bar>,
}

/// One bar.
pub struct Bar {
    /// What stands before it.
    pub label: String,
    /// Its length.
    pub value: f64,
    /// Whether it has a colour.
    pub stands_out: bool,
}

/// A panel of positive points, with both axes logarithmic.
pub struct Plot<'a> {
    /// The heading.
    pub title: String,
    /// The horizontal and the vertical quantity, with their units.
    pub axes: [&'a str; 2],
    /// Each has a colour, and a line of the legend.
    pub series: Vec<Series>,
}

/// Points that belong together.
pub struct Series {
    /// What the legend calls them.
    pub name: String,
    /// How they are drawn.
    pub mark: Mark,
    /// The horizontal and the vertical value of each.
    pub points: Vec<(f64, f64)>,
}

/// How a series is drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// Small and grey.
    Faint,
    /// Joined in order.
    Line,
    /// Large.
    Bold,
}

/// The panels, one under another.
pub fn bars(panels: &[Bars<'_>]) -> String {
    let longest = panels.iter().flat_map(|panel| &panel.bars).map(|bar| bar.label.len()).max();
    let margin = (16 + 7 * longest.unwrap_or(0) as u32).min(WIDTH * 2 / 3);
    stack(panels, |panel| 90 + 22 * panel.bars.len() as u32, |panel, area| panel.draw(area, margin))
}

/// The panels, one under another.
pub fn plots(panels: &[Plot<'_>]) -> String {
    stack(panels, |_| if panels.len() == 1 { 520 } else { 330 }, Plot::draw)
}

fn stack<T>(
    panels: &[T],
    height: impl Fn(&T) -> u32,
    draw: impl Fn(&T, &Area<'_>) -> Drawn,
) -> String {
    let draw_all = |mut rest: Area<'_>| -> Drawn {
        rest.fill(&WHITE)?;
        for panel in panels {
            let area;
            (area, rest) = rest.split_vertically(height(panel));
            draw(panel, &area)?;
        }
        Ok(rest.present()?)
    };
    let (mut svg, size) = (String::new(), (WIDTH, panels.iter().map(&height).sum()));
    draw_all(SVGBackend::with_string(&mut svg, size).into()).expect("a string takes any text");
    svg
}

impl Bars<'_> {
    fn draw(&self, area: &Area<'_>, margin: u32) -> Drawn {
        let longest = self.bars.iter().map(|bar| bar.value).fold(f64::MIN_POSITIVE, f64::max);
        let mut chart = ChartBuilder::on(area)
            .caption(&self.title, (FONT, 19))
            .margin(10)
            .margin_left(margin)
            .margin_right(28)
            .x_label_area_size(42)
            .build_cartesian_2d(0.0..1.12 * longest, -(self.bars.len() as f64)..0.0)?;
        (chart.configure_mesh().disable_mesh().label_style((FONT, 15)))
            .x_desc(self.axis)
            .x_label_formatter(&|&value| number(value))
            .draw()?;
        let text = |side| TextStyle::from((FONT, 15)).pos(Pos::new(side, VPos::Center));
        for (row, bar) in self.bars.iter().enumerate() {
            let (y, colour) = (-0.5 - row as f64, if bar.stands_out { COLOURS[0] } else { GREY });
            let (canvas, corners) =
                (chart.plotting_area(), [(0.0, y + 0.36), (bar.value, y - 0.36)]);
            canvas.draw(&Rectangle::new(corners, colour.filled()))?;
            let label = Text::new(bar.label.clone(), (-8, 0), text(HPos::Right));
            canvas.draw(&(EmptyElement::at((0.0, y)) + label))?;
            let value = Text::new(number(bar.value), (6, 0), text(HPos::Left));
            canvas.draw(&(EmptyElement::at((bar.value, y)) + value))?;
        }
        Ok(())
    }
}

impl Plot<'_> {
    fn range(&self, value: impl Fn(&(f64, f64)) -> f64) -> Range<f64> {
        let values = || self.series.iter().flat_map(|series| &series.points).map(&value);
        let [least, most] = [f64::min, f64::max].map(|pick| values().reduce(pick).unwrap_or(1.0));
        // An axis spans a power of ten, so that it has labels.
        let room = (10.0 * least / most).sqrt().max(1.25);
        least / room..most * room
    }

    fn draw(&self, area: &Area<'_>) -> Drawn {
        let (x, y) = (self.range(|point| point.0), self.range(|point| point.1));
        let falls = self.series.iter().any(|series| series.mark == Mark::Faint);
        // Lines leave room above them for the legend.
        let y = if falls { y } else { y.start..y.end * (y.end / y.start).powf(0.55) };
        let mut chart = ChartBuilder::on(area)
            .caption(&self.title, (FONT, 19))
            .margin(12)
            .margin_right(30)
            .x_label_area_size(46)
            .y_label_area_size(80)
            .build_cartesian_2d(axis(x), axis(y))?;
        (chart.configure_mesh().light_line_style(TRANSPARENT).label_style((FONT, 15)))
            .x_desc(self.axes[0])
            .y_desc(self.axes[1])
            .x_label_formatter(&|&value| number(value))
            .y_label_formatter(&|&value| number(value))
            .draw()?;
        let mut colours = COLOURS.into_iter().cycle();
        for Series { name, mark, points } in &self.series {
            let (size, colour) = match mark {
                Mark::Faint => (2, GREY),
                _ => (if *mark == Mark::Bold { 7 } else { 3 }, colours.next().unwrap_or(GREY)),
            };
            if *mark == Mark::Line {
                chart.draw_series(LineSeries::new(points.clone(), colour.stroke_width(2)))?;
            }
            let dot = move |(x, y)| Circle::new((x + 10, y), size, colour.filled());
            let dots = points.iter().map(|&point| Circle::new(point, size, colour.filled()));
            chart.draw_series(dots)?.label(name).legend(dot);
        }
        (chart.configure_series_labels().label_font((FONT, 15)).border_style(GREY))
            .position(if falls {
                SeriesLabelPosition::UpperRight
            } else {
                SeriesLabelPosition::UpperLeft
            })
            .background_style(WHITE.mix(0.85))
            .draw()?;
        Ok(())
    }
}

/// A logarithmic axis, marked at each power of ten, and at 2 and 5 times that if there is room.
fn axis(range: Range<f64>) -> WithKeyPoints<LogCoord<f64>> {
    let steps = if range.end / range.start < 1e4 { &[1.0, 2.0, 5.0][..] } else { &[1.0] };
    let marks = (-9..20).flat_map(|power| steps.iter().map(move |step| step * 10f64.powi(power)));
    let marks = marks.filter(|mark| range.contains(mark)).collect();
    range.log_scale().with_key_points(marks)
}

/// Three digits at most, with k, M or G for a large number.
fn number(value: f64) -> String {
    let units = [(1e9, "G"), (1e6, "M"), (1e4, "k")];
    let (value, unit) = match units.into_iter().find(|unit| value >= unit.0) {
        Some((scale, unit)) => (value / if unit == "k" { 1e3 } else { scale }, unit),
        None => (value, ""),
    };
    let text = format!("{value:.*}", (2.0 - value.log10().floor()).clamp(0.0, 9.0) as usize);
    let short =
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    format!("{short}{unit}")
}
