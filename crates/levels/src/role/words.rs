//! What the names and the boolean properties in a map say about collisions.

use super::Kind;
use crate::Value;
use heck::ToSnakeCase;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Every word that counts, in the singular. An earlier one outweighs a later. docs/levels.md prints this table.
const WORDS: [(&str, Kind); 22] = [
    ("no", Kind::None),
    ("spawn", Kind::None),
    ("route", Kind::None),
    ("background", Kind::None),
    ("bg", Kind::None),
    ("decoration", Kind::None),
    ("decor", Kind::None),
    ("deco", Kind::None),
    ("shadow", Kind::None),
    ("trigger", Kind::Sensor),
    ("sensor", Kind::Sensor),
    ("zone", Kind::Sensor),
    ("ladder", Kind::Sensor),
    ("coin", Kind::Sensor),
    ("collision", Kind::Solid),
    ("collide", Kind::Solid),
    ("collider", Kind::Solid),
    ("collidable", Kind::Solid),
    ("solid", Kind::Solid),
    ("wall", Kind::Solid),
    ("platform", Kind::Solid),
    ("obstacle", Kind::Solid),
];

/// They count only before a blocking word, and are all [`Word::NO`].
const NEGATIONS: [&str; 3] = ["no", "non", "not"];

/// A row of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Word(u8);

impl Word {
    pub const NO: Self = Self(0);

    /// The weightiest word in a name.
    pub fn within(name: &str) -> Option<Self> {
        let (mut found, mut before) = (None, "");
        for word in words_of(&name.to_snake_case()) {
            found = Self::weightier(found, Self::after(before, word));
            before = word;
        }
        found
    }

    pub fn weightier(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        a.into_iter().chain(b).min()
    }

    pub fn text(self) -> &'static str {
        WORDS[usize::from(self.0)].0
    }

    pub fn kind(self) -> Kind {
        WORDS[usize::from(self.0)].1
    }

    fn after(before: &str, word: &str) -> Option<Self> {
        let listed = |word: &str| {
            let singular = word.strip_suffix('s').unwrap_or(word);
            (1..WORDS.len() as u8).map(Self).find(|row| row.text() == singular)
        };
        let blocks = |word: &str| listed(word).is_some_and(|row| row.kind() == Kind::Solid);
        let is_negated = |no: &&str| (before == *no && blocks(word)) || word.strip_prefix(no).is_some_and(blocks);
        if NEGATIONS.iter().any(is_negated) { Some(Self::NO) } else { listed(word) }
    }
}

fn words_of(snake_case: &str) -> impl Iterator<Item = &str> {
    snake_case.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// A name or a class. Its words are read once, however many objects inherit it.
#[derive(Clone, Default)]
pub(crate) struct Label {
    pub text: Arc<str>,
    pub word: Option<Word>,
}

impl Label {
    pub fn new(text: &str) -> Self {
        if text.is_empty() { Self::default() } else { Self { text: text.into(), word: Word::within(text) } }
    }

    pub fn or(self, other: Self) -> Self {
        if self.text.is_empty() { other } else { self }
    }
}

/// The boolean properties of one owner that choose a role, each with the word that names it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Flags {
    blocks: Option<(bool, Word)>,
    senses: Option<(bool, Word)>,
}

impl Flags {
    pub fn among(properties: &BTreeMap<String, Value>) -> Self {
        let mut flags = Self::default();
        for (is_set, word) in properties.iter().filter_map(|(name, value)| Some((truth(value)?, flag_word(name)?))) {
            match (word.text(), word.kind(), is_set) {
                ("sensor" | "trigger", ..) => flags.senses = flags.senses.max(Some((is_set, word))),
                ("no", _, true) => flags.blocks = flags.blocks.max(Some((false, word))),
                // What is no wall may yet be a floor.
                ("wall" | "platform" | "obstacle", _, false) => {}
                (_, Kind::Solid, _) => flags.blocks = flags.blocks.max(Some((is_set, word))),
                _ => {}
            }
        }
        flags
    }

    pub fn over(self, base: Self) -> Self {
        Self { blocks: self.blocks.or(base.blocks), senses: self.senses.or(base.senses) }
    }

    pub fn verdict(self) -> Option<(Kind, Word)> {
        match (self.senses, self.blocks) {
            (Some((true, word)), _) => Some((Kind::Sensor, word)),
            (_, blocks) => blocks.map(|(is_set, word)| (if is_set { Kind::Solid } else { Kind::None }, word)),
        }
    }
}

/// Before Tiled 0.16, every property was text.
fn truth(value: &Value) -> Option<bool> {
    match value {
        Value::Bool(flag) => Some(*flag),
        Value::Text(text) => {
            [true, false].into_iter().find(|&is| text.eq_ignore_ascii_case(["false", "true"][usize::from(is)]))
        }
        _ => None,
    }
}

/// The word that is the whole name, as in `isSolid`. `wallJump` is about something else.
fn flag_word(name: &str) -> Option<Word> {
    let name = name.to_snake_case();
    let mut words = words_of(&name).skip_while(|word| matches!(*word, "is" | "has" | "can"));
    match [words.next(), words.next(), words.next()] {
        [Some(word), None, _] => Word::after("", word),
        [Some(no), Some(word), None] if NEGATIONS.contains(&no) => Word::after(no, word),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_prints_the_table() {
        let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/levels.md")).unwrap();
        for (kind, role) in [(Kind::None, "none"), (Kind::Sensor, "sensor"), (Kind::Solid, "solid")] {
            let words: Vec<_> = WORDS[1..].iter().filter(|row| row.1 == kind).map(|row| row.0).collect();
            let row = format!("| {role} | {}", words.join(", "));
            assert!(manual.contains(&row), "{row}");
        }
    }
}
