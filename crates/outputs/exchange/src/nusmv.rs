//! NuSMV's XML traces. States count from 1, and an input has the number of the state that it leads to.

use std::collections::BTreeMap;

use fusee_core::{Column, ColumnKind, Diagnostic, FileId, Sources, Trace, Value, WordType, xml_attribute, xml_text};
use roxmltree::{Document, Node};

use crate::{malformed, untyped_column, untyped_trace};

/// The parts of a node, how far ahead their numbers are, and what they hold.
const SECTIONS: [(&str, usize, &[ColumnKind]); 3] = [
    ("state", 1, &[ColumnKind::Variable, ColumnKind::Define]),
    ("combinatorial", 2, &[ColumnKind::StepDefine]),
    ("input", 2, &[ColumnKind::Input]),
];

pub fn write(trace: &Trace, property: Option<&str>) -> String {
    let (kind, description) = property.map_or((1, "Simulation Trace"), |property| (0, property));
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml += &format!("<counter-example type=\"{kind}\" id=\"1\" desc={}>\n", xml_attribute(description));
    for row in 0..trace.times.len() {
        xml += "  <node>\n";
        for (section, ahead, kinds) in SECTIONS {
            let element = |column: &Column| {
                let (name, value) = (xml_attribute(&column.name), constant(trace.value(column, row)?, column.word));
                Some(format!("      <value variable={name}>{}</value>\n", xml_text(&value)))
            };
            let columns = trace.columns.iter().filter(|column| kinds.contains(&column.kind));
            let values: String = columns.filter_map(element).collect();
            if section == "state" || !values.is_empty() {
                xml += &format!("    <{section} id=\"{}\">\n{values}    </{section}>\n", row + ahead);
            }
        }
        xml += "  </node>\n";
    }
    let loops = trace.loop_start.map(|row| format!("{} ", row + 1)).unwrap_or_default();
    xml + &format!("  <loops> {loops}</loops>\n</counter-example>\n")
}

pub fn constant(value: &Value, word: Option<WordType>) -> String {
    let text = value.to_string();
    match (value, word) {
        (Value::Bool(_), _) => text.to_uppercase(),
        (_, Some(WordType { width, signed })) => {
            let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
            format!("{sign}0{}d{width}_{digits}", if signed { 's' } else { 'u' })
        }
        (_, None) => text,
    }
}

pub fn read(sources: &Sources, file: FileId) -> Result<Trace, Diagnostic> {
    let text = sources.text(file);
    let document = Document::parse(text).map_err(|error| {
        let lines_before = text.split_inclusive('\n').take(error.pos().row as usize - 1);
        malformed(file, lines_before.map(str::len).sum(), format!("this is not XML: {error}"))
    })?;
    let root = document.root_element();
    let refused = |node: Node, message: &str| malformed(file, node.range().start, message);
    if !root.has_tag_name("counter-example") {
        return Err(refused(root, "this is not a NuSMV trace, which starts with <counter-example>"));
    }
    let mut columns: BTreeMap<&str, Column> = BTreeMap::new();
    let mut rows = 0;
    for node in root.children().filter(|node| node.has_tag_name("node")) {
        let mut given = BTreeMap::new();
        for value in node.descendants().filter(|value| value.has_tag_name("value")) {
            let name = value.attribute("variable").ok_or_else(|| refused(value, "this value names no variable"))?;
            given.insert(name, value.text().unwrap_or_default().trim());
            columns.entry(name).or_insert_with(|| untyped_column(name));
        }
        for (name, column) in &mut columns {
            column.record(rows, Value::Text(given.get(name).copied().unwrap_or_default().into()));
        }
        rows += 1;
    }
    // Every earlier state that equals the last may be listed. The longest loop holds what the others do.
    let mut loop_start = None;
    if let Some(loops) = root.children().find(|node| node.has_tag_name("loops"))
        && let Some(first) = loops.text().unwrap_or_default().replace(',', " ").split_whitespace().next()
    {
        let row = first.parse::<usize>().ok().and_then(|state| state.checked_sub(1));
        loop_start = Some(row.ok_or_else(|| refused(loops, "a loop starts at the number of a state"))?);
    }
    Ok(untyped_trace(rows, columns.into_values().collect(), loop_start))
}
