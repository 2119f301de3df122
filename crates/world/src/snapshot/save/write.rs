//! From a snapshot to its saved form.

use super::Saveable;
use super::format::{self, Given, GivenZone, Header, NOTES, Party, Placed, STEPS, Saved, Slot, TRAITS, VERSION, Way};
use crate::bodies::{Bodies, Flags};
use crate::body::ZoneKey;
use crate::contacts::{Contact, Identity};
use crate::{Body, BodyId, Snapshot, World, Zones};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::marker::PhantomData;
use raak_narrow::internal::{RawManifold, Table};

/// The shapes and zone sets met so far.
struct Tables<D: Saveable> {
    shapes: Table<D>,
    zone_sets: Vec<Vec<GivenZone<D, u32>>>,
    /// By the address of the set, which only tells whether it has been met.
    zone_places: BTreeMap<usize, u32>,
}

impl<D: Saveable> Tables<D> {
    fn zone_set(&mut self, set: &Zones<D>) -> Option<u32> {
        let address = core::ptr::from_ref(set.placed().first()?).addr();
        if !self.zone_places.contains_key(&address) {
            let saved = zones(set, |shape| self.shapes.place(shape));
            self.zone_places.insert(address, self.zone_sets.len() as u32);
            self.zone_sets.push(saved);
        }
        self.zone_places.get(&address).copied()
    }
}

pub(super) fn snapshot<D: Saveable>(snapshot: &Snapshot<D>) -> Saved<D> {
    let mut world = World::new();
    world.restore(snapshot);
    let (bodies, sheet) = (&world.bodies, world.ledger.sheet());
    let (shapes, zone_sets, zone_places) = Default::default();
    let mut tables = Tables { shapes, zone_sets, zone_places };
    let slots = (bodies.generations().into_iter().zip(0..))
        .map(|(generation, slot)| Slot {
            generation,
            body: world.contains(BodyId { slot, generation }).then(|| placed(&world, slot, &mut tables).into()),
            seen: Some(sheet.identity(slot)).filter(|seen| seen.generation > 0).map(|seen| party(slot, &seen)),
            changed: true,
        })
        .collect();
    let [contacts, ended, strikes] =
        [world.contacts(), world.ended(), world.strikes()].map(|all| all.map(|found| contact(&found)).collect());
    Saved {
        format: Header { version: VERSION, dimension: PhantomData },
        tick: snapshot.tick,
        contact_budget: snapshot.contact_budget.map(|budget| budget as u64),
        shapes: tables.shapes.whole,
        zone_sets: tables.zone_sets,
        slots,
        free: bodies.vacancies().map(|id| id.slot).collect(),
        contacts,
        ended,
        strikes,
        ways: bodies.slots().filter_map(|slot| way(bodies, slot)).collect(),
        links: tables.shapes.links,
        characters: bodies.slots().filter_map(|slot| character(bodies, slot)).collect(),
        skeletons: bodies
            .slots()
            .map(|slot| (slot, bodies.zone_poses(slot).to_vec()))
            .filter(|it| !it.1.is_empty())
            .collect(),
        origin: snapshot.origin,
    }
}

fn way<D: Saveable>(bodies: &Bodies<D>, slot: u32) -> Option<Way<D>> {
    let steps: Vec<_> = STEPS.iter().filter(|(_, flag)| bodies.has(slot, *flag)).map(|(step, _)| *step).collect();
    let runs = bodies.runs(slot).iter().map(|run| run.map(Into::into)).collect();
    (!steps.is_empty()).then_some(Way { slot, steps, runs })
}

fn character<D: Saveable>(bodies: &Bodies<D>, slot: u32) -> Option<format::Character> {
    let extra = bodies
        .extra(slot)
        .filter(|extra| extra.yields_before > 0 || extra.footing.is_some() || !extra.holds.is_empty())?;
    let (tick, is_dropping) = extra.footing.map_or((0, false), |footing| (footing.tick, footing.is_dropping));
    let times = extra.holds.iter().map(|hold| hold.time).collect();
    Some(format::Character { slot, tick, is_dropping, yields_before: extra.yields_before, times })
}

fn placed<D: Saveable>(world: &World<D>, slot: u32, tables: &mut Tables<D>) -> Placed<D> {
    let (bodies, none) = (&world.bodies, Default::default());
    let (body, extra) = (bodies.unposed_body(slot), bodies.extra(slot).unwrap_or(&none));
    let holds = extra.holds.iter().map(|hold| format::Hold {
        other: hold.other,
        zones: hold.zones.map(ZoneKey::tag),
        reach: hold.range,
        touch: hold.touch.as_ref().map(manifold),
    });
    let last_hit = world.last_hits.get(slot).map(|hit| format::LastHit {
        other: hit.other,
        zones: hit.zones.map(ZoneKey::tag),
        tick: hit.tick,
        time: hit.time,
        point: hit.point.into(),
        normal: hit.normal.into(),
    });
    Placed {
        given: given(&body, tables.shapes.place(&body.shape), tables.zone_set(&body.zones)),
        previous: bodies.has(slot, Flags::MOVED).then(|| bodies.previous(slot)),
        bends: bodies.bends(slot).iter().map(|&bend| bend.into()).collect(),
        exempt: extra.exempt.clone(),
        struck: extra.struck.clone(),
        holds: holds.collect(),
        footing: extra.footing.map(|footing| (footing.floor, footing.floor_pose)),
        last_hit,
    }
}

pub(super) fn given<D: Saveable, S, Z>(body: &Body<D>, shape: S, zones: Z) -> Given<D, S, Z> {
    let switches = TRAITS.iter().filter(|(_, flag)| body.flags.has(*flag)).map(|(name, _)| *name);
    let group = (body.group != 0).then_some(format::Trait::Group(body.group));
    let stopped_by = (body.stopped_by != 0).then_some(format::Trait::StoppedBy(body.stopped_by));
    Given {
        shape,
        pose: body.pose,
        layers: body.layers.into(),
        user_data: body.user_data,
        traits: switches.chain(group).chain(stopped_by).collect(),
        margin: body.margin,
        events_for: body.events_for,
        one_way: body.one_way.map(Into::into),
        zones,
    }
}

pub(super) fn zones<D: Saveable, S>(set: &Zones<D>, mut shape: impl FnMut(&D::Shape) -> S) -> Vec<GivenZone<D, S>> {
    let zones = set.placed().iter().map(|zone| &zone.given).map(|zone| GivenZone {
        tag: zone.tag,
        shape: shape(&zone.shape),
        pose: zone.pose,
        layers: zone.layers.map(Into::into),
        only_moving: zone.heading.map(Into::into),
        hit_once: zone.hits_once,
    });
    zones.collect()
}

fn party(slot: u32, identity: &Identity) -> Party {
    Party {
        id: BodyId { slot, generation: identity.generation },
        user_data: identity.user_data,
        member_of: identity.member_of,
    }
}

fn manifold<D: Saveable>(manifold: &RawManifold<D>) -> format::Manifold<D> {
    let points = manifold.points.as_ref()[..manifold.count as usize].iter();
    format::Manifold {
        normal: manifold.normal.into(),
        points: points.map(|point| (point.position.into(), point.depth)).collect(),
        parts: manifold.parts,
    }
}

fn contact<D: Saveable>(contact: &Contact<D>) -> format::Contact<D> {
    format::Contact {
        parties: [0, 1].map(|i| party(contact.slots[i], &contact.identities[i])),
        zones: contact.zones.map(ZoneKey::tag),
        manifold: manifold(&contact.manifold),
        time: contact.time,
        notes: NOTES.iter().filter(|(_, mark)| contact.marks.has(*mark)).map(|(note, _)| *note).collect(),
        side: contact.marks.side().map(|(axis, is_positive)| (axis as u8, is_positive)),
    }
}
