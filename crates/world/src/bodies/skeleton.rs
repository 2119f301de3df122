//! Zones that the game poses one by one, as the bones of a skeleton.
//!
//! A set of zones has their poses baked into its shapes, and is shared. A body that poses its zones keeps only the poses,
//! so that a write, a snapshot and a record of them allocate nothing.

use super::{Bodies, Flags};
use crate::body::Span;
use crate::space::ROUNDING;
use crate::{Space, Zones};
use alloc::borrow::ToOwned;
use alloc::vec::Vec;
use raak_narrow::internal::{Aabb, Vector};

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Skeleton<D: Space> {
    /// One for each zone, in the body's frame before any mirroring; or none.
    pub poses: Vec<D::Pose>,
    span: Span<D::Vector>,
}

crate::reusing_clone!(Skeleton<D: Space> { poses, span });

impl<D: Space> Skeleton<D> {
    /// From the balls around the zones, which a turn does not change.
    fn derived_span(&self, zones: &Zones<D>) -> Span<D::Vector> {
        let balls = self.poses.iter().zip(zones.placed()).map(|(pose, zone)| {
            let (centre, radius) = (D::position(pose), zone.own_reach);
            Span { bounds: Aabb::around(centre, D::Vector::splat(radius)), reach: centre.length() + radius }
        });
        let all =
            balls.reduce(|all, next| Span { bounds: all.bounds.union(&next.bounds), reach: all.reach.max(next.reach) });
        all.map_or(Span::default(), |all| Span { reach: all.reach * (1.0 + ROUNDING), ..all })
    }

    pub fn validate(&self, zones: &Zones<D>) {
        assert!(self.poses.is_empty() || self.poses.len() == zones.placed().len(), "a pose for each zone");
        assert_eq!(self.span, self.derived_span(zones));
    }
}

impl<D: Space> Bodies<D> {
    /// Empty unless it has posed some.
    #[inline]
    pub fn zone_poses(&self, slot: u32) -> &[D::Pose] {
        self.extra(slot).map_or(&[], |extra| &extra.skeleton.poses)
    }

    /// That of a posed zone in its body's frame, mirrored if the body is.
    #[inline]
    pub fn bone(&self, slot: u32, place: u32) -> D::Pose {
        let pose = self.zone_poses(slot)[place as usize];
        if self.has(slot, Flags::MIRRORED) { D::mirror_pose(&pose) } else { pose }
    }

    #[inline]
    pub fn zone_span(&self, slot: u32) -> Option<Span<D::Vector>> {
        let extra = self.extra(slot)?;
        if extra.skeleton.poses.is_empty() { extra.zones.span() } else { Some(extra.skeleton.span) }
    }

    /// Takes a valid pose for each.
    pub fn pose_zones(&mut self, slot: u32, poses: &[D::Pose]) {
        self.change(slot);
        let extra = self.extra_mut(slot);
        poses.clone_into(&mut extra.skeleton.poses);
        extra.skeleton.span = extra.skeleton.derived_span(&extra.zones);
        self.derive_head(slot);
    }

    pub fn set_zones(&mut self, slot: u32, zones: &Zones<D>) {
        if !self.zones(slot).is_same(zones) || !self.zone_poses(slot).is_empty() {
            self.edit(slot);
            let extra = self.extra_mut(slot);
            extra.zones = zones.clone();
            extra.skeleton.clone_from(&Skeleton::default());
            self.derive_head(slot);
        }
    }
}
