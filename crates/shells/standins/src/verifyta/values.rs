//! The lines that follow the verdict of a query for a value.

use fusee::{Answer, Curve, Histogram, Quantity, Value, Verdict};

use super::Dialect;
use crate::general;

pub fn lines(answer: &Answer, dialect: Dialect) -> String {
    let (property, runs) = (answer.property.as_str(), answer.stats.runs);
    // The words of an answer have the confidence that was used, which the model may have stored.
    let wording = answer.readings.first().or(answer.assumes.as_ref()).map_or("", String::as_str);
    let percent = wording.split_once("% confidence").and_then(|(before, _)| before.rsplit(' ').next()?.parse().ok());
    let percent: f64 = percent.unwrap_or(95.0);
    let confidence = match dialect {
        Dialect::Four => format!("\nwith confidence {}.\n", general(percent / 100.0)),
        Dialect::Five => format!(" ({}% CI)\n", general(percent)),
    };
    let counted = match (dialect, answer.successes) {
        (Dialect::Five, Some(successes)) => format!("({successes}/{runs} runs)"),
        _ => format!("({runs} runs)"),
    };
    let event = match property.split_once('(').map(|(_, path)| path.trim_start()) {
        _ if !property.trim_start_matches("Pr").trim_start().starts_with('[') => "MITL ",
        Some(path) if path.starts_with("[]") => "[] ...",
        _ => "<> ...",
    };
    let text = match (&answer.value, answer.interval) {
        (Some(Quantity::One(Value::Real(mean))), Some([_, high])) if property.starts_with('E') => {
            let kind = if property.replace(' ', "").contains("(min:") { "min" } else { "max" };
            format!(
                "({runs} runs) E({kind}) = {} ± {} ({}% CI)\n",
                general(*mean),
                general(high - mean),
                general(percent)
            )
        }
        (_, Some([low, high])) => format!("{counted} Pr({event}) in [{},{}]{confidence}", general(low), general(high)),
        (Some(value), None) => extremes(answer, value),
        _ if property.starts_with("Pr") && matches!(answer.verdict, Verdict::Holds | Verdict::Fails) => {
            format!("{counted} {property}{confidence}")
        }
        _ => curves(&answer.curves),
    };
    text + &answer.histogram.as_ref().map(|found| histogram(found, answer)).unwrap_or_default()
}

/// Of `sup`, `inf` and `bounds`.
fn extremes(answer: &Answer, value: &Quantity) -> String {
    let kind: String = answer.property.chars().take_while(char::is_ascii_alphabetic).collect();
    let items = if let Quantity::Several(items) = value { &items[..] } else { std::slice::from_ref(value) };
    let items: Vec<String> = items.iter().map(|item| item.to_string().replace("infinity", "∞")).collect();
    let readings: String = answer.readings.iter().map(|line| line.replace(" is unbounded", " < ∞") + "\n").collect();
    format!("{kind}: {}:\n{readings}", items.join(", "))
}

fn curves(curves: &[Curve]) -> String {
    let mut text = String::new();
    for first in curves.iter().take_while(|curve| curve.run == curves[0].run) {
        text += &format!("{}:\n", first.name);
        for (number, curve) in curves.iter().filter(|curve| curve.name == first.name).enumerate() {
            let points: String =
                curve.points.iter().map(|&[x, y]| format!(" ({},{})", general(x), general(y))).collect();
            text += &format!("[{number}]:{points}\n");
        }
    }
    text
}

/// The mean of the times of an estimated probability is that of the middles of the buckets.
fn histogram(Histogram { edges, counts, .. }: &Histogram, answer: &Answer) -> String {
    let ([first, second, ..], [.., last]) = (&edges[..], &edges[..]) else { return String::new() };
    let middles = edges.windows(2).zip(counts).map(|(ends, &count)| (ends[0] + ends[1]) / 2.0 * count as f64);
    let mean = match answer.value {
        Some(Quantity::One(Value::Real(mean))) if answer.successes.is_none() => mean,
        _ => middles.sum::<f64>() / counts.iter().sum::<u64>() as f64,
    };
    let ([first, last, mean, step], counts) = ([*first, *last, mean, second - first].map(general), counts.iter());
    format!(
        "Values in [{first},{last}] mean={mean} steps={step}:{}\n",
        counts.map(|count| format!(" {count}")).collect::<String>()
    )
}
