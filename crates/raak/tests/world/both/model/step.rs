//! The model's step: the budget, events, last hits and strikes that follow from the contacts.

use super::*;

impl Model {
    /// `open` has just taken the same step with no budget and with every event wanted, and so hides nothing.
    pub fn step(&mut self, world: &World, open: &World, report: Report) {
        let began: BTreeSet<_> = open.began().map(|contact| key_of(&contact)).collect();
        let claim = |row: Row| (row.key, Claim { begins: began.contains(&row.key), row });
        let mut contacts = self.judge(&open.contacts().map(Row::of).map(claim).collect(), world);
        assert_eq!(report.overflowed(), self.budget.is_some_and(|budget| contacts.len() > budget));
        contacts.truncate(self.budget.unwrap_or(usize::MAX));
        assert_eq!((report.bodies(), report.contacts()), (self.bodies.len(), contacts.len()));

        self.tick += 1;
        self.take_contacts(contacts);
        self.take_strikes();
        self.holds.retain(|&(mover, other), hold| {
            (hold.touch, hold.entry) = (None, None);
            self.contacts.contains_key(&sorted([(mover, None), other]))
        });
        self.drawn = self.sweeps();
        self.bodies.values_mut().for_each(|body| body.trail = Trail::at(body.pose, &body.form));
    }

    /// Each comes with whether it begins.
    fn take_contacts(&mut self, contacts: Vec<(Known, bool)>) {
        let mut old = std::mem::take(&mut self.contacts);
        self.began.clear();
        for (mut known, begins) in contacts {
            match begins {
                true => self.begin(&known),
                false => known.wanted = old.remove(&known.row.key).unwrap().wanted,
            }
            self.contacts.insert(known.row.key, known);
        }
        self.ended = old.into_values().filter(Known::has_events).collect();
        for Known { row, .. } in &mut self.ended {
            row.time = 0.0;
            for (party, data) in row.key.iter().zip(&mut row.user_data) {
                *data = self.bodies.get(&party.0).map_or(*data, |body| body.user_data);
            }
        }
    }

    fn begin(&mut self, known: &Known) {
        for Known { row, .. } in [known.clone(), known.flipped()].into_iter().filter(|known| known.wanted[0]) {
            let body = self.bodies.get_mut(&row.key[0].0).unwrap();
            if body.last_hit.as_ref().is_none_or(|(tick, last)| (*tick, last.time) < (self.tick, row.time)) {
                body.last_hit = Some((self.tick, row));
            }
        }
        self.began.extend(known.has_events().then(|| known.clone()));
    }

    fn take_strikes(&mut self) {
        let hitting = self.contacts.values().filter(|known| known.hits_once != [false; 2]);
        self.strikes =
            hitting.flat_map(|known| [known.clone(), known.flipped()]).filter(|it| it.hits_once[0]).collect();
        self.strikes.sort_by(|p, q| (p.row.key[0].0, p.row.time).partial_cmp(&(q.row.key[0].0, q.row.time)).unwrap());
        self.strikes
            .retain(|Known { row, .. }| self.bodies.get_mut(&row.key[0].0).unwrap().struck.insert(row.key[1].0));
    }
}
