//! How the command spells an option, in its flags and in its messages.

/// An option's long flag. Most have their own name, with dashes.
pub fn flag_of(name: &str) -> String {
    match name {
        "format" => "from".into(),
        "reading" => "as".into(),
        _ => name.replace('_', "-"),
    }
}
