use crate::Properties;
use crate::role::{Kind, Label, Word};
use std::sync::Arc;

/// What the editor says about an item, apart from where it is.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Tag {
    pub id: String,
    pub name: Arc<str>,
    pub class: Arc<str>,
    pub more_classes: Arc<[Arc<str>]>,
    /// The weightiest in its name and classes.
    pub word: Option<Word>,
    pub tile: Option<u32>,
    pub properties: Properties,
}

impl Tag {
    pub fn new(name: Label, class: Label, properties: Properties) -> Self {
        let word = Word::weightier(name.word, class.word);
        Self { name: name.text, class: class.text, word, properties, ..Self::default() }
    }

    /// Adds LDtk's tags as classes.
    pub fn tagged(mut self, tags: &[Label]) -> Self {
        self.word = tags.iter().fold(self.word, |word, tag| Word::weightier(word, tag.word));
        let mut tags = tags.iter().map(|tag| tag.text.clone());
        if self.class.is_empty() {
            self.class = tags.next().unwrap_or_default();
        }
        Self { more_classes: tags.collect(), ..self }
    }

    /// This, with what it leaves out taken from `base`.
    pub fn over(&self, base: &Self) -> Self {
        let or = |own: &Arc<str>, other: &Arc<str>| if own.is_empty() { other.clone() } else { own.clone() };
        let (word, more_classes) = match self.class.is_empty() || base.class.is_empty() {
            true => (Word::weightier(self.word, base.word), base.more_classes.clone()),
            false => (self.word.or(base.word), [&base.class].into_iter().chain(&*base.more_classes).cloned().collect()),
        };
        let (name, class) = (or(&self.name, &base.name), or(&self.class, &base.class));
        let properties = self.properties.over(&base.properties);
        Self { id: base.id.clone(), name, class, more_classes, word, tile: base.tile, properties }
    }

    /// This, as one of several shapes of `whole`. The platform on top of a ladder is a platform, but nothing on a
    /// decoration collides.
    pub fn within(&self, whole: &Self) -> Self {
        let word = whole.word.filter(|word| word.kind() == Kind::None).or(self.word).or(whole.word);
        Self { word, ..self.over(whole) }
    }
}
