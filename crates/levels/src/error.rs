use std::fmt::{self, Display, Write};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a level was refused. It prints on one line: the file, the layer or object, and the cause.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    file: Option<String>,
    message: String,
}

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file is missing or cannot be read.
    Unreadable,
    /// A file is damaged or contradicts itself, or the settings of the loader make no sense for it.
    Invalid,
    /// A file uses something that is not supported, such as an unknown compression.
    Unsupported,
    /// A size, count or depth is past a documented limit.
    LimitExceeded,
}

impl Error {
    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The path of the file at fault, which may be one that the level refers to. If
    /// [`load_bytes`](crate::Loader::load_bytes) lacked a file, this is the path that it asked for.
    pub fn file(&self) -> &str {
        self.file.as_deref().unwrap_or_default()
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, file: None, message: message.to_string() }
    }

    pub(crate) fn within(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    pub(crate) fn in_file(mut self, file: &str) -> Self {
        self.file.get_or_insert_with(|| file.into());
        self.within(file)
    }
}

pub(crate) fn invalid(message: impl Display) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

pub(crate) fn unsupported(message: impl Display) -> Error {
    Error::new(ErrorKind::Unsupported, message)
}

pub(crate) fn past_limit(message: impl Display) -> Error {
    Error::new(ErrorKind::LimitExceeded, message)
}

/// A shape or body that raak refused.
pub(crate) fn refused(error: raak::Error) -> Error {
    if error.kind() == raak::ErrorKind::LimitExceeded { past_limit(error) } else { invalid(error) }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Paths and parsers' messages hold text from the file, which must not steer a terminal.
        self.message.chars().try_for_each(|c| if c.is_control() { c.escape_debug().fmt(f) } else { f.write_char(c) })
    }
}

/// The message itself, since this is what `unwrap` and a failing `main` show.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind)
    }
}

impl std::error::Error for Error {}

/// Shows text from a file in quotes, shortened if it is long.
pub(crate) struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.char_indices().nth(80) {
            Some((end, _)) => write!(f, "\"{}\"...", &self.0[..end]),
            None => write!(f, "\"{}\"", self.0),
        }
    }
}

/// The first few names, in quotes.
pub(crate) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names = names.into_iter();
    let mut shown: Vec<_> = names.by_ref().take(20).map(|name| Quoted(name).to_string()).collect();
    shown.extend(names.next().map(|_| "...".into()));
    shown.join(", ")
}
