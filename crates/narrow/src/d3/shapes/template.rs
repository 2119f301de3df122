//! Hulls of unit size that stand in for round shapes and cuboids once those are oval or skewed. Each is built on first
//! use, and all shapes share it.

use super::hull::{Built, Hull};
use alloc::vec::Vec;
use core::f64::consts::TAU;
use glam::Vec3;
use spin::once::Once;

/// Corners round a curve. The middle of a face of the globe is then `1 - cos(π / 32)²` short of it: under a hundredth.
const STEPS: usize = 32;

/// Each reaches 1 along x and z. All but the flat ones reach 1 along y, and the capsule's axis does.
#[derive(Clone, Copy)]
pub enum Template {
    Globe,
    Capsule,
    Prism,
    Disc,
    Cube,
    Square,
}

impl Template {
    pub fn hull(self) -> &'static Hull {
        static HULLS: [Once<Hull, spin::Spin>; 6] = [const { Once::new() }; 6];
        HULLS[self as usize].call_once(|| match Hull::around(self.points(), usize::MAX) {
            Built::Hull(hull) => hull,
            _ => unreachable!("a template has area"),
        })
    }

    fn points(self) -> Vec<Vec3> {
        let square = || [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|(x, z)| Vec3::new(x, 0.0, z)).into();
        let doubled = |half: Vec<Vec3>, rise: f32| {
            half.into_iter().flat_map(|point| [1.0, -1.0].map(|side| point.with_y(side * (point.y + rise)))).collect()
        };
        match self {
            Self::Globe => doubled(dome(), 0.0),
            Self::Capsule => doubled(dome(), 1.0),
            Self::Prism => doubled(ring(STEPS).collect(), 1.0),
            Self::Disc => ring(STEPS).collect(),
            Self::Cube => doubled(square(), 1.0),
            Self::Square => square(),
        }
    }
}

/// Points on the unit circle about the y axis, exact on the axes. `count` is a multiple of 4.
pub fn ring(count: usize) -> impl Iterator<Item = Vec3> {
    (0..count / 4).flat_map(move |step| {
        let (sine, cosine) = libm::sincos(TAU * step as f64 / count as f64);
        let (x, z) = (cosine as f32, sine as f32);
        [(x, z), (-z, x), (-x, -z), (z, -x)].map(|(x, z)| Vec3::new(x, 0.0, z) + 0.0)
    })
}

/// Points on the upper half of the unit sphere, no further apart on any ring than on the equator.
fn dome() -> Vec<Vec3> {
    let rings = ring(STEPS).step_by(4).flat_map(|Vec3 { x: radius, z: height, .. }| {
        let count = 4 * libm::ceilf(radius * (STEPS / 4) as f32) as usize;
        ring(count).map(move |point| point * radius + Vec3::Y * height)
    });
    rings.chain([Vec3::Y]).collect()
}
