//! A reorder buffer. Values arrive in any order, and leave by their *place*, a sequence number.

use std::collections::VecDeque;

pub(super) struct InOrder<T> {
    /// The place of the first slot.
    first: u64,
    slots: VecDeque<Option<T>>,
}

impl<T> InOrder<T> {
    pub fn new() -> Self {
        Self { first: 0, slots: VecDeque::new() }
    }

    /// How many places are reserved and not yet popped.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn next_place(&self) -> u64 {
        self.first + self.slots.len() as u64
    }

    pub fn reserve(&mut self) -> u64 {
        self.slots.push_back(None);
        self.next_place() - 1
    }

    pub fn fill(&mut self, place: u64, value: T) {
        self.slots[(place - self.first) as usize] = Some(value);
    }

    pub fn is_ready(&self) -> bool {
        matches!(self.slots.front(), Some(Some(_)))
    }

    /// Reserves the place of the last value that was popped again, for another.
    pub fn reserve_again(&mut self) {
        self.first -= 1;
        self.slots.push_front(None);
    }

    /// The first value and its place, if it has arrived.
    pub fn pop(&mut self) -> Option<(u64, T)> {
        let value = self.slots.pop_front_if(|slot| slot.is_some())??;
        self.first += 1;
        Some((self.first - 1, value))
    }
}
