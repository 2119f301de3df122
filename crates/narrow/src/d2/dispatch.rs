//! Which routine serves which pair.
//!
//! A *surface* is an outline, a chain, a tile map or a mask.
//!
//! | Pair | Manifolds | Overlap | Distance | Straight move |
//! |---|---|---|---|---|
//! | convex, convex | `convex::contact` | by the manifold | `convex::nearest` | `convex::cast` |
//! | convex, surface | `surface::contacts` | `surface::overlap` | `surface::nearest` | `surface::impacts` |
//! | convex, compound | `surface::compound` | `surface::compound` | leaf by leaf | `surface::impacts` |
//! | surface, surface | `surface::pairs` | `surface::pairs` | `surface::pairs` | `surface::pairs` |
//! | compound, surface or a larger compound | leaf by leaf | leaf by leaf | leaf by leaf | leaf by leaf |
//!
//! The deepest manifold of an upright shape among full tiles has a closed form, in `surface::tiles::square`. A move that
//! turns takes any pair as convex pieces, through `convex::turning`.

use super::affine::Isometry;
use super::convex::gap::{Gap, Touch};
use super::convex::motion::{Impact, Motion, Stop};
use super::shapes::contour::edges::Topology;
use super::shapes::convex::Convex;
use super::shapes::form::{CompoundView, Form, Leaf};
use super::shapes::search::{GO_ON, Search};
use super::shapes::shape::Shape;
use super::surface::contacts::joined;
use super::surface::facet::Surface;
use super::surface::nearest::{Nearest, nearest_facet};
use super::surface::overlap::enters;
use super::surface::pairs;
use super::surface::pairs::Border;
use super::surface::tiles::square;
use super::{Manifold, Placed, RawClosest, RawManifold, convex, surface};

/// A shape, or a leaf of a compound, in the world.
#[derive(Clone, Copy)]
struct Operand<'a> {
    shape: &'a Shape,
    form: Form<'a>,
    frame: Isometry,
}

/// The rows of the table, for a pair that is in order. A convex shape is in the frame of the second.
enum Pair<'a> {
    Convex(Convex<'a>, &'a Convex<'a>),
    OnSurface(Convex<'a>, &'a dyn Surface),
    OnCompound(Convex<'a>, &'a CompoundView<'a>),
    Surfaces(Border<'a>, Border<'a>),
    /// The first is taken leaf by leaf.
    Leaves(&'a CompoundView<'a>),
}

impl<'a> Operand<'a> {
    #[inline]
    fn of(&Placed { shape, pose, select }: &Placed<'a>) -> Self {
        Self { shape, form: Form::of(shape, select), frame: Isometry::of(&pose) }
    }

    fn leaf<'b>(&self, leaf: &Leaf<'b>) -> Operand<'b> {
        Operand { shape: leaf.shape, form: leaf.form, frame: self.frame }
    }

    /// A box around it in the other's frame.
    fn seen_by(&self, other: &Self) -> Search {
        self.form.search(&other.frame.localise(&self.frame))
    }

    /// A pair is tested with the lower rank first. A chain could slip through the seams of a solid that came before it.
    #[inline]
    fn rank(&self) -> (u8, f32) {
        match &self.form {
            Form::Convex(_) => (0, 0.0),
            Form::Compound(view) => (1, view.reach),
            Form::Contour(view) if view.contour.is_one_sided() => (4, 0.0),
            Form::Contour(view) if view.contour.topology != Topology::Outline => (2, view.reach),
            Form::Contour(view) => (3, view.reach),
            Form::Tiles(view) => (3, view.tiles.reach),
        }
    }

    /// Alike shapes are put in an order too, so that neither swapping nor shifting both can change the answer.
    #[inline]
    fn comes_after(&self, other: &Self) -> bool {
        let tie = |it: &Self| (it.frame.origin.to_array(), it.frame.rotation.to_array(), it.shape.fingerprint());
        let (own, others) = (self.rank(), other.rank());
        own > others || (own == others && own.0 > 0 && tie(self) > tie(other))
    }

    #[inline]
    fn border(&self) -> Border<'_> {
        let (surface, has_fronts): (&dyn Surface, _) = match &self.form {
            Form::Contour(view) => (view, view.contour.is_one_sided()),
            Form::Tiles(view) => (view, view.tiles.grid.palette.has_fronts),
            _ => unreachable!("the pair is in order"),
        };
        Border { surface, frame: self.frame, has_fronts, is_plain_chain: self.rank().0 == 2 }
    }

    #[inline]
    fn with<'b>(&'b self, other: &'b Self) -> Pair<'b> {
        let seen = |shape: &Convex<'b>| shape.within(&other.frame.localise(&self.frame));
        match (&self.form, &other.form) {
            (Form::Convex(first), Form::Convex(second)) => Pair::Convex(seen(first), second),
            (Form::Convex(shape), Form::Compound(compound)) => Pair::OnCompound(seen(shape), compound),
            (Form::Convex(shape), _) => Pair::OnSurface(seen(shape), other.border().surface),
            (Form::Compound(compound), _) => Pair::Leaves(compound),
            _ => Pair::Surfaces(self.border(), other.border()),
        }
    }
}

#[inline(always)]
fn are_convex(a: &Placed<'_>, b: &Placed<'_>) -> bool {
    a.shape.is_convex() && b.shape.is_convex()
}

/// The deepest manifold, if its depth is above `-margin`.
#[inline(always)]
pub(crate) fn contact(a: &Placed<'_>, b: &Placed<'_>, margin: f32) -> Option<Manifold> {
    if are_convex(a, b) { convex::contact::contact(a, b, margin) } else { contact_of_parts(a, b, margin) }
}

#[inline(never)]
fn contact_of_parts(a: &Placed<'_>, b: &Placed<'_>, margin: f32) -> Option<Manifold> {
    square::deepest(a, b, margin).unwrap_or_else(|| deepest(a, b, margin)).map(crate::Manifold)
}

/// The deepest of all manifolds, widened over the parts that make one face.
#[inline(never)]
pub(crate) fn deepest(a: &Placed<'_>, b: &Placed<'_>, margin: f32) -> Option<RawManifold> {
    let (a, b, mut best) = (Operand::of(a), Operand::of(b), None::<RawManifold>);
    let is_by_leaves = a.rank().0.min(b.rank().0) == 1;
    all_manifolds(&a, &b, margin, &mut |next| {
        let Some(known) = best else { return best = Some(next) };
        let is_deeper = (-next.depth(), next.parts) < (-known.depth(), known.parts);
        let (first, second) = if is_deeper { (next, known) } else { (known, next) };
        best = Some(if is_by_leaves { first } else { joined(&first, &second) });
    });
    best
}

/// Gives the manifold of every pair of parts whose depth is above `-margin`.
pub(crate) fn manifolds(a: &Placed<'_>, b: &Placed<'_>, margin: f32, each: &mut dyn FnMut(RawManifold)) {
    if are_convex(a, b) {
        contact(a, b, margin).inspect(|found| each(found.0));
    } else {
        all_manifolds(&Operand::of(a), &Operand::of(b), margin, each);
    }
}

fn all_manifolds(a: &Operand<'_>, b: &Operand<'_>, margin: f32, each: &mut dyn FnMut(RawManifold)) {
    if a.comes_after(b) {
        return all_manifolds(b, a, margin, &mut |manifold| each(manifold.flipped()));
    }
    let mut give = |touch: &Touch| each(touch.manifold(margin, &b.frame));
    match a.with(b) {
        Pair::Convex(first, second) => _ = Touch::between(&first, second, margin).inspect(give),
        Pair::OnSurface(shape, surface) => surface::contacts::contacts(&shape, surface, margin, &mut give),
        Pair::OnCompound(shape, compound) => surface::compound::contacts(&shape, compound, margin, &mut give),
        Pair::Surfaces(first, second) => pairs::manifolds(first, second, margin, each),
        Pair::Leaves(compound) => compound.leaves(&b.seen_by(a).grown(margin.into()), &mut |leaf| {
            all_manifolds(&a.leaf(leaf), b, margin, &mut |manifold| {
                each(RawManifold { parts: [leaf.part, manifold.parts[1]], ..manifold })
            });
            GO_ON
        }),
    }
}

/// Whether [`contact`] finds a manifold, without working out the way out of a clear overlap.
#[inline]
pub(crate) fn overlaps(a: &Placed<'_>, b: &Placed<'_>) -> bool {
    (!are_convex(a, b) && clearly_overlap(&Operand::of(a), &Operand::of(b))) || contact(a, b, 0.0).is_some()
}

/// False decides nothing, but what is left is shallow, and so is quick to work out.
fn clearly_overlap(a: &Operand<'_>, b: &Operand<'_>) -> bool {
    if a.comes_after(b) {
        return clearly_overlap(b, a);
    }
    match a.with(b) {
        Pair::Convex(first, second) => Gap::between(&first, second).is_within(0.0),
        Pair::OnSurface(shape, surface) => enters(&shape, surface),
        Pair::OnCompound(shape, compound) => surface::compound::enters_a_leaf(&shape, compound),
        Pair::Surfaces(first, second) => pairs::clearly_overlap(first, second),
        Pair::Leaves(compound) => {
            let mut is_found = false;
            compound.leaves(&b.seen_by(a), &mut |leaf| {
                is_found = is_found || clearly_overlap(&a.leaf(leaf), b);
                GO_ON
            });
            is_found
        }
    }
}

/// The nearest points, if they are no more than `limit` apart.
pub(crate) fn closest(a: &Placed<'_>, b: &Placed<'_>, limit: f32) -> Option<RawClosest> {
    let found = if are_convex(a, b) {
        convex::nearest::closest(a, b)
    } else if let Some(crate::Manifold(overlap)) = contact(a, b, 0.0) {
        Some(RawClosest { distance: 0.0, points: [overlap.deepest().position; 2], parts: overlap.parts })
    } else {
        apart(&Operand::of(a), &Operand::of(b), limit)
    };
    found.filter(|closest| closest.distance <= limit)
}

/// For shapes that do not overlap. What is further than `limit` may be left out.
fn apart(a: &Operand<'_>, b: &Operand<'_>, limit: f32) -> Option<RawClosest> {
    if a.comes_after(b) {
        return apart(b, a, limit).map(RawClosest::flipped);
    }
    let by_leaves = |whole: &Operand<'_>, compound: &CompoundView<'_>, other: &Operand<'_>| {
        let mut nearest = Nearest::within(limit);
        compound.nearest_leaves(&other.seen_by(whole), nearest.bound(), &mut |leaf| {
            let found = apart(&whole.leaf(leaf), other, nearest.bound());
            nearest.offer(found.map(|found| RawClosest { parts: [leaf.part, found.parts[1]], ..found }))
        });
        nearest.best
    };
    match a.with(b) {
        Pair::Convex(first, second) => Some(Gap::between(&first, second).closest(&b.frame)),
        Pair::OnSurface(shape, surface) => nearest_facet(&shape, surface, limit.next_up().into())
            .map(|(gap, part)| RawClosest { parts: [0, part], ..gap.closest(&b.frame) }),
        Pair::OnCompound(_, compound) => by_leaves(b, compound, a).map(RawClosest::flipped),
        Pair::Surfaces(first, second) => pairs::closest(first, second, limit),
        Pair::Leaves(compound) => by_leaves(a, compound, b),
    }
}

/// How a straight move of `a` ends early, if it does so by `limit`.
#[inline]
pub(crate) fn first_stop(a: &Placed<'_>, b: &Placed<'_>, motion: &Motion, limit: f64) -> Option<Stop> {
    if are_convex(a, b) { convex::cast::first_stop(a, b, motion, limit) } else { first_of_parts(a, b, motion, limit) }
}

#[inline(never)]
fn first_of_parts(a: &Placed<'_>, b: &Placed<'_>, motion: &Motion, limit: f64) -> Option<Stop> {
    if let Some(manifold) = contact(a, b, 0.0).map(|found| found.0).filter(|manifold| motion.is_deep(manifold)) {
        return (limit >= 0.0).then_some(Stop::Inside(manifold));
    }
    let mut first = None::<Impact>;
    impacts(a, b, motion, limit, &mut |impact| {
        let order = |impact: &Impact| (impact.time as f32, impact.parts);
        first.insert(first.filter(|first| order(first) <= order(&impact)).unwrap_or(impact)).time
    });
    first.map(Stop::At)
}

/// Gives the first touch of each part in world space, but none of parts that start deep in each other. `each` returns
/// the new limit. One of the shapes is not convex.
pub(crate) fn impacts(
    a: &Placed<'_>,
    b: &Placed<'_>,
    motion: &Motion,
    limit: f64,
    each: &mut dyn FnMut(Impact) -> f64,
) {
    if motion.speed > 0.0 {
        all_impacts(&Operand::of(a), &Operand::of(b), motion, limit, each);
    }
}

fn all_impacts(a: &Operand<'_>, b: &Operand<'_>, motion: &Motion, mut limit: f64, each: &mut dyn FnMut(Impact) -> f64) {
    if a.comes_after(b) {
        let backward = Motion { delta: -motion.delta, ..*motion };
        return all_impacts(b, a, &backward, limit, &mut |impact| each(impact.reversed(motion.delta)));
    }
    let local = Motion { delta: b.frame.unrotate(motion.delta), ..*motion };
    let mut give = |impact: Impact| each(impact.within(&b.frame));
    match a.with(b) {
        Pair::Convex(..) => unreachable!("a compound is taken leaf by leaf only against a shape that is not convex"),
        Pair::OnSurface(shape, surface) => {
            surface::impacts::impacts(&shape, surface, &local, limit, &mut |it, _| give(it))
        }
        Pair::OnCompound(shape, compound) => {
            surface::impacts::impacts(&shape, compound, &local, limit, &mut |it, _| give(it))
        }
        Pair::Surfaces(first, second) => _ = pairs::first_impact(first, second, motion, limit).map(give),
        Pair::Leaves(compound) => {
            let search = b.seen_by(a).grown(motion.tolerance).along(a.frame.unrotate(-motion.delta), limit);
            compound.leaves(&search, &mut |leaf| {
                all_impacts(&a.leaf(leaf), b, motion, limit, &mut |impact| {
                    limit = each(Impact { parts: [leaf.part, impact.parts[1]], ..impact });
                    limit
                });
                limit
            });
        }
    }
}
