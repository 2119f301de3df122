use crate::error::{Error, Result, invalid};
use crate::limits::{Budget, MAX_NOTES};
use std::cell::{Cell, RefCell};
use std::fmt::{self, Display};

/// Something that a load mended or skipped. It prints on one line: the file, the place, and what was done.
#[derive(Clone, PartialEq, Eq)]
pub struct Note(Error);

impl Note {
    /// The path of the file that it is about.
    pub fn file(&self) -> &str {
        self.0.file()
    }
}

impl Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

/// What every stage of a load reports to: its costs and its notes.
pub(crate) struct Log {
    pub budget: Budget,
    notes: RefCell<Vec<Error>>,
    unlisted: Cell<usize>,
}

impl Log {
    pub fn new() -> Self {
        Self { budget: Budget::new(), notes: RefCell::default(), unlisted: Cell::new(0) }
    }

    pub fn note(&self, message: impl Display) {
        match &mut *self.notes.borrow_mut() {
            notes if notes.len() < MAX_NOTES => notes.push(invalid(message)),
            _ => self.unlisted.set(self.unlisted.get() + 1),
        }
    }

    /// Puts a place on the notes and the error of `work`.
    pub fn at<T>(&self, place: impl Fn() -> String, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.amending(|error| error.within(place()), work)
    }

    pub fn in_file<T>(&self, file: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.amending(|error| error.in_file(file), work)
    }

    fn amending<T>(&self, amend: impl Fn(Error) -> Error, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let earlier = self.notes.borrow().len();
        let outcome = work().map_err(&amend);
        self.notes.borrow_mut()[earlier..].iter_mut().for_each(|note| *note = amend(note.clone()));
        outcome
    }

    /// Ends the list with the number of notes that it had no room for.
    pub fn count_unlisted(&self) {
        let count = self.unlisted.take();
        self.notes.borrow_mut().extend((count > 0).then(|| invalid(format_args!("{count} more notes are not listed"))));
    }

    pub fn take_notes(&self) -> Vec<Note> {
        self.notes.take().into_iter().map(Note).collect()
    }
}
