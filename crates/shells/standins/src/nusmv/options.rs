//! Options in NuSMV's style, such as `-bmc_length 20`.

use std::collections::BTreeMap;
use std::str::FromStr;

pub type Outcome<T = ()> = Result<T, String>;

#[derive(Default)]
pub struct Options {
    given: BTreeMap<String, String>,
    pub others: Vec<String>,
}

impl Options {
    /// `known` has their names, with `:` after each that takes a value. Any other is refused.
    pub fn parse(words: &[String], known: &str) -> Outcome<Self> {
        let (mut options, mut words) = (Self::default(), words.iter());
        while let Some(word) = words.next() {
            let Some(name) = word.strip_prefix('-') else {
                options.others.push(word.clone());
                continue;
            };
            let value = match known.split(' ').find(|one| one.trim_end_matches(':') == name) {
                Some(one) if one.ends_with(':') => words.next().ok_or(format!("the option {word} needs a value"))?,
                Some(_) => "",
                // A number can follow one letter directly, as in `-k20`.
                None if let Some((letter, value)) = name.split_at_checked(1)
                    && value.parse::<u64>().is_ok()
                    && known.split(' ').any(|one| one == format!("{letter}:")) =>
                {
                    options.given.insert(letter.into(), value.into());
                    continue;
                }
                None => return Err(format!("the option {word} is not supported")),
            };
            if options.given.insert(name.into(), value.into()).is_some_and(|earlier| earlier != value) {
                return Err(format!("the option {word} has two values"));
            }
        }
        Ok(options)
    }

    pub fn has(&self, name: &str) -> bool {
        self.given.contains_key(name)
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.given.get(name).map(String::as_str)
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Outcome<Option<T>> {
        self.text(name).map(number).transpose()
    }
}

pub fn number<T: FromStr>(text: &str) -> Outcome<T> {
    text.parse().map_err(|_| format!("\"{text}\" is not a valid number"))
}
