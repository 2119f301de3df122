//! A body as the tests see it: its own shape, its shape's regions and its zones.

use super::{Bodies, Flags};
use crate::Space;
use crate::body::Span;
use crate::body::{PlacedZone, ZoneKey};
use crate::space::{ROUNDING, loose_extent};
use raak_broad::Layers;
use raak_broad::internal::Role;
use raak_narrow::internal::{Aabb, Placed, Select, Vector};

/// One side of a contact.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Collider<'a, D: Space> {
    pub slot: u32,
    pub zone: ZoneKey,
    pub placed: Placed<'a, D>,
    pub layers: Layers,
    pub is_sensor: bool,
    /// Whether it is one of the body's [`Zones`](crate::Zones), and not a part of its shape.
    pub is_carried: bool,
    /// Whether a filter finds it by naming its layer: it is a body's own shape, or has layers of its own.
    pub answers_to_layers: bool,
    pub hits_once: bool,
    /// The way, in the body's frame, that the body must move for it to count.
    pub heading: Option<D::Vector>,
    /// The place of a zone that the body has posed. Every other collider has the body's pose.
    pub bone: Option<u32>,
}

impl<'a, D: Space> Collider<'a, D> {
    /// A body's shape without its regions.
    #[inline(always)]
    pub fn of_body(slot: u32, form: Placed<'a, D>, layers: Layers, flags: Flags) -> Self {
        Self {
            slot,
            zone: ZoneKey::NONE,
            placed: Placed { select: if flags.has(Flags::ZONED) { Select::Plain } else { Select::All }, ..form },
            layers,
            is_sensor: flags.has(Flags::SENSOR),
            is_carried: false,
            answers_to_layers: true,
            hits_once: flags.has(Flags::HIT_ONCE),
            heading: None,
            bone: None,
        }
    }

    pub fn is_solid(&self) -> bool {
        !self.is_sensor && !self.is_carried
    }

    /// The other parts of the same shape.
    #[inline]
    pub fn regions(&self) -> impl Iterator<Item = Self> {
        D::regions(self.placed.shape).iter().map(|region| Self {
            zone: ZoneKey::of(region.tag),
            placed: Placed { select: Select::Region(region.tag), ..self.placed },
            layers: region
                .layers
                .map_or(self.layers, |[member_of, collides_with]| Layers::new(member_of, collides_with)),
            is_sensor: self.is_sensor || region.sensor,
            answers_to_layers: self.is_sensor || region.layers.is_some(),
            ..*self
        })
    }

    /// A zone of the same body, where its set has it, or else at a pose in the body's frame.
    #[inline]
    pub fn carrying(&self, zone: &'a PlacedZone<D>, is_mirrored: bool, bone: Option<(u32, D::Pose)>) -> Self {
        let placed = match bone {
            None => Placed::whole(&zone.shapes[usize::from(is_mirrored)], self.placed.pose),
            Some((_, local)) => Placed::whole(
                if is_mirrored { &zone.reflection } else { &zone.given.shape },
                D::compose(&self.placed.pose, &local),
            ),
        };
        Self {
            zone: ZoneKey::of(zone.given.tag),
            placed,
            layers: zone.given.layers.unwrap_or(self.layers),
            is_carried: true,
            answers_to_layers: zone.given.layers.is_some(),
            hits_once: self.hits_once || zone.given.hits_once,
            heading: zone.given.heading.map(|mut heading| {
                heading[0] = if is_mirrored { -heading[0] } else { heading[0] };
                heading
            }),
            bone: bone.map(|(place, _)| place),
            ..*self
        }
    }
}

impl<D: Space> Bodies<D> {
    /// The body's shape without its regions.
    #[inline(always)]
    pub fn own_collider(&self, slot: u32) -> Collider<'_, D> {
        Collider::of_body(slot, self.form(slot), self.layers(slot), self.head(slot).flags)
    }

    #[inline(always)]
    pub fn for_each_collider<'a>(&'a self, slot: u32, each: impl FnMut(&Collider<'a, D>)) {
        self.for_each_collider_with(slot, true, each);
    }

    /// Leaves out the zones that the body carries, unless `with_carried`.
    #[inline(always)]
    pub fn for_each_collider_with<'a>(&'a self, slot: u32, with_carried: bool, mut each: impl FnMut(&Collider<'a, D>)) {
        each(&self.own_collider(slot));
        if self.has(slot, Flags::ZONED) {
            self.for_each_zone(slot, with_carried, &mut each);
        }
    }

    /// The first collider with this key.
    pub fn collider(&self, slot: u32, zone: ZoneKey) -> Collider<'_, D> {
        let mut found = self.own_collider(slot);
        self.for_each_collider(slot, |collider| {
            if collider.zone == zone && found.zone != zone {
                found = *collider;
            }
        });
        found
    }

    /// Gives each pair of the two bodies' colliders that may have a contact in this tick. With a `gap`, it may leave
    /// out those whose boxes end further apart than that.
    #[inline]
    pub fn for_each_meeting<'a>(
        &'a self,
        [a, b]: [u32; 2],
        gap: Option<f32>,
        mut each: impl FnMut(&Collider<'a, D>, &Collider<'a, D>),
    ) {
        if (self.head(a).flags | self.head(b).flags).has(Flags::ZONED) && self.may_zones_meet(a, b) {
            self.for_each_zoned_meeting([a, b], gap, &mut each);
        } else if self.layers(a).meets(self.layers(b)) {
            each(&self.own_collider(a), &self.own_collider(b));
        }
    }

    /// False if, by their layers, only the bodies' own shapes can meet.
    #[inline]
    fn may_zones_meet(&self, a: u32, b: u32) -> bool {
        let [zones_a, zones_b] = [a, b].map(|slot| self.zone_layers(slot));
        zones_a.meets(zones_b.union(self.layers(b))) || zones_b.meets(self.layers(a))
    }

    #[inline(never)]
    fn for_each_zoned_meeting<'a>(
        &'a self,
        [a, b]: [u32; 2],
        gap: Option<f32>,
        each: &mut dyn FnMut(&Collider<'a, D>, &Collider<'a, D>),
    ) {
        // Seen from `a`, so that distance from the origin rounds nothing.
        let (origin, mut known) = (self.head(a).position(), [None; 32]);
        let bounds = |Placed { shape, pose, .. }: &Placed<'_, D>| {
            loose_extent::<D>(shape, pose).moved(D::position(pose) - origin)
        };
        let (around_b, layers_b) = (self.extent(b).moved(self.head(b).position() - origin), self.all_layers(b));
        self.for_each_collider(a, |first| {
            if !first.layers.meets(layers_b) || !self.counts(first) {
                return;
            }
            let (near, mut place) = (gap.map(|gap| bounds(&first.placed).grown(gap.max(0.0) * (1.0 + ROUNDING))), 0);
            if near.is_none_or(|near| near.touches(&around_b)) {
                self.for_each_collider(b, |second| {
                    let mut bounds = || match known.get_mut(place) {
                        Some(known) => *known.get_or_insert_with(|| bounds(&second.placed)),
                        None => bounds(&second.placed),
                    };
                    if first.layers.meets(second.layers)
                        && near.is_none_or(|near| near.touches(&bounds()))
                        && self.counts(second)
                    {
                        each(first, second);
                    }
                    place += 1;
                });
            }
        });
    }

    #[inline(never)]
    fn for_each_zone<'a>(&'a self, slot: u32, with_carried: bool, each: &mut dyn FnMut(&Collider<'a, D>)) {
        let own = self.own_collider(slot);
        own.regions().for_each(|region| each(&region));
        let (is_mirrored, is_posed) = (self.has(slot, Flags::MIRRORED), !self.zone_poses(slot).is_empty());
        for (zone, place) in self.zones(slot).placed().iter().zip(0..).take_while(|_| with_carried) {
            each(&own.carrying(zone, is_mirrored, is_posed.then(|| (place, self.bone(slot, place)))));
        }
    }

    /// A direction that the game gave in the body's frame, mirrored if the body is.
    pub fn as_facing(&self, slot: u32, mut direction: D::Vector) -> D::Vector {
        if self.has(slot, Flags::MIRRORED) {
            direction[0] = -direction[0];
        }
        direction
    }

    /// Whether the collider takes part in this tick's contacts.
    #[inline]
    fn counts(&self, collider: &Collider<'_, D>) -> bool {
        collider
            .heading
            .is_none_or(|way| D::rotate(&self.pose(collider.slot), way).dot(self.motion(collider.slot)) > 0.0)
    }

    /// The layers of its zones and regions together.
    #[inline]
    fn zone_layers(&self, slot: u32) -> Layers {
        if !self.has(slot, Flags::ZONED) {
            return Layers::new(0, 0);
        }
        let own = self.layers(slot);
        let regions =
            D::regions(self.form(slot).shape).iter().map(|it| it.layers.map_or(own, |[a, b]| Layers::new(a, b)));
        regions.fold(self.zones(slot).layers(own), Layers::union)
    }

    #[inline]
    pub fn all_layers(&self, slot: u32) -> Layers {
        self.layers(slot).union(self.zone_layers(slot))
    }

    /// What the grid may pair the body with; `None` if it takes no part.
    #[inline]
    pub fn role(&self, slot: u32) -> Option<Role> {
        let flags = self.head(slot).flags;
        flags.is_active().then(|| Role { layers: self.all_layers(slot), fixed: flags.has(Flags::FIXED) })
    }

    /// The box around its shape, relative to its position. A block's needs no look at the shape.
    #[inline(always)]
    pub fn own_extent(&self, slot: u32) -> Aabb<D::Vector> {
        let head = self.head(slot);
        match head.flags.has(Flags::GENERAL) {
            false => head.extent(),
            true => D::extent(&self.shapes[slot as usize].0, &head.pose).grown(-head.size[0] * ROUNDING),
        }
    }

    /// A box around all its colliders and its margin, relative to its position.
    #[inline]
    pub fn extent(&self, slot: u32) -> Aabb<D::Vector> {
        let extent = self.own_extent(slot);
        if !self.has(slot, Flags::ZONED | Flags::MARGIN) {
            return extent;
        }
        let head = self.head(slot);
        let with_zones = self.zone_span(slot).map_or(extent, |Span { bounds, reach }| {
            let centre = D::rotate(&head.pose, self.as_facing(slot, bounds.centre()));
            let turned = D::extent(&D::block(bounds.size() * 0.5), &head.pose).moved(centre);
            let (limit, rounding) = (D::Vector::splat(reach), reach * ROUNDING + self.bone_rounding(slot));
            extent.union(&Aabb { min: turned.min.max(-limit), max: turned.max.min(limit) }.grown(rounding))
        });
        with_zones.grown(self.margin_reach(slot))
    }

    /// A posed zone's position in the world is rounded once more.
    #[inline]
    fn bone_rounding(&self, slot: u32) -> f32 {
        if self.zone_poses(slot).is_empty() {
            0.0
        } else {
            f32::EPSILON * self.head(slot).position().abs().max_element()
        }
    }

    #[inline]
    pub fn zone_reach(&self, slot: u32) -> f32 {
        self.zone_span(slot).map_or(0.0, |span| span.reach)
    }

    #[inline]
    pub fn bounds(&self, slot: u32) -> Aabb<D::Vector> {
        self.extent(slot).moved(D::position(&self.pose(slot)))
    }

    /// How far the margin reaches outwards, with room for rounding.
    pub fn margin_reach(&self, slot: u32) -> f32 {
        self.margin(slot).max(0.0) * (1.0 + ROUNDING)
    }

    /// How far from its position a turn moves anything: 0 for a lone ball.
    #[inline]
    pub fn lever(&self, slot: u32) -> f32 {
        let shape = self.form(slot).shape;
        self.zone_reach(slot).max(if D::as_ball(shape).is_some() { 0.0 } else { D::reach(shape) })
    }
}
