//! The saved form. Every later release must open each version, so no name, type or order of fields may change. It holds
//! what the game gave and what it can observe, and nothing of the grid.
//!
//! Version 2 adds the fields from `ways` on, the traits from `Group` on, and the last two notes.

use super::Saveable;
use crate::BodyId;
use crate::bodies::Flags;
use crate::contacts::Marks;
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::marker::PhantomData;
use raak_narrow::internal::Vector;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(super) const VERSION: u32 = 2;

/// The version and the number of dimensions. It comes first, and is checked before the rest is read.
pub(super) struct Header<D> {
    pub version: u32,
    pub dimension: PhantomData<D>,
}

#[derive(Serialize, Deserialize)]
struct HeaderFields {
    version: u32,
    dimensions: u8,
}

impl<D: Saveable> Serialize for Header<D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        HeaderFields { version: self.version, dimensions: D::Vector::AXES as u8 }.serialize(serializer)
    }
}

impl<'de, D: Saveable> Deserialize<'de> for Header<D> {
    fn deserialize<T: Deserializer<'de>>(deserializer: T) -> Result<Self, T::Error> {
        let HeaderFields { version, dimensions } = HeaderFields::deserialize(deserializer)?;
        if !(1..=VERSION).contains(&version) {
            let age = if version > VERSION { "newer than" } else { "unknown to" };
            return Err(T::Error::custom(format_args!(
                "snapshot format version {version} is {age} this release of raak, which reads versions 1 to {VERSION}"
            )));
        }
        if usize::from(dimensions) != D::Vector::AXES {
            let wanted = D::Vector::AXES;
            return Err(T::Error::custom(format_args!(
                "the snapshot is of a {dimensions}D world, not a {wanted}D one"
            )));
        }
        Ok(Self { version, dimension: PhantomData })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "", rename = "Snapshot")]
pub(super) struct Saved<D: Saveable> {
    pub format: Header<D>,
    pub tick: u64,
    pub contact_budget: Option<u64>,
    /// Bodies and zones name their shapes by place in a table, so that a shared shape is saved once. These fill, in
    /// order, the places that `links` leaves.
    pub shapes: Vec<D::Shape>,
    pub zone_sets: Vec<Vec<GivenZone<D, u32>>>,
    pub slots: Vec<Slot<D>>,
    /// The vacant slots. The last is given out next.
    pub free: Vec<u32>,
    pub contacts: Vec<Contact<D>>,
    pub ended: Vec<Contact<D>>,
    pub strikes: Vec<Contact<D>>,
    /// From version 2, ascending by slot.
    #[serde(default)]
    pub ways: Vec<Way<D>>,
    /// From version 2: the shapes that are made from others, ascending by place in the table.
    #[serde(default)]
    pub links: Vec<(u32, D::Link)>,
    /// From version 2, ascending by slot.
    #[serde(default)]
    pub characters: Vec<Character>,
    /// From version 2: the slots that have posed their zones, ascending, with a pose for each zone.
    #[serde(default)]
    pub skeletons: Vec<(u32, Vec<D::Pose>)>,
    /// From version 2: the sum of the shifts of the origin.
    #[serde(default)]
    pub origin: [f64; 3],
}

impl<D: Saveable> Saved<D> {
    /// Reads any version. A format with no field names cannot tell by itself where an older one ends.
    pub fn of_any_version<'de, T: Deserializer<'de>>(deserializer: T) -> Result<Self, T::Error> {
        const FIELDS: &[&str] = &[
            "format",
            "tick",
            "contact_budget",
            "shapes",
            "zone_sets",
            "slots",
            "free",
            "contacts",
            "ended",
            "strikes",
            "ways",
            "links",
            "characters",
            "skeletons",
            "origin",
        ];
        deserializer.deserialize_struct("Snapshot", FIELDS, AnyVersion(PhantomData))
    }
}

struct AnyVersion<D>(PhantomData<D>);

impl<'de, D: Saveable> Visitor<'de> for AnyVersion<D> {
    type Value = Saved<D>;

    fn expecting(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("a snapshot")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Saved<D>, A::Error> {
        Saved::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Saved<D>, A::Error> {
        fn next<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(fields: &mut A) -> Result<T, A::Error> {
            fields.next_element()?.ok_or_else(|| A::Error::custom("the snapshot ends too soon"))
        }
        let format: Header<D> = next(&mut fields)?;
        Ok(Saved {
            tick: next(&mut fields)?,
            contact_budget: next(&mut fields)?,
            shapes: next(&mut fields)?,
            zone_sets: next(&mut fields)?,
            slots: next(&mut fields)?,
            free: next(&mut fields)?,
            contacts: next(&mut fields)?,
            ended: next(&mut fields)?,
            strikes: next(&mut fields)?,
            ways: if format.version >= 2 { next(&mut fields)? } else { Vec::new() },
            links: if format.version >= 2 { next(&mut fields)? } else { Vec::new() },
            characters: if format.version >= 2 { next(&mut fields)? } else { Vec::new() },
            skeletons: if format.version >= 2 { next(&mut fields)? } else { Vec::new() },
            origin: if format.version >= 2 { next(&mut fields)? } else { [0.0; 3] },
            format,
        })
    }
}

/// What the mover keeps of a body, beyond the holds and the footing of version 1.
#[derive(Serialize, Deserialize)]
pub(super) struct Character {
    pub slot: u32,
    /// Of the move that gave it its footing.
    pub tick: u64,
    pub is_dropping: bool,
    pub yields_before: u64,
    /// One for each hold.
    pub times: Vec<f32>,
}

/// How a body has been moved since the last step.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Way<D: Saveable> {
    pub slot: u32,
    pub steps: Vec<Step>,
    /// From where to where it was translated between placements.
    pub runs: Vec<[D::Array; 2]>,
}

/// Later versions may add to the end.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Step {
    Placed,
    Fast,
    Jumped,
    Parked,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Slot<D: Saveable> {
    pub generation: u32,
    /// Boxed, so that a few bytes of vacant slots cannot ask for much memory.
    pub body: Option<Box<Placed<D>>>,
    /// The body that took part in the last step.
    pub seen: Option<Party>,
    /// Written as true and never read: the step after loading tests every pair again.
    pub changed: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(bound(serialize = "S: Serialize, Z: Serialize", deserialize = "S: Deserialize<'de>, Z: Deserialize<'de>"))]
#[serde(rename = "Body")]
pub(super) struct Given<D: Saveable, S, Z> {
    pub shape: S,
    pub pose: D::Pose,
    pub layers: [u32; 2],
    pub user_data: u64,
    pub traits: Vec<Trait>,
    pub margin: f32,
    pub events_for: u32,
    pub one_way: Option<D::Array>,
    pub zones: Z,
}

/// Later versions may add to the end.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Trait {
    Fixed,
    Sensor,
    Swept,
    FirstSolid,
    Disabled,
    Mirrored,
    HitOnce,
    /// From version 2.
    Group(u32),
    /// From version 2: the layers that stop a body with `FirstSolid`.
    StoppedBy(u32),
}

#[derive(Serialize, Deserialize)]
#[serde(bound(serialize = "S: Serialize", deserialize = "S: Deserialize<'de>"))]
pub(super) struct GivenZone<D: Saveable, S> {
    pub tag: u32,
    pub shape: S,
    pub pose: D::Pose,
    pub layers: Option<[u32; 2]>,
    pub only_moving: Option<D::Array>,
    pub hit_once: bool,
}

/// A body in a world.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Placed<D: Saveable> {
    pub given: Given<D, u32, Option<u32>>,
    /// Where it was at the last step, if it has moved since.
    pub previous: Option<D::Pose>,
    pub bends: Vec<D::Array>,
    pub exempt: Vec<u32>,
    pub struck: Vec<BodyId>,
    pub holds: Vec<Hold<D>>,
    /// The mover's floor, and the pose that had when it last carried the body.
    pub footing: Option<(BodyId, D::Pose)>,
    pub last_hit: Option<LastHit<D>>,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Hold<D: Saveable> {
    pub other: BodyId,
    pub zones: [Option<u32>; 2],
    pub reach: f32,
    pub touch: Option<Manifold<D>>,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct LastHit<D: Saveable> {
    pub other: BodyId,
    pub zones: [Option<u32>; 2],
    pub tick: u64,
    pub time: f32,
    pub point: D::Array,
    pub normal: D::Array,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Party {
    pub id: BodyId,
    pub user_data: u64,
    pub member_of: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Manifold<D: Saveable> {
    pub normal: D::Array,
    /// Each point's position and depth.
    pub points: Vec<(D::Array, f32)>,
    pub parts: [u32; 2],
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(super) struct Contact<D: Saveable> {
    pub parties: [Party; 2],
    pub zones: [Option<u32>; 2],
    pub manifold: Manifold<D>,
    pub time: f32,
    pub notes: Vec<Note>,
    /// The side that the motion chose: its axis, and whether it faces the positive way.
    pub side: Option<(u8, bool)>,
}

/// Later versions may add to the end.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Note {
    New,
    Silent,
    NotSolid,
    Passing,
    Held,
    AStrikes,
    BStrikes,
    ADeaf,
    BDeaf,
}

pub(super) const TRAITS: [(Trait, Flags); 7] = [
    (Trait::Fixed, Flags::FIXED),
    (Trait::Sensor, Flags::SENSOR),
    (Trait::Swept, Flags::SWEPT),
    (Trait::FirstSolid, Flags::FIRST_SOLID),
    (Trait::Disabled, Flags::DISABLED),
    (Trait::Mirrored, Flags::MIRRORED),
    (Trait::HitOnce, Flags::HIT_ONCE),
];

pub(super) const STEPS: [(Step, Flags); 4] = [
    (Step::Placed, Flags::PLACED),
    (Step::Fast, Flags::FAST),
    (Step::Jumped, Flags::JUMPED),
    (Step::Parked, Flags::PARKED),
];

pub(super) const NOTES: [(Note, Marks); 9] = [
    (Note::New, Marks::NEW),
    (Note::Silent, Marks::SILENT),
    (Note::NotSolid, Marks::NOT_SOLID),
    (Note::Passing, Marks::PASSING),
    (Note::Held, Marks::HELD),
    (Note::AStrikes, Marks::A_STRIKES),
    (Note::BStrikes, Marks::B_STRIKES),
    (Note::ADeaf, Marks::A_DEAF),
    (Note::BDeaf, Marks::B_DEAF),
];
