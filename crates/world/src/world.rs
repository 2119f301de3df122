use crate::bodies::Bodies;
use crate::contacts::{LastHits, Ledger};
use crate::step::{Agenda, Workspace};
use crate::{Body, BodyId, Record, Space};
use core::fmt;
use raak_broad::Grid;
use raak_narrow::Error;
use raak_narrow::internal::error;

/// Bodies, and what touched in the last step.
///
/// Insert bodies, move them, call [`step`](Self::step), and read [`began`](Self::began) or
/// [`contacts`](Self::contacts). Queries see every write at once. A refused write changes nothing.
#[derive(Clone, Default)]
pub struct World<D: Space> {
    pub(crate) bodies: Bodies<D>,
    /// The bodies' boxes as of the last step.
    pub(crate) grid: Grid<D::Array>,
    pub(crate) ledger: Ledger<D>,
    pub(crate) last_hits: LastHits<D>,
    pub(crate) agenda: Agenda,
    pub(crate) tick: u64,
    pub(crate) contact_budget: Option<usize>,
    /// The sum of the shifts of the origin.
    pub(crate) origin: [f64; 3],
    pub(crate) workspace: Workspace<D>,
    pub(crate) spare: crate::mover::Spare<D>,
    pub(crate) validator: Option<fn(&Self)>,
}

/// # Bodies
impl<D: Space> World<D> {
    /// An empty world.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a body. Queries find it at once, and it has contacts from the next step.
    #[inline]
    pub fn insert(&mut self, body: Body<D>) -> Result<BodyId, Error> {
        body.check()?;
        self.bodies.insert(body)
    }

    /// Takes a body out; `None` if it is already gone. Its contacts end in the next step.
    #[inline]
    pub fn remove(&mut self, id: BodyId) -> Option<Body<D>> {
        let slot = self.bodies.find(id)?;
        self.last_hits.forget(slot);
        Some(self.bodies.remove(slot))
    }

    /// Removes every body. Their contacts end in the next step, and their ids stay dead.
    pub fn clear(&mut self) {
        let mut end = u32::MAX;
        while let Some(slot) = self.bodies.occupied().last_below(end) {
            self.remove(self.bodies.id(slot));
            end = slot;
        }
    }

    /// Gives back the memory that a past peak of bodies or contacts took, all but that of the vacant slots before the
    /// last body. Call it after the step that follows the removals. No result changes. It costs about as much as
    /// inserting the bodies again, and so does the next step.
    pub fn shrink_to_fit(&mut self) {
        let (snapshot, ways) = (self.snapshot(), self.workspace.ways.clone());
        let marks_made = self.bodies.marks_made;
        *self = Self { grid: self.grid.emptied(), validator: self.validator, ..Self::default() };
        self.bodies.marks_made = marks_made;
        self.restore(&snapshot);
        self.workspace.ways = ways;
    }

    /// Whether the id names a body.
    #[inline]
    pub fn contains(&self, id: BodyId) -> bool {
        self.bodies.find(id).is_some()
    }

    /// The number of bodies, disabled ones included.
    pub fn len(&self) -> usize {
        self.bodies.census().alive
    }

    /// Whether there are no bodies.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A body's present position.
    #[inline]
    pub fn position(&self, id: BodyId) -> Option<D::Array> {
        self.record(id).map(|record| record.position())
    }

    /// A body's present position and rotation.
    #[inline]
    pub fn pose(&self, id: BodyId) -> Option<D::Pose> {
        self.record(id).map(|record| record.pose())
    }

    /// The game's own number for a body.
    #[inline]
    pub fn user_data(&self, id: BodyId) -> Option<u64> {
        self.record(id).map(|record| record.user_data())
    }

    /// All there is to read of one body.
    #[inline]
    pub fn record(&self, id: BodyId) -> Option<Record<'_, D>> {
        self.bodies.find(id).map(|slot| Record { bodies: &self.bodies, slot })
    }

    /// Every body's record, by ascending index.
    pub fn records(&self) -> impl Iterator<Item = Record<'_, D>> {
        self.bodies.slots().map(|slot| Record { bodies: &self.bodies, slot })
    }

    /// The number of steps taken.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// Overrides the cell size from the next step; `None` lets the world choose again.
    ///
    /// No result depends on it, and bodies larger than a cell still get grids that suit them.
    pub fn set_cell_size(&mut self, size: Option<f32>) -> Result<(), Error> {
        if let Some(size) = size {
            crate::space::check_number("cell size", size)?;
            if size <= 0.0 {
                let kind = raak_narrow::ErrorKind::InvalidValue;
                return Err(error(kind, format_args!("cell size is {size}; it must be above zero")));
            }
        }
        self.grid.set_cell_size(size);
        self.bodies.invalidate();
        Ok(())
    }

    /// Limits the contacts of a step, and with them its memory. A step that finds more keeps those with the lowest
    /// keys, ends the others, and says so in [`Report::overflowed`](crate::Report::overflowed).
    pub fn set_contact_budget(&mut self, contacts: Option<usize>) {
        if contacts.is_none_or(|contacts| self.contact_budget.is_some_and(|old| contacts > old)) {
            self.agenda.reopen(&mut self.bodies);
        }
        self.contact_budget = contacts;
    }
}

impl<D: Space> fmt::Debug for World<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let contacts = self.ledger.sheet().len();
        f.debug_struct("World")
            .field("tick", &self.tick)
            .field("bodies", &self.len())
            .field("contacts", &contacts)
            .finish()
    }
}
