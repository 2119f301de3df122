//! Finds and reads the files that a level is made of.

mod disk;
mod memory;

pub(crate) use disk::Disk;
pub(crate) use memory::Memory;

use crate::document::{FileKind, Node};
use crate::error::{Quoted, Result, invalid, past_limit};
use crate::limits::{Allowance, MAX_OPEN_FILES, MAX_PATH};
use crate::note::Log;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};

/// Where files come from. Paths have forward slashes, and the first that is read is the level itself.
pub(crate) trait Source {
    /// Spends the file's size before it takes the memory.
    fn read(&mut self, path: &str, bytes: &Allowance) -> Result<Cow<'_, [u8]>>;

    /// The path as an error shows it.
    fn shown(&self, path: &str) -> String;

    /// The one file that a path names in another letter case, if it names none as it is.
    fn respell(&mut self, path: &str) -> Result<Option<String>>;

    /// The names of the files beside the level, in order.
    fn neighbours(&mut self) -> Result<Vec<String>>;
}

pub(crate) struct Files<'a> {
    pub log: &'a Log,
    /// Of every file that was read.
    pub digest: DefaultHasher,
    source: &'a mut dyn Source,
    /// The files being read, each named by the one before it.
    open: Vec<String>,
    /// Each path that was named, and the file that it stands for.
    found: BTreeMap<String, String>,
}

impl<'a> Files<'a> {
    pub fn new(source: &'a mut dyn Source, log: &'a Log) -> Self {
        Self { log, digest: DefaultHasher::new(), source, open: Vec::new(), found: BTreeMap::new() }
    }

    /// The path of a file that the innermost open one names.
    pub fn locate(&mut self, reference: &str) -> Result<String> {
        let named = join(self.open.last().map_or("", String::as_str), reference);
        if reference.len().max(named.len()) > MAX_PATH {
            return Err(past_limit(format_args!("the path {} is over {MAX_PATH} bytes long", Quoted(reference))));
        }
        if let Some(known) = self.found.get(&named) {
            return Ok(known.clone());
        }
        self.log.budget.files.spend(1)?;
        let respelled = self.source.respell(&named).map_err(|error| error.in_file(&self.source.shown(&named)))?;
        if respelled.is_some() {
            self.log.note(format_args!("{} was found in another letter case", Quoted(reference)));
        }
        let path = respelled.unwrap_or_else(|| named.clone());
        self.found.insert(named, path.clone());
        Ok(path)
    }

    pub fn neighbours(&mut self) -> Result<Vec<String>> {
        self.source.neighbours()
    }

    /// Parses a file for `read`, which may open others, and puts its name on any error or note.
    pub fn read<T>(
        &mut self,
        path: &str,
        kind: FileKind,
        read: impl FnOnce(&mut Self, &Node) -> Result<T>,
    ) -> Result<T> {
        self.read_if(path, kind, read)?.ok_or_else(|| kind.refusal().in_file(&self.source.shown(path)))
    }

    /// The same, but `None` for a file of another kind.
    pub fn read_if<T>(
        &mut self,
        path: &str,
        kind: FileKind,
        read: impl FnOnce(&mut Self, &Node) -> Result<T>,
    ) -> Result<Option<T>> {
        let log = self.log;
        log.in_file(&self.source.shown(path), || {
            if self.open.iter().any(|open| open == path) {
                return Err(invalid("refers back to itself; remove the reference"));
            } else if self.open.len() == MAX_OPEN_FILES {
                return Err(past_limit(format_args!("files refer to one another over {MAX_OPEN_FILES} deep")));
            }
            let bytes = self.source.read(path, &log.budget.bytes)?;
            let Some(root) = kind.parse(path, &bytes, &log.budget)? else { return Ok(None) };
            self.digest.write(&bytes);
            drop(bytes);
            self.open.push(path.into());
            let outcome = read(self, &root);
            self.open.pop();
            outcome.map(Some)
        })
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
