//! The public tests between two shapes, written once so that both dimensions keep the same names and rules.

/// Defines the tests, and names their results, for one dimension.
macro_rules! queries {
    ($dimension:ty, $array:ty) => {
        use $crate::geometry::Geometry as _;

        /// An axis-aligned box in world space.
        /// Its calls are on [the generic `Bounds`](crate::Bounds).
        pub type Bounds = $crate::Bounds<$dimension>;
        /// The nearest points of two shapes.
        /// Its calls are on [the generic `Closest`](crate::Closest).
        pub type Closest = $crate::Closest<$dimension>;
        /// One point of a [`Manifold`].
        /// Its calls are on [the generic `ContactPoint`](crate::ContactPoint).
        pub type ContactPoint = $crate::ContactPoint<$dimension>;
        /// The first touch of a ray or a moving shape.
        /// Its calls are on [the generic `Hit`](crate::Hit).
        pub type Hit = $crate::Hit<$dimension>;
        /// How two shapes touch.
        /// Its calls are on [the generic `Manifold`](crate::Manifold).
        pub type Manifold = $crate::Manifold<$dimension>;
        /// The points of a [`Manifold`], the deepest first.
        /// Its calls are on [the generic `Points`](crate::Points).
        pub type Points = $crate::Points<$dimension>;

        type Placed<'a> = $crate::geometry::Placed<'a, $dimension>;
        type RawManifold = $crate::manifold::RawManifold<$dimension>;
        type Coordinates = <$dimension as $crate::Dimension>::Vector;
        type Aabb = $crate::bounds::Aabb<Coordinates>;
        type RawClosest = $crate::closest::RawClosest<Coordinates>;
        type RawHit = $crate::hit::RawHit<Coordinates>;
        type Travel = $crate::endless::Travel<Coordinates>;

        impl $crate::Placement<$dimension> for Pose {
            #[inline(always)]
            fn resolve(self, _: &Pose) -> Pose {
                self
            }
        }

        impl<P: Into<$array>> $crate::Placement<$dimension> for P {
            #[inline(always)]
            fn resolve(self, present: &Pose) -> Pose {
                <$dimension>::with_position(present, self.into().into())
            }
        }

        #[inline(always)]
        fn placed(shape: &Shape, pose: impl Into<Pose>) -> Option<Placed<'_>> {
            let pose = pose.into();
            pose.is_valid().then(|| Placed::whole(shape, pose))
        }

        /// Whether the shapes overlap by a depth above zero. Sharing only a face, an edge or a corner is no overlap.
        #[inline]
        pub fn overlaps(a: &Shape, pose_a: impl Into<Pose>, b: &Shape, pose_b: impl Into<Pose>) -> bool {
            let (a, b) = (Placed::whole(a, pose_a.into()), Placed::whole(b, pose_b.into()));
            !a.is_ball_far_from(&b) && (a.pose.is_valid() & b.pose.is_valid()) && <$dimension>::overlaps(a, b)
        }

        /// How the shapes overlap, if they do. For shapes of several parts it is the deepest manifold, or in space
        /// the shortest way out of all parts if there is one nearby.
        #[inline(always)]
        pub fn contact(a: &Shape, pose_a: impl Into<Pose>, b: &Shape, pose_b: impl Into<Pose>) -> Option<Manifold> {
            let (a, b) = (Placed::whole(a, pose_a.into()), Placed::whole(b, pose_b.into()));
            if a.is_ball_far_from(&b) || !(a.pose.is_valid() & b.pose.is_valid()) {
                return None;
            }
            <$dimension>::overlap(a, b)
        }

        /// The gap between the shapes: 0 when they touch or overlap, and infinite when there are no [`closest_points`].
        pub fn distance(a: &Shape, pose_a: impl Into<Pose>, b: &Shape, pose_b: impl Into<Pose>) -> f32 {
            closest_points(a, pose_a, b, pose_b).map_or(f32::INFINITY, |closest| closest.distance())
        }

        /// The nearest points of the shapes. `None` if a pose is not valid, if a shape has nothing in it, or if a
        /// one-sided chain is not there for the other shape.
        pub fn closest_points(
            a: &Shape,
            pose_a: impl Into<Pose>,
            b: &Shape,
            pose_b: impl Into<Pose>,
        ) -> Option<Closest> {
            <$dimension>::closest(placed(a, pose_a)?, placed(b, pose_b)?, f32::INFINITY).map($crate::Closest)
        }

        /// Whether a point of world space is inside the shape. The boundary is not, so a chain or a mesh holds none.
        pub fn contains_point(shape: &Shape, pose: impl Into<Pose>, point: impl Into<$array>) -> bool {
            overlaps(shape, pose, &Shape::point(), point.into())
        }

        /// Where a ray from `origin` to `origin + delta` first meets the shape. A graze is a hit.
        ///
        /// A ray that starts inside hits at time 0 and says so. From the boundary, only a ray that goes in hits.
        #[inline(always)]
        pub fn cast_ray(
            origin: impl Into<$array>,
            delta: impl Into<$array>,
            shape: &Shape,
            pose: impl Into<Pose>,
        ) -> Option<Hit> {
            let (origin, travel) = (Coordinates::from(origin.into()), Travel::new(delta.into().into())?);
            let target = placed(shape, pose).filter(|_| $crate::check::is_in_range(origin))?;
            <$dimension>::cast_ray(origin, travel.delta, target, 1.0).map(|hit| $crate::Hit(travel.as_given(hit)))
        }

        /// Where `a` first touches `b` on a straight move by `delta`. Only a point hits what it grazes.
        ///
        /// A shape that starts inside hits at time 0 and says so. From a touch, only a move inward hits.
        #[inline]
        pub fn cast_shape(
            a: &Shape,
            pose_a: impl Into<Pose>,
            delta: impl Into<$array>,
            b: &Shape,
            pose_b: impl Into<Pose>,
        ) -> Option<Hit> {
            let travel = Travel::new(delta.into().into())?;
            let hit = <$dimension>::cast_shape(placed(a, pose_a)?, travel.delta, placed(b, pose_b)?, 1.0)?;
            Some($crate::Hit(travel.as_given(hit)))
        }

        /// The first touch while each shape goes straight from one pose to another, turning the shorter way at a steady
        /// rate.
        ///
        /// It follows the rules of [`cast_shape`]. The normal points out of `b`, and the position is `a`'s.
        pub fn time_of_impact(
            a: &Shape,
            from_a: impl Into<Pose>,
            to_a: impl Into<Pose>,
            b: &Shape,
            from_b: impl Into<Pose>,
            to_b: impl Into<Pose>,
        ) -> Option<Hit> {
            let (a_end, b_end) = (placed(a, to_a)?.pose, placed(b, to_b)?.pose);
            let (a, b) = (placed(a, from_a)?, placed(b, from_b)?);
            <$dimension>::sweep(a, &a_end, b, &b_end, $crate::hit::Halt::Clear).map($crate::Hit)
        }
    };
}

pub(crate) use queries;
