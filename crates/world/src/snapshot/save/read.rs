//! From the saved form to a snapshot, trusting nothing.

use super::Saveable;
use super::format::{self, Given, GivenZone, NOTES, Note, Party, Placed, STEPS, Saved, Slot, Step, TRAITS, Way};
use crate::bodies::{Bodies, Flags, Footing, Hold};
use crate::body::ZoneKey;
use crate::contacts::{Contact, HitRecord, Identity, Marks};
use crate::space::{check_number, check_vector};
use crate::{Body, BodyId, MAX_BODIES, Snapshot, World, Zone, Zones};
use alloc::vec::Vec;
use raak_broad::Layers;
use raak_narrow::internal::{RawManifold, RawPoint, Table, Vector, error};
use raak_narrow::{Error, ErrorKind};

macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err(inconsistent(format_args!($($message)+)));
        }
    };
}

fn inconsistent(cause: core::fmt::Arguments<'_>) -> Error {
    error(ErrorKind::InvalidValue, format_args!("the snapshot is inconsistent: {cause}"))
}

fn look_up<T: Clone>(table: &[T], place: u32, name: &str) -> Result<T, Error> {
    table.get(place as usize).cloned().ok_or_else(|| inconsistent(format_args!("there is no {name} {place}")))
}

pub(super) fn snapshot<D: Saveable>(mut saved: Saved<D>) -> Result<Snapshot<D>, Error> {
    if saved.format.version == 1 {
        upgrade(&mut saved);
    }
    let count = saved.slots.len();
    ensure!(count <= MAX_BODIES, "it has {count} slots, and the limit is {MAX_BODIES}");
    ensure!(saved.tick < 1 << 63, "tick {} is out of range", saved.tick);
    ensure!(saved.origin.iter().all(|x| x.is_finite()), "its origin is {:?}", saved.origin);
    let contact_budget = saved.contact_budget.map(|budget| usize::try_from(budget).unwrap_or(usize::MAX));
    let mut world = World { tick: saved.tick, contact_budget, origin: saved.origin, ..World::new() };
    world.bodies.admit(count);
    world.last_hits.admit(count);

    let shapes = Table::<D>::load(&saved.shapes, &saved.links)?;
    let shape = |&place: &u32| look_up(&shapes, place, "shape");
    let zone_sets = saved.zone_sets.iter().map(|set| zones(set, shape)).collect::<Result<Vec<_>, _>>()?;
    for (saved_slot, slot) in saved.slots.iter().zip(0..) {
        if let Some(placed) = &saved_slot.body {
            let zones = placed.given.zones.map(|place| look_up(&zone_sets, place, "zone set")).transpose()?;
            let body = body(&placed.given, shape(&placed.given.shape)?, zones.unwrap_or_default())?;
            world.bodies.fill(BodyId { slot, generation: saved_slot.generation }, body);
            world.bodies.forget_mark(slot);
            history(&mut world, slot, placed)?;
        }
        status(&mut world, slot, saved_slot)?;
    }
    saved.ways.iter().try_for_each(|saved| way(&mut world.bodies, saved))?;
    saved.characters.iter().try_for_each(|saved| character(&mut world, saved))?;
    saved.skeletons.iter().try_for_each(|(slot, poses)| skeleton(&mut world.bodies, *slot, poses))?;
    references(&mut world.bodies, &saved)?;
    events(&mut world, &saved)?;
    Ok(world.snapshot())
}

/// Version 1 knew no moves but placements, and did not note which body wanted an event.
fn upgrade<D: Saveable>(saved: &mut Saved<D>) {
    let body = |slot: u32| saved.slots.get(slot as usize)?.body.as_ref();
    let moved = (0..saved.slots.len() as u32).filter(|&slot| body(slot).is_some_and(|body| body.previous.is_some()));
    saved.ways = moved.map(|slot| Way { slot, steps: alloc::vec![Step::Placed], runs: Vec::new() }).collect();
    for contact in saved.contacts.iter_mut().filter(|contact| contact.notes.contains(&Note::New)) {
        for (own, other, note) in [(0, 1, Note::ADeaf), (1, 0, Note::BDeaf)] {
            let wanted = body(contact.parties[own].id.slot).map_or(u32::MAX, |body| body.given.events_for);
            if wanted & contact.parties[other].member_of == 0 || contact.notes.contains(&Note::Silent) {
                contact.notes.push(note);
            }
        }
    }
}

fn way<D: Saveable>(bodies: &mut Bodies<D>, Way { slot, steps, runs }: &Way<D>) -> Result<(), Error> {
    let is_possible = (*slot as usize) < bodies.heads().len() && bodies.has(*slot, Flags::ALIVE);
    ensure!(is_possible, "slot {slot} has a way, but no body");
    STEPS.iter().filter(|(step, _)| steps.contains(step)).for_each(|(_, flag)| bodies.set_flags(*slot, *flag, true));
    runs.as_flattened().iter().try_for_each(|&end| check_vector("a run", D::Vector::from(end)))?;
    if !runs.is_empty() {
        bodies.extra_mut(*slot).runs = runs.iter().map(|run| run.map(Into::into)).collect();
        bodies.set_flags(*slot, Flags::RUNS | Flags::PLACED, true);
    }
    Ok(())
}

pub(super) fn body<D: Saveable, S, Z>(
    given: &Given<D, S, Z>,
    shape: D::Shape,
    zones: Zones<D>,
) -> Result<Body<D>, Error> {
    let flags = TRAITS
        .iter()
        .filter(|(name, _)| given.traits.contains(name))
        .fold(Flags::empty(), |all, (_, flag)| all | *flag);
    let Given { pose, layers: [member_of, collides_with], user_data, margin, events_for, one_way, .. } = *given;
    let (layers, one_way) = (Layers::new(member_of, collides_with), one_way.map(Into::into));
    let (mut group, mut stopped_by) = (0, 0);
    for &name in &given.traits {
        match name {
            format::Trait::Group(number) => group = number,
            format::Trait::StoppedBy(layers) => stopped_by = layers,
            _ => {}
        }
    }
    let body = Body { shape, pose, layers, user_data, flags, margin, events_for, group, stopped_by, one_way, zones };
    body.check().map(|()| body)
}

pub(super) fn zones<D: Saveable, S>(
    set: &[GivenZone<D, S>],
    shape: impl Fn(&S) -> Result<D::Shape, Error>,
) -> Result<Zones<D>, Error> {
    let zone = |zone: &GivenZone<D, S>| {
        let layers = zone.layers.map(|[member_of, collides_with]| Layers::new(member_of, collides_with));
        let (heading, hits_once) = (zone.only_moving.map(Into::into), zone.hit_once);
        Ok(Zone { tag: zone.tag, shape: shape(&zone.shape)?, pose: zone.pose, layers, heading, hits_once })
    };
    Zones::new(set.iter().map(zone).collect::<Result<Vec<_>, Error>>()?)
}

fn skeleton<D: Saveable>(bodies: &mut Bodies<D>, slot: u32, poses: &[D::Pose]) -> Result<(), Error> {
    let zones = bodies.zones(slot).placed();
    ensure!(!zones.is_empty() && zones.len() == poses.len(), "slot {slot} has not {} zones to pose", poses.len());
    zones.iter().zip(poses).try_for_each(|(zone, pose)| zone.check_pose(pose))?;
    bodies.pose_zones(slot, poses);
    Ok(())
}

fn character<D: Saveable>(world: &mut World<D>, saved: &format::Character) -> Result<(), Error> {
    let &format::Character { slot, tick, is_dropping, yields_before, ref times } = saved;
    let is_alive = (slot as usize) < world.bodies.heads().len() && world.bodies.has(slot, Flags::ALIVE);
    let is_possible = is_alive && world.bodies.holds(slot).len() == times.len() && tick <= world.tick;
    ensure!(is_possible, "slot {slot} cannot have been moved as it says");
    let extra = world.bodies.extra_mut(slot);
    extra.yields_before = yields_before;
    extra.footing = extra.footing.map(|footing| Footing { tick, is_dropping, ..footing });
    extra.holds.iter_mut().zip(times).try_for_each(|(hold, &saved)| time(saved).map(|time| hold.time = time))
}

/// What a body has done and met.
fn history<D: Saveable>(world: &mut World<D>, slot: u32, placed: &Placed<D>) -> Result<(), Error> {
    let bodies = &mut world.bodies;
    if let Some(previous) = placed.previous {
        D::check_pose(&previous)?;
        bodies.set_previous(slot, previous);
    }
    for bend in placed.bends.iter().map(|&bend| D::Vector::from(bend)) {
        check_vector("a bend", bend)?;
        bodies.extra_mut(slot).bends.push(bend);
        bodies.set_flags(slot, Flags::BENT, true);
    }
    ensure!(is_ascending(&placed.exempt) && is_ascending(&placed.struck), "a list of body {slot} is out of order");
    if !placed.exempt.is_empty() || !placed.struck.is_empty() {
        let extra = bodies.extra_mut(slot);
        (extra.exempt, extra.struck) = (placed.exempt.clone(), placed.struck.clone());
        bodies.derive_exempts(slot);
    }
    for hold in &placed.holds {
        check_number("a mover's reach", hold.reach)?;
        let touch = hold.touch.as_ref().map(manifold).transpose()?;
        let hold = Hold { other: hold.other, zones: zone_keys(hold.zones), range: hold.reach, touch, time: 1.0 };
        bodies.extra_mut(slot).holds.push(hold);
        bodies.set_flags(slot, Flags::HOLDS, true);
    }
    if let Some((floor, floor_pose)) = placed.footing {
        D::check_pose(&floor_pose)?;
        bodies.extra_mut(slot).footing = Some(Footing { floor, floor_pose, tick: world.tick, is_dropping: false });
    }
    if let Some(hit) = &placed.last_hit {
        ensure!((1..=world.tick).contains(&hit.tick), "body {slot} has a last hit from tick {}", hit.tick);
        let (zones, time) = (zone_keys(hit.zones), time(hit.time)?);
        let (point, normal) = (finite::<D>(hit.point)?, normal::<D>(hit.normal)?);
        world.last_hits.set(slot, HitRecord { tick: hit.tick, time, other: hit.other, zones, point, normal });
    }
    Ok(())
}

/// Sets what the last step saw. The next one takes every slot afresh.
fn status<D: Saveable>(world: &mut World<D>, slot: u32, saved: &Slot<D>) -> Result<(), Error> {
    ensure!(saved.generation > 0, "slot {slot} has generation 0");
    let bodies = &mut world.bodies;
    bodies.edit(slot);
    if let Some(seen) = &saved.seen {
        let is_possible = seen.id.slot == slot && (1..=saved.generation).contains(&seen.id.generation);
        ensure!(is_possible, "slot {slot} cannot have held {:?}", seen.id);
        world.ledger.set_identity(slot, identity(seen));
        bodies.set_flags(slot, Flags::REPLACED, bodies.find(seen.id).is_none());
    }
    Ok(())
}

/// Checks the references between slots.
fn references<D: Saveable>(bodies: &mut Bodies<D>, Saved { slots, free, .. }: &Saved<D>) -> Result<(), Error> {
    let mut sorted = free.clone();
    sorted.sort_unstable();
    let is_free = |&slot: &u32| slots[slot as usize].body.is_none() && slots[slot as usize].generation < u32::MAX;
    ensure!((0..slots.len() as u32).filter(is_free).eq(sorted), "the free list is not the list of vacant slots");
    bodies.set_vacancies(
        slots.len(),
        free.iter().map(|&slot| BodyId { slot, generation: slots[slot as usize].generation }),
    );
    for slot in 0..slots.len() as u32 {
        let Some(extra) = bodies.extra(slot) else { continue };
        for &other in &extra.exempt {
            let is_mutual = other != slot && (other as usize) < slots.len() && bodies.exempts(other, slot);
            ensure!(is_mutual, "body {slot} is exempt from {other}, but not the other way round");
        }
        if let Some(floor) = extra.footing.and_then(|footing| bodies.find(footing.floor)) {
            bodies.set_flags(floor, Flags::RIDDEN, true);
        }
    }
    Ok(())
}

fn events<D: Saveable>(world: &mut World<D>, saved: &Saved<D>) -> Result<(), Error> {
    let all = |list: &[format::Contact<D>]| list.iter().map(contact).collect::<Result<Vec<_>, _>>();
    let (contacts, ended, strikes) = (all(&saved.contacts)?, all(&saved.ended)?, all(&saved.strikes)?);
    for list in [&contacts, &ended] {
        let mut last = None;
        for contact in list {
            let ([a, b], key) = (contact.slots, contact.key());
            ensure!(a < b && (b as usize) < saved.slots.len(), "a contact joins slots {a} and {b}");
            ensure!(last.replace(key) < Some(key), "the contact of slots {a} and {b} is out of order");
        }
    }
    let is_seen = |contact: &Contact<D>| [contact.a(), contact.b()].into_iter().all(|id| world.ledger.sheet().saw(id));
    ensure!(contacts.iter().all(is_seen), "a contact names a body that no step saw");
    ensure!(world.ledger.load([&contacts, &ended, &strikes]), "a strike is not among the contacts");
    Ok(())
}

fn contact<D: Saveable>(saved: &format::Contact<D>) -> Result<Contact<D>, Error> {
    let mut marks = Marks::ZONED.when(saved.zones != [None; 2]);
    NOTES.iter().filter(|(note, _)| saved.notes.contains(note)).for_each(|(_, mark)| marks |= *mark);
    if let Some((axis, is_positive)) = saved.side {
        ensure!(usize::from(axis) < D::Vector::AXES, "a contact's side is on axis {axis}");
        marks |= Marks::of_side(axis.into(), is_positive);
    }
    Ok(Contact {
        slots: saved.parties.each_ref().map(|party| party.id.slot),
        identities: saved.parties.each_ref().map(identity),
        zones: zone_keys(saved.zones),
        manifold: manifold(&saved.manifold)?,
        time: time(saved.time)?,
        marks,
    })
}

fn manifold<D: Saveable>(saved: &format::Manifold<D>) -> Result<RawManifold<D>, Error> {
    let (mut points, count) = (D::Points::default(), saved.points.len());
    ensure!((1..=points.as_ref().len()).contains(&count), "a contact has {count} points");
    for (point, &(position, depth)) in points.as_mut().iter_mut().zip(&saved.points) {
        ensure!(depth.is_finite(), "a contact's depth is {depth}");
        *point = RawPoint { position: finite::<D>(position)?, depth };
    }
    Ok(RawManifold { normal: normal::<D>(saved.normal)?, points, count: count as u32, parts: saved.parts })
}

fn identity(party: &Party) -> Identity {
    Identity { user_data: party.user_data, generation: party.id.generation, member_of: party.member_of }
}

fn zone_keys(tags: [Option<u32>; 2]) -> [ZoneKey; 2] {
    tags.map(|tag| tag.map_or(ZoneKey::NONE, ZoneKey::of))
}

fn is_ascending<T: Ord>(items: &[T]) -> bool {
    items.is_sorted_by(|a, b| a < b)
}

fn time(time: f32) -> Result<f32, Error> {
    ensure!((0.0..=1.0).contains(&time), "a contact's time is {time}");
    Ok(time)
}

fn finite<D: Saveable>(point: D::Array) -> Result<D::Vector, Error> {
    ensure!(D::Vector::from(point).is_finite(), "a contact's point is {point:?}");
    Ok(point.into())
}

fn normal<D: Saveable>(normal: D::Array) -> Result<D::Vector, Error> {
    let is_unit = (D::Vector::from(normal).length() - 1.0).abs() < 1e-3;
    ensure!(is_unit, "a contact's normal is {normal:?}");
    Ok(normal.into())
}
