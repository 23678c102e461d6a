//! The trait for the work that the scheduler runs.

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

    /// Cuts the source's next job. `piece` is given if the previous cut asked for one.
    fn cut(
        &self,
        scratch: &mut Self::Scratch,
        source: &mut Self::Source,
        piece: Option<Self::Piece>,
    ) -> Cut<Self::Job, Self::Source, Self::Loader>;

    /// Returns the parsed job, and the number of lines that it covers.
    fn parse(&self, scratch: &mut Self::Scratch, job: Self::Job) -> (Self::Parsed, u64);

    /// Runs only after the source's earlier jobs are parsed, so `lines_before` is known.
    ///
    /// It may give back the rest of the job. That is mapped once this output is being delivered, so a job
    /// with any number of outputs holds at most two at a time.
    fn map(
        &self,
        scratch: &mut Self::Scratch,
        parsed: Self::Parsed,
        lines_before: u64,
    ) -> (Self::Output, Option<Self::Parsed>);

    fn follow_up(&self, task: Self::Task) -> Self::Output;
}

/// The result of one call of [`Stages::cut`].
pub(crate) struct Cut<Job, Source, Loader> {
    pub job: Option<Job>,
    pub next: Next<Source, Loader>,
}

/// When a source can be cut again.
pub(crate) enum Next<Source, Loader> {
    Now,
    /// Once its next piece is loaded.
    Piece,
    /// Once the first of these pieces is loaded. The workers start loading them now.
    Loading(Loads<Loader>),
    /// After the doorbell rings.
    Later,
    /// Never: these sources, one for each section, replace it.
    Sections(Vec<Source>),
    Never,
}

/// How to load the pieces of one source, and how many there are.
pub(crate) struct Loads<Loader> {
    pub loader: Loader,
    pub count: u64,
}
