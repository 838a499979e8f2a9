//! Models with their scenarios, recorded or drawn at random.

use std::path::{Path, PathBuf};

use fusee_core::{Diagnostics, Disk, Files, Sources};
use fusee_machine::model::{Body, ComponentId, Composition, Expression, Library, Scenario};
use fusee_machine::{Cycle, Machine, Stimulus};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub struct Project {
    /// It names a folder, and is the base package.
    pub name: String,
    pub library: Library,
    pub top: ComponentId,
    /// Each becomes one test program.
    pub suites: Vec<Vec<Scenario>>,
}

pub fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn own_model(name: &str) -> PathBuf {
    in_crate(&format!("tests/models/{name}.gcd"))
}

pub fn example(file: &str) -> PathBuf {
    in_crate("../../../examples/crossroads").join(file)
}

/// The scenario is named after its file.
pub fn read_scenario(files: &dyn Files, trace: &Path, model: Option<&Path>) -> (Library, Scenario) {
    let mut diagnostics = Diagnostics::default();
    let opened = fusee_gamma::open_trace(files, &mut Sources::default(), trace, model, &mut diagnostics);
    let (library, mut scenario) = opened.unwrap_or_else(|| panic!("{}: {diagnostics:#?}", trace.display()));
    scenario.name.text = trace.file_stem().unwrap().to_string_lossy().into();
    (library, scenario)
}

impl Project {
    /// The file's last component, unless one is named.
    pub fn open(name: &str, files: &dyn Files, model: &Path, component: Option<&str>) -> Result<Self, String> {
        let mut diagnostics = Diagnostics::default();
        let model = fusee_gamma::open(files, &mut Sources::default(), model, &[], &mut diagnostics);
        let model = model.ok_or_else(|| format!("{diagnostics:#?}"))?;
        let named = model.library.components.iter().rposition(|one| Some(&*one.name.text) == component);
        let top = named.or(model.top).ok_or("there is no component")?;
        Ok(Self { name: name.into(), library: model.library, top, suites: Vec::new() })
    }

    pub fn of(name: &str, model: &Path, component: Option<&str>) -> Self {
        Self::open(name, &Disk, model, component).unwrap_or_else(|errors| panic!("{errors}"))
    }

    /// Adds a suite of scenarios, each given as a name and the text that follows the import.
    pub fn with_texts(mut self, model: &Path, texts: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let read = |(name, text): &(&str, &str)| {
            let path = folder.path().join(format!("{name}.get"));
            std::fs::write(&path, format!("import \"Model\"\n{text}")).unwrap();
            read_scenario(&Disk, &path, Some(model)).1
        };
        self.suites.push(texts.iter().map(read).collect());
        self
    }

    /// Adds runs of the reference semantics, which assert all that can be seen after each cycle.
    pub fn with_random_runs(mut self, arguments: &[Expression], runs: u64, cycles: usize) -> Result<Self, String> {
        let machine = fusee_machine::lower(&self.library, self.top, arguments).map_err(|refusal| refusal.reason)?;
        let suite: Option<_> = (0..runs).map(|seed| random_run(&machine, seed, cycles)).collect();
        drop(machine);
        self.suites.push(suite.ok_or("the reset goes wrong")?);
        Ok(self)
    }
}

/// Every choice is 0, which is the text order. The run ends before the first cycle that goes wrong.
fn random_run(machine: &Machine, seed: u64, cycles: usize) -> Option<Scenario> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let component = |instance: usize| &machine.library.components[machine.instances[instance].component];
    // Generated code lets the children of an `async` composite take turns, so a run names the child.
    let is_determined = |&instance: &usize| match &component(instance).body {
        Body::Composite(composite) if composite.composition == Composition::Async => false,
        _ => instance == 0 || component(instance).is_asynchronous(),
    };
    let instances: Vec<_> = (0..machine.instances.len()).filter(is_determined).collect();
    let mut cycle = || {
        let rarity = random.random_range(1..=machine.inputs.len() + 1) + 1;
        let mut inputs = Vec::new();
        for (index, input) in machine.inputs.iter().enumerate() {
            if random.random_range(0..rarity) == 0 {
                let most = [1, 4, 100][random.random_range(0..3)];
                let values =
                    input.ranges.iter().map(|range| random.random_range(range.low.max(-most)..=range.high.min(most)));
                inputs.push((index, values.collect()));
            }
        }
        let duration = machine.durations.get(random.random_range(0..=machine.durations.len())).copied().unwrap_or(0);
        let ticks = [0, duration / 2, (duration - 1).max(0), duration][random.random_range(0..4)];
        Cycle { ticks, inputs, instance: instances[random.random_range(0..instances.len())], choices: Vec::new() }
    };
    let mut stimulus = Stimulus { cycles: (0..cycles).map(|_| cycle()).collect(), ..Stimulus::default() };
    stimulus.cycles.truncate(machine.execute(stimulus.clone(), &[]).states().len().checked_sub(1)?);
    Some(machine.execute(stimulus, &[]).scenario(&format!("random_{seed}")))
}
