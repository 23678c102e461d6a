//! What the scheduler asks of the work that it runs.

/// The stages of a block, in order. Only `cut` and delivery are serial.
///
/// ```text
/// load ─ piece ─> cut ─ job ─> parse ─ parsed ─> map ─ output ─> deliver ─ task ─> follow_up
///                                                                   ^─────── output ───┘
/// ```
pub(crate) trait Stages: Sync {
    /// What a worker keeps from step to step.
    type Scratch: Send;
    /// Gives the jobs of one input, or of one section of it.
    type Source: Send;
    type Loader: Clone + Send;
    type Piece: Send;
    type Job: Send;
    type Parsed: Send;
    type Task: Send;
    type Output: Send;

    fn new_scratch(&self) -> Self::Scratch;

    fn load(&self, scratch: &mut Self::Scratch, loader: &Self::Loader, index: u64) -> Self::Piece;

    /// Gets the next piece if the last cut asked for it.
    fn cut(
        &self,
        scratch: &mut Self::Scratch,
        source: &mut Self::Source,
        piece: Option<Self::Piece>,
    ) -> Cut<Self::Job, Self::Source, Self::Loader>;

    /// Also gives the number of lines that the job covers.
    fn parse(&self, scratch: &mut Self::Scratch, job: Self::Job) -> (Self::Parsed, u64);

    /// Starts only once the source's earlier jobs are parsed, so it never waits for their lines.
    fn map(
        &self,
        scratch: &mut Self::Scratch,
        parsed: Self::Parsed,
        lines_before: u64,
    ) -> Self::Output;

    fn follow_up(&self, task: Self::Task) -> Self::Output;
}

/// What one turn at a source has given.
pub(crate) struct Cut<Job, Source, Loader> {
    pub job: Option<Job>,
    pub next: Next<Source, Loader>,
}

/// When a source can go on.
pub(crate) enum Next<Source, Loader> {
    Now,
    /// With its next piece.
    Piece,
    /// With the first of these pieces, which the workers are to load from now on.
    Loading(Loads<Loader>),
    /// After the doorbell rings.
    Later,
    /// Never, but these take its place.
    Sections(Vec<Source>),
    Never,
}

/// The pieces of one source.
pub(crate) struct Loads<Loader> {
    pub loader: Loader,
    pub count: u64,
}
