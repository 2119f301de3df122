use super::keyframe::Keyframe;
use core::fmt;
use raak_narrow::Placement;
use raak_narrow::internal::{Aabb, Vector};
use raak_world::internal::{Likeness, Search, Target};
use raak_world::{BodyHit, BodyId, Candidate, Filter, Overlap, Space, World};

/// A world as it was some ticks ago, with the same casts and overlaps. See [`History::rewound`](super::History::rewound).
///
/// The bodies on the kept layers are where they were, with the shapes and zones that they had, also those since removed.
/// Those inserted since are absent. All others are as they are now, and so is a body that asks by its id.
#[derive(Clone, Copy)]
pub struct Rewound<'a, D: Space> {
    world: &'a World<D>,
    layers: u32,
    /// The records before and after the time, what to add to their positions, and how far it is from one to the other.
    keyframes: [&'a Keyframe<D>; 2],
    shifts: [D::Vector; 2],
    fraction: f32,
}

/// Each query and its `_with` twin, by the call of [`Search`] that answers it.
macro_rules! queries {
    ($($name:ident, $twin:ident = $search:ident($($argument:ident: $kind:ty),+) -> $result:ty;)+) => {$(
        #[doc = concat!("[`World::", stringify!($name), "`] at that time.")]
        pub fn $name(&self, $($argument: $kind,)+ filter: Filter) -> $result {
            self.$search($($argument,)+ filter, |_| true)
        }

        #[doc = concat!("[`World::", stringify!($twin), "`] at that time.")]
        pub fn $twin(&self, $($argument: $kind,)+ filter: Filter, accept: impl FnMut(Candidate) -> bool) -> $result {
            self.$search($($argument,)+ filter, accept)
        }
    )+};
}

impl<D: Space> Rewound<'_, D> {
    queries! {
        cast_ray, cast_ray_with = first_on_ray(origin: impl Into<D::Array>, delta: impl Into<D::Array>)
            -> Option<BodyHit<D>>;
        cast_ray_any, cast_ray_any_with = any_on_ray(origin: impl Into<D::Array>, delta: impl Into<D::Array>) -> bool;
        cast_ray_all, cast_ray_all_with = all_on_ray(origin: impl Into<D::Array>, delta: impl Into<D::Array>)
            -> impl ExactSizeIterator<Item = BodyHit<D>> + 'static;
        cast_shape, cast_shape_with =
            first_for_shape(shape: &D::Shape, pose: impl Into<D::Pose>, delta: impl Into<D::Array>) -> Option<BodyHit<D>>;
        cast_shape_all, cast_shape_all_with =
            all_for_shape(shape: &D::Shape, pose: impl Into<D::Pose>, delta: impl Into<D::Array>)
            -> impl ExactSizeIterator<Item = BodyHit<D>> + 'static;
        cast_body, cast_body_with = first_for_body(id: BodyId, delta: impl Into<D::Array>) -> Option<BodyHit<D>>;
        bodies_at, bodies_at_with = around_point(point: impl Into<D::Array>)
            -> impl ExactSizeIterator<Item = BodyId> + 'static;
        bodies_in, bodies_in_with = in_box(corner: impl Into<D::Array>, opposite: impl Into<D::Array>)
            -> impl ExactSizeIterator<Item = BodyId> + 'static;
        overlapping, overlapping_with = in_shape(shape: &D::Shape, pose: impl Into<D::Pose>)
            -> impl ExactSizeIterator<Item = Overlap<D>> + 'static;
        would_overlap, would_overlap_with = any_in_body(id: BodyId, pose: impl Placement<D>) -> bool;
    }

    /// A body's position and rotation at that time; `None` if it was not there.
    pub fn pose(&self, id: BodyId) -> Option<D::Pose> {
        match self.keyframes[0].place_of(id) {
            Some(place) => Some(self.pose_of(place).0),
            None => self.world.pose(id).filter(|_| self.is_as_it_is_now(id)),
        }
    }
}

impl<'a, D: Space> Rewound<'a, D> {
    /// A body's user data at that time; `None` if it was not there.
    pub fn user_data(&self, id: BodyId) -> Option<u64> {
        match self.keyframes[0].place_of(id) {
            Some(place) => Some(self.keyframes[0].bodies[place].user_data),
            None => self.world.user_data(id).filter(|_| self.is_as_it_is_now(id)),
        }
    }

    pub(super) fn new(world: &'a World<D>, layers: u32, keyframes: [&'a Keyframe<D>; 2], fraction: f32) -> Self {
        Self { world, layers, keyframes, shifts: keyframes.map(|keyframe| keyframe.shift_to(world.origin())), fraction }
    }

    fn is_as_it_is_now(&self, id: BodyId) -> bool {
        self.world.record(id).is_some_and(|body| body.all_layers() & self.layers == 0)
            && self.keyframes[0].place_of(id).is_none()
    }

    /// Also gives the body's next record, if it is on its way there.
    fn pose_of(&self, place: usize) -> (D::Pose, Option<&'a Likeness<D>>) {
        let [older, newer] = self.keyframes;
        let shifted = |body: &Likeness<D>, shift| D::with_position(&body.pose, D::position(&body.pose) + shift);
        let from = shifted(&older.bodies[place], self.shifts[0]);
        let next = older.ways[place].next.filter(|_| self.fraction > 0.0).map(|next| &newer.bodies[next as usize]);
        (next.map_or(from, |next| D::interpolate(&from, &shifted(next, self.shifts[1]), self.fraction)), next)
    }

    /// Gives what was recorded near a box's way, up to a time that `each` may lower.
    #[inline]
    fn recorded(
        &self,
        (start, delta): (Aabb<D::Vector>, D::Vector),
        mut limit: f32,
        filter: &Filter,
        mut each: impl FnMut(&Target<'_, D>, &mut f32),
    ) {
        let (course, older) = (Course::new(start, delta, self.shifts[0]), self.keyframes[0]);
        for (place, way) in older.ways.iter().enumerate() {
            if limit >= 0.0 && course.may_meet(way.centre + self.shifts[0], way.radius, limit) {
                let (body, (pose, next), latest) = (&older.bodies[place], self.pose_of(place), limit);
                // The nearer record has the shape and the set of zones.
                let (nearer, other) = match next {
                    Some(next) if self.fraction > 0.5 => (next, (body, 1.0 - self.fraction)),
                    Some(next) => (body, (next, self.fraction)),
                    None => (body, (body, 0.0)),
                };
                let may_meet = |centre, radius| course.may_meet(centre, radius, latest);
                nearer.for_each_target(pose, other, filter, may_meet, |target| {
                    if limit >= 0.0 {
                        each(target, &mut limit);
                    }
                });
            }
        }
    }

    /// Leaves out the present of the bodies that are rewound. A body's colliders come together, so it is judged once.
    #[inline]
    fn unchanged(&self) -> impl FnMut(&Target<'_, D>) -> bool {
        let mut last = None;
        move |target| {
            let id = target.candidate.body();
            last.take_if(|(known, _)| *known != id);
            last.get_or_insert_with(|| (id, self.is_as_it_is_now(id))).1
        }
    }
}

impl<D: Space> Search<D> for Rewound<'_, D> {
    fn world(&self) -> &World<D> {
        self.world
    }

    #[inline]
    fn along(
        &self,
        start: Aabb<D::Vector>,
        delta: D::Vector,
        filter: &Filter,
        mut each: impl FnMut(&Target<'_, D>, &mut f32),
    ) {
        let (mut is_unchanged, mut latest) = (self.unchanged(), 1.0);
        self.world.along(start, delta, &filter.without_layers(self.layers), |target, limit| {
            if is_unchanged(target) {
                each(target, limit);
                latest = *limit;
            }
        });
        self.recorded((start, delta), latest, filter, each);
    }

    fn near(
        &self,
        region: Aabb<D::Vector>,
        filter: &Filter,
        in_order: bool,
        mut each: impl FnMut(&Target<'_, D>) -> bool,
    ) {
        let (mut is_unchanged, mut goes_on) = (self.unchanged(), true);
        self.world.near(region, filter, in_order, |target| {
            goes_on = !is_unchanged(target) || each(target);
            goes_on
        });
        let limit = |goes_on: bool| if goes_on { 1.0 } else { -1.0 };
        self.recorded((region, D::Vector::ZERO), limit(goes_on), filter, |target, latest| {
            *latest = limit(each(target))
        });
    }
}

/// The way of a box, as that of the ball around it.
struct Course<V> {
    start: V,
    delta: V,
    /// One over the square of the delta, or 0.
    scale: f32,
    radius: f32,
}

/// The share of a length that is allowed for rounding.
const ROUNDING: f32 = 1e-5;

impl<V: Vector> Course<V> {
    /// `shift` was added to the positions that it will be asked about, and so has rounded them.
    fn new(start: Aabb<V>, delta: V, shift: V) -> Self {
        // An endless box is cut down to one that still holds every body, and whose size can be squared.
        let [min, max] = [start.min, start.max].map(|corner| corner.max(V::splat(-1e12)).min(V::splat(1e12)));
        let (start, half, squared) = ((min + max) * 0.5, (max - min) * 0.5, delta.dot(delta));
        let rounding = ROUNDING * (half + (start.abs() + shift.abs()) * 0.1).max_element() + 1e-14;
        Self {
            start,
            delta,
            scale: if squared > 1e-30 { squared.recip() } else { 0.0 },
            radius: half.length() + rounding,
        }
    }

    #[inline(always)]
    fn may_meet(&self, centre: V, radius: f32, limit: f32) -> bool {
        let offset = centre - self.start;
        let apart = offset - self.delta * (offset.dot(self.delta) * self.scale).clamp(0.0, limit);
        let reach = radius + self.radius + ROUNDING * (offset.abs().max_element() + radius);
        apart.dot(apart) <= reach * reach
    }
}

impl<D: Space> fmt::Debug for Rewound<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rewound").field("tick", &self.keyframes[0].tick).field("fraction", &self.fraction).finish()
    }
}
