//! A program that uses every public function, type, constant and promised trait implementation of each release.
//!
//! **These files are never edited**, and use nothing from the other tests. If one stops compiling or passing, games
//! break too: mend the library. A later release puts what it adds in a new file, and names its module below.

mod v0_1;
