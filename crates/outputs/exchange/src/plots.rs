//! Curves and histograms, as tables and as plots.

use std::fmt::Write;

use fusee_core::{Curve, Histogram, digits};

use crate::spreadsheet::inert;

const SIZE: [f64; 2] = [720.0, 400.0];
const MARGINS: [f64; 2] = [70.0, 40.0];
/// The points of a lone curve are marked if it has no more.
const MOST_DOTS: usize = 50;
const LINE_HEIGHT: f64 = 18.0;
/// They can be told apart with the common kinds of colour blindness.
const COLOURS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];

/// `axis` names what the values depend on.
pub fn curves_csv(curves: &[Curve], axis: &str) -> Result<String, String> {
    let rows = curves.iter().flat_map(|Curve { name, run, points }| {
        points
            .iter()
            .map(move |[time, value]| [run.to_string(), inert(name.clone()), time.to_string(), value.to_string()])
    });
    csv(["run", "name", axis, "value"], rows)
}

pub fn histogram_csv(Histogram { edges, counts, .. }: &Histogram) -> Result<String, String> {
    let row = |(ends, count): (&[f64], &u64)| [ends[0].to_string(), ends[1].to_string(), count.to_string()];
    csv(["from", "below", "runs"], edges.windows(2).zip(counts).map(row))
}

fn csv<const N: usize>(names: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Result<String, String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut rows = [names.map(|name| inert(name.into()))].into_iter().chain(rows);
    rows.try_for_each(|row| writer.write_record(row)).map_err(|error| error.to_string())?;
    String::from_utf8(writer.into_inner().map_err(|error| error.to_string())?).map_err(|error| error.to_string())
}

/// Round numbers that cover some values.
struct Axis {
    first: f64,
    step: f64,
    steps: u32,
}

impl Axis {
    fn over(values: impl Iterator<Item = f64>) -> Self {
        let ends = values.map(|value| (value, value)).reduce(|one, other| (one.0.min(other.0), one.1.max(other.1)));
        let (low, high) = ends.unwrap_or_default();
        let rough = if high > low { high / 6.0 - low / 6.0 } else { 1.0 };
        let unit = 10f64.powf(rough.log10().floor());
        let step =
            [1.0, 2.0, 5.0].into_iter().map(|factor| factor * unit).find(|&step| step >= rough).unwrap_or(10.0 * unit);
        let first = (low / step).floor();
        Self { first: first * step, step, steps: (((high / step).ceil() - first) as u32).max(1) }
    }

    fn share(&self, value: f64) -> f64 {
        (value - self.first) / self.step / f64::from(self.steps)
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let decimals = (-self.step.log10().floor()).max(0.0) as usize;
        let is_extreme = !(1e-5..1e7).contains(&self.step) && self.first.abs() < 1e4 * self.step;
        let values = (0..=self.steps).map(|count| self.first + f64::from(count) * self.step);
        values.map(move |value| (value, if is_extreme { digits(value) } else { format!("{value:.decimals$}") }))
    }
}

/// Axes with a grid, and what has been drawn on them.
struct Plot {
    axes: [Axis; 2],
    body: String,
    /// Those in the legend.
    names: Vec<String>,
}

impl Plot {
    const LEFT: f64 = MARGINS[0];
    const TOP: f64 = MARGINS[1];
    const RIGHT: f64 = MARGINS[0] + SIZE[0];
    const BOTTOM: f64 = MARGINS[1] + SIZE[1];

    fn new(points: impl Iterator<Item = [f64; 2]> + Clone, title: &str, axis: &str) -> Self {
        let axes = [Axis::over(points.clone().map(|[x, _]| x)), Axis::over(points.map(|[_, y]| y).chain([0.0]))];
        let [across, up] = axes.each_ref().map(|axis| axis.ticks().collect::<Vec<_>>());
        let mut plot = Self { axes, body: String::new(), names: Vec::new() };
        plot.text([Self::LEFT, 24.0], r#"font-weight="bold""#, title);
        for (value, label) in across {
            let [x, _] = plot.place([value, 0.0]);
            plot.add(format!(r##"<path d="M{x:.1} {}V{}" stroke="#ddd"/>"##, Self::TOP, Self::BOTTOM));
            plot.text([x, Self::BOTTOM + LINE_HEIGHT], r#"text-anchor="middle""#, &label);
        }
        for (value, label) in up {
            let [_, y] = plot.place([0.0, value]);
            plot.add(format!(r##"<path d="M{} {y:.1}H{}" stroke="#ddd"/>"##, Self::LEFT, Self::RIGHT));
            plot.text([Self::LEFT - 6.0, y + 4.0], r#"text-anchor="end""#, &label);
        }
        plot.text([Self::RIGHT, Self::BOTTOM + 2.0 * LINE_HEIGHT], r#"text-anchor="end""#, axis);
        plot
    }

    fn place(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [Self::LEFT + SIZE[0] * self.axes[0].share(x), Self::BOTTOM - SIZE[1] * self.axes[1].share(y)]
    }

    fn add(&mut self, element: String) {
        writeln!(self.body, "{element}").expect("a string takes any text");
    }

    fn text(&mut self, [x, y]: [f64; 2], attributes: &str, text: &str) {
        self.add(format!(r#"<text x="{x:.1}" y="{y:.1}" {attributes}>{}</text>"#, fusee_core::xml_text(text)));
    }

    /// A new name joins the legend.
    fn colour(&mut self, name: &str) -> &'static str {
        let position = self.names.iter().position(|known| known == name).unwrap_or(self.names.len());
        let colour = COLOURS[position % COLOURS.len()];
        if position == self.names.len() {
            self.names.push(name.into());
            let row = Self::BOTTOM + (2 + position) as f64 * LINE_HEIGHT;
            self.text([Self::LEFT, row], &format!(r#"fill="{colour}""#), &format!("■ {name}"));
        }
        colour
    }

    fn finish(self) -> String {
        let [width, height] =
            [Self::RIGHT + Self::LEFT / 2.0, Self::BOTTOM + (2 + self.names.len()) as f64 * LINE_HEIGHT];
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" font-size=\"13\">\n\
            <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{}</svg>\n",
            self.body
        )
    }
}

pub fn curves_svg(curves: &[Curve], title: &str, axis: &str) -> String {
    let mut plot = Plot::new(curves.iter().flat_map(|curve| curve.points.iter().copied()), title, axis);
    for Curve { name, points, .. } in curves {
        let (colour, places) = (plot.colour(name), points.iter().map(|&point| plot.place(point)).collect::<Vec<_>>());
        let points: Vec<String> = places.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
        plot.add(format!(r#"<polyline points="{}" fill="none" stroke="{colour}" opacity="0.8"/>"#, points.join(" ")));
        for [x, y] in places.iter().filter(|_| curves.len() == 1 && places.len() <= MOST_DOTS) {
            plot.add(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3" fill="{colour}"/>"#));
        }
    }
    plot.finish()
}

pub fn histogram_svg(Histogram { measure, edges, counts }: &Histogram, title: &str) -> String {
    let bars = edges.windows(2).zip(counts).map(|(ends, &count)| [[ends[0], count as f64], [ends[1], 0.0]]);
    let mut plot = Plot::new(bars.clone().flatten(), title, measure);
    let colour = plot.colour("runs");
    for [[left, top], [right, bottom]] in
        bars.map(|corners| corners.map(|corner| plot.place(corner))).collect::<Vec<_>>()
    {
        let outline = format!("M{left:.1} {top:.1}H{right:.1}V{bottom:.1}H{left:.1}Z");
        plot.add(format!(r#"<path d="{outline}" fill="{colour}" stroke="white"/>"#));
    }
    plot.finish()
}
