//! A model together with what its generator file, its property files and the user ask about it.

mod outputs;
mod plan;
mod properties;
mod start;

use std::path::{Path, PathBuf};

use fusee_core::{Diagnostic, Diagnostics, FileId, Files, Sources};
use fusee_machine::model::{ComponentId, Coverage, Expression, Library, Name, Period, Refusal, TimeUnit, Timing};
use fusee_yakindu::translate::Execution;

pub use self::outputs::{Outputs, TestLanguage};
use self::plan::{Job, Plan};
pub use self::properties::Property;
use self::start::Start;
use crate::resolve::Resolver;
use crate::search::Search;
use crate::tasks::{Reference, TaskKind};
use crate::{packages, parser};

/// What a model is opened for. A fault in something that this does not need is only a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Describe,
    Run,
    Check,
    Export,
    Code,
    /// `has_goals` tells that the user has named criteria or traces, which replace those of the generator file.
    Tests {
        has_goals: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Inquiry<'a> {
    /// A `.gcd`, `.ggen` or `.gpd` file.
    pub model: &'a Path,
    pub purpose: Purpose,
    /// The names of constants, with the texts that replace their values.
    pub settings: &'a [(String, String)],
    /// `Name` or `Name(2, true)`
    pub component: Option<&'a str>,
    /// `10ms` or `0..2s`
    pub period: Option<&'a str>,
    pub property_files: &'a [PathBuf],
    pub properties: &'a [String],
    /// The names that requirements use.
    pub watched: &'a [Name],
}

/// What the inquiry says has replaced what the files say.
pub struct Study<L> {
    pub library: Library,
    /// The component in question with its arguments, or why there is none. Code is generated without arguments.
    pub top: Result<(ComponentId, Vec<Expression>), Diagnostic>,
    /// The file that a trace imports to get that component.
    pub file: PathBuf,
    pub timing: Timing,
    /// Those of the inquiry, or else the model's own, in the order of their text.
    pub properties: Vec<Property>,
    /// What each watched name stands for.
    pub watched: Vec<Result<Expression, Diagnostic>>,
    pub coverage: Vec<Coverage>,
    pub outputs: Outputs<L>,
}

struct Reader<'a> {
    files: &'a dyn Files,
    search: Search<'a>,
    sources: &'a mut Sources,
    diagnostics: &'a mut Diagnostics,
    inquiry: Inquiry<'a>,
    /// Whether something is wrong that the purpose needs.
    has_failed: bool,
}

/// Gives nothing if there is an error, other than in a property or in the choice of the component.
pub fn study<L: From<TestLanguage>>(
    files: &dyn Files,
    sources: &mut Sources,
    inquiry: Inquiry,
    diagnostics: &mut Diagnostics,
) -> Option<Study<L>> {
    let mut reader = Reader { files, search: Search::new(files), sources, diagnostics, inquiry, has_failed: false };
    reader.study().filter(|_| !reader.has_failed)
}

impl Reader<'_> {
    fn study<L: From<TestLanguage>>(&mut self) -> Option<Study<L>> {
        let Inquiry { model, component, period, .. } = self.inquiry;
        let asked = self.option("--component", component, parser::reference)?;
        let period = self.option("--period", period, parser::period)?;
        let ending = model.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let plan = if ending == "ggen" { self.plan(model)? } else { Plan::default() };
        let mut start = match ending.as_str() {
            "ggen" => self.start_at_tasks(&plan, asked.as_ref().map(|asked| &asked.name))?,
            "gpd" => self.start_at_properties(model).map_err(|error| self.diagnostics.push(error)).ok()?,
            _ => Start { packages: vec![model.into()], ..Start::default() },
        };
        if let Some(asked) = asked {
            let is_given = |known: &Reference| known.name.text == asked.name.text && asked.arguments.is_empty();
            start.component = start.component.filter(is_given).or(Some(asked));
        }
        let declaring = |path: &&PathBuf| start.component.iter().any(|one| self.search.declares(path, &one.name));
        let file = start.packages.iter().find(declaring).or(start.packages.last())?.clone();
        let jobs = self.analyses_and_verifications(&plan, &start, &file);
        let property_files = match self.wants_own_properties() {
            true => Some(self.named_properties(&jobs))
                .filter(|named| !named.is_empty())
                .or_else(|| [model, &file].iter().find_map(|one| self.namesake_properties(one)).map(|path| vec![path]))
                .unwrap_or_default(),
            false => self.inquiry.property_files.to_vec(),
        };
        let property_files = self.property_files(&property_files);
        let named = property_files.iter().find_map(|file| file.head.component.clone());
        let chosen = start.component.take().or(named.map(|name| Reference { name, arguments: Vec::new() }));

        let units =
            packages::load_with(self.files, self.sources, &start.packages, self.inquiry.settings, self.diagnostics)?;
        let mut resolver = Resolver::new(&units).seeing(start.packages.len());
        let declared = resolver.packages();
        if resolver.has_errors() {
            resolver.finish(self.diagnostics);
            return None;
        }
        let top = self.top(&mut resolver, chosen, &declared);
        let (mut timing, mut coverage, mut properties, mut name, mut watched) = Default::default();
        if let Ok((top, _)) = top {
            name = String::clone(&resolver.library().components[top].name.text);
            resolver.focus(top);
            if let Some(analysis) = start.analysis {
                (timing, coverage) = self.analysis(&mut resolver, analysis);
            }
            properties = self.properties(&mut resolver, &property_files, &name);
            watched = self.inquiry.watched.iter().map(|name| resolver.watched(name)).collect();
        }
        if top.is_err() || self.has_failed {
            self.diagnostics.extend(start.missing.into_iter().map(Diagnostic::into_warning));
        }
        let verifications: Vec<_> = jobs.into_iter().filter(|job| job.task.kind == TaskKind::Verification).collect();
        let outputs = self.outputs(&plan, &name, &verifications);
        let (library, timing) = (resolver.finish(self.diagnostics)?, period.map_or(timing, Timing::Periodic));
        let timing = self.paced(&units, timing);
        Some(Study { library, top, file, timing, properties, watched, coverage, outputs })
    }

    /// A Yakindu chart that is the model brings its own time, and some of its timers are right under no other.
    fn paced(&mut self, units: &[packages::Unit], asked: Timing) -> Timing {
        let own = |execution: Execution| {
            let [least, most] = execution.delays()?.map(|time| time * TimeUnit::Millisecond.nanoseconds());
            Some(Timing::Periodic(Period { least, most }))
        };
        let timing = units[0].execution.filter(|_| asked == Timing::Free).and_then(own).unwrap_or(asked);
        for execution in units.iter().filter_map(|unit| unit.execution) {
            if let Some(timer) = execution.paced_timer.filter(|_| own(execution).as_ref() != Some(&timing)) {
                let error = Diagnostic::error("unsupported", "this timer can be run only at its statechart's own pace");
                self.tolerated::<()>(
                    Err(error.at(timer).hint(execution.advice())),
                    self.inquiry.purpose != Purpose::Describe,
                );
            }
        }
        timing
    }

    fn option<T>(
        &mut self,
        name: &str,
        text: Option<&str>,
        parse: fn(&Sources, FileId, &mut Diagnostics) -> Option<T>,
    ) -> Option<Option<T>> {
        let Some(text) = text else { return Some(None) };
        let file = self.sources.add(name, text);
        parse(self.sources, file, self.diagnostics).map(Some)
    }

    fn top(
        &self,
        resolver: &mut Resolver,
        chosen: Option<Reference>,
        declared: &[ComponentId],
    ) -> Result<(ComponentId, Vec<Expression>), Diagnostic> {
        let (top, chosen) = match chosen {
            Some(chosen) => (resolver.isolated(|resolver| resolver.component_called(&chosen.name))?, chosen),
            None => {
                let top = crate::outermost(resolver.library(), declared);
                let top = top.ok_or_else(|| Diagnostic::error("usage", "the file declares no component"))?;
                (top, Reference { name: resolver.library().components[top].name.clone(), arguments: Vec::new() })
            }
        };
        if self.inquiry.purpose == Purpose::Code && chosen.arguments.is_empty() {
            return Ok((top, Vec::new()));
        }
        Ok((top, resolver.isolated(|resolver| resolver.top_arguments(top, &chosen))?))
    }

    /// The analyses that ask about the same runs as the chosen one, each followed by its verifications.
    fn analyses_and_verifications<'p>(&mut self, plan: &'p Plan, start: &Start<'p>, model: &Path) -> Vec<Job<'p>> {
        let (Some(chosen), Some(component)) = (start.analysis, &start.component) else { return Vec::new() };
        let is_about_it = |job: &Job| job.task.subject.name.text == component.name.text;
        let rivals =
            plan.of_kind(TaskKind::Analysis).filter(|job| self.inquiry.component.is_none() || is_about_it(job));
        let mut used = vec!["component", "initial-state"];
        used.extend(self.inquiry.period.is_none().then_some("constraint"));
        used.extend((self.inquiry.purpose == Purpose::Tests { has_goals: false }).then_some("-coverage"));
        let imports = |job: &Job<'p>| job.generator.packages.iter().map(|import| &import.text);
        let (alike, others): (Vec<_>, Vec<_>) = rivals.partition(|job| {
            imports(job).eq(imports(&chosen)) && used.iter().all(|key| job.task.agrees_with(chosen.task, key))
        });
        if !others.is_empty() && self.inquiry.purpose != Purpose::Code {
            let message = format!("of {} analyses that differ, only this one is used", others.len() + alike.len());
            let warning = Diagnostic::warning("several-analyses", message).at(chosen.task.keyword.span);
            self.diagnostics.push(warning.hint("ask for another with --component, --period or its own file"));
        }
        alike.into_iter().flat_map(|job| [job].into_iter().chain(plan.verifications(job, model))).collect()
    }

    fn analysis(&mut self, resolver: &mut Resolver, Job { task, .. }: Job) -> (Timing, Vec<Coverage>) {
        let runs = !matches!(self.inquiry.purpose, Purpose::Describe | Purpose::Code);
        let covers = self.inquiry.purpose == Purpose::Tests { has_goals: false };
        for state in task.all("initial-state") {
            let error = Diagnostic::error("unsupported", "`initial-state` is not supported").at(state.span);
            self.tolerated::<()>(Err(error), runs);
        }
        for Refusal { reason, span } in &task.refused_criteria {
            self.tolerated::<()>(Err(Diagnostic::error("unsupported", reason).at(*span)), covers);
        }
        let periods = if self.inquiry.period.is_none() { &task.periods[..] } else { &[] };
        let timing = self.tolerated(resolver.isolated(|resolver| resolver.timing(periods)), runs);
        let coverage = |tree| self.tolerated(resolver.isolated(|resolver| resolver.coverage(tree)), covers);
        (timing.unwrap_or_default(), task.coverage.iter().filter_map(coverage).collect())
    }

    fn reported<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        self.tolerated(result, true)
    }

    /// An error becomes a warning unless the thing is needed.
    fn tolerated<T>(&mut self, result: Result<T, Diagnostic>, is_needed: bool) -> Option<T> {
        self.has_failed |= is_needed && result.is_err();
        result.map_err(|error| self.diagnostics.push(if is_needed { error } else { error.into_warning() })).ok()
    }
}
