//! parry3d by hand: one `Bvh`, and shapes in an enum that goes straight to the specialised manifold functions.
//!
//! With tight boxes it finds all pairs on each tick. With fat ones it walks only the changed subtrees, and keeps each
//! pair's manifold, from which parry starts the next tick's.

use crate::scene::{self, Scene};
use crate::{Engine, Tally};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhLeafUpdateStatus, BvhWorkspace};
use parry3d::query::details::*;
use parry3d::query::{ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher};
use parry3d::shape::{Ball, Capsule, ConvexPolyhedron, Cuboid, Shape};
use rustc_hash::{FxHashMap, FxHashSet};

const FAT_MARGIN: f32 = 0.2;

type Manifold = ContactManifold<(), ()>;

pub enum Form {
    Ball(Ball),
    Cuboid(Cuboid),
    Capsule(Capsule),
    Hull(Box<ConvexPolyhedron>),
}

impl Form {
    pub fn new(shape: &scene::Shape) -> Self {
        match *shape {
            scene::Shape::Sphere { radius } => Self::Ball(Ball::new(radius)),
            scene::Shape::Cuboid { half } => Self::Cuboid(Cuboid::new(half.into())),
            scene::Shape::Capsule { half_length, radius } => Self::Capsule(Capsule::new_y(half_length, radius)),
            scene::Shape::Hull { ref points } => {
                let points: Vec<_> = points.iter().copied().map(Vector::from).collect();
                Self::Hull(Box::new(ConvexPolyhedron::from_convex_hull(&points).expect("a hull with volume")))
            }
        }
    }

    #[inline]
    pub fn as_dyn(&self) -> &dyn Shape {
        match self {
            Self::Ball(ball) => ball,
            Self::Cuboid(cuboid) => cuboid,
            Self::Capsule(capsule) => capsule,
            Self::Hull(hull) => &**hull,
        }
    }

    #[inline]
    fn bounds(&self, pose: &Pose) -> Aabb {
        if let Self::Ball(ball) = self { ball.aabb(pose) } else { self.as_dyn().compute_aabb(pose) }
    }
}

#[inline]
pub fn to_pose(pose: &scene::Pose) -> Pose {
    Pose::from_parts(pose.position.into(), Rotation::from_array(pose.rotation))
}

struct Body {
    form: Form,
    pose: Pose,
    bounds: Aabb,
    /// The box that is in the tree.
    fat: Aabb,
}

pub fn build<const FAT: bool>(scene: &Scene) -> Engine {
    let body = |(shape, pose)| {
        let (form, pose) = (Form::new(shape), to_pose(pose));
        Body { bounds: form.bounds(&pose), fat: form.bounds(&pose), form, pose }
    };
    let mut bodies: Vec<_> = scene.shapes.iter().zip(&scene.poses).map(body).collect();
    let mut tree = Bvh::from_iter(BvhBuildStrategy::Binned, bodies.iter().map(|body| body.bounds).enumerate());
    let (mut workspace, mut fresh, mut kept) = (BvhWorkspace::default(), FreshPairs::default(), KeptPairs::default());
    Box::new(move |scene| {
        let margin = if FAT { FAT_MARGIN } else { 0.0 };
        for ((body, pose), index) in bodies.iter_mut().zip(&scene.poses).zip(0..) {
            body.pose = to_pose(pose);
            body.bounds = body.form.bounds(&body.pose);
            if !FAT || !body.fat.contains(&body.bounds) {
                body.fat = match tree.insert_or_update_partially(body.bounds, index, margin) {
                    BvhLeafUpdateStatus::UpdatedInPlace => body.bounds.loosened(margin),
                    _ => body.bounds,
                };
            }
        }
        tree.optimize_incremental(&mut workspace);
        tree.refit(&mut workspace);
        tree.traverse_bvtt_single_tree::<FAT>(&mut workspace, &mut |a, b| match FAT {
            true => kept.add([a.min(b), a.max(b)]),
            false => fresh.candidates.push([a.min(b), a.max(b)]),
        });
        if FAT { kept.test(&bodies) } else { fresh.test(&bodies) }
    })
}

#[derive(Default)]
struct FreshPairs {
    candidates: Vec<[u32; 2]>,
    last_seen: FxHashMap<[u32; 2], u32>,
    tick: u32,
    manifold: Manifold,
}

impl FreshPairs {
    fn test(&mut self, bodies: &[Body]) -> Tally {
        let mut tally = Tally::default();
        self.tick += 1;
        for pair in self.candidates.drain(..) {
            self.manifold.clear();
            if collide(pair.map(|index| &bodies[index as usize]), &mut self.manifold, &mut tally) {
                tally.events += usize::from(self.last_seen.insert(pair, self.tick).is_none());
            }
        }
        tally.events += self.last_seen.extract_if(|_, seen| *seen != self.tick).count();
        tally
    }
}

#[derive(Default)]
struct KeptPairs {
    /// With whether they touch.
    pairs: Vec<([u32; 2], bool, Manifold)>,
    known: FxHashSet<[u32; 2]>,
}

impl KeptPairs {
    fn add(&mut self, pair: [u32; 2]) {
        if self.known.insert(pair) {
            self.pairs.push((pair, false, Manifold::new()));
        }
    }

    fn test(&mut self, bodies: &[Body]) -> Tally {
        let mut tally = Tally::default();
        self.pairs.retain_mut(|(pair, touched, manifold)| {
            let [a, b] = pair.map(|index| &bodies[index as usize]);
            let touches = a.bounds.intersects(&b.bounds) && collide([a, b], manifold, &mut tally);
            tally.events += usize::from(touches != std::mem::replace(touched, touches));
            a.fat.intersects(&b.fat) || !self.known.remove(pair)
        });
        tally
    }
}

/// Reads the contact in world space, and returns whether there is one.
#[inline]
fn collide([a, b]: [&Body; 2], manifold: &mut Manifold, tally: &mut Tally) -> bool {
    let seen = &a.pose.inv_mul(&b.pose);
    match (&a.form, &b.form) {
        (Form::Ball(a), Form::Ball(b)) => contact_manifold_ball_ball(seen, a, b, 0.0, manifold),
        (Form::Cuboid(a), Form::Cuboid(b)) => contact_manifold_cuboid_cuboid(seen, a, b, 0.0, manifold),
        (Form::Capsule(a), Form::Capsule(b)) => contact_manifold_capsule_capsule(seen, a, b, 0.0, manifold),
        (Form::Cuboid(a), Form::Ball(b)) => contact_manifold_convex_ball(seen, a, b, None, None, 0.0, manifold, false),
        (a, b) => DefaultQueryDispatcher
            .contact_manifold_convex_convex(seen, a.as_dyn(), b.as_dyn(), None, None, 0.0, manifold)
            .expect("supported shapes"),
    }
    let touches = manifold.points.iter().any(|point| point.dist < 0.0);
    if touches {
        let points = manifold.points.iter().map(|point| ((a.pose * point.local_p1).into(), -point.dist));
        tally.add((a.pose.rotation * manifold.local_n1).into(), points);
    }
    touches
}
