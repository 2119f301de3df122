//! The next thing that happens to a pair that starts in touch, where a time of impact can only say "at once".
//!
//! It marches along the ways in steps too short to skip a wall. Once the two are clear, a sweep takes over.

use super::Touch;
use super::stretch::{Stretch, Ways};
use crate::Space;
use raak_narrow::internal::{Placed, RawManifold, Vector};

const MAX_STEPS: f32 = 4096.0;

/// The first touch after the time `start` and after a gap above `reach`, or with another wall that is passed through,
/// or that is deeper than `forgiven`.
pub(super) fn search<D: Space>(ways: &Ways<'_, '_, D>, start: f32, reach: f32, forgiven: f32) -> Option<Touch<D>> {
    let are_convex = ways.placed.iter().all(|placed| D::is_convex(placed.shape));
    let mut is_clear = false;
    ways.stretches().filter(|stretch| stretch.times[0] >= start).find_map(|stretch| {
        if is_clear {
            return stretch.first_touch().map(|(touch, _)| touch);
        }
        // Two convex shapes on one straight move meet only once.
        if are_convex && forgiven == f32::INFINITY && ways.is_straight() && lever(&stretch) == 0.0 {
            return None;
        }
        let march = March::new(stretch, are_convex);
        // A pair that had a contact needs no look at its start.
        let mut share = if forgiven < f32::INFINITY { 0.0 } else { march.step };
        while share < 1.0 || !ways.is_straight() || forgiven < f32::INFINITY {
            let [a, b] = stretch.at(share.min(1.0));
            let Some(deepest) = D::contact(a, b, reach) else {
                is_clear = true;
                return stretch.after(share.min(1.0)).first_touch().map(|(touch, _)| touch);
            };
            if deepest.depth() > forgiven {
                return Some(march.back_to(forgiven, share.min(1.0), deepest));
            }
            if let Some(wall) = (!are_convex).then(|| march.wall_at(share.min(1.0))).flatten() {
                return Some(march.back_to(0.0, share.min(1.0), wall));
            }
            if share >= 1.0 {
                break;
            }
            // What is buried stays buried for as far as it is deep.
            share += march.step.max(0.5 * (deepest.depth() - march.thickness) / march.length);
        }
        None
    })
}

/// How far turning moves any point of the two. It moves none of a ball.
fn lever<D: Space>(stretch: &Stretch<'_, D>) -> f32 {
    let of = |Placed { shape, pose, .. }: Placed<'_, D>, to: &D::Pose| match D::as_ball(shape) {
        Some(_) => 0.0,
        // An arc of up to half a turn is at most this much longer than its chord.
        None => core::f32::consts::FRAC_PI_2 * D::turn(&pose, to) * D::reach(shape),
    };
    of(stretch.from[0], &stretch.to[0]) + of(stretch.from[1], &stretch.to[1])
}

struct March<'a, D: Space> {
    stretch: Stretch<'a, D>,
    /// Which of the two passes through the other's walls.
    traveller: usize,
    thickness: f32,
    /// The furthest that a point of one moves against the other.
    length: f32,
    /// As a share of the stretch.
    step: f32,
}

impl<'a, D: Space> March<'a, D> {
    fn new(stretch: Stretch<'a, D>, are_convex: bool) -> Self {
        let [a, b] = stretch.from.map(|placed| placed.shape);
        let traveller = usize::from((!D::is_convex(b), D::reach(b)) < (!D::is_convex(a), D::reach(a)));
        let shape = [a, b][traveller];
        let thickness = if are_convex { D::thickness(a).max(D::thickness(b)) } else { D::thickness(shape) };
        let length = stretch.motion().length() + lever(&stretch) + f32::MIN_POSITIVE;
        // A line has no thickness to go by.
        let pace = if thickness > 0.0 { thickness / 4.0 } else { D::reach(shape) / 64.0 };
        Self { stretch, traveller, thickness, length, step: (pace / length).clamp(1.0 / MAX_STEPS, 1.0) }
    }

    /// A face that was not touched at the start, that the traveller is a quarter of its width into, and that its middle
    /// will cross. A floor that it slides along is none, and nor is a wall that it comes to rest against.
    fn wall_at(&self, share: f32) -> Option<RawManifold<D>> {
        let (placed, motion) = (self.stretch.at(share), self.stretch.motion());
        let Placed { shape, pose, .. } = placed[self.traveller];
        let (mut first, sign) = (None::<(f32, RawManifold<D>)>, [1.0, -1.0][self.traveller]);
        D::manifolds(placed[0], placed[1], 0.0, &mut |manifold| {
            let (depth, closing) = (manifold.depth(), motion.dot(manifold.normal));
            if depth >= closing * share {
                return;
            }
            // A manifold's point lies halfway between the surfaces.
            let middle = D::position(&pose) + D::extent(shape, &pose).centre();
            let ahead = sign * (manifold.deepest().position - middle).dot(manifold.normal) - 0.5 * depth;
            let is_passed = ahead <= depth && ahead <= closing * (1.0 - share);
            let order = |(since, manifold): &(f32, RawManifold<D>)| (-since, manifold.parts);
            if is_passed && first.is_none_or(|first| order(&(depth / closing, manifold)) < order(&first)) {
                first = Some((depth / closing, manifold));
            }
        });
        first.map(|(_, manifold)| manifold)
    }

    /// Goes back to where a face was only `depth` deep, by Newton's method. For a flat face the first step is exact.
    fn back_to(&self, depth: f32, latest: f32, mut face: RawManifold<D>) -> Touch<D> {
        let (motion, mut share) = (self.stretch.motion(), latest);
        let reach = face.depth();
        for _ in 0..4 {
            let closing = motion.dot(face.normal);
            if closing <= 0.0 {
                break;
            }
            let earlier = (share - (face.depth() - depth) / closing).clamp(0.0, latest);
            let ([a, b], mut same) = (self.stretch.at(earlier), None::<RawManifold<D>>);
            let likeness = |other: &RawManifold<D>| (other.normal.dot(face.normal), other.depth(), other.parts);
            D::manifolds(a, b, reach, &mut |other| {
                if likeness(&other).0 > 0.5 && same.is_none_or(|same| likeness(&other) > likeness(&same)) {
                    same = Some(other);
                }
            });
            let Some(same) = same else { break };
            (share, face) = (earlier, same);
        }
        let point = face.deepest().position;
        self.stretch.touch(share, RawManifold { parts: face.parts, ..RawManifold::single(face.normal, point, 0.0) })
    }
}
