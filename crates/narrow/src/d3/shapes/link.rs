//! How a snapshot saves shapes that are made from others, so that they share their sources again after loading.

use super::compound::{Compound, Leaf};
use super::parts::Source;
use super::saved::compound;
use super::shape::{Kind, Shape, Stretch};
use crate::d3::{D3, Pose};
use crate::error::{Error, ErrorKind, error};
use crate::link::{Earlier, Links};
use alloc::vec::Vec;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// Saved games rely on it for good. Names and the order of fields and variants never change; new variants go last.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Link {
    Instance {
        source: u32,
        axes: [[f32; 3]; 3],
        offset: Pose,
    },
    /// The part, the shape and the pose of each leaf.
    Compound {
        leaves: Vec<(u32, u32, Pose)>,
    },
}

impl Links for D3 {
    type Link = Link;

    /// Only what has storage worth sharing is linked to.
    fn link(shape: &Shape, place: &mut dyn FnMut(&Shape) -> u32) -> Option<Link> {
        let has_storage = |shape: &Shape| shape.source().form().is_some();
        match (&shape.0, shape.parts()) {
            (Kind::Instance(it), _) if has_storage(shape) => {
                Some(Link::Instance { source: place(&it.source), axes: it.stretch.0.map(Into::into), offset: it.pose })
            }
            (_, Some(Source::Compound(Compound { leaves, .. })))
                if leaves.iter().any(|leaf| has_storage(&leaf.shape)) =>
            {
                let leaves = leaves.iter().map(|leaf| (leaf.part, place(&leaf.shape), leaf.pose));
                Some(Link::Compound { leaves: leaves.collect() })
            }
            _ => None,
        }
    }

    fn follow(link: &Link, earlier: Earlier<'_, Shape>) -> Result<Shape, Error> {
        let refusal = |place: u32, fault: &str| {
            Err(error(ErrorKind::WrongShape, format_args!("shape {place} {fault}; link to its source instead")))
        };
        match link {
            &Link::Instance { source: place, axes, offset } => match earlier.get(place)? {
                Shape(Kind::Instance(_)) => refusal(place, "is offset or scaled already"),
                source => Shape::checked(source, Stretch(axes.map(|axis| Vec3::from(axis) + 0.0)), offset),
            },
            Link::Compound { leaves } => compound(leaves.iter().map(|&(part, place, pose)| {
                let shape = earlier.get(place)?;
                let is_centred = shape.placement().2 == Pose::IDENTITY;
                let shape = if is_centred { shape.clone() } else { refusal(place, "has an offset")? };
                Ok(Leaf { shape, pose, part })
            })),
        }
    }
}
