//! Queues of messages.

use fusee_core::Span;
use fusee_program::{Address, Element, Expr, Interval};

use super::code::{add, clear, copy, copy_cells, sequence, store, switch};
use super::{Frame, Lowering};
use crate::machine::QueueCells;
use crate::procedural::{self, Handler};

impl QueueCells {
    fn size(self) -> usize {
        self.stride * self.capacity as usize
    }

    /// The address of the newest message.
    fn newest(self) -> Expr {
        let (array, index, indices) =
            (Expr::Address(self.slots), Expr::load(self.length), Interval::new(1, self.capacity));
        Expr::Element(Box::new(Element { array, index, indices, stride: self.stride as i32, span: Span::default() }))
    }

    pub(super) fn empty(self) -> Expr {
        sequence([clear(self.length, 1), clear(self.slots, self.size())])
    }

    pub(super) fn drop_oldest(self) -> Expr {
        let kept = self.size() - self.stride;
        sequence([
            copy_cells(self.slots, self.slots + self.stride as Address, kept),
            clear(self.slots + kept as Address, self.stride),
            add(self.length, Expr::Int(-1)),
        ])
    }
}

impl Lowering<'_, '_> {
    pub(super) fn push(&mut self, queue: usize, message: usize, arguments: &[procedural::Expr], frame: &Frame) -> Expr {
        let (cells, mut parts) = (self.instances[frame.instance].queues[queue], Vec::new());
        let (packed, width) =
            (self.pack(arguments, frame, &mut parts), self.size_of(arguments.iter().map(|one| &one.ty)));
        parts.extend([
            add(cells.length, Expr::Int(1)),
            store(cells.newest(), Expr::Int(message as i32 + 1)),
            copy(Expr::Field(Box::new(cells.newest()), 1), Expr::Address(packed), width),
        ]);
        sequence(parts)
    }

    pub(super) fn receive(&mut self, queue: usize, handlers: &[Handler], frame: &mut Frame) -> Expr {
        let cells = self.instances[frame.instance].queues[queue];
        let taken = self.scratch(cells.stride);
        let handle = |handler: &Handler| {
            self.bind(&handler.parameters, taken + 1, frame);
            self.block(&handler.body, frame)
        };
        let bodies = handlers.iter().map(handle).collect();
        sequence([copy_cells(taken, cells.slots, cells.stride), cells.drop_oldest(), switch(taken, bodies)])
    }
}
