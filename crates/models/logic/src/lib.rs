//! Temporal formulas over atoms of any type.
//!
//! Each logic has a small core of operators. The others are built from them by the constructors here.

/// The steps from `first` to `last`, both included, counted from the present. Without a last there is no end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Window {
    pub first: u32,
    pub last: Option<u32>,
}

impl Window {
    pub const ALL: Self = Self { first: 0, last: None };
    pub const NEXT: Self = Self { first: 1, last: Some(1) };
}

/// Linear time, future and past, on infinite paths.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Ltl<A> {
    Atom(A),
    Not(Box<Self>),
    /// True if empty.
    All(Vec<Self>),
    Any(Vec<Self>),
    Iff(Box<[Self; 2]>),
    /// The second holds at some step of the window, and the first at every step from now until just before that.
    Until(Box<[Self; 2]>, Window),
    /// As `Until`, looking back. There are no steps before the first.
    Since(Box<[Self; 2]>, Window),
}

impl<A> Ltl<A> {
    pub const TRUE: Self = Self::All(Vec::new());

    pub fn negated(self) -> Self {
        if let Self::Not(operand) = self { *operand } else { Self::Not(Box::new(self)) }
    }

    pub fn implies(self, conclusion: Self) -> Self {
        Self::Any(vec![self.negated(), conclusion])
    }

    pub fn until(self, goal: Self, window: Window) -> Self {
        Self::Until(Box::new([self, goal]), window)
    }

    pub fn since(self, start: Self, window: Window) -> Self {
        Self::Since(Box::new([self, start]), window)
    }

    /// With [`Window::NEXT`] this is `X`.
    pub fn eventually(self, window: Window) -> Self {
        Self::TRUE.until(self, window)
    }

    pub fn always(self, window: Window) -> Self {
        self.negated().eventually(window).negated()
    }

    /// With [`Window::NEXT`] this is `Y`.
    pub fn once(self, window: Window) -> Self {
        Self::TRUE.since(self, window)
    }

    pub fn operands(&self) -> &[Self] {
        match self {
            Self::Atom(_) => &[],
            Self::Not(one) => std::slice::from_ref(one),
            Self::All(many) | Self::Any(many) => many,
            Self::Iff(two) | Self::Until(two, _) | Self::Since(two, _) => &two[..],
        }
    }

    pub fn map<B>(&self, change: &mut impl FnMut(&A) -> B) -> Ltl<B> {
        let mut both = |two: &[Self; 2]| Box::new(two.each_ref().map(|one| one.map(change)));
        match self {
            Self::Iff(two) => Ltl::Iff(both(two)),
            Self::Until(two, window) => Ltl::Until(both(two), *window),
            Self::Since(two, window) => Ltl::Since(both(two), *window),
            Self::Atom(atom) => Ltl::Atom(change(atom)),
            Self::Not(one) => Ltl::Not(Box::new(one.map(change))),
            Self::All(many) => Ltl::All(many.iter().map(|one| one.map(change)).collect()),
            Self::Any(many) => Ltl::Any(many.iter().map(|one| one.map(change)).collect()),
        }
    }
}

/// Branching time, over infinite fair paths.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Ctl<A> {
    Atom(A),
    Not(Box<Self>),
    /// True if empty.
    All(Vec<Self>),
    Any(Vec<Self>),
    Iff(Box<[Self; 2]>),
    /// Some path satisfies [`Ltl::Until`].
    ExistsUntil(Box<[Self; 2]>, Window),
    /// Every path satisfies [`Ltl::Until`].
    ForAllUntil(Box<[Self; 2]>, Window),
}

impl<A> Ctl<A> {
    pub const TRUE: Self = Self::All(Vec::new());

    pub fn negated(self) -> Self {
        if let Self::Not(operand) = self { *operand } else { Self::Not(Box::new(self)) }
    }

    /// `EF`, and with [`Window::NEXT`] `EX`.
    pub fn possibly(self, window: Window) -> Self {
        Self::ExistsUntil(Box::new([Self::TRUE, self]), window)
    }

    /// `AF`, and with [`Window::NEXT`] `AX`.
    pub fn inevitably(self, window: Window) -> Self {
        Self::ForAllUntil(Box::new([Self::TRUE, self]), window)
    }

    /// `AG`
    pub fn invariantly(self, window: Window) -> Self {
        self.negated().possibly(window).negated()
    }

    /// `EG`
    pub fn potentially_always(self, window: Window) -> Self {
        self.negated().inevitably(window).negated()
    }

    pub fn operands(&self) -> &[Self] {
        match self {
            Self::Atom(_) => &[],
            Self::Not(one) => std::slice::from_ref(one),
            Self::All(many) | Self::Any(many) => many,
            Self::Iff(two) | Self::ExistsUntil(two, _) | Self::ForAllUntil(two, _) => &two[..],
        }
    }

    pub fn map<B>(&self, change: &mut impl FnMut(&A) -> B) -> Ctl<B> {
        let mut both = |two: &[Self; 2]| Box::new(two.each_ref().map(|one| one.map(change)));
        match self {
            Self::Iff(two) => Ctl::Iff(both(two)),
            Self::ExistsUntil(two, window) => Ctl::ExistsUntil(both(two), *window),
            Self::ForAllUntil(two, window) => Ctl::ForAllUntil(both(two), *window),
            Self::Atom(atom) => Ctl::Atom(change(atom)),
            Self::Not(one) => Ctl::Not(Box::new(one.map(change))),
            Self::All(many) => Ctl::All(many.iter().map(|one| one.map(change)).collect()),
            Self::Any(many) => Ctl::Any(many.iter().map(|one| one.map(change)).collect()),
        }
    }
}

impl<A: Clone + PartialEq> Ctl<A> {
    /// The same formula, if it has no temporal operator.
    pub fn propositional(&self) -> Option<Ltl<A>> {
        let parts = || self.operands().iter().map(Self::propositional).collect::<Option<Vec<_>>>();
        match self {
            Self::Atom(atom) => Some(Ltl::Atom(atom.clone())),
            Self::Not(operand) => Some(Ltl::Not(Box::new(operand.propositional()?))),
            Self::All(_) => parts().map(Ltl::All),
            Self::Any(_) => parts().map(Ltl::Any),
            Self::Iff(_) => Some(Ltl::Iff(parts()?.try_into().ok()?)),
            Self::ExistsUntil(..) | Self::ForAllUntil(..) => None,
        }
    }

    /// The `p` of `!p`.
    pub fn negation(&self) -> Option<&Self> {
        if let Self::Not(operand) = self { Some(operand) } else { None }
    }

    /// The `p` of `EF p`.
    pub fn possible_body(&self) -> Option<&Self> {
        let Self::ExistsUntil(two, Window::ALL) = self else { return None };
        (two[0] == Self::TRUE).then_some(&two[1])
    }

    /// The `p` of `AG EF p`, if it has no temporal operator.
    pub fn always_reachable(&self) -> Option<Ltl<A>> {
        self.invariant_body()?.possible_body()?.propositional()
    }

    /// The `p` of `!EF !p`.
    pub fn invariant_body(&self) -> Option<&Self> {
        self.negation()?.possible_body()?.negation()
    }
}
