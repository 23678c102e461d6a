//! Runs an engine's workers as rayon tasks.

use rayon::{Scope, ThreadPool};

use super::engine::Engine;
use super::stages::Stages;

/// Returns the workers' scratches. Without a pool, the calling thread is the only worker.
pub(crate) fn run<S: Stages>(engine: &Engine<'_, S>, pool: Option<&ThreadPool>) -> Vec<S::Scratch> {
    engine.drive(|| match pool {
        Some(pool) => pool.in_place_scope(|scope| start_worker(scope, engine)),
        None => engine.work(&|| unreachable!("a lone worker asks for no help")),
    })
}

fn start_worker<'s, S: Stages>(scope: &Scope<'s>, engine: &'s Engine<'_, S>) {
    scope.spawn(move |scope| engine.work(&|| start_worker(scope, engine)));
}
