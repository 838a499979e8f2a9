//! Makes identifiers that are valid and distinct.

use std::rc::Rc;

use foldhash::HashSet;

pub type Case = fn(&str) -> String;

/// Hands out names that differ from each other and from those of the scopes around.
#[derive(Clone, Default)]
pub struct Namer {
    outer: Option<Rc<Namer>>,
    reserved: &'static str,
    taken: HashSet<String>,
}

impl Namer {
    pub fn new(reserved: &'static str) -> Self {
        Self { reserved, ..Self::default() }
    }

    pub fn inside(outer: &Rc<Namer>, reserved: &'static str) -> Self {
        Self { outer: Some(outer.clone()), ..Self::new(reserved) }
    }

    fn any(&self, test: &impl Fn(&Namer) -> bool) -> bool {
        test(self) || self.outer.as_ref().is_some_and(|outer| outer.any(test))
    }

    pub fn is_free(&self, name: &str) -> bool {
        !self.is_reserved(name) && !self.any(&|namer| namer.taken.contains(name))
    }

    fn is_reserved(&self, name: &str) -> bool {
        self.any(&|namer| namer.reserved.split_ascii_whitespace().any(|word| word == name))
    }

    /// A reserved word gets an underscore, and a name that is taken gets a number.
    pub fn take(&mut self, case: Case, words: &str) -> String {
        self.take_with(case, words, |name| name.into())
    }

    /// For the names of files, which some systems do not tell apart by case.
    pub fn take_caseless(&mut self, case: Case, words: &str) -> String {
        self.take_with(case, words, |name| format!("/{}", name.to_lowercase()))
    }

    fn take_with(&mut self, case: Case, words: &str, key: fn(&str) -> String) -> String {
        let stem = identifier(case, words);
        let first = if self.is_reserved(&stem) { format!("{stem}_") } else { stem.clone() };
        let gap = if stem.ends_with(|last: char| last.is_ascii_digit()) { "_" } else { "" };
        let mut candidates = [first].into_iter().chain((2..).map(|number| format!("{stem}{gap}{number}")));
        let name = candidates.find(|name| self.is_free(name) && self.is_free(&key(name))).expect("numbers never end");
        self.taken.extend([key(&name), name.clone()]);
        name
    }
}

/// It has only ASCII letters, digits and underscores, and starts with no digit.
pub fn identifier(case: Case, words: &str) -> String {
    let words = words.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    let name = case(&words);
    if name.trim_start_matches('_').is_empty() || name.starts_with(|first: char| first.is_ascii_digit()) {
        case(&format!("x_{words}"))
    } else {
        name
    }
}
