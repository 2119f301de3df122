/// Counts from one step, for a debug overlay.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Report {
    pub(super) bodies: usize,
    pub(super) changed: usize,
    pub(super) candidates: usize,
    pub(super) contacts: usize,
    pub(super) cell_size: f32,
    pub(super) overflowed: bool,
}

impl Report {
    /// The bodies in the world.
    pub fn bodies(&self) -> usize {
        self.bodies
    }

    /// The bodies that the step had to look at.
    pub fn changed(&self) -> usize {
        self.changed
    }

    /// The pairs that the grid passed on to the exact tests.
    pub fn candidates(&self) -> usize {
        self.candidates
    }

    /// The contacts that there are now.
    pub fn contacts(&self) -> usize {
        self.contacts
    }

    /// The cell size of the grid that holds the most bodies; 0 if there are none.
    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    /// Whether contacts were left out to keep within [`World::set_contact_budget`](crate::World::set_contact_budget).
    pub fn overflowed(&self) -> bool {
        self.overflowed
    }
}
