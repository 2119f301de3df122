//! A body as the tests see it: its own shape, its shape's regions and its zones.

use super::{Bodies, Flags};
use crate::Space;
use crate::body::ZoneKey;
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
}

impl<D: Space> Collider<'_, D> {
    pub fn is_solid(&self) -> bool {
        !self.is_sensor && !self.is_carried
    }
}

impl<D: Space> Bodies<D> {
    /// The body's shape without its regions.
    #[inline(always)]
    pub fn own_collider(&self, slot: u32) -> Collider<'_, D> {
        let flags = self.head(slot).flags;
        let select = if flags.has(Flags::ZONED) { Select::Plain } else { Select::All };
        Collider {
            slot,
            zone: ZoneKey::NONE,
            placed: Placed { select, ..self.form(slot) },
            layers: self.layers(slot),
            is_sensor: flags.has(Flags::SENSOR),
            is_carried: false,
            answers_to_layers: true,
            hits_once: flags.has(Flags::HIT_ONCE),
            heading: None,
        }
    }

    #[inline(always)]
    pub fn for_each_collider<'a>(&'a self, slot: u32, mut each: impl FnMut(&Collider<'a, D>)) {
        each(&self.own_collider(slot));
        if self.has(slot, Flags::ZONED) {
            self.for_each_zone(slot, &mut each);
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
    fn for_each_zone<'a>(&'a self, slot: u32, each: &mut dyn FnMut(&Collider<'a, D>)) {
        let own = self.own_collider(slot);
        for region in D::regions(own.placed.shape) {
            each(&Collider {
                zone: ZoneKey::of(region.tag),
                placed: Placed { select: Select::Region(region.tag), ..own.placed },
                layers: region
                    .layers
                    .map_or(own.layers, |[member_of, collides_with]| Layers::new(member_of, collides_with)),
                is_sensor: own.is_sensor || region.sensor,
                answers_to_layers: own.is_sensor || region.layers.is_some(),
                ..own
            });
        }
        let is_mirrored = self.has(own.slot, Flags::MIRRORED);
        for zone in self.zones(own.slot).placed() {
            each(&Collider {
                zone: ZoneKey::of(zone.given.tag),
                placed: Placed::whole(&zone.shapes[usize::from(is_mirrored)], own.placed.pose),
                layers: zone.given.layers.unwrap_or(own.layers),
                is_carried: true,
                answers_to_layers: zone.given.layers.is_some(),
                hits_once: own.hits_once || zone.given.hits_once,
                heading: zone.given.heading.map(|heading| self.as_facing(own.slot, heading)),
                ..own
            });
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
        collider.heading.is_none_or(|way| D::rotate(&collider.placed.pose, way).dot(self.motion(collider.slot)) > 0.0)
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
        let (head, zones) = (self.head(slot), self.zones(slot));
        let with_zones = zones.bounds().map_or(extent, |local| {
            let centre = D::rotate(&head.pose, self.as_facing(slot, local.centre()));
            let turned = D::extent(&D::block(local.size() * 0.5), &head.pose).moved(centre);
            let reach = D::Vector::splat(zones.reach());
            extent.union(
                &Aabb { min: turned.min.max(-reach), max: turned.max.min(reach) }.grown(zones.reach() * ROUNDING),
            )
        });
        with_zones.grown(self.margin_reach(slot))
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
        self.zones(slot).reach().max(if D::as_ball(shape).is_some() { 0.0 } else { D::reach(shape) })
    }
}
