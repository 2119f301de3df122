//! Files that the game hands over.

use super::Source;
use crate::error::{Error, ErrorKind, Result, unsupported};
use crate::limits::Allowance;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

pub(crate) struct Memory<'a, R, B> {
    first: Option<&'a [u8]>,
    resolve: R,
    /// A world may list a map twice, and the resolver is asked only once.
    given: BTreeMap<String, B>,
}

impl<'a, R, B> Memory<'a, R, B> {
    pub fn new(first: &'a [u8], resolve: R) -> Self {
        Self { first: Some(first), resolve, given: BTreeMap::new() }
    }
}

impl<R: FnMut(&str) -> Option<B>, B: AsRef<[u8]>> Source for Memory<'_, R, B> {
    fn read(&mut self, path: &str, bytes: &Allowance) -> Result<Cow<'_, [u8]>> {
        let lacking = || Error::new(ErrorKind::Unreadable, "is not among the files that the resolver has");
        let file = match (self.first.take(), self.given.entry(path.into())) {
            (Some(first), _) => first,
            (_, Entry::Occupied(known)) => B::as_ref(known.into_mut()),
            (_, Entry::Vacant(new)) => B::as_ref(new.insert((self.resolve)(path).ok_or_else(lacking)?)),
        };
        bytes.spend(file.len() as u64).map(|()| file.into())
    }

    fn shown(&self, path: &str) -> String {
        path.into()
    }

    fn respell(&mut self, _: &str) -> Result<Option<String>> {
        Ok(None)
    }

    fn neighbours(&mut self) -> Result<Vec<String>> {
        Err(unsupported("its patterns need a folder to search; load it from a disk, or list its maps"))
    }
}
