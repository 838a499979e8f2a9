//! How a circuit is divided into redundant divisions, and the ways in which they fail.
//!
//! One circuit serves every scenario: latches that never change say which divisions fail.

use foldhash::HashMap;
use fusee_circuit::Lit;
use fusee_core::{ScenarioAnswer, Span};

#[derive(Clone, Debug)]
pub struct Group {
    pub name: String,
    pub divisions: u32,
}

/// Its number counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Division {
    pub group: usize,
    pub number: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scenario {
    /// In order.
    pub failing: Vec<Division>,
    /// Whether the failures may end for good at any step.
    pub vanishing: bool,
}

impl Scenario {
    pub fn hits(&self, ends: &[Division]) -> bool {
        ends.iter().any(|end| self.failing.contains(end))
    }

    /// Each group that has a failure, with the numbers of its failing divisions, or none if they are all of several.
    pub fn by_group<'a>(&self, groups: &'a [Group]) -> Vec<(&'a str, Vec<String>)> {
        let one = |failing: &[Division]| {
            let group = &groups[failing[0].group];
            let is_whole = failing.len() == group.divisions as usize && failing.len() > 1;
            (&*group.name, failing.iter().filter(|_| !is_whole).map(|one| one.number.to_string()).collect())
        };
        self.failing.chunk_by(|one, other| one.group == other.group).map(one).collect()
    }

    /// Such as `PS=2 SAS=all`, and empty if nothing fails.
    fn describe(&self, groups: &[Group]) -> String {
        let one = |(name, numbers): (&str, Vec<String>)| {
            format!("{name}={}", if numbers.is_empty() { "all".into() } else { numbers.join(",") })
        };
        self.by_group(groups).into_iter().map(one).collect::<Vec<_>>().join(" ")
    }
}

/// One of the things that a requirement claims.
#[derive(Clone, Debug)]
pub struct Case {
    pub scenario: Scenario,
    /// The division that the requirement speaks of.
    pub viewpoint: Option<u32>,
    /// A fault-free case may be there only for comparison.
    pub is_asked: bool,
}

impl Case {
    pub fn blank_answer(&self, groups: &[Group]) -> ScenarioAnswer {
        let Self { scenario, viewpoint, is_asked } = self;
        ScenarioAnswer {
            failing: scenario.describe(groups),
            vanishing: scenario.vanishing,
            viewpoint: *viewpoint,
            is_asked: *is_asked,
            ..ScenarioAnswer::default()
        }
    }
}

/// The positions among a design's signals of a value and its status.
pub type Pair = [usize; 2];

/// The way of one signal to one unit or output. The order on it is source, delay, injection.
#[derive(Clone, Debug)]
pub struct Link {
    /// The instance or the output that it leads to.
    pub receiver: String,
    /// It fails if one of these does.
    pub ends: Vec<Division>,
    pub sent: Pair,
    pub delayed: Pair,
    pub received: Pair,
    /// For each stage of its delay, a free latch that makes it lag.
    pub waits: Vec<Lit>,
    /// If it fails in some scenario.
    pub injection: Option<Injection>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Injection {
    /// A free latch. While it is false, even a failing link delivers what it should.
    pub lies: Lit,
    /// The free latches of what it delivers otherwise.
    pub substitute: Vec<Lit>,
    /// Whether the true value is among the substitutes.
    pub fits: Lit,
}

#[derive(Clone, Debug)]
pub struct Wiring {
    pub groups: Vec<Group>,
    /// The latch of each division that fails in some scenario.
    pub switches: Vec<(Division, Lit)>,
    /// The latch that lets failures vanish, and the one that says that they have.
    pub may_vanish: Lit,
    pub vanished: Lit,
    pub links: Vec<Link>,
    /// The positions of the signals that come from outside.
    pub inputs: Vec<usize>,
    /// Those of the units and then those of the system.
    pub outputs: Vec<Pair>,
    /// For each name that has a division after it, as in `NAME_DIV2`, the group of that division.
    pub stems: HashMap<String, usize>,
    /// Whether requirements speak of how failures are injected, and not just of what comes of that.
    pub is_seen: bool,
}

impl Wiring {
    /// The values that a scenario gives to latches.
    pub fn pins(&self, scenario: &Scenario) -> Vec<(Lit, bool)> {
        let switches = self.switches.iter().map(|(division, switch)| (*switch, scenario.failing.contains(division)));
        switches
            .chain([(self.may_vanish, scenario.vanishing)])
            .chain((!scenario.vanishing).then_some((self.vanished, false)))
            .collect()
    }

    /// The name of the signal that takes the place of this one when divisions are numbered anew.
    pub fn renamed(&self, name: &str, renumber: impl Fn(Division) -> u32) -> String {
        let part = |part: &str| {
            let (stem, rest) = part.rsplit_once("_DIV")?;
            let (digits, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
            let division = Division { group: *self.stems.get(stem)?, number: digits.parse().ok()? };
            let exists = (1..=self.groups[division.group].divisions).contains(&division.number);
            exists.then(|| format!("{stem}_DIV{}{rest}", renumber(division)))
        };
        name.split('.').map(|one| part(one).unwrap_or_else(|| one.into())).collect::<Vec<_>>().join(".")
    }
}
