//! The cells that a program works on.

use std::ops::{Index, IndexMut};

/// The state of a model lies at addresses from 0 up. Constants, channels, clocks and working cells lie below 0.
pub type Address = i32;

/// The real number in the first two cells.
#[inline]
pub fn real_in(cells: &[i32]) -> f64 {
    f64::from_bits(u64::from(cells[0] as u32) | u64::from(cells[1] as u32) << 32)
}

/// One block of 32-bit cells that can grow at both ends. A real number takes two cells.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    cells: Vec<i32>,
    /// The index of address 0.
    origin: usize,
    lowest: Address,
}

impl Memory {
    pub(crate) fn grow_up(&mut self, size: usize) -> Address {
        let address = self.state().len() as Address;
        self.cells.resize(self.cells.len() + size, 0);
        address
    }

    pub(crate) fn grow_down(&mut self, size: usize) -> Address {
        self.lowest -= size as Address;
        let needed = self.lowest.unsigned_abs() as usize;
        if needed > self.origin {
            let extra = (needed - self.origin).max(self.origin);
            self.cells.splice(0..0, std::iter::repeat_n(0, extra));
            self.origin += extra;
        }
        self.lowest
    }

    /// The addresses in use.
    pub fn addresses(&self) -> std::ops::Range<Address> {
        self.lowest..self.state().len() as Address
    }

    #[inline]
    pub fn state(&self) -> &[i32] {
        &self.cells[self.origin..]
    }

    #[inline]
    pub fn state_mut(&mut self) -> &mut [i32] {
        &mut self.cells[self.origin..]
    }

    #[inline]
    fn index_of(&self, address: Address) -> usize {
        self.origin.wrapping_add_signed(address as isize)
    }

    pub fn block(&self, address: Address, size: usize) -> &[i32] {
        &self.cells[self.index_of(address)..][..size]
    }

    pub fn block_mut(&mut self, address: Address, size: usize) -> &mut [i32] {
        let start = self.index_of(address);
        &mut self.cells[start..][..size]
    }

    pub fn copy(&mut self, from: Address, to: Address, size: usize) {
        let (from, to) = (self.index_of(from), self.index_of(to));
        self.cells.copy_within(from..from + size, to);
    }

    pub fn real(&self, address: Address) -> f64 {
        real_in(self.block(address, 2))
    }

    pub fn set_real(&mut self, address: Address, value: f64) {
        self[address] = value.to_bits() as i32;
        self[address + 1] = (value.to_bits() >> 32) as i32;
    }

    /// Points at address 0, and is valid for every address in use.
    #[inline]
    pub(crate) fn origin_pointer(&mut self) -> *mut i32 {
        self.cells.as_mut_ptr().wrapping_add(self.origin)
    }
}

impl Index<Address> for Memory {
    type Output = i32;

    #[inline]
    fn index(&self, address: Address) -> &i32 {
        &self.cells[self.index_of(address)]
    }
}

impl IndexMut<Address> for Memory {
    #[inline]
    fn index_mut(&mut self, address: Address) -> &mut i32 {
        let index = self.index_of(address);
        &mut self.cells[index]
    }
}
