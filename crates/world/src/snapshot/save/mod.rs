//! Saving and loading with serde.

mod format;
mod read;
mod saveable;
mod write;

use super::Snapshot;
use crate::Body;
use alloc::vec::Vec;
use format::{Given, GivenZone, Saved};
use raak_narrow::Dimension;
use saveable::Saveable;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

impl<D: Saveable> Serialize for Snapshot<D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write::snapshot(self).serialize(serializer)
    }
}

impl<'de, D: Saveable> Deserialize<'de> for Snapshot<D> {
    fn deserialize<T: Deserializer<'de>>(deserializer: T) -> Result<Self, T::Error> {
        read::snapshot(Saved::of_any_version(deserializer)?).map_err(T::Error::custom)
    }
}

/// On its own, a body holds its shapes, where a snapshot's bodies refer to a table.
type Alone<D> = Given<D, <D as Dimension>::Shape, Vec<GivenZone<D, <D as Dimension>::Shape>>>;

impl<D: Saveable> Serialize for Body<D> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let alone: Alone<D> = write::given(self, self.shape.clone(), write::zones(&self.zones, Clone::clone));
        alone.serialize(serializer)
    }
}

impl<'de, D: Saveable> Deserialize<'de> for Body<D> {
    fn deserialize<T: Deserializer<'de>>(deserializer: T) -> Result<Self, T::Error> {
        let alone = Alone::<D>::deserialize(deserializer)?;
        read::zones(&alone.zones, |shape| Ok(shape.clone()))
            .and_then(|zones| read::body(&alone, alone.shape.clone(), zones))
            .map_err(T::Error::custom)
    }
}
