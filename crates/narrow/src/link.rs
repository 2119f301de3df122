//! Saving many shapes together, so that what they share is saved once and is shared again after loading.

use crate::dimension::Dimension;
use crate::error::{Error, ErrorKind, error};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// How a dimension's shapes refer to each other in a table of shapes.
#[doc(hidden)]
pub trait Links: Dimension {
    /// The saved form of a shape that is made from earlier ones in the table, such as a source and its placement.
    type Link: Serialize + DeserializeOwned;

    /// `None`, with no call of `place`, for a shape that is saved whole. `place` gives a shape's place in the table, and
    /// first adds it, whole or as a link, unless an equal one is there.
    fn link(shape: &Self::Shape, place: &mut dyn FnMut(&Self::Shape) -> u32) -> Option<Self::Link>;
    /// The shape that gave the link, with the same bits and fingerprint. The link is not trusted.
    fn follow(link: &Self::Link, earlier: Earlier<'_, Self::Shape>) -> Result<Self::Shape, Error>;
}

/// The shapes that come before a link in its table. A link can name no others, so links form no cycle.
#[doc(hidden)]
#[derive(Debug)]
pub struct Earlier<'a, S>(pub &'a [S]);

impl<'a, S> Earlier<'a, S> {
    pub fn get(&self, place: u32) -> Result<&'a S, Error> {
        self.0.get(place as usize).ok_or_else(|| {
            let own = self.0.len();
            error(ErrorKind::InvalidValue, format_args!("shape {own} is made from shape {place}; use an earlier one"))
        })
    }
}

/// The link of a dimension that saves every shape whole.
#[doc(hidden)]
#[derive(Debug, Serialize, Deserialize)]
pub enum NoLink {}

impl Links for crate::d2::D2 {
    type Link = NoLink;

    fn link(_: &Self::Shape, _: &mut dyn FnMut(&Self::Shape) -> u32) -> Option<NoLink> {
        None
    }

    fn follow(link: &NoLink, _: Earlier<'_, Self::Shape>) -> Result<Self::Shape, Error> {
        match *link {}
    }
}
