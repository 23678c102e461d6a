//! Text for people, which names settings as the caller's interface spells them.

use std::fmt;

/// An error's or a warning's text. Its advice may name settings, which a command spells as flags
/// and Python as keywords.
///
/// ```
/// use urlslice_batch::Message;
///
/// let message = Message::new("this may be a list").with_advice("; pass {format=lines}");
/// assert_eq!(message.to_string(), "this may be a list; pass `format=lines`");
/// let shouted = message.spelled(|setting| setting.name.to_uppercase());
/// assert_eq!(shouted, "this may be a list; pass FORMAT");
/// ```
#[derive(Clone, Debug)]
pub struct Message {
    /// May quote the input, so it is never searched for settings.
    text: String,
    advice: &'static str,
}

/// A setting that a [`Message`] names.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Setting {
    /// The name of the method that sets it, such as `max_line_bytes`.
    pub name: &'static str,
    /// The value that is advised, if any.
    pub value: Option<&'static str>,
}

impl Message {
    /// A message without advice.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), advice: "" }
    }

    /// Ends the text with `advice`, in which `{name}` and `{name=value}` stand for settings.
    #[must_use]
    pub fn with_advice(self, advice: &'static str) -> Self {
        Self { advice, ..self }
    }

    /// The whole text, with each setting as `spell` gives it.
    pub fn spelled(&self, spell: impl Fn(Setting) -> String) -> String {
        let (mut text, mut rest) = (self.text.clone(), self.advice);
        while let Some((before, opened)) = rest.split_once('{')
            && let Some((inside, after)) = opened.split_once('}')
        {
            let setting = match inside.split_once('=') {
                Some((name, value)) => Setting { name, value: Some(value) },
                None => Setting { name: inside, value: None },
            };
            text = text + before + &spell(setting);
            rest = after;
        }
        text + rest
    }

    #[doc(hidden)]
    #[must_use]
    pub fn after(self, prefix: &str) -> Self {
        Self { text: format!("{prefix}{}", self.text), ..self }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(|Setting { name, value }| match value {
            Some(value) => format!("`{name}={value}`"),
            None => format!("`{name}`"),
        }))
    }
}
