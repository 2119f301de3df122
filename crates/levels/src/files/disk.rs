//! Files on a disk.

use super::Source;
use crate::error::{Error, ErrorKind, Result};
use crate::limits::Allowance;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// How many spellings of one path are followed at a time.
const MAX_SPELLINGS: usize = 16;

/// The names in a folder, by their lower case.
type Listing = BTreeMap<String, Vec<String>>;

pub(crate) struct Disk<'a> {
    /// Its name need not be UTF-8.
    first: Option<&'a Path>,
    /// What paths are relative to.
    folder: &'a Path,
    listings: BTreeMap<PathBuf, Listing>,
}

impl<'a> Disk<'a> {
    /// The source, and its name for the level.
    pub fn around(level: &'a Path) -> (Self, Cow<'a, str>) {
        let (folder, name) = match (level.parent(), level.file_name()) {
            (Some(folder), Some(name)) => (folder, name.to_string_lossy()),
            _ => (Path::new(""), level.to_string_lossy()),
        };
        (Self { first: Some(level), folder, listings: BTreeMap::new() }, name)
    }

    /// Empty if the folder cannot be read.
    fn listing(&mut self, folder: &str) -> &Listing {
        let folder = Path::new(".").join(self.folder).join(folder).canonicalize().unwrap_or_default();
        self.listings.entry(folder).or_insert_with_key(|folder| {
            let mut listing = Listing::new();
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            for name in entries.filter_map(|entry| entry.file_name().into_string().ok()) {
                listing.entry(name.to_lowercase()).or_default().push(name);
            }
            listing
        })
    }
}

impl Source for Disk<'_> {
    fn read(&mut self, path: &str, allowance: &Allowance) -> Result<Cow<'_, [u8]>> {
        let path = self.first.take().map_or_else(|| self.folder.join(path), Path::to_path_buf);
        let failed = |error: io::Error| unreadable(format_args!("cannot be read: {error}"));
        let metadata = fs::metadata(&path).map_err(failed)?;
        // A pipe or a device may block for ever. So may a file of the kernel's, which claims to be empty.
        if !metadata.is_file() {
            return Err(unreadable("is not a regular file"));
        }
        allowance.spend(metadata.len())?;
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        fs::File::open(path).and_then(|file| file.take(metadata.len()).read_to_end(&mut bytes)).map_err(failed)?;
        Ok(bytes.into())
    }

    fn shown(&self, path: &str) -> String {
        self.folder.join(path).to_string_lossy().into()
    }

    fn respell(&mut self, path: &str) -> Result<Option<String>> {
        // Windows would log in to that host.
        if path.starts_with("//") || path.starts_with("/??/") {
            return Err(unreadable("names another computer or a device; use a path from the map's folder"));
        } else if self.folder.join(path).exists() {
            return Ok(None);
        }
        let mut spellings = vec![String::new()];
        for part in path.split_inclusive('/') {
            let (name, slash) = part.strip_suffix('/').map_or((part, ""), |name| (name, "/"));
            if matches!(name, "" | "." | "..") || name.ends_with(':') {
                spellings.iter_mut().for_each(|start| *start += part);
                continue;
            }
            for start in std::mem::take(&mut spellings).into_iter().take(MAX_SPELLINGS) {
                let alike = self.listing(&start).get(&name.to_lowercase());
                spellings.extend(alike.into_iter().flatten().map(|name| format!("{start}{name}{slash}")));
            }
        }
        spellings.retain(|path| self.folder.join(path).is_file());
        if spellings.len() > 1 {
            return Err(unreadable(
                "is missing, and several files differ from it only in letter case; name one of them",
            ));
        }
        Ok(spellings.pop())
    }

    fn neighbours(&mut self) -> Result<Vec<String>> {
        let mut names: Vec<_> = self.listing("").values().flatten().cloned().collect();
        names.retain(|name| self.folder.join(name).is_file());
        names.sort();
        Ok(names)
    }
}

fn unreadable(message: impl Display) -> Error {
    Error::new(ErrorKind::Unreadable, message)
}
