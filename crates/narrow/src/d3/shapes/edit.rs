//! What edits of tile maps and height fields share: storage that is copied on write, and a note of where they were.

use super::parts::{Parts, Source, Watch};
use super::shape::{Form, Kind, Shape};
use crate::d3::Aabb;
use crate::d3::math::outer_box;
use crate::digest::Digest;
use crate::error::{Error, ErrorKind, error};
use alloc::sync::Arc;
use glam::DVec3;

impl Shape {
    /// The edit leaves the surface as it was outside `region`, which is in the frame of the shape's source.
    pub(super) fn edit_parts(&mut self, region: Aabb, edit: &mut dyn FnMut(&mut Source)) {
        self.change_parts(&mut |parts| {
            let before = parts.bounds();
            edit(&mut parts.source);
            parts.measure();
            // Tolerances follow the size of the shape, so a new size may change any contact.
            parts.watch = parts.watch.filter(|_| parts.bounds() == before).map(|watch| Watch {
                edited: Some(watch.edited.map_or(region, |edited| edited.union(&region))),
                ..watch
            });
        });
    }

    pub(super) fn change_parts(&mut self, change: &mut dyn FnMut(&mut Parts)) {
        match &mut self.0 {
            Kind::Instance(instance) => {
                let instance = Arc::make_mut(instance);
                instance.source.change_parts(change);
                instance.measures = instance.source.measures_at(&instance.stretch, &instance.pose);
            }
            Kind::Shared(shared) => {
                let shared = Arc::make_mut(shared);
                if let Form::Parts(parts) = &mut shared.form {
                    change(parts);
                }
                shared.measures = shared.form.measures();
            }
            _ => {}
        }
    }

    /// See [`Geometry::watch_edits`](crate::geometry::Geometry::watch_edits).
    pub(in crate::d3) fn watch_edits(&mut self) -> Option<u64> {
        matches!(self.source().parts()?, Source::Tiles(_) | Source::Field(_)).then_some(())?;
        let watch = Watch { fingerprint: self.source().fingerprint(), edited: None };
        self.change_parts(&mut |parts| parts.watch = Some(watch));
        Some(self.token(&watch))
    }

    pub(in crate::d3) fn edited_since(&self, token: u64) -> Option<Aabb> {
        let edited = self.assembled()?.watch.filter(|watch| self.token(watch) == token)?.edited.unwrap_or_default();
        let (frame, [min, max]) = (self.source_frame(), [edited.min, edited.max].map(DVec3::from));
        let (centre, half) = (frame.point((min + max) * 0.5), frame.spread((max - min) * 0.5));
        Some(outer_box([centre - half, centre + half]))
    }

    /// It differs for the same parts in another place.
    fn token(&self, watch: &Watch) -> u64 {
        let (_, stretch, pose) = self.placement();
        pose.bits().into_iter().map(u64::from).fold(Digest(watch.fingerprint).vectors(&stretch.0), Digest::word).0
    }

    /// The error for a call that does not apply to this kind of shape.
    #[cold]
    pub(super) fn wrong(&self, action: &str, remedy: &str) -> Error {
        let name = match self.source().parts() {
            Some(Source::Compound(_)) => "a compound",
            Some(Source::Mesh(_)) => "a mesh",
            Some(Source::Field(_)) => "a height field",
            Some(Source::Tiles(_)) => "a tile map",
            None => "a convex shape",
        };
        error(ErrorKind::WrongShape, format_args!("{name} cannot {action}; use {remedy}"))
    }
}

/// Refuses a place that is not in a grid.
pub(super) fn check_place<const N: usize>(name: &str, place: [u32; N], counts: [u32; N]) -> Result<(), Error> {
    if (0..N).all(|k| place[k] < counts[k]) {
        return Ok(());
    }
    Err(error(ErrorKind::OutOfRange, format_args!("{name} is {place:?}; use one below {counts:?}")))
}
