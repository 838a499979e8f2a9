//! The types of signals, as a configuration writes them.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Boolean,
    Range(i64, i64),
    /// Numbers and names.
    Listed(Vec<String>),
    Word(u32),
}

pub(crate) fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || "_$-".contains(letter))
        && !text.contains("--")
}

impl Type {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        if let Some(items) = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            let is_item = |item: &str| is_identifier(item) || item.parse::<i64>().is_ok();
            return items
                .split(',')
                .map(|item| is_item(item).then(|| item.into()))
                .collect::<Option<_>>()
                .map(Self::Listed);
        } else if let Some(width) = text.strip_prefix("word[").and_then(|rest| rest.strip_suffix(']')) {
            return width.parse().ok().filter(|&width| width > 0).map(Self::Word);
        } else if let Some((low, high)) = text.split_once("..") {
            let (low, high) = (low.parse().ok()?, high.parse().ok()?);
            return (low <= high).then_some(Self::Range(low, high));
        }
        text.eq_ignore_ascii_case("boolean").then_some(Self::Boolean)
    }

    pub(crate) fn of_constant(text: &str) -> Self {
        text.parse().map_or(Self::Boolean, |number| Self::Range(number, number))
    }

    /// One with the values of both, or else the first.
    pub(crate) fn joined(self, other: Self) -> Self {
        let ends = |kind: &Self| match kind {
            Self::Range(low, high) => Some(vec![*low, *high]),
            Self::Listed(items) => items.iter().map(|item| item.parse().ok()).collect(),
            _ => None,
        };
        match (&self, &other, ends(&self).zip(ends(&other)).map(|(one, other)| [one, other].concat())) {
            (Self::Listed(items), Self::Listed(more), _) => {
                Self::Listed(items.iter().chain(more.iter().filter(|item| !items.contains(item))).cloned().collect())
            }
            (.., Some(ends)) => Self::Range(
                ends.iter().fold(i64::MAX, |low, &end| low.min(end)),
                ends.iter().fold(i64::MIN, |high, &end| high.max(end)),
            ),
            _ => self,
        }
    }

    /// One of its values.
    pub(crate) fn first(&self) -> String {
        match self {
            Self::Boolean => "FALSE".into(),
            Self::Range(low, _) => low.to_string(),
            Self::Listed(items) => items[0].clone(),
            Self::Word(width) => format!("0ud{width}_0"),
        }
    }

    /// Says that an expression which can be compared with its values is one of them.
    pub(crate) fn membership(&self, value: &str) -> String {
        match self {
            Self::Boolean | Self::Word(_) => "TRUE".into(),
            _ => format!("{value} in {self}"),
        }
    }

    /// Whether the values of the one can be compared with those of the other.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let has = |kind: &Self, numbers: bool| match kind {
            Self::Listed(items) => items.iter().any(|item| item.parse::<i64>().is_ok() == numbers),
            _ => numbers && matches!(kind, Self::Range(..)),
        };
        self == other || [false, true].into_iter().any(|numbers| has(self, numbers) && has(other, numbers))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Boolean => f.write_str("boolean"),
            Self::Range(low, high) => write!(f, "{low}..{high}"),
            Self::Listed(items) => write!(f, "{{{}}}", items.join(", ")),
            Self::Word(width) => write!(f, "word[{width}]"),
        }
    }
}
