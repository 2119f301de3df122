//! Saving many shapes together, so that what they share is saved once and is shared again after loading.

use crate::dimension::Dimension;
use crate::error::{Error, ErrorKind, error};
use crate::geometry::Geometry;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use serde::Serialize;
use serde::de::DeserializeOwned;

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

/// Shapes on their way to being saved, each once.
#[doc(hidden)]
#[derive(Debug)]
pub struct Table<D: Links> {
    /// These fill, in order, the places that the links leave.
    pub whole: Vec<D::Shape>,
    /// Ascending by place.
    pub links: Vec<(u32, D::Link)>,
    /// Each shape and its place.
    by_fingerprint: BTreeMap<u64, Vec<(D::Shape, u32)>>,
}

impl<D: Links> Default for Table<D> {
    fn default() -> Self {
        Self { whole: Vec::new(), links: Vec::new(), by_fingerprint: BTreeMap::new() }
    }
}

#[doc(hidden)]
impl<D: Links + Geometry> Table<D> {
    /// The place of a shape, which is added after those that it is made from unless an equal one is there.
    pub fn place(&mut self, shape: &D::Shape) -> u32 {
        let fingerprint = D::fingerprint(shape);
        let mut alike = self.by_fingerprint.get(&fingerprint).into_iter().flatten();
        if let Some(&(_, place)) = alike.find(|(known, _)| D::is_same(known, shape) || known == shape) {
            return place;
        }
        let link = D::link(shape, &mut |source| self.place(source));
        let place = (self.whole.len() + self.links.len()) as u32;
        match link {
            Some(link) => self.links.push((place, link)),
            None => self.whole.push(shape.clone()),
        }
        self.by_fingerprint.entry(fingerprint).or_default().push((shape.clone(), place));
        place
    }

    /// The shapes of a saved table, by place.
    pub fn load(whole: &[D::Shape], links: &[(u32, D::Link)]) -> Result<Vec<D::Shape>, Error> {
        let (mut shapes, mut whole) = (Vec::new(), whole.iter().cloned());
        for (place, link) in links {
            shapes.extend(whole.by_ref().take((*place as usize).saturating_sub(shapes.len())));
            if shapes.len() != *place as usize {
                let due = shapes.len();
                return Err(error(ErrorKind::InvalidValue, format_args!("a link is for shape {place}; use {due}")));
            }
            shapes.push(D::follow(link, Earlier(&shapes))?);
        }
        shapes.extend(whole);
        Ok(shapes)
    }
}
