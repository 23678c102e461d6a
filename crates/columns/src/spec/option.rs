//! What the table of options says of each, so that a front end needs no list of its own.

/// One row of the table. This serves the command and the bindings, and is no stable API.
#[derive(Clone, Copy, Debug)]
pub struct OptionInfo {
    /// Its key in a serialised [`Spec`](super::Spec), and its keyword in Python.
    pub name: &'static str,
    /// What it is about.
    pub group: Group,
    /// Which values it takes.
    pub kind: Kind,
    /// What help calls its value.
    pub value_name: &'static str,
    /// One line, as the command shows it.
    pub help: &'static str,
}

/// What an option is about. Each command and function takes whole groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// Which rows and columns the result has. Each of these suits only some commands.
    Result,
    /// What fields mean.
    Meaning,
    /// Changes to the URLs.
    Rewrites,
    /// Which rows pass.
    Tests,
    /// How files are read.
    Input,
    /// Threads and kernel.
    Running,
}

/// Which values an option takes.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// True or false.
    Flag,
    /// A whole number from the first of these to the second.
    Number(u64, u64),
    /// Any text.
    Text,
    /// One of the names that this gives.
    Choice(fn() -> Vec<&'static str>),
    /// The path of a file.
    Path,
    /// A column's name, or its number.
    Column,
    /// Texts that may hold commas.
    Texts,
    /// Names without commas, so that several can be typed as one text.
    Names,
    /// Columns' names. Only a command line parts them by commas.
    Columns,
    /// Keys, each of which is a list of names.
    Keys,
    /// Pairs of a key and a number of rows.
    Limits,
    /// Pairs of a part and its new text.
    Settings,
}
