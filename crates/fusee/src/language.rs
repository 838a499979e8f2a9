//! The languages of models, and the options that apply to each.

use std::path::Path;

use fusee_core::Diagnostic;

use crate::call::extension;
use crate::{ExportFormat, Optimisation, Request, RequirementOptions, Task, TraceFormat, TraceKind};

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Uppaal,
    Smv,
    Aiger,
    Redundancy,
    Gamma,
    Fret,
}

impl Language {
    pub const ENDINGS: [(&str, Self); 15] = [
        ("xml", Self::Uppaal),
        ("xta", Self::Uppaal),
        ("ta", Self::Uppaal),
        ("smv", Self::Smv),
        ("aig", Self::Aiger),
        ("aag", Self::Aiger),
        ("conf", Self::Redundancy),
        ("gcd", Self::Gamma),
        ("ggen", Self::Gamma),
        ("gpd", Self::Gamma),
        ("sct", Self::Gamma),
        ("ysc", Self::Gamma),
        ("json", Self::Fret),
        ("fretish", Self::Fret),
        ("csv", Self::Fret),
    ];

    pub fn of(model: &Path) -> Result<Self, Diagnostic> {
        let known = Self::ENDINGS.into_iter().find(|(ending, _)| *ending == extension(model));
        known.map(|(_, language)| language).ok_or_else(|| {
            Diagnostic::error("language", format!("cannot tell the language of {}", model.display()))
                .hint("the name of a model ends in .xml, .xta, .ta, .smv, .aig, .aag, .conf, .gcd, .ggen, .gpd, .sct or .ysc, and that of requirements in .json, .fretish or .csv")
        })
    }

    pub fn is_timed(self) -> bool {
        self == Self::Uppaal
    }

    fn name(self) -> &'static str {
        match self {
            Self::Uppaal => "UPPAAL models",
            Self::Smv => "SMV models",
            Self::Aiger => "AIGER models",
            Self::Redundancy => "redundant systems",
            Self::Gamma => "Gamma models",
            Self::Fret => "requirements",
        }
    }

    /// Fails if the request has an option that would be ignored.
    pub fn admit(self, request: &Request) -> Result<(), Diagnostic> {
        let Request { task, settings, search, circuits, order, period, component, trace_files, .. } = request;
        let RequirementOptions { tick, map, columns, hold } = &request.requirements;
        let (timed, has_text, is_fret) = (self.is_timed(), self != Self::Aiger, self == Self::Fret);
        let checks_requirements = matches!(self, Self::Smv | Self::Gamma) && crate::requirements::are_given(task);
        let (has_requirements, is_monitor) = (is_fret || checks_requirements, matches!(task, Task::Monitor { .. }));
        let exported = if let Task::Export { format, .. } = task { Some(*format) } else { None };
        let exports_chart = matches!(exported, Some(ExportFormat::Gcd | ExportFormat::Ggen | ExportFormat::Uppaal));
        let wants_code = match task {
            Task::GenerateTests { language, traces, criteria, destination } => {
                language.is_some() || traces.len() + criteria.len() > 0 || destination.package.is_some()
            }
            _ => false,
        };
        let (is_gamma, is_circuit) = (self == Self::Gamma, matches!(self, Self::Smv | Self::Aiger | Self::Redundancy));
        let is_redundant = self == Self::Redundancy;
        let is_off = |(optimisation, ..): &(Optimisation, _, _)| search.without.contains(optimisation);
        let is_all_off = circuits.keeps_circuit && Optimisation::ALL.iter().all(is_off);
        let is_foreign = |one: &(Optimisation, _, _)| !is_redundant || one.0 != Optimisation::Symmetry;
        let switch = Optimisation::ALL
            .into_iter()
            .filter(is_foreign)
            .find(is_off)
            .map(|(_, name, _)| format!("--without {name}"));
        let (gives_properties, replayed) = match task {
            Task::Check { property_files, properties, .. } => (property_files.len() + properties.len() > 0, None),
            Task::Replay { trace } => (false, TraceFormat::of(trace)),
            _ => (false, None),
        };
        let is_replay = matches!(task, Task::Replay { .. });
        let uses = |format| [*trace_files, replayed].contains(&Some(format));
        let options = [
            ("--engine", circuits.engine.is_some(), !timed && !is_fret),
            ("--order", order.is_some(), self == Self::Smv),
            ("--without simplification", circuits.keeps_circuit && !is_all_off, !timed),
            (switch.as_deref().unwrap_or_default(), switch.is_some() && !is_all_off, timed),
            ("--trace shortest", search.trace == TraceKind::Shortest, timed),
            ("--trace fastest", search.trace == TraceKind::Fastest, timed),
            ("--set", !settings.is_empty(), has_text && !is_fret),
            ("-q or a property file", gives_properties, has_text),
            ("an .svg plot", uses(TraceFormat::Svg), timed),
            ("--split", request.splits, timed),
            ("an .xtr trace", uses(TraceFormat::Xtr), timed),
            ("an .xml trace", uses(TraceFormat::Xml), is_circuit || timed && !is_replay),
            ("the text of verifyta", uses(TraceFormat::Concrete) || uses(TraceFormat::Symbolic), timed),
            ("replaying a .csv trace", replayed == Some(TraceFormat::Csv), is_circuit),
            ("a .json trace", uses(TraceFormat::Json), !is_gamma),
            ("a .get trace", uses(TraceFormat::Get), is_gamma),
            ("--period", period.is_some(), is_gamma),
            ("lint", matches!(task, Task::Lint { .. }), is_gamma || timed || is_redundant),
            ("--param", matches!(task, Task::Lint { params, .. } if !params.is_empty()), timed || is_redundant),
            ("--fail", !request.failures.is_empty(), is_redundant),
            ("--viewpoint", request.viewpoint.is_some(), is_redundant),
            (
                "a property file in `info`",
                matches!(task, Task::Info { property_files, .. } if !property_files.is_empty()),
                is_redundant,
            ),
            ("--spec", request.spec.is_some(), timed && matches!(task, Task::Lint { .. })),
            ("generating code", matches!(task, Task::GenerateCode { .. }), is_gamma),
            ("generate", matches!(task, Task::GenerateTests { .. }), is_gamma || is_fret),
            ("--cover, --trace, --language or --package", wants_code, is_gamma),
            (
                "this export",
                exported.is_some(),
                if exports_chart { is_gamma } else { is_fret || is_redundant && exported == Some(ExportFormat::Smv) },
            ),
            ("--component", component.is_some(), is_gamma || has_requirements),
            ("realize", *task == Task::Realize, is_fret),
            ("--count-states", matches!(task, Task::Info { count_states: true, .. }), !is_fret),
            ("--tick", tick.is_some(), has_requirements && !is_gamma),
            ("--column", !columns.is_empty(), has_requirements),
            ("--map without a design or a log", !map.is_empty() && is_fret, is_monitor),
            ("--map without requirements", !map.is_empty(), has_requirements),
            ("--hold without a log", *hold, is_monitor),
            ("--set in a replay", !settings.is_empty() && is_replay, !is_gamma),
            ("--period in a replay", period.is_some() && is_replay, false),
            ("--component in a replay", component.is_some() && is_replay, false),
        ];
        match options.into_iter().find(|&(_, is_given, applies)| is_given && !applies) {
            Some((option, ..)) => {
                Err(Diagnostic::error("usage", format!("{option} does not apply to {}", self.name())))
            }
            None => Ok(()),
        }
    }
}
