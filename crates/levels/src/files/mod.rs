//! Finds and reads the files that a level is made of.

use crate::document::Node;
use crate::error::{Error, ErrorKind, Quoted, Result, invalid, past_limit};
use crate::limits::{Allowance, MAX_OPEN_FILES, MAX_PATH};
use std::fs;
use std::io::Read;
use std::path::Path;

/// Turns a path into a parsed file.
pub(crate) type Fetch<'a> = dyn FnMut(&Path, &mut Parser) -> Result<Node> + 'a;

pub(crate) struct Parser {
    bytes: Allowance,
    values: Allowance,
}

impl Parser {
    pub fn parse(&mut self, bytes: &[u8]) -> Result<Node> {
        self.bytes.spend(bytes.len() as u64)?;
        Node::parse(bytes, &mut self.values)
    }

    pub fn parse_file(&mut self, path: &Path) -> Result<Node> {
        let unreadable = |error| Error::new(ErrorKind::Unreadable, format_args!("cannot be read: {error}"));
        let metadata = fs::metadata(path).map_err(unreadable)?;
        // Opening a pipe or a device may block for ever.
        if !metadata.is_file() {
            return Err(Error::new(ErrorKind::Unreadable, "is not a regular file"));
        }
        if metadata.len() > self.bytes.left() {
            self.bytes.spend(metadata.len())?;
        }
        let (file, mut bytes) = (fs::File::open(path).map_err(unreadable)?, Vec::new());
        file.take(self.bytes.left() + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        self.parse(&bytes)
    }
}

pub(crate) struct Files<'a> {
    fetch: &'a mut Fetch<'a>,
    parser: Parser,
    /// What paths are relative to.
    folder: &'a Path,
    /// The files being read, each named by the one before it.
    open: Vec<String>,
}

impl<'a> Files<'a> {
    pub fn new(folder: &'a Path, fetch: &'a mut Fetch<'a>) -> Self {
        let parser = Parser { bytes: Allowance::file_bytes(), values: Allowance::values() };
        Self { fetch, parser, folder, open: Vec::new() }
    }

    /// The path of a file that the innermost open one names.
    pub fn locate(&self, reference: &str) -> Result<String> {
        if reference.len() > MAX_PATH {
            return Err(past_limit(format_args!("the path {} is over {MAX_PATH} bytes long", Quoted(reference))));
        }
        Ok(join(self.open.last().map_or("", String::as_str), reference))
    }

    /// Parses a file for `read`, which may open others, and puts its name on any error.
    pub fn read<T>(&mut self, path: &str, read: impl FnOnce(&mut Self, &Node) -> Result<T>) -> Result<T> {
        let full = self.folder.join(path);
        let outcome = if self.open.iter().any(|open| open == path) {
            Err(invalid("refers back to itself; remove the reference"))
        } else if self.open.len() == MAX_OPEN_FILES {
            Err(past_limit(format_args!("files refer to one another over {MAX_OPEN_FILES} deep")))
        } else {
            (self.fetch)(&full, &mut self.parser).and_then(|root| {
                self.open.push(path.into());
                let outcome = read(self, &root);
                self.open.pop();
                outcome
            })
        };
        outcome.map_err(|error| error.in_file(&full.to_string_lossy()))
    }
}

/// Resolves `.` and `..` in the text, as the editors do, and takes either kind of slash.
fn join(file: &str, reference: &str) -> String {
    const SLASHES: [char; 2] = ['/', '\\'];
    let is_absolute = reference.starts_with(SLASHES) || reference.get(1..2) == Some(":");
    let mut parts: Vec<_> = file.split(SLASHES).filter(|_| !is_absolute).collect();
    parts.pop();
    for (index, part) in reference.split(SLASHES).enumerate() {
        match (part, parts.last()) {
            (".", _) => {}
            ("", _) if index > 0 && parts != [""] => {}
            ("..", Some(last)) if !matches!(*last, "" | "." | "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
