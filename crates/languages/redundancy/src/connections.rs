//! The three kinds of connection.

use fusee_core::Diagnostic;

use crate::configuration::{Configuration, Connection, Source};
use crate::lines::{Line, Word, error};

/// Each counts once, and once more for each stage of its delay.
const MOST_LINKS: usize = 100_000;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pattern {
    Single,
    Parallel,
    AllToAll,
}

#[derive(Clone, Copy)]
enum Target {
    Unit(usize),
    Output(usize),
}

/// The divisions that the last part of a name selects, and whether there is such a part.
fn selected(rest: &[Word], divisions: u32) -> Result<(Vec<u32>, bool), Diagnostic> {
    match rest {
        [] => Ok(((1..=divisions).collect(), false)),
        [number] => Ok((vec![number.number("a division", 1..=divisions)?], true)),
        [_, extra, ..] => Err(extra.expected("nothing after the division")),
    }
}

fn parts(word: &Word) -> Vec<Word> {
    word.text.split('.').map(|part| word.part(part)).collect()
}

impl Configuration {
    /// One for each division, and whether the name selects just one.
    fn sources(&self, word: &Word) -> Result<(Vec<Source>, bool), Diagnostic> {
        match &parts(word)[..] {
            [kind, value] if kind.is("const") => {
                let truth = ["FALSE", "TRUE"].into_iter().find(|truth| value.is(truth)).map(String::from);
                let text = truth.or(value.text.parse::<i64>().ok().map(|number| number.to_string()));
                Ok((
                    vec![Source::Constant(text.ok_or_else(|| value.expected("TRUE, FALSE or a whole number"))?)],
                    false,
                ))
            }
            [kind, name, rest @ ..] if kind.is("input") && self.group(kind).is_err() => {
                let input = name.among("input", self.inputs.iter().map(|input| &*input.name))?;
                let (divisions, is_one) = selected(rest, self.inputs[input].divisions)?;
                Ok((divisions.into_iter().map(|division| Source::Input { input, division }).collect(), is_one))
            }
            [group, unit, output, rest @ ..] => {
                let unit = self.unit_in(group, unit)?;
                let what = format!("output of {} named", self.unit_name(unit));
                let output = output.among(&what, self.units[unit].outputs.iter().map(|(name, _)| &**name))?;
                let (divisions, is_one) = selected(rest, self.units[unit].connections.len() as u32)?;
                Ok((divisions.into_iter().map(|division| Source::Unit { unit, output, division }).collect(), is_one))
            }
            _ => Err(word.expected("a source").hint("write input.NAME, GROUP.UNIT.OUTPUT or const.VALUE")),
        }
    }

    fn target(&self, word: &Word) -> Result<(Target, (Vec<u32>, bool)), Diagnostic> {
        match &parts(word)[..] {
            [kind, name, rest @ ..] if kind.is("output") && self.group(kind).is_err() => {
                let output = name.among("output", self.outputs.iter().map(|output| &*output.name))?;
                Ok((Target::Output(output), selected(rest, self.outputs[output].sources.len() as u32)?))
            }
            [group, unit, rest @ ..] => {
                let unit = self.unit_in(group, unit)?;
                Ok((Target::Unit(unit), selected(rest, self.units[unit].connections.len() as u32)?))
            }
            _ => Err(word.expected("a target").hint("write GROUP.UNIT or output.NAME")),
        }
    }

    pub(crate) fn connect(&mut self, pattern: Pattern, line: &mut Line) -> Result<(), Diagnostic> {
        let (from, to) = (line.required("from")?, line.required("to")?);
        let ((sources, is_one_source), (target, (divisions, is_one_target))) =
            (self.sources(&from)?, self.target(&to)?);
        let is_constant = matches!(sources[0], Source::Constant(_));
        let indexed = [(&from, is_one_source), (&to, is_one_target)].into_iter().find(|(_, is_one)| *is_one);
        let needs_division =
            |word: &Word| Err(error(format!("this needs a division, as in {}.1", word.text), word.span));
        let pairs: Vec<(&Source, u32)> = match (pattern, target) {
            (_, Target::Output(_)) if is_constant => return Err(error("an output cannot be a constant", from.span)),
            (Pattern::Single, _) if sources.len() > 1 => return needs_division(&from),
            (Pattern::Single, Target::Output(output)) if !is_one_target => {
                let free = self.outputs[output].sources.iter().position(Option::is_none).unwrap_or(0);
                vec![(&sources[0], free as u32 + 1)]
            }
            (Pattern::Single, _) if divisions.len() > 1 => return needs_division(&to),
            (Pattern::Single, _) => vec![(&sources[0], divisions[0])],
            _ if let Some((word, _)) = indexed => {
                return Err(error("only a single_connection names a division", word.span));
            }
            (Pattern::AllToAll, Target::Output(_)) => return Err(to.expected("a unit")),
            (Pattern::Parallel, _) if !is_constant && sources.len() != divisions.len() => {
                let message =
                    format!("{} has {} divisions, but {} has {}", from.text, sources.len(), to.text, divisions.len());
                return Err(error(message, line.span));
            }
            (Pattern::Parallel, _) => sources.iter().cycle().zip(divisions).collect(),
            (Pattern::AllToAll, _) => {
                divisions.iter().flat_map(|&division| sources.iter().map(move |source| (source, division))).collect()
            }
        };
        for (source, division) in pairs {
            let (connection, position) =
                (Connection { source: source.clone(), span: line.span }, division as usize - 1);
            match target {
                Target::Unit(unit) => self.units[unit].connections[position].push(connection),
                Target::Output(output) if self.outputs[output].sources[position].is_some() => {
                    return Err(error(format!("division {division} of this output already has a source"), to.span));
                }
                Target::Output(output) => self.outputs[output].sources[position] = Some(connection),
            }
        }
        let links = self
            .units
            .iter()
            .map(|unit| unit.connections.iter().map(Vec::len).sum::<usize>() * (1 + unit.max_delay as usize));
        match links.sum::<usize>() {
            ..=MOST_LINKS => Ok(()),
            _ => Err(Diagnostic::error("limit", format!("there are more than {MOST_LINKS} links and stages of delay"))
                .at(line.span)),
        }
    }

    /// What is missing once all lines have been read.
    pub(crate) fn gaps(&self) -> Vec<Diagnostic> {
        let mut gaps =
            Vec::from_iter(self.units.is_empty().then(|| error("the configuration has no unit", self.start)));
        for output in &self.outputs {
            let missing = output.sources.iter().position(Option::is_none);
            gaps.extend(missing.map(|missing| {
                error(format!("division {} of {} has no source", missing + 1, output.name), output.span)
            }));
        }
        for unit in &self.units {
            for Connection { source, span } in unit.built().flat_map(|division| unit.connections_of(division)) {
                if let Source::Unit { unit, division, .. } = *source
                    && self.units[unit].retained.is_some_and(|kept| kept != division)
                {
                    let message =
                        format!("this reads division {division} of {}, which is dropped", self.unit_name(unit));
                    gaps.push(error(message, *span).hint("give that unit single_division_to_retain=NA"));
                }
            }
        }
        gaps
    }
}
