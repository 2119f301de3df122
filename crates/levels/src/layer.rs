use crate::Properties;
use crate::role::Word;
use std::sync::Arc;

/// A Tiled map, or one level of an LDtk project.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Area {
    pub(crate) name: String,
    pub(crate) world: Arc<str>,
    pub(crate) depth: i32,
    pub(crate) corners: [[f32; 2]; 2],
    pub(crate) properties: Properties,
}

impl Area {
    /// LDtk's identifier for it, or a map's path as its Tiled world gives it; empty for a Tiled map on its own.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The identifier of its world, in an LDtk project that has several; otherwise empty.
    pub fn world(&self) -> &str {
        &self.world
    }

    /// LDtk's world depth, which tells stacked levels apart; 0 for a Tiled map.
    pub fn depth(&self) -> i32 {
        self.depth
    }

    /// Its corner with the least x and y, in world space. An infinite map's layers may reach past it.
    pub fn min(&self) -> [f32; 2] {
        self.corners[0]
    }

    /// Its corner with the greatest x and y, in world space.
    pub fn max(&self) -> [f32; 2] {
        self.corners[1]
    }

    /// The map's properties over its world's, or the level's fields.
    pub fn properties(&self) -> &Properties {
        &self.properties
    }
}

/// A layer of the editor, which has nothing to do with collision [`Layers`](raak::Layers).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layer {
    pub(crate) name: String,
    pub(crate) class: String,
    /// What its name and class say, or else those of its nearest group that say something.
    pub(crate) word: Option<Word>,
    pub(crate) is_visible: bool,
    pub(crate) properties: Properties,
    pub(crate) group: Option<Arc<Layer>>,
    pub(crate) area: Arc<Area>,
}

impl Layer {
    /// Its name, without those of its groups.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its class in Tiled; otherwise empty.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// Whether the editor shows it and its groups. Hidden layers load like any other.
    pub fn is_visible(&self) -> bool {
        self.is_visible
    }

    /// Its properties, over those of its groups.
    pub fn properties(&self) -> &Properties {
        &self.properties
    }

    /// The Tiled group that it is in.
    pub fn group(&self) -> Option<&Layer> {
        self.group.as_deref()
    }

    /// The map or level that it is part of.
    pub fn area(&self) -> &Area {
        &self.area
    }
}
