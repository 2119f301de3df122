use crate::role::Flags;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

/// Tiled's custom properties or LDtk's fields, by name. Cheap to clone.
///
/// Neither a value that an LDtk field leaves null nor a default that only a Tiled project file holds is here.
#[derive(Clone, Default)]
pub struct Properties(Option<Arc<Table>>);

/// Tables are chained, so that a template's properties are stored once however many objects have them.
struct Table {
    /// In order of name. A tree would take several times the memory for the usual one or two.
    own: Arc<[(String, Value)]>,
    inherited: Properties,
    /// Of both.
    flags: Flags,
}

/// The value of a property.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A flag.
    Bool(bool),
    /// An integer or a float.
    Number(f64),
    /// Text, or a colour, a path or an enum's variant as the file spells it.
    Text(String),
    /// The id of an object, for [`Level::object_by_id`](crate::Level::object_by_id).
    Object(String),
    /// An LDtk point: the middle of its cell, in world space.
    Point([f32; 2]),
    /// A list.
    List(Vec<Value>),
    /// The members of a Tiled class, or of an LDtk tile reference.
    Class(Properties),
    /// An empty slot of an LDtk array, which keeps the others at their indices.
    Null,
}

impl Properties {
    /// The value of a property.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.tables().find_map(|table| Some(&table[table.binary_search_by(|(own, _)| own.as_str().cmp(name)).ok()?].1))
    }

    /// Whether a property is there and is true.
    pub fn flag(&self, name: &str) -> bool {
        self.get(name) == Some(&Value::Bool(true))
    }

    /// A property that is a number. [`get`](Self::get) has it in full precision.
    pub fn number(&self, name: &str) -> Option<f32> {
        if let Value::Number(number) = self.get(name)? { Some(*number as f32) } else { None }
    }

    /// A property that is text or an object's id.
    pub fn text(&self, name: &str) -> Option<&str> {
        if let Value::Text(text) | Value::Object(text) = self.get(name)? { Some(text) } else { None }
    }

    /// Every property, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        let mut all = BTreeMap::new();
        for (name, value) in self.tables().flatten() {
            all.entry(name.as_str()).or_insert(value);
        }
        all.into_iter()
    }

    pub(crate) fn new(own: BTreeMap<String, Value>) -> Self {
        let flags = Flags::among(&own);
        Self(
            (!own.is_empty())
                .then(|| Arc::new(Table { own: own.into_iter().collect(), inherited: Self::default(), flags })),
        )
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub(crate) fn flags(&self) -> Flags {
        self.0.as_ref().map(|table| table.flags).unwrap_or_default()
    }

    /// These, and whichever of `base` they do not override.
    pub(crate) fn over(&self, base: &Self) -> Self {
        match (&self.0, &base.0) {
            (Some(table), Some(_)) => {
                let (inherited, flags) = (table.inherited.over(base), table.flags.over(base.flags()));
                Self(Some(Arc::new(Table { own: table.own.clone(), inherited, flags })))
            }
            (own, inherited) => Self(own.as_ref().or(inherited.as_ref()).cloned()),
        }
    }

    fn tables(&self) -> impl Iterator<Item = &[(String, Value)]> {
        std::iter::successors(self.0.as_ref(), |table| table.inherited.0.as_ref()).map(|table| &*table.own)
    }
}

impl PartialEq for Properties {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl fmt::Debug for Properties {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
