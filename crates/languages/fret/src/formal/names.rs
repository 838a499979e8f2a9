//! Identifiers that other tools take.

use foldhash::{HashMap, HashSet};

use crate::parse::needs_quotes;

/// Those of SMV, Lustre, PRISM and Ogma, so that a variable has one name in all exports.
const KEYWORDS: &str = "\
    A ABF ABG AF AG ASSIGN AX BU C COMPASSION COMPID COMPUTE COMPWFF CONSTANTS CONSTARRAY CONSTRAINT CTLSPEC CTLWFF \
    DEFINE E EBF EBG EF EG EX F FAIRNESS FALSE FROZENVAR FTP FUN G H HT I IN INIT INVAR INVARSPEC ISA ITYPE IVAR \
    Integer JUSTICE LAST LTLSPEC LTLWFF MAX MDEFINE MIN MIRROR MODULE NAME NEXTWFF O OT P PRED PREDICATES PSLSPEC \
    Pmax Pmin R READ Real Rmax Rmin S SI SIMPWFF SPEC ST T TRANS TRUE U V VAR W WRITE Word X Y YtoPre Z ZtoPre abs \
    activate and any array assert assume bool boolean case check clock condact const contract count current div \
    double elsif else ensure enum esac every exists extend false fby fi filter floor forall formula frame func function global \
    guarantee history if import imported in include init int integer invariant label let main max merge min mod mode module next node not \
    of opaque or param pre process provided rate reachable real require resize restart returns rewards self signed sizeof struct subrange subtype swconst system tel then \
    toint transparent true type typeof union unsigned uwconst var weakly when with word word1 xnor xor";

fn is_keyword(word: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword == word)
}

/// Gives different names different identifiers.
#[derive(Default)]
pub struct Names {
    given: HashMap<String, String>,
    taken: HashSet<String>,
}

fn identifier(name: &str) -> String {
    let plain = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    match plain.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
        true if is_keyword(&plain) => plain + "_",
        true => plain,
        false => format!("v_{plain}"),
    }
}

impl Names {
    /// Those that are identifiers already stay as they are.
    pub fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let (plain, odd): (Vec<_>, Vec<_>) = names.into_iter().partition(|name| identifier(name) == *name);
        let mut all = Self::default();
        for name in plain.into_iter().chain(odd) {
            if !all.given.contains_key(name) {
                let identifier = all.fresh(name);
                all.given.insert(name.into(), identifier);
            }
        }
        all
    }

    /// One that is like `name`, and has not been given before.
    pub fn fresh(&mut self, name: &str) -> String {
        let stem = identifier(name);
        let numbered = (self.taken.len()..).map(|number| format!("{stem}_{number}"));
        let free = [stem.clone()].into_iter().chain(numbered).find(|name| !self.taken.contains(name));
        let free = free.expect("the numbers do not run out");
        self.taken.insert(free.clone());
        free
    }

    /// A variable that the export adds, whose name no user can write.
    pub fn invent(&mut self, like: &str) -> String {
        let identifier = self.fresh(like);
        self.given.insert(format!("\"{identifier}"), identifier.clone());
        format!("\"{identifier}")
    }

    pub fn get(&self, name: &str) -> String {
        self.given.get(name).cloned().unwrap_or_else(|| identifier(name))
    }
}

/// As FRET spells a name in its formulas.
pub fn fret_name(name: &str) -> String {
    let spelled = name.chars().map(|letter| match letter {
        '.' => "_DOT_".into(),
        '%' => "_PRC_".into(),
        ' ' => "_SPC_".into(),
        '-' => "_HYP_".into(),
        'A'..='Z' | 'a'..='z' | '0'..='9' | '_' => letter.to_string(),
        _ => format!("_{:X}_", u32::from(letter)),
    });
    let quote = if needs_quotes(name) || name == "pre" { "_DQT_" } else { "" };
    format!("{quote}{}{quote}", spelled.collect::<String>())
}
