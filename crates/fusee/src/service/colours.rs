//! The colour of each token.

use std::collections::HashMap;
use std::ops::Range;

use fusee_syntax::outline::{Shape, Sort};
use serde::Serialize;

use super::reading::{Reading, units};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Class {
    Keyword,
    Type,
    Function,
    Number,
    String,
    Comment,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Colour {
    pub from: usize,
    pub to: usize,
    pub class: Class,
}

fn of_sort(sort: Sort) -> Option<Class> {
    match sort {
        Sort::Type | Sort::Module => Some(Class::Type),
        Sort::Function => Some(Class::Function),
        _ => None,
    }
}

pub fn of(reading: &Reading, range: Range<usize>) -> Vec<Colour> {
    let (outline, text, vocabulary) = (&reading.outline, reading.text(), &reading.outline.vocabulary);
    let key = |word: &str| if vocabulary.ignores_case { word.to_lowercase() } else { word.into() };
    // Each word with its class, and whether it is reserved.
    let mut table: HashMap<String, (Class, bool)> = HashMap::new();
    let reserved = vocabulary.reserved.iter().copied().chain(outline.further_reserved.iter().map(String::as_str));
    table.extend(vocabulary.keywords.iter().map(|word| (key(word), (Class::Keyword, false))));
    table.extend(reserved.map(|word| (key(word), (Class::Keyword, true))));
    table.extend(vocabulary.types.iter().map(|word| (key(word), (Class::Type, false))));
    let (start, end) = (reading.byte(range.start), reading.byte(range.end));
    let (mut colours, mut byte, mut offset) = (Vec::new(), 0, 0);
    let mut advance = |to: u32| {
        let to = text.floor_char_boundary(to as usize).max(byte);
        offset += units(&text[std::mem::replace(&mut byte, to)..to]);
        offset
    };
    let pieces = outline.pieces(reading.file).iter().enumerate();
    for (position, piece) in pieces.filter(|(_, piece)| piece.span.end >= start && piece.span.start <= end) {
        let declared = || outline.meaning(reading.file, position).map(|id| outline[id].sort);
        let class = match piece.shape {
            Shape::Comment => Some(Class::Comment),
            Shape::Number => Some(Class::Number),
            Shape::Text => Some(Class::String),
            Shape::Symbol => None,
            Shape::Word => match table.get(&key(&piece.text)) {
                Some(&(class, true)) => Some(class),
                Some(&(class, false)) => declared().map_or(Some(class), of_sort),
                None if outline.namesakes(piece).any(|sort| of_sort(sort).is_some()) => declared().and_then(of_sort),
                None => None,
            },
        };
        colours.extend(class.map(|class| Colour {
            from: advance(piece.span.start),
            to: advance(piece.span.end),
            class,
        }));
    }
    colours
}
