use super::CollisionWorld;
use super::tree::Tree;
use crate::results::{BodyHit, Nearby, Overlap};
use crate::space::{Placement, Space};
use bevy_ecs::entity::Entity;
use raak::d3::{D3, HitTile, HitTriangle};
use raak::generic::History;
use raak::{BodyId, Candidate};
use smallvec::SmallVec;

/// Which colliders a query may find. By default that is every enabled one but sensors, and no zones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    rest: raak::Filter,
    excluded: raak_world::Exclusions,
    has_exclusions: bool,
}

impl Filter {
    /// Finds what is on these layers, a bit mask, and nothing else: sensors too, and zones with layers of their own.
    #[must_use]
    pub const fn layers(self, layers: u32) -> Self {
        Self { rest: self.rest.layers(layers), ..self }
    }

    /// Skips whatever is on any of these layers, a bit mask. Calls add up.
    #[must_use]
    pub const fn without_layers(self, layers: u32) -> Self {
        Self { rest: self.rest.without_layers(layers), ..self }
    }

    /// Skips sensors and zones, also on the layers that are named.
    #[must_use]
    pub const fn solids_only(self) -> Self {
        Self { rest: self.rest.solids_only(), ..self }
    }

    /// Leaves an entity out, such as the one that shoots. With it go the colliders beneath it, but for those of another
    /// [owner](crate::Owner). Calls add up, as in [`raak::Filter::excluding`].
    #[must_use]
    pub fn excluding(self, entity: Entity) -> Self {
        Self { excluded: self.excluded.with(entity.to_bits()), has_exclusions: true, ..self }
    }

    /// Also finds sensors, and tiles that are sensors.
    #[must_use]
    pub const fn with_sensors(self) -> Self {
        Self { rest: self.rest.with_sensors(), ..self }
    }

    /// Also finds the zones that colliders carry.
    #[must_use]
    pub const fn with_zones(self) -> Self {
        Self { rest: self.rest.with_zones(), ..self }
    }

    /// Finds a collider that carries zones by those alone, and any other by its shape.
    #[must_use]
    pub const fn preferring_zones(self) -> Self {
        Self { rest: self.rest.preferring_zones(), ..self }
    }

    /// Finds the zones that colliders carry, and nothing else.
    #[must_use]
    pub const fn zones_only(self) -> Self {
        Self { rest: self.rest.zones_only(), ..self }
    }

    /// Skips one-way colliders and tiles, and one-sided chains.
    #[must_use]
    pub const fn without_one_way(self) -> Self {
        Self { rest: self.rest.without_one_way(), ..self }
    }

    /// Treats one-way colliders and tiles as the mover does: a cast hits only the side that blocks, and nothing overlaps them.
    #[must_use]
    pub const fn heeding_one_way(self) -> Self {
        Self { rest: self.rest.heeding_one_way(), ..self }
    }

    /// The closure that raak asks, from the game's.
    fn and<D: Space>(self, tree: &Tree<D>, mut accept: impl FnMut(Entity) -> bool) -> impl FnMut(Candidate) -> bool {
        move |candidate| {
            let entity = Entity::from_bits(candidate.user_data());
            let is_excluded = |node| tree.kin(node).any(|kin| self.excluded.contains(tree[kin].entity.to_bits()));
            !(self.has_exclusions && tree.find(entity).is_some_and(is_excluded)) && accept(entity)
        }
    }
}

/// Declares each query and its `_with` twin. The body gets the world, raak's filter and raak's closure.
macro_rules! queries {
    ($(
        $(#[$doc:meta])*
        fn $name:ident, $with:ident($($argument:ident: $type:ty),*) -> $result:ty
        where |$this:ident, $filter:ident, $accept:ident| $body:block
    )*) => {$(
        $(#[$doc])*
        pub fn $name(&self, $($argument: $type,)* filter: Filter) -> $result {
            let ($this, $filter, $accept) = (self, filter.rest, filter.and(self.tree(), |_| true));
            $body
        }

        #[doc = concat!("[`", stringify!($name), "`](Self::", stringify!($name), ") with a closure.")]
        pub fn $with(&self, $($argument: $type,)* filter: Filter, accept: impl FnMut(Entity) -> bool) -> $result {
            let ($this, $filter, $accept) = (self, filter.rest, filter.and(self.tree(), accept));
            $body
        }
    )*};
}

/// The queries of a type with a `world` to search, and with `tree`, `body` and `entities`.
macro_rules! casts_and_overlaps {
    () => {
        queries! {
            /// The first collider along a ray.
            fn cast_ray, cast_ray_with(origin: D::Vec, delta: D::Vec) -> Option<BodyHit<D>>
            where |this, filter, accept| { this.world.cast_ray_with(origin, delta, filter, accept).map(BodyHit) }

            /// Whether any collider lies along a ray, which is quicker to find than the first: the test for a line of sight.
            fn cast_ray_any, cast_ray_any_with(origin: D::Vec, delta: D::Vec) -> bool
            where |this, filter, accept| { this.world.cast_ray_any_with(origin, delta, filter, accept) }

            /// The first hit on each collider along a ray, nearest first.
            fn cast_ray_all, cast_ray_all_with(origin: D::Vec, delta: D::Vec)
                -> impl ExactSizeIterator<Item = BodyHit<D>> + 'static
            where |this, filter, accept| { this.world.cast_ray_all_with(origin, delta, filter, accept).map(BodyHit) }

            /// The first collider that a shape would hit on a straight move. A position is a pose.
            fn cast_shape, cast_shape_with(shape: &D::Shape, pose: impl Into<D::Isometry>, delta: D::Vec)
                -> Option<BodyHit<D>>
            where |this, filter, accept| {
                this.world.cast_shape_with(shape, D::pose_of(pose.into()), delta, filter, accept).map(BodyHit)
            }

            /// The first hit of a moving shape on each collider along its way, nearest first.
            fn cast_shape_all, cast_shape_all_with(shape: &D::Shape, pose: impl Into<D::Isometry>, delta: D::Vec)
                -> impl ExactSizeIterator<Item = BodyHit<D>> + 'static
            where |this, filter, accept| {
                this.world.cast_shape_all_with(shape, D::pose_of(pose.into()), delta, filter, accept).map(BodyHit)
            }

            /// What an entity would hit first if it moved by `delta`, among those that it collides with.
            fn cast_body, cast_body_with(entity: Entity, delta: D::Vec) -> Option<BodyHit<D>>
            where |this, filter, accept| {
                this.world.cast_body_with(this.body(entity)?, delta, filter, accept).map(BodyHit)
            }

            /// The entities whose shapes have a point inside them.
            fn bodies_at, bodies_at_with(point: D::Vec) -> impl ExactSizeIterator<Item = Entity> + 'static
            where |this, filter, accept| { this.entities(this.world.bodies_at_with(point, filter, accept)) }

            /// The entities whose shapes overlap the axis-aligned box between two opposite corners.
            fn bodies_in, bodies_in_with(corner: D::Vec, opposite: D::Vec)
                -> impl ExactSizeIterator<Item = Entity> + 'static
            where |this, filter, accept| { this.entities(this.world.bodies_in_with(corner, opposite, filter, accept)) }

            /// The colliders that a shape overlaps. A position is a pose.
            fn overlapping, overlapping_with(shape: &D::Shape, pose: impl Into<D::Isometry>)
                -> impl ExactSizeIterator<Item = Overlap<D>> + 'static
            where |this, filter, accept| {
                this.world.overlapping_with(shape, D::pose_of(pose.into()), filter, accept).map(Overlap)
            }

            /// Whether an entity would overlap any that it collides with, were it at another pose or position in world space.
            fn would_overlap, would_overlap_with(entity: Entity, pose: impl Placement<D>) -> bool
            where |this, filter, accept| {
                let placed = this.body(entity).and_then(|body| Some((body, pose.resolve(&this.world.pose(body)?))));
                placed.is_some_and(|(body, pose)| this.world.would_overlap_with(body, pose, filter, accept))
            }
        }
    };
}

/// # Queries
///
/// They see what commands and the mover do at once, and what is written through a `Query` from the next
/// [`sync`](crate::sync). A cast goes from its start to its start plus `delta`. NaN finds nothing. Each `_with` call
/// also takes a closure, and skips the entities for which that returns false.
impl<D: Space> CollisionWorld<D> {
    casts_and_overlaps!();

    queries! {
        /// The `count` colliders whose shapes are nearest to a point, nearest first.
        fn nearest, nearest_with(point: D::Vec, count: usize)
            -> impl ExactSizeIterator<Item = Nearby<D>> + 'static
        where |this, filter, accept| { this.world.nearest_with(point, count, filter, accept).map(Nearby) }
    }

    /// The colliders as they were some ticks before a history's last record; `None` beyond what it keeps.
    ///
    /// Record with `history.record(collisions.world())` after [`RaakSystems::Step`](crate::RaakSystems::Step).
    pub fn rewound<'a>(&'a self, history: &'a History<D>, ticks_ago: f32) -> Option<Rewound<'a, D>> {
        Some(Rewound { world: history.rewound(&self.world, ticks_ago)?, now: self })
    }

    fn tree(&self) -> &Tree<D> {
        &self.tree
    }

    /// Collected, so that a system can move what it finds.
    fn entities(&self, bodies: impl Iterator<Item = BodyId>) -> smallvec::IntoIter<[Entity; 64]> {
        bodies.filter_map(|body| self.entity(body)).collect::<SmallVec<_>>().into_iter()
    }
}

/// The colliders as they were some ticks ago, with the casts and overlaps of [`CollisionWorld`].
///
/// Those on the history's layers are where they were, also if their entities have been despawned since. All others are
/// as they are now.
#[derive(Clone, Copy, Debug)]
pub struct Rewound<'a, D: Space> {
    world: raak::generic::Rewound<'a, D>,
    now: &'a CollisionWorld<D>,
}

impl<D: Space> Rewound<'_, D> {
    casts_and_overlaps!();

    fn tree(&self) -> &Tree<D> {
        &self.now.tree
    }

    fn body(&self, entity: Entity) -> Option<BodyId> {
        self.now.body(entity)
    }

    fn entities(&self, bodies: impl Iterator<Item = BodyId>) -> smallvec::IntoIter<[Entity; 64]> {
        let entities = bodies.filter_map(|body| self.world.user_data(body).map(Entity::from_bits));
        entities.collect::<SmallVec<_>>().into_iter()
    }
}

impl CollisionWorld<D3> {
    /// The triangle that a cast has just hit, and the place on it. `None` if it was no triangle.
    pub fn hit_triangle(&self, hit: &BodyHit<D3>) -> Option<HitTriangle> {
        self.world.hit_triangle(&hit.0)
    }

    /// The cell and the face that a cast has just hit. `None` if it was no tile map.
    pub fn hit_tile(&self, hit: &BodyHit<D3>) -> Option<HitTile> {
        self.world.hit_tile(&hit.0)
    }
}
