//! Scenarios that a cluster decides.

use fusee_circuit::Run;
use fusee_core::{Budget, Quantity, Stats, Verdict};
use fusee_symbolic::Outcome;
use fusee_tolerance::{Claim, Helpers, Study};
use serde::{Deserialize, Serialize};

use crate::call::Call;
use crate::cluster::{Cluster, Part, decode, encode};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Run")]
struct Steps {
    initial: Vec<bool>,
    steps: Vec<Vec<bool>>,
    loop_start: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct Solved {
    verdict: Verdict,
    reason: Option<String>,
    value: Option<Quantity>,
    notes: Vec<String>,
    #[serde(with = "Steps")]
    run: Run,
    has_run: bool,
    engine: Option<String>,
    stats: Stats,
}

/// What a worker gives for some cases of a requirement.
pub fn solve(call: &Call, study: &Study, claim: &Claim, cases: &[usize]) -> Result<Vec<u8>, String> {
    let solved = |&case: &usize| {
        let Outcome { verdict, reason, value, notes, run, engine, stats } =
            study.solve_case(&claim[case], call.scheduler);
        let (has_run, run) = (run.is_some(), run.unwrap_or_default());
        Solved { verdict, reason, value, notes, run, has_run, engine: engine.map(String::from), stats }
    };
    encode(&cases.iter().map(solved).collect::<Vec<_>>())
}

pub struct Afar<'a> {
    pub call: &'a Call<'a>,
    pub cluster: &'a Cluster<'a>,
    /// The number of the requirement at each position.
    pub indices: Vec<usize>,
}

impl Helpers for Afar<'_> {
    fn slots(&self) -> usize {
        self.cluster.slots()
    }

    fn solve(&self, position: usize, cases: &[usize], budget: Budget) -> Result<Vec<Outcome>, String> {
        let wanted = (vec![self.indices[position]], Part::Scenarios(cases.into()));
        let timeout = Some(budget.seconds_left() / cases.len() as f64).filter(|seconds| seconds.is_finite());
        let outcome = |Solved { verdict, reason, value, notes, run, has_run, engine, stats }| {
            let run = has_run.then_some(run);
            // A few bytes for each scenario.
            let engine = engine.map(|name| &*name.leak());
            Outcome { verdict, reason, value, notes, run, engine, stats }
        };
        let bytes = self.cluster.submit(self.call, wanted, timeout, &|| false)?;
        Ok(decode::<Vec<Solved>>(&bytes)?.into_iter().map(outcome).collect())
    }
}
