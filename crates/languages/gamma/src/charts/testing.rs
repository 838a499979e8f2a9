//! SCTUnit's tests, each as a component and the scenario that resets it.

use std::path::{Path, PathBuf};

use fusee_core::{Diagnostic, Diagnostics, Files, Sources};
use fusee_machine::model::{Library, Scenario, Step};
use fusee_yakindu::translate::{self, Test};
use fusee_yakindu::tree::{TestClass, TestOperation};
use fusee_yakindu::{Chart, ENDINGS};

use super::Loader;
use crate::packages::Unit;
use crate::parser;
use crate::resolve::Resolver;
use crate::search::Search;

pub struct Tests {
    pub class: TestClass,
    chart: Chart,
}

pub struct TestRun {
    pub library: Library,
    pub scenario: Scenario,
    pub test: Test,
}

/// Loads an `.sctunit` file. Its chart is `model` if that is given, and the nearest one of that name otherwise.
pub fn open_tests(
    files: &dyn Files,
    sources: &mut Sources,
    path: &Path,
    model: Option<&Path>,
    diagnostics: &mut Diagnostics,
) -> Option<Tests> {
    let file = sources.load(files, path).map_err(|error| diagnostics.push(error)).ok()?;
    let class = fusee_yakindu::test_class(sources, file, diagnostics)?;
    let mut loader = Loader { search: Search::new(files), sources, diagnostics };
    let chart = match model {
        Some(model) => loader.chart(&loader.search.absolute(model))?,
        None => loader.chart_under_test(&loader.search.absolute(path), &class)?,
    };
    Some(Tests { class, chart })
}

impl Loader<'_> {
    fn chart_under_test(&mut self, from: &Path, class: &TestClass) -> Option<Chart> {
        let (wanted, mut problems) = (class.statechart.to_string(), Diagnostics::default());
        // Where a name has `_`, the drawn one may have a blank.
        let word = wanted
            .rsplit('.')
            .next()
            .and_then(|name| name.split('_').max_by_key(|word| word.len()))
            .unwrap_or_default();
        let candidates: Vec<PathBuf> = self.search.mentioning(from, &ENDINGS, word);
        let mut aside = self.aside(&mut problems);
        let found = candidates.iter().filter_map(|path| aside.chart(path)).find(|chart| chart.full_name() == wanted);
        if found.is_none() && problems.errors() > 0 {
            self.diagnostics.extend(problems.into_sorted());
            return None;
        }
        let missing = Diagnostic::error("import", format!("no file of this project holds the statechart `{wanted}`"));
        self.reported(found.ok_or(missing.at(class.statechart.span()).hint("name its .sct file after the test")))
    }
}

impl Tests {
    pub fn compile(&self, operation: &TestOperation) -> Result<TestRun, Diagnostic> {
        let (test, mut diagnostics) = (translate::test(&self.chart, &self.class, operation)?, Diagnostics::default());
        let library = parser::translation(&test.package, &mut diagnostics).and_then(|package| {
            let units = [Unit { package, imports: Vec::new(), execution: None }];
            let mut resolver = Resolver::new(&units);
            resolver.packages();
            resolver.finish(&mut diagnostics)
        });
        let first_error =
            || diagnostics.into_sorted().into_iter().find(Diagnostic::is_error).expect("a failure has been reported");
        let scenario = Scenario { steps: vec![Step::default()], ..Scenario::default() };
        Ok(TestRun { library: library.ok_or_else(first_error)?, scenario, test })
    }
}
