//! The input: a player who runs, jumps, dashes and idles, one who holds the stick, and one who flails.

use super::checks::Run;
use super::solid::{DVec3, wide};
use super::{Dimension, between};
use fastrand::Rng;
use raak_world::Body;

/// In one level, at least.
pub(super) const MOVES: usize = 400;

impl<D: Dimension> Run<D> {
    pub fn play(&mut self, rng: &mut Rng) {
        while self.moves < MOVES {
            let (mut delta, speed) = (D::Array::default(), self.level.size * 10f32.powf(between(rng, -1.5, 1.0)));
            // Input along the axes and the diagonals meets the exact cases.
            let is_digital = rng.bool();
            delta
                .as_mut()
                .fill_with(|| speed * if is_digital { rng.i8(-1..=1).into() } else { between(rng, -1.0, 1.0) });
            match rng.u8(..6) {
                0 => self.hold(delta),
                1 if self.moves > 300 => self.ram(rng, delta),
                2..=4 if self.up != DVec3::ZERO => self.run(rng, delta.as_ref().iter().map(|x| x / speed)),
                _ => (0..rng.u8(1..10)).for_each(|_| _ = self.tick(delta)),
            }
        }
    }

    /// The loop of the manual, in which the stick sets the horizontal speed.
    fn run(&mut self, rng: &mut Rng, stick: impl Iterator<Item = f32>) {
        let (size, up, mut velocity) = (self.level.size, self.up.y as f32, D::Array::default());
        let speed = size * [0.0, 0.01, 0.12, 0.12, 1.2][rng.usize(..5)];
        let stick: Vec<_> = stick.map(|x| x * speed).collect();
        for _ in 0..rng.u8(10..60) {
            let jumps = self.is_grounded && rng.u8(..20) == 0;
            let rise = if jumps { 0.2 * size } else { velocity.as_ref()[1] * up - 0.008 * size };
            velocity.as_mut().copy_from_slice(&stick);
            velocity.as_mut()[1] = rise * up;
            velocity = self.tick(velocity).0.slide(velocity);
        }
    }

    /// Holds one input until the hero rests. One that is still on its way must be getting somewhere.
    fn hold(&mut self, delta: D::Array) {
        let mut fruitless = 0;
        for _ in 0..8 {
            let (start, mut path) = (self.position(), 0.0);
            for _ in 0..24 {
                let way = self.tick(delta).1;
                if way == 0.0 {
                    assert_eq!(self.tick(delta).1 + self.tick(delta).1, 0.0, "woke up under {delta:?}");
                    self.assert_is_blocked(wide(delta.as_ref()));
                    let events = self.world.began().count() + self.world.ended().count();
                    return assert_eq!(events, 0, "flickers at {} under {delta:?}", self.position());
                }
                path += way;
            }
            fruitless = if start.distance(self.position()) < 0.25 * path { fruitless + 1 } else { 0 };
            assert!(fruitless < 3, "jitters by {} at {start} under {delta:?} in move {}", path / 24.0, self.moves);
        }
    }

    /// A body at rest has no open way that its input points along. With an up, only the horizontal way counts.
    fn assert_is_blocked(&self, delta: DVec3) {
        let (delta, figure, mut rng) =
            (delta - self.up * delta.dot(self.up), self.figure(), Rng::with_seed(self.moves as u64));
        for attempt in 0..if self.up == DVec3::ZERO { 16 } else { 1 } {
            let (mut spread, stride) = (D::Array::default(), 0.2 * f64::from(self.level.size));
            spread.as_mut().fill_with(|| if attempt == 0 { 0.0 } else { between(&mut rng, -1.5, 1.5) });
            let way = delta.normalize_or_zero() + wide(spread.as_ref());
            if way.dot(delta) > 0.7 * delta.length() && delta.length() > 8.0 * self.rounding() {
                let mut swept = figure.shrunk(0.25 * self.rounding());
                swept.points.extend(swept.moved(way * stride).points);
                assert!(
                    self.is_within(&swept, 0.0, true),
                    "snags at {} under {delta} in move {}: {way}",
                    self.position(),
                    self.moves
                );
            }
        }
    }

    /// Drives a body through the hero, which may be pushed, carried or crushed, but not put into a wall. It may turn.
    fn ram(&mut self, rng: &mut Rng, delta: D::Array) {
        let (mut at, mut stride) = (self.world.position(self.hero).unwrap(), D::Array::default());
        let (speed, is_digital) = (self.level.size * 10f32.powf(between(rng, -1.0, 0.7)), rng.bool());
        for (at, stride) in at.as_mut().iter_mut().zip(stride.as_mut()) {
            *stride = speed * if is_digital { rng.i8(-1..=1).into() } else { between(rng, -1.0, 1.0) };
            *at -= 6.0 * *stride;
        }
        let ((shape, solid), spin) =
            (D::convex(rng, 2.0 * self.level.size), [0.0, between(rng, -0.5, 0.5)][rng.usize(..2)]);
        let piston = self.world.insert(Body::new(shape).at(at)).unwrap();
        self.piston = Some((piston, solid));
        for tick in 0..20 {
            if tick < 16 {
                at.as_mut().iter_mut().zip(stride.as_ref()).for_each(|(at, stride)| *at += stride);
                self.world.set_pose(piston, D::turned(at, spin * tick as f32)).unwrap();
            }
            self.tick(if tick % 4 == 0 { delta } else { D::Array::default() });
        }
        self.world.remove(piston);
        (self.piston, self.is_grounded) = (None, false);
    }
}
