//! Test suites that meet coverage criteria.

use fusee_core::Budget;
use fusee_machine::lower_with;
use fusee_machine::model::{Coverage, Scenario};
use fusee_symbolic::Options;

use crate::goals::{Goal, Marked};
use crate::hunt::{Catch, hunt};
use crate::{Design, Obstacle};

pub struct Suite {
    pub scenarios: Vec<Scenario>,
    pub goals: Vec<(Goal, Status)>,
    /// What the goals that cannot be reached rest on.
    pub assumes: String,
}

pub enum Status {
    /// By this scenario.
    Covered(usize),
    Unreachable,
    Unknown(String),
}

/// Its runs break ties in text order, as generated code does. The scenarios are numbered after `name`.
pub fn suite(
    design: &Design,
    criteria: &[Coverage],
    name: &str,
    options: &Options,
    budget: Budget,
) -> Result<Suite, Obstacle> {
    let (machine, _) = lower_with(design.library, design.component, design.arguments, design.timing.unit(), &[])?;
    let marked = Marked::new(design, criteria)?;
    let found = hunt(design, &marked, true, |_| Vec::new(), options, budget)?;
    let scenario = |(number, stimulus)| {
        let execution = machine.execute(stimulus, &[]);
        assert!(execution.halt.is_none(), "a test does not replay");
        execution.scenario(&format!("{name}{number}"))
    };
    let status = |catch| match catch {
        Catch::Met { run, .. } => Status::Covered(run),
        Catch::Unreachable => Status::Unreachable,
        Catch::Unknown(reason, _) => Status::Unknown(reason),
    };
    Ok(Suite {
        scenarios: (1..).zip(found.runs).map(scenario).collect(),
        goals: marked.goals.into_iter().zip(found.catches.into_iter().map(status)).collect(),
        assumes: found.assumes
            + if found.has_choices { ", and ties broken in text order" } else { "" }
            + if found.may_go_wrong { ", on runs without faults (`fusee lint` looks for those)" } else { "" },
    })
}
