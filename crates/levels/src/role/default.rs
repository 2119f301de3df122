//! The default role: the first thing that the map says about an item.

use super::{Kind, Role, Word};
use crate::Layer;
use crate::error::Result;
use crate::tag::Tag;
use std::fmt;

/// What an item is, which decides its role where the map says nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Nature {
    Shape,
    TileWithShapes,
    IntGridValue,
    Picture,
    /// A tile that LDtk's rules draw from an IntGrid. The IntGrid holds the collisions, and these are its looks.
    RuleTile,
    /// A tile object whose tile its tileset does not record. It may be what is left of a deleted image.
    UnrecordedPicture,
    Entity,
    Point,
    Text,
}

/// Why an [`Item`](crate::Item) has its role. It prints as a phrase, such as `its layer's name says "wall"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reason(Cause);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cause {
    Game,
    Property { of_layer: bool },
    Flag { of_layer: bool, word: Word },
    Name { of_layer: bool, word: Word },
    Nature(Nature),
}

impl Reason {
    pub(crate) const GAME: Self = Self(Cause::Game);
}

impl Role {
    pub(crate) fn by_default(tag: &Tag, layer: &Layer, nature: Nature) -> Result<(Self, Reason)> {
        let owners = [(false, &tag.properties, tag.word), (true, &layer.properties, layer.word)];
        let asked = [(false, Self::asked_by(&tag.properties)?), (true, Self::asked_by(&layer.properties)?)];
        let asked = asked.map(|(of_layer, role)| Some((role?.kind, Cause::Property { of_layer })));
        let flagged = owners.map(|(of_layer, properties, _)| {
            properties.flags().verdict().map(|(kind, word)| (kind, Cause::Flag { of_layer, word }))
        });
        let named = owners.map(|(of_layer, _, word)| word.map(|word| (word.kind(), Cause::Name { of_layer, word })));
        let applies = |&(kind, cause): &(Kind, Cause)| match (nature, cause) {
            (Nature::Text, _) | (Nature::RuleTile, Cause::Name { of_layer: true, .. }) => false,
            (Nature::UnrecordedPicture, Cause::Name { of_layer: true, .. }) => kind != Kind::Solid,
            // A marker or a stray click among the walls is no wall.
            (Nature::Point, Cause::Flag { of_layer, .. } | Cause::Name { of_layer, .. }) => {
                !(of_layer && kind == Kind::Solid)
            }
            _ => true,
        };
        let blocks = matches!(nature, Nature::Shape | Nature::TileWithShapes | Nature::IntGridValue);
        let natural = (if blocks { Kind::Solid } else { Kind::None }, Cause::Nature(nature));
        let (kind, cause) = [asked, flagged, named].into_iter().flatten().flatten().find(applies).unwrap_or(natural);
        Ok((Self::new(kind), Reason(cause)))
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whose = |of_layer| if of_layer { "its layer's" } else { "its" };
        let shown = |word: Word| if word == Word::NO { "no collision" } else { word.text() };
        match self.0 {
            Cause::Game => f.write_str("the game chose it"),
            Cause::Property { of_layer } => write!(f, "{} property raak says so", whose(of_layer)),
            Cause::Flag { of_layer, word } => {
                write!(f, "{} boolean property for {:?} says so", whose(of_layer), shown(word))
            }
            Cause::Name { of_layer: true, word } => write!(f, "its layer's name says {:?}", shown(word)),
            Cause::Name { word, .. } => write!(f, "its class, tag or name says {:?}", shown(word)),
            Cause::Nature(nature) => f.write_str(match nature {
                Nature::Shape => "it is a shape",
                Nature::TileWithShapes => "its tile has collision shapes",
                Nature::IntGridValue => "it is an IntGrid value",
                Nature::Picture => "its tile has no collision shape",
                Nature::RuleTile => "rules draw it from an IntGrid",
                Nature::UnrecordedPicture => "its tileset does not record its tile",
                Nature::Entity => "it is an entity",
                Nature::Point => "it is a point",
                Nature::Text => "it is text",
            }),
        }
    }
}
