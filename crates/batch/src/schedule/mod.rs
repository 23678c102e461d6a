//! Runs the steps of many blocks side by side, and delivers their results in order. Nothing here
//! knows a format.
//!
//! No worker ever waits for another. A block that must wait for an earlier one is left on the
//! [`board`], and the worker that finishes the earlier one picks it up. An idle worker ends, and a
//! new one starts when there is a step for it. So a worker may run anywhere, even on top of a
//! closure that rayon has suspended in a join.

mod board;
mod doorbell;
mod engine;
mod feeder;
mod in_order;
#[cfg(test)]
mod model;
mod platform;
mod pool;
mod queue;
mod stages;

pub(crate) use board::Order;
pub(crate) use doorbell::Doorbell;
pub(crate) use engine::Engine;
pub(crate) use feeder::Feeder;
pub(crate) use pool::{Pool, run};
pub(crate) use stages::{Cut, Loads, Next, Stages};
