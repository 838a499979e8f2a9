//! Reads the lines of a configuration.

use std::path::{Path, PathBuf};

use fusee_core::{Diagnostic, Diagnostics, Files, Sources, Span, suggest};
use fusee_divisions::Group;

use crate::configuration::{Configuration, FileName, Input, Output, Stated, Symmetry, Unit};
use crate::connections::Pattern;
use crate::lines::{Line, Placeholders, Word, error, lines};

const MOST_DIVISIONS: u32 = 64;
const LONGEST_DELAY: u32 = 1000;
/// Of groups, of units, of inputs and of outputs.
const MOST_DECLARATIONS: usize = 2000;

pub(crate) const KEYWORDS: [&str; 10] = [
    "settings",
    "add_requirements",
    "unit_group",
    "input",
    "output",
    "unit",
    "symmetry",
    "single_connection",
    "parallel_connection",
    "all_to_all_connection",
];

/// Gives nothing if there is any error. Each setting is the name of a placeholder, with its value.
pub fn read(
    files: &dyn Files,
    sources: &mut Sources,
    path: &Path,
    settings: &[(String, String)],
    diagnostics: &mut Diagnostics,
) -> Option<Configuration> {
    let file = sources.load(files, path).map_err(|error| diagnostics.push(error)).ok()?;
    let (start, errors) = (Span::new(file, 0..0), diagnostics.errors());
    let mut placeholders = Placeholders { values: settings, seen: Vec::new() };
    let mut reader = Reader { read: Configuration { start, ..Default::default() }, folder: path.with_file_name("") };
    for mut line in lines(sources.text(file), start, &mut placeholders, diagnostics) {
        // What an earlier line has failed to declare would be missed in later ones.
        let is_after_error = diagnostics.errors() > errors;
        match reader.declare(&mut line) {
            // One that is nearly a known key would take delays or failures out of the check.
            Ok(()) => diagnostics
                .extend(line.unknown_keys().map(|key| if key.hints.is_empty() { key.into_warning() } else { key })),
            Err(error) if !is_after_error || error.code == "placeholder" => diagnostics.push(error),
            Err(_) => {}
        }
    }
    let mut read = reader.read;
    if diagnostics.errors() == errors {
        diagnostics.extend(read.pin(sources, &mut placeholders).err());
        diagnostics.extend(read.gaps());
    }
    for (name, _) in settings.iter().filter(|(name, _)| !placeholders.seen.contains(name)) {
        let error = Diagnostic::error("setting", format!("the configuration has no placeholder {name}"));
        diagnostics.push(suggest(error, name, placeholders.seen.iter().map(String::as_str)));
    }
    (diagnostics.errors() == errors).then_some(read)
}

struct Reader {
    read: Configuration,
    folder: PathBuf,
}

fn stated<T>(word: Word, meaning: impl FnOnce(&Word) -> Result<T, Diagnostic>) -> Result<Stated<T>, Diagnostic> {
    Ok(match word.filled() {
        Ok(word) if word.is_filled => Stated::Pinned(meaning(&word)?),
        Ok(word) => Stated::Written(meaning(&word)?),
        Err(open) => Stated::Open(open),
    })
}

fn truth(word: &Word) -> Result<bool, Diagnostic> {
    [false, true].into_iter().find(|truth| word.is(&truth.to_string())).ok_or_else(|| word.expected("true or false"))
}

/// The numbers of the divisions that fail together.
pub(crate) fn failing(word: &Word, divisions: u32) -> Result<Vec<u32>, Diagnostic> {
    if word.is("NA") || word.is("none") {
        return Ok(Vec::new());
    } else if word.is("ALL") {
        return Ok((1..=divisions).collect());
    }
    let numbers = word.text.split(',').map(|one| word.part(one).number("NA, ALL or a division", 1..=divisions));
    Ok(numbers.collect::<Result<std::collections::BTreeSet<_>, _>>()?.into_iter().collect())
}

fn unique<'a>(
    name: &Word,
    what: &str,
    mut earlier: impl ExactSizeIterator<Item = &'a String>,
) -> Result<(), Diagnostic> {
    if earlier.len() >= MOST_DECLARATIONS {
        Err(Diagnostic::error("limit", format!("there are more than {MOST_DECLARATIONS} of these")).at(name.span))
    } else if earlier.any(|other| *other == name.text) {
        Err(error(format!("there is already {what} `{}`", name.text), name.span))
    } else {
        Ok(())
    }
}

impl Reader {
    fn declare(&mut self, line: &mut Line) -> Result<(), Diagnostic> {
        match line.keyword.clone().filled()?.text.to_lowercase().as_str() {
            "settings" => self.settings(line),
            "add_requirements" => {
                let name = line.required_raw("filename")?.filled().map(|word| self.file_name(&word));
                self.read.requirement_files.push(name);
                Ok(())
            }
            "unit_group" => self.group(line),
            "input" => self.input(line),
            "output" => self.output(line),
            "unit" => self.unit(line),
            "symmetry" => {
                let unit = self.read.unit_in(&line.required("group")?, &line.required("unit")?)?;
                let symmetry = Symmetry::new(unit, &line.required("input_variable_indices")?)?;
                self.read.symmetries.push(symmetry);
                Ok(())
            }
            "single_connection" => self.read.connect(Pattern::Single, line),
            "parallel_connection" => self.read.connect(Pattern::Parallel, line),
            "all_to_all_connection" => self.read.connect(Pattern::AllToAll, line),
            other => Err(suggest(line.keyword.expected("a keyword such as `unit`"), other, KEYWORDS)),
        }
    }

    fn file_name(&self, word: &Word) -> FileName {
        FileName { path: self.folder.join(word.text.replace('\\', "/")), span: word.span }
    }

    fn settings(&mut self, line: &mut Line) -> Result<(), Diagnostic> {
        if let Some(word) = line.optional("basic_blocks_filename")? {
            self.read.basic_blocks = Some(self.file_name(&word));
        }
        if let Some(word) = line.optional("output_filename")? {
            self.read.output_file = Some(self.file_name(&word).path);
        }
        if let Some(word) = line.raw("vanishing_failures") {
            self.read.vanishing = stated(word, truth)?;
        }
        Ok(())
    }

    fn group(&mut self, line: &mut Line) -> Result<(), Diagnostic> {
        let (name, divisions) = (line.required("name")?, line.required("divisions")?);
        unique(&name, "a group", self.read.groups.iter().map(|group| &group.name))?;
        let divisions = divisions.number("a number of divisions", 1..=MOST_DIVISIONS)?;
        let failing = line.raw("failing_division").map(|word| stated(word, |word| failing(word, divisions)));
        self.read.failing.push(failing.transpose()?.unwrap_or_default());
        self.read.groups.push(Group { name: name.text, divisions });
        Ok(())
    }

    /// The group of an input or an output, if it has one, and its number of divisions.
    fn home(&self, line: &mut Line) -> Result<(Option<usize>, u32), Diagnostic> {
        let group = line.optional("in")?.map(|name| self.read.group(&name)).transpose()?;
        let of_group = group.map(|group| self.read.groups[group].divisions);
        let allowed = of_group.map_or(1..=MOST_DIVISIONS, |divisions| divisions..=divisions);
        let own = line.optional("divisions")?.map(|word| word.number("a number of divisions", allowed)).transpose()?;
        let missing = || error(format!("`{}` needs in= or divisions=", line.keyword.text), line.span);
        Ok((group, of_group.or(own).ok_or_else(missing)?))
    }

    /// Inputs, outputs and modules give their names to what `main` holds.
    fn stem(&self, word: &Word) -> Result<String, Diagnostic> {
        unique(word, "an input", self.read.inputs.iter().map(|input| &input.name))?;
        unique(word, "an output", self.read.outputs.iter().map(|output| &output.name))?;
        let hint = "requirements tell units apart by their modules, so each needs its own";
        unique(word, "a unit with the module", self.read.units.iter().map(|unit| &unit.module))
            .map_err(|error| error.hint(hint))?;
        word.identifier()
    }

    fn input(&mut self, line: &mut Line) -> Result<(), Diagnostic> {
        let (name, (group, divisions)) = (self.stem(&line.required("name")?)?, self.home(line)?);
        let kind = line.required("nusmv_type")?.kind()?;
        self.read.inputs.push(Input { name, group, divisions, kind, span: line.span });
        Ok(())
    }

    fn output(&mut self, line: &mut Line) -> Result<(), Diagnostic> {
        let (name, (group, divisions)) = (self.stem(&line.required("name")?)?, self.home(line)?);
        self.read.outputs.push(Output { name, group, sources: vec![None; divisions as usize], span: line.span });
        Ok(())
    }

    fn unit(&mut self, line: &mut Line) -> Result<(), Diagnostic> {
        let (group, name) = (self.read.group(&line.required("in")?)?, line.required("name")?);
        let siblings: Vec<_> =
            self.read.units.iter().filter(|unit| unit.group == group).map(|unit| &unit.name).collect();
        unique(&name, "a unit", siblings.into_iter())?;
        let (divisions, listed) = (self.read.groups[group].divisions, line.required("nusmv_outputs")?);
        let mut outputs = Vec::new();
        for item in listed.text.split(';').filter(|item| !item.is_empty()) {
            let (name, kind) = item.split_once(':').ok_or_else(|| listed.part(item).expected("name:type"))?;
            unique(&listed.part(name), "an output", outputs.iter().map(|(name, _)| name))?;
            outputs.push((listed.part(name).identifier()?, listed.part(kind).kind()?));
        }
        let retained = line.optional("single_division_to_retain")?.filter(|word| !word.is("NA"));
        let delay = line.optional("max_delay")?.map(|word| word.number("a delay", 0..=LONGEST_DELAY));
        self.read.units.push(Unit {
            name: name.text,
            group,
            module: self.stem(&line.required("nusmv_module_name")?)?,
            file: self.file_name(&line.required("filename")?),
            max_delay: delay.transpose()?.unwrap_or(0),
            outputs,
            retained: retained.map(|word| word.number("NA or a division", 1..=divisions)).transpose()?,
            connections: vec![Vec::new(); divisions as usize],
            span: line.span,
        });
        Ok(())
    }
}

impl Symmetry {
    pub(crate) fn new(unit: usize, listed: &Word) -> Result<Self, Diagnostic> {
        let mut inputs = Vec::new();
        for item in listed.text.split(',') {
            let input = item.trim().parse().ok().filter(|input| *input > 0 && !inputs.contains(input));
            inputs.push(input.ok_or_else(|| listed.expected("different positions of inputs, such as 1,2,3"))?);
        }
        Ok(Self { unit, inputs, span: listed.span })
    }
}

/// Text from the command line.
pub(crate) fn argument(sources: &mut Sources, option: &str, text: &str) -> Word {
    let span = Span::new(sources.add(option, text), 0..text.len());
    Word { text: text.trim().into(), span, is_filled: true }
}

impl Configuration {
    pub(crate) fn group(&self, name: &Word) -> Result<usize, Diagnostic> {
        name.among("group", self.groups.iter().map(|group| &*group.name))
    }

    pub(crate) fn unit_in(&self, group: &Word, name: &Word) -> Result<usize, Diagnostic> {
        let group = self.group(group)?;
        let names = self.units.iter().map(|unit| if unit.group == group { &*unit.name } else { " " });
        name.among(&format!("unit of {} named", self.groups[group].name), names)
    }

    /// The usual names pin a scenario, whether or not the file has such placeholders.
    fn pin(&mut self, sources: &mut Sources, placeholders: &mut Placeholders) -> Result<(), Diagnostic> {
        let mut given =
            |name: &str| placeholders.value(name).map(|value| argument(sources, &format!("--set {name}"), &value));
        for (group, stated) in self.groups.iter().zip(&mut self.failing) {
            if let Some(word) = given(&format!("{}_FAULT_DIVISION", group.name)) {
                *stated = Stated::Pinned(failing(&word, group.divisions)?);
            }
        }
        if let Some(word) = given("VANISHING_FAILURES") {
            self.vanishing = Stated::Pinned(truth(&word)?);
        }
        Ok(())
    }
}
