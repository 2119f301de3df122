mod default;
mod words;

pub(crate) use default::Nature;
pub use default::Reason;
pub(crate) use words::{Flags, Label, Word};

use crate::error::{Quoted, Result, invalid};
use crate::{Properties, Value};
use raak::Layers;

/// How an [`Item`](crate::Item) collides.
///
/// The solid and one-way tiles of a layer become one seamless body for each choice of layers and user data. Each kind
/// of sensor tile is a body of its own, unless it shares its user data or its class with another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Role {
    pub(crate) kind: Kind,
    pub(crate) layers: Option<Layers>,
    pub(crate) user_data: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    None,
    Solid,
    OneWay,
    Sensor,
}

impl Role {
    /// Gets no body. The level still lists it.
    pub const NONE: Self = Self::new(Kind::None);
    /// Blocks from every side.
    pub const SOLID: Self = Self::new(Kind::Solid);
    /// Blocks a mover only from above, as the editor shows it. An object's top turns with it.
    pub const ONE_WAY: Self = Self::new(Kind::OneWay);
    /// Has contacts, but never blocks.
    pub const SENSOR: Self = Self::new(Kind::Sensor);

    /// Sets the collision layers of its body.
    #[must_use]
    pub const fn layers(self, layers: Layers) -> Self {
        Self { layers: Some(layers), ..self }
    }

    /// Sets the user data of its body, which every contact and hit gives back.
    #[must_use]
    pub const fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    const fn new(kind: Kind) -> Self {
        Self { kind, layers: None, user_data: 0 }
    }

    /// The role that the property `raak` asks for. LDtk capitalises names, so case and separators do not count.
    pub(crate) fn asked_by(properties: &Properties) -> Result<Option<Self>> {
        let Some(value) = ["raak", "Raak", "RAAK"].into_iter().find_map(|name| properties.get(name)) else {
            return Ok(None);
        };
        let fault = |shown| invalid(format_args!("the property raak is {shown}; use solid, one_way, sensor or none"));
        let Value::Text(text) = value else { return Err(fault("not text".into())) };
        let word: String = text.chars().take(32).filter(|c| !matches!(c, '_' | '-' | ' ')).collect();
        match &*word.to_ascii_lowercase() {
            "" => Ok(None),
            "none" => Ok(Some(Self::NONE)),
            "solid" => Ok(Some(Self::SOLID)),
            "oneway" => Ok(Some(Self::ONE_WAY)),
            "sensor" => Ok(Some(Self::SENSOR)),
            _ => Err(fault(Quoted(text).to_string())),
        }
    }
}
