//! Tells whether one expression is the mirror image of another, and learns on the way what mirrors what.
//!
//! Where this says yes, the second does in the mirrored state what the first does in the original one.

use foldhash::HashMap;
use fusee_program::{Address, Element, Expr, FunctionId, Interval, Operator, Program, Storage};
use fusee_timed::Predicate;

use super::sorts::{NUMBERS, Sort, Sorts, offset};

type Pairs = Vec<[Address; 2]>;

pub(super) struct Mirror<'a> {
    program: &'a Program,
    sorts: &'a Sorts,
    /// Both ways round.
    images: HashMap<Address, Address>,
    /// The keys of `images`, in the order in which they came.
    trail: Vec<Address>,
    /// The sorts in which two values change places.
    identities: Vec<(Sort, [i32; 2])>,
    are_identities_fixed: bool,
    /// What each reference parameter may refer to in the calls that are being compared.
    references: HashMap<Address, Pairs>,
    /// The sorts of their results.
    results: [Sort; 2],
    effort: usize,
}

impl<'a> Mirror<'a> {
    pub fn new(program: &'a Program, sorts: &'a Sorts, effort: usize) -> Self {
        let (images, references) = Default::default();
        Self {
            program,
            sorts,
            images,
            trail: Vec::new(),
            identities: Vec::new(),
            are_identities_fixed: false,
            references,
            results: [NUMBERS; 2],
            effort,
        }
    }

    pub fn start(&mut self) {
        self.start_again();
        (self.identities, self.are_identities_fixed) = (Vec::new(), false);
    }

    /// Keeps only the identities, which are fixed from now on.
    pub fn start_again(&mut self) {
        self.images.clear();
        self.trail.clear();
        self.are_identities_fixed = true;
    }

    pub fn image(&self, address: Address) -> Address {
        self.images.get(&address).copied().unwrap_or(address)
    }

    /// Forgets what a comparison that fails has learned.
    pub fn attempt(&mut self, compare: impl FnOnce(&mut Self) -> bool) -> bool {
        let (known, identities, same) = (self.trail.len(), self.identities.len(), compare(self));
        if !same {
            self.identities.truncate(identities);
            self.trail.drain(known..).for_each(|address| _ = self.images.remove(&address));
        }
        same
    }

    /// Whether each of the one has an image of its own among the other.
    pub fn in_any_order<T>(&mut self, one: &[T], other: &[T], same: impl Fn(&mut Self, &T, &T) -> bool) -> bool {
        let mut taken = vec![false; other.len()];
        one.len() == other.len()
            && one.iter().enumerate().all(|(position, item)| {
                let mut candidates = (position..other.len()).chain(0..position).filter(|&candidate| !taken[candidate]);
                let found = candidates
                    .find(|&candidate| self.spend(1) && self.attempt(|this| same(this, item, &other[candidate])));
                found.inspect(|&candidate| taken[candidate] = true).is_some()
            })
    }

    fn spend(&mut self, steps: usize) -> bool {
        self.effort = self.effort.saturating_sub(steps);
        self.effort > 0
    }

    /// The two values that change places, if this is their sort.
    pub fn swapped_in(&self, sort: Sort) -> Option<[i32; 2]> {
        self.identities
            .iter()
            .find(|(swapped, _)| *swapped == sort)
            .map(|&(_, [one, other])| [one.min(other), one.max(other)])
    }

    fn mirrored(&self, value: i32, sort: Sort) -> i32 {
        self.swapped_in(sort).filter(|values| values.contains(&value)).map_or(value, |[one, other]| one ^ other ^ value)
    }

    fn sorts_agree(&self, [one, other]: [Sort; 2]) -> bool {
        self.swapped_in(one) == self.swapped_in(other)
    }

    fn same_range(&self, [one, other]: [Interval; 2], sort: Sort) -> bool {
        one == other && self.swapped_in(sort).is_none_or(|[first, second]| one.contains(first) == one.contains(second))
    }

    pub fn bind(&mut self, one: Address, other: Address) -> bool {
        if self.images.contains_key(&one) || self.images.contains_key(&other) {
            return self.images.get(&one) == Some(&other);
        }
        let storage =
            |cell| self.program.variable_at(cell).is_some_and(|variable| variable.storage == Storage::Constant);
        let (sorts, memory) = ([one, other].map(|cell| self.sorts.of_cell(cell)), &self.program.memory);
        let keeps_constants =
            storage(one) == storage(other) && (!storage(one) || self.mirrored(memory[one], sorts[0]) == memory[other]);
        // Each process may have variables of a sort of its own.
        for [known, new] in [sorts, [sorts[1], sorts[0]]] {
            let values = self.swapped_in(known).filter(|_| self.may_guess(new));
            self.identities.extend(values.map(|values| (new, values)));
        }
        self.images.extend([(one, other), (other, one)]);
        self.trail.extend([one, other]);
        (one < 0) == (other < 0) && (!self.are_identities_fixed || keeps_constants && self.sorts_agree(sorts))
    }

    /// Two cells that each take all the values of a range.
    pub fn runs_over(&mut self, cells: [Address; 2], ranges: [Interval; 2]) -> bool {
        self.bind(cells[0], cells[1]) && self.same_range(ranges, self.sorts.of_cell(cells[0]))
    }

    /// Each address that the one can have, with what the other then has.
    fn pairs(&mut self, one: &Expr, other: &Expr) -> Option<Pairs> {
        Some(match (one, other) {
            (Expr::Address(one), Expr::Address(other)) => vec![[*one, *other]],
            (Expr::Reference { cell: one, .. }, Expr::Reference { cell: other, .. }) if self.bind(*one, *other) => {
                self.references.get(one)?.clone()
            }
            (Expr::Field(one, first), Expr::Field(other, second)) => {
                self.pairs(one, other)?.into_iter().map(|[one, other]| [one + first, other + second]).collect()
            }
            (Expr::Element(one), Expr::Element(other)) => {
                let (arrays, sort) = (self.pairs(&one.array, &other.array)?, self.sort(&one.index)?.unwrap_or(NUMBERS));
                self.guess_identities(one, *arrays.first()?, sort);
                let indices: Vec<[i32; 2]> = match (&one.index, &other.index) {
                    (&Expr::Int(first), &Expr::Int(second))
                        if one.indices.contains(first) && other.indices.contains(second) =>
                    {
                        vec![[first, second]]
                    }
                    _ if self.same_range([one.indices, other.indices], sort)
                        && self.values(&one.index, &other.index, sort) =>
                    {
                        one.indices.values().map(|index| [index, self.mirrored(index, sort)]).collect()
                    }
                    _ => return None,
                };
                let of_array = |[first, second]: [Address; 2]| {
                    indices.iter().map(move |index| [first + offset(one, index[0]), second + offset(other, index[1])])
                };
                arrays.into_iter().flat_map(of_array).collect()
            }
            (Expr::Copy(one), Expr::Copy(other)) if one.size == other.size => {
                let to = self.addresses(&one.to, &other.to, one.size)?;
                self.addresses(&one.from, &other.from, one.size).map(|_| to)?
            }
            _ => return None,
        })
    }

    /// If two elements of an array are known to change places, so do their indices.
    fn guess_identities(&mut self, element: &Element, [array, image]: [Address; 2], sort: Sort) {
        if self.may_guess(sort) {
            let moved = element.indices.values().find_map(|index| {
                let moved_to = self.images.get(&(array + offset(element, index)))? - image;
                Some([index, element.indices.low + moved_to / element.stride.max(1)])
                    .filter(|[index, other]| index != other)
            });
            self.identities.extend(moved.map(|indices| (sort, indices)));
        }
    }

    fn may_guess(&self, sort: Sort) -> bool {
        !self.are_identities_fixed && sort != NUMBERS && self.swapped_in(sort).is_none()
    }

    pub fn is_spent(&self) -> bool {
        self.effort == 0
    }

    /// Binds all the blocks of `size` cells that the two can name.
    pub fn addresses(&mut self, one: &Expr, other: &Expr, size: usize) -> Option<Pairs> {
        let pairs = self.pairs(one, other)?;
        let mut cells = pairs
            .iter()
            .flat_map(|&[one, other]| (0..size as Address).map(move |offset| [one + offset, other + offset]));
        (self.spend(pairs.len() * size) && cells.all(|[one, other]| self.bind(one, other))).then_some(pairs)
    }

    /// The sort of some cell that an address can name. They all have the same.
    fn sort_at(&self, address: &Expr) -> Option<Sort> {
        fn some_place(mirror: &Mirror, address: &Expr) -> Option<Address> {
            match address {
                Expr::Address(address) => Some(*address),
                Expr::Reference { cell, .. } => Some(mirror.references.get(cell)?.first()?[0]),
                Expr::Field(record, offset) => Some(some_place(mirror, record)? + offset),
                Expr::Element(element) => some_place(mirror, &element.array),
                Expr::Copy(copy) => some_place(mirror, &copy.to),
                _ => None,
            }
        }
        some_place(self, address).map(|place| self.sorts.of_cell(place))
    }

    /// A literal has no sort of its own.
    fn sort(&self, expr: &Expr) -> Option<Option<Sort>> {
        Some(match expr {
            Expr::Int(_) => None,
            Expr::Load(address) => Some(self.sort_at(address)?),
            Expr::Store(store) => Some(self.sort_at(&store.address)?),
            Expr::Checked(value, ..) => self.sort(value)?,
            Expr::If(parts) => self.sort(&parts[1])?.or(self.sort(&parts[2])?),
            Expr::Call(function, _) => Some(self.sorts.of_result(*function)),
            _ => Some(NUMBERS),
        })
    }

    /// For conditions, numbers and statements.
    pub fn plain(&mut self, one: &Expr, other: &Expr) -> bool {
        self.values(one, other, NUMBERS)
    }

    fn in_order(&mut self, one: &[Expr], other: &[Expr]) -> bool {
        one.len() == other.len() && one.iter().zip(other).all(|(one, other)| self.plain(one, other))
    }

    /// For values that are used as this sort.
    fn values(&mut self, one: &Expr, other: &Expr, sort: Sort) -> bool {
        use Expr::*;
        let clocks = |this: &mut Self, one: &Option<Expr>, other: &Option<Expr>| match (one, other) {
            (Some(one), Some(other)) => this.addresses(one, other, 1).is_some(),
            _ => one.is_none() && other.is_none(),
        };
        self.spend(1)
            && match (one, other) {
                (&Int(one), &Int(other)) => {
                    if one != other && self.may_guess(sort) {
                        self.identities.push((sort, [one, other]));
                    }
                    self.mirrored(one, sort) == other
                }
                (Load(one), Load(other)) => self.addresses(one, other, 1).is_some(),
                (Store(one), Store(other)) => {
                    let Some(sort) = self.addresses(&one.address, &other.address, 1).and(self.sort_at(&one.address))
                    else {
                        return false;
                    };
                    (one.operator, one.boolean, one.yields_old) == (other.operator, other.boolean, other.yields_old)
                        && self.values(&one.value, &other.value, sort)
                        && self.same_range([one.range, other.range], sort)
                }
                (Copy(_), Copy(_)) => self.pairs(one, other).is_some(),
                (Same(one, size), Same(other, same)) => {
                    size == same && (0..2).all(|side| self.addresses(&one[side], &other[side], *size).is_some())
                }
                (&Clear(one, size), &Clear(other, same)) => {
                    let keeps_zero = (one..one + size as fusee_program::Address)
                        .all(|cell| self.mirrored(0, self.sorts.of_cell(cell)) == 0);
                    size == same && keeps_zero && self.addresses(&Address(one), &Address(other), size).is_some()
                }
                (Binary(one), Binary(other)) if one.operator == other.operator => {
                    let (Some(left), Some(right)) = (self.sort(&one.left), self.sort(&one.right)) else { return false };
                    let sort = left
                        .or(right)
                        .filter(|_| matches!(one.operator, Operator::Equal | Operator::Unequal))
                        .unwrap_or(NUMBERS);
                    self.values(&one.left, &other.left, sort) && self.values(&one.right, &other.right, sort)
                }
                (All(first), All(second)) | (Any(first), Any(second)) => {
                    // Only a fault or a side effect can tell in which order the parts are evaluated.
                    self.attempt(|this| this.in_order(first, second))
                        || self.are_identities_fixed
                            && !self.program.can_fault(one)
                            && self.in_any_order(first, second, Self::plain)
                }
                (Checked(one, first, _), Checked(other, second, _)) => {
                    self.values(one, other, sort) && self.same_range([*first, *second], sort)
                }
                (If(one), If(other)) => {
                    self.plain(&one[0], &other[0])
                        && (1..3).all(|branch| self.values(&one[branch], &other[branch], sort))
                }
                (Sequence(one), Sequence(other)) => self.in_order(one, other),
                (Fold(one), Fold(other)) => {
                    one.kind == other.kind
                        && self.runs_over([one.cell, other.cell], [one.range, other.range])
                        && self.plain(&one.body, &other.body)
                }
                (Loop(one), Loop(other)) => {
                    one.tests_first == other.tests_first
                        && self.plain(&one.condition, &other.condition)
                        && self.plain(&one.body, &other.body)
                }
                (Call(one, first), Call(other, second)) => self.calls([*one, *other], first, second),
                (Return(one), Return(other)) => self.values(one, other, self.results[0]),
                (Not(one), Not(other)) | (Assert(one, _), Assert(other, _)) | (Assume(one), Assume(other)) => {
                    self.plain(one, other)
                }
                (NoReturn(_), NoReturn(_)) => true,
                (ClockTest(one), ClockTest(other)) => {
                    one.strict == other.strict
                        && clocks(self, &one.left, &other.left)
                        && clocks(self, &one.right, &other.right)
                        && self.plain(&one.bound, &other.bound)
                }
                (SetClock(one, _), SetClock(other, _)) | (SetRate(one, _), SetRate(other, _)) => {
                    self.addresses(&one[0], &other[0], 1).is_some() && self.plain(&one[1], &other[1])
                }
                _ => false,
            }
    }

    fn calls(&mut self, ids: [FunctionId; 2], first: &[Expr], second: &[Expr]) -> bool {
        let ([one, other], mut references) = (ids.map(|id| self.program.function(id)), Vec::new());
        let mut parameters = one.parameters.iter().zip(&other.parameters).zip(first.iter().zip(second));
        let passes_alike = parameters.all(|((one, other), (first, second))| {
            self.bind(one.cell, other.cell)
                && match (&one.stand_in, &other.stand_in) {
                    (Some(_), Some(_)) => {
                        self.pairs(first, second).map(|pairs| references.push((one.cell, pairs))).is_some()
                    }
                    (None, None) => self.values(first, second, self.sorts.of_cell(one.cell)),
                    _ => false,
                }
        });
        self.references.extend(references);
        let caller = std::mem::replace(&mut self.results, ids.map(|id| self.sorts.of_result(id)));
        let same = passes_alike
            && first.len() == second.len()
            && self.plain(&one.body, &other.body)
            && self.sorts_agree(self.results);
        self.results = caller;
        same
    }

    pub fn predicates(&mut self, one: &Predicate, other: &Predicate) -> bool {
        match (one, other) {
            (Predicate::Deadlock(one), Predicate::Deadlock(other)) => one == other,
            (Predicate::Data(_), Predicate::Data(_)) | (Predicate::Clock(_), Predicate::Clock(_)) => {
                self.in_order(&one.expressions(), &other.expressions())
            }
            (Predicate::All(first), Predicate::All(second)) | (Predicate::Any(first), Predicate::Any(second)) => {
                match one.expressions().iter().any(|expr| self.program.can_fault(expr)) {
                    true => {
                        first.len() == second.len()
                            && first.iter().zip(second).all(|(one, other)| self.predicates(one, other))
                    }
                    false => self.in_any_order(first, second, Self::predicates),
                }
            }
            _ => false,
        }
    }
}
