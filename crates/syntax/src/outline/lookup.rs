//! What a name stands for, and which names could stand in a place.

use std::cmp::Reverse;

use foldhash::HashSet;
use fusee_core::{FileId, Span};

use super::{Outline, Piece, Reach, Shape, Sort, SymbolId};

/// How many declarations may have to be passed to find the members of one.
const MOST_DETOURS: usize = 12;
/// How many parts a path may have.
const LONGEST_PATH: usize = 64;

fn holds(region: Span, place: Span) -> bool {
    region.file == place.file && (region.start..=region.end).contains(&place.start)
}

/// The nearest piece before a position that is no comment.
fn previous(pieces: &[Piece], position: usize) -> Option<usize> {
    let found = pieces[..position].iter().rposition(|piece| piece.shape != Shape::Comment)?;
    (!pieces[found + 1..pieces.len().min(position + 1)].iter().any(|piece| piece.is_first)).then_some(found)
}

/// If the pieces end with something like `name[i].`, the position of that name.
fn owner(pieces: &[Piece]) -> Option<usize> {
    let (separator, pieces) = pieces.split_last()?;
    let mut open = 0;
    let is_name = |piece: &Piece| {
        open += piece.nesting();
        open >= 0 && piece.nesting() == 0
    };
    let found = matches!(&*separator.text, "." | "::").then(|| pieces.iter().rposition(is_name))??;
    // In `x := ::LITERAL` and `return ::LITERAL`, nothing owns it.
    (pieces[found].shape == Shape::Word && (separator.text == "." || !separator.spaced)).then_some(found)
}

impl Outline {
    /// The position of the piece at an offset, or else of the one that ends there.
    pub fn piece_at(&self, file: FileId, offset: u32) -> Option<usize> {
        let pieces = self.pieces(file);
        let first = pieces.partition_point(|piece| piece.span.end < offset);
        let touching = (first..pieces.len()).take_while(|&position| pieces[position].span.start <= offset);
        touching.min_by_key(|&position| pieces[position].shape == Shape::Symbol)
    }

    pub fn meaning(&self, file: FileId, position: usize) -> Option<SymbolId> {
        let pieces = self.pieces(file);
        let mut path = vec![position];
        let mut found = loop {
            let (head, piece) = path.last().map(|&head| (head, &pieces[head]))?;
            if let Some(&linked) = self.links.get(&piece.span) {
                break linked;
            }
            match owner(&pieces[..head]) {
                _ if piece.shape != Shape::Word || path.len() > LONGEST_PATH => return None,
                Some(owner) => path.push(owner),
                None if head > 0 && !piece.is_first && pieces[head - 1].text == "." => return None,
                None => {
                    let before = previous(pieces, head).map_or("", |before| &pieces[before].text);
                    let after = pieces.get(head + 1).map_or("", |after| &after.text);
                    break self.find(name_of(piece), piece.span, (self.vocabulary.wanted)(before, after))?;
                }
            }
        };
        for &part in path.iter().rev().skip(1) {
            found = self.members(found).into_iter().find(|&member| self[member].name == name_of(&pieces[part]))?;
        }
        Some(found)
    }

    /// The sorts of all that has this name, wherever it can be seen.
    pub fn namesakes(&self, piece: &Piece) -> impl Iterator<Item = Sort> {
        self.named.get(name_of(piece)).into_iter().flatten().map(|&id| self[id].sort)
    }

    /// What could be written at an offset, the likeliest first, and whether it is a member of something.
    pub fn choices(&self, file: FileId, offset: u32) -> (Vec<SymbolId>, bool) {
        let pieces = self.pieces(file);
        let before = &pieces[..pieces.partition_point(|piece| piece.span.end <= offset)];
        let last = before.last().map_or("", |last| &last.text);
        let (mut found, is_member) = match owner(before) {
            Some(owner) if last == "::" || before[before.len() - 1].span.end == offset => {
                (self.meaning(file, owner).map(|owner| self.members(owner)).unwrap_or_default(), true)
            }
            _ => {
                let (place, all) = (Span { file, start: offset, end: offset }, (0..self.symbols.len()).map(SymbolId));
                (self.visible(all, None, place, (self.vocabulary.wanted)(last, "")), false)
            }
        };
        let mut seen = HashSet::default();
        found.retain(|&id| seen.insert(&self[id].name));
        (found, is_member)
    }

    fn find(&self, name: &str, place: Span, wanted: &[Sort]) -> Option<SymbolId> {
        self.visible(self.named.get(name)?.iter().copied(), Some(name), place, wanted).first().copied()
    }

    /// Each comes before those that it hides.
    fn visible(
        &self,
        among: impl Iterator<Item = SymbolId>,
        name: Option<&str>,
        place: Span,
        wanted: &[Sort],
    ) -> Vec<SymbolId> {
        let host = self.guest.filter(|(guest, _)| *guest == place.file).map_or(place, |(_, host)| host);
        let (mut local, mut global) = (Vec::new(), Vec::new());
        for id in among {
            let file = self[id].span.file;
            match self[id].reach {
                Reach::Within(region) if holds(region, place) || holds(region, host) => {
                    local.push((region.file != place.file, Reverse(region.start), id));
                }
                Reach::From(start) if file != host.file || start <= host.start => {
                    global.push((file != host.file, !self.imports.contains(&[host.file, file]), id));
                }
                _ => {}
            }
        }
        local.sort_by_key(|&(is_far, start, _)| (is_far, start));
        global.sort_by_key(|&(is_far, is_indirect, _)| (is_far, is_indirect));
        let opened = self.opened.iter().filter(|(region, _)| holds(*region, place) || holds(*region, host));
        let members = opened.flat_map(|&(_, owner)| self.members(owner));
        let members = members.filter(|&id| name.is_none_or(|name| self[id].name == name));
        let (local, global) = (local.into_iter().map(|(.., id)| id), global.into_iter().map(|(.., id)| id));
        let mut found: Vec<_> = local.chain(members).chain(global).collect();
        // No expression names a state or a module, so these hide nothing there.
        found
            .sort_by_key(|&id| (!wanted.contains(&self[id].sort), matches!(self[id].sort, Sort::State | Sort::Module)));
        found
    }

    fn members(&self, owner: SymbolId) -> Vec<SymbolId> {
        let mut owners = vec![owner];
        let mut next = 0;
        while let Some(&owner) = owners.get(next) {
            for (name, span) in &self[owner].likes {
                owners.extend(self.like(name, *span).filter(|like| !owners.contains(like)));
            }
            next += 1;
        }
        owners.into_iter().flat_map(|owner| &self[owner].members).copied().collect()
    }

    fn like(&self, name: &str, span: Span) -> Option<SymbolId> {
        if self.under_way.borrow().contains(&span) || self.under_way.borrow().len() > MOST_DETOURS {
            return None;
        }
        self.under_way.borrow_mut().push(span);
        let written = self.piece_at(span.file, span.start);
        let found = match written.filter(|&position| name_of(&self.pieces(span.file)[position]) == name) {
            Some(position) => self.meaning(span.file, position),
            // A macro or a translation has put the name there.
            None => self.find(name, span, &[Sort::Module, Sort::Type]),
        };
        self.under_way.borrow_mut().pop();
        found
    }
}

/// Gamma writes `^` before a name that would be a keyword.
fn name_of(piece: &Piece) -> &str {
    piece.text.trim_start_matches('^')
}
