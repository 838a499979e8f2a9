//! The curves of random runs, as a table and as a plot.

use std::fmt::Write;

use fusee_core::Curve;

use crate::nusmv::escaped;
use crate::spreadsheet::inert;

const SIZE: [f64; 2] = [720.0, 400.0];
const MARGINS: [f64; 2] = [70.0, 40.0];
const LINE_HEIGHT: f64 = 18.0;
/// They can be told apart with the common kinds of colour blindness.
const COLOURS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];

/// `axis` names what the values depend on.
pub fn write_csv(curves: &[Curve], axis: &str) -> Result<String, String> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let rows = curves.iter().flat_map(|Curve { name, run, points }| {
        points
            .iter()
            .map(move |[time, value]| [run.to_string(), inert(name.clone()), time.to_string(), value.to_string()])
    });
    let mut rows = [["run", "name", axis, "value"].map(|name| inert(name.into()))].into_iter().chain(rows);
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
        let (low, high) = values.fold((0.0, 0.0), |(low, high): (f64, f64), value| (low.min(value), high.max(value)));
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
        let values = (0..=self.steps).map(|count| self.first + f64::from(count) * self.step);
        values.map(move |value| (value, format!("{value:.decimals$}")))
    }
}

pub fn write_svg(curves: &[Curve], title: &str, axis: &str) -> String {
    let [time, value] =
        [0, 1].map(|axis| Axis::over(curves.iter().flat_map(|curve| &curve.points).map(|point| point[axis])));
    let ([left, top], [width, height]) = (MARGINS, SIZE);
    let (x, y) = (|at| left + width * time.share(at), |at| top + height * (1.0 - value.share(at)));
    let (right, bottom, mut names, mut body) = (left + width, top + height, Vec::new(), String::new());
    let mut add = |element: String| writeln!(body, "{element}").expect("a string takes any text");
    add(format!(r#"<text x="{left}" y="24" font-weight="bold">{}</text>"#, escaped(title)));
    for (at, label) in time.ticks().map(|(at, label)| (x(at), label)) {
        add(format!(r##"<path d="M{at:.1} {top}V{bottom}" stroke="#ddd"/>"##));
        add(format!(r#"<text x="{at:.1}" y="{}" text-anchor="middle">{label}</text>"#, bottom + LINE_HEIGHT));
    }
    for (at, label) in value.ticks().map(|(at, label)| (y(at), label)) {
        add(format!(r##"<path d="M{left} {at:.1}H{right}" stroke="#ddd"/>"##));
        add(format!(r#"<text x="{}" y="{at:.1}" dy="4" text-anchor="end">{label}</text>"#, left - 6.0));
    }
    add(format!(r#"<text x="{right}" y="{}" text-anchor="end">{}</text>"#, bottom + 2.0 * LINE_HEIGHT, escaped(axis)));
    for Curve { name, points, .. } in curves {
        let position = names.iter().position(|&known| known == name).unwrap_or(names.len());
        let colour = COLOURS[position % COLOURS.len()];
        if position == names.len() {
            names.push(name);
            let row = bottom + (2 + position) as f64 * LINE_HEIGHT;
            add(format!(r#"<text x="{left}" y="{row}" fill="{colour}">— {}</text>"#, escaped(name)));
        }
        let points: Vec<String> =
            points.iter().map(|&[time, value]| format!("{:.1},{:.1}", x(time), y(value))).collect();
        add(format!(r#"<polyline points="{}" fill="none" stroke="{colour}" opacity="0.8"/>"#, points.join(" ")));
    }
    let [width, height] = [right + left / 2.0, bottom + (2 + names.len()) as f64 * LINE_HEIGHT];
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" font-size=\"13\">\n\
        <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{body}</svg>\n"
    )
}
