#![no_main]

use raak::{Shape, contains_point};
use raak_fuzz::Input;

type Point = [f32; 2];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = &mut Input(&bytes[..bytes.len().min(200)]);
    let is_on_grid = input.flag();
    let mut rings = vec![Vec::new()];
    while !input.is_empty() {
        match input.byte() {
            255 => rings.push(Vec::new()),
            byte if is_on_grid => rings.last_mut().unwrap().push([byte & 15, byte >> 4].map(f32::from)),
            _ => rings.last_mut().unwrap().push(input.vector()),
        }
    }
    let built = Shape::outline_with_holes(&rings[0], &rings[1..]);
    if let Ok(shape) = &built {
        assert!(!shape.mirrored().convex_pieces().is_empty());
        _ = shape.scaled([0.3, -7.0]);
    }
    if !is_on_grid {
        return;
    }

    // Sums and products of these small numbers are exact.
    for ring in &mut rings {
        ring.dedup();
        if ring.len() > 1 && ring.first() == ring.last() {
            ring.pop();
        }
    }
    assert_eq!(built.is_ok(), is_valid(&rings), "{rings:?}: {built:?}");
    let Ok(shape) = built else { return };
    let pieces = shape.convex_pieces();
    // No line between two points of the grid goes through one of these.
    for point in (0..225).map(|k| [(k % 15) as f32 + 0.5, (k / 15) as f32 + 0.5 + 1.0 / 64.0]) {
        let is_inside = rings.iter().filter(|ring| encloses(ring, point)).count() % 2 == 1;
        assert_eq!(contains_point(&shape, [0.0; 2], point), is_inside, "{point:?} in {rings:?}");
        let covering = pieces.iter().filter(|piece| contains_point(piece, [0.0; 2], point)).count();
        assert_eq!(covering, usize::from(is_inside), "{point:?} in the pieces of {rings:?}");
    }
});

fn edges(ring: &[Point]) -> impl Iterator<Item = [Point; 2]> {
    (0..ring.len()).map(|k| [ring[k], ring[(k + 1) % ring.len()]])
}

fn turn([a, b]: [Point; 2], c: Point) -> f32 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

fn holds(edge @ [a, b]: [Point; 2], c: Point) -> bool {
    turn(edge, c) == 0.0 && (0..2).all(|k| (a[k] - c[k]) * (b[k] - c[k]) <= 0.0)
}

fn encloses(ring: &[Point], point: Point) -> bool {
    let crosses = |&edge @ [a, b]: &[Point; 2]| {
        (a[1] > point[1]) != (b[1] > point[1]) && (turn(edge, point) > 0.0) == (b[1] > a[1])
    };
    edges(ring).filter(crosses).count() % 2 == 1
}

/// No edges cross, each corner is on just its own two edges, and each hole is in the outline and in no other hole.
fn is_valid(rings: &[Vec<Point>]) -> bool {
    let all: Vec<_> = rings.iter().flat_map(|ring| edges(ring)).collect();
    let parts = |edge: [Point; 2], [a, b]: [Point; 2]| turn(edge, a) * turn(edge, b) < 0.0;
    let is_placed = |hole: usize| {
        (0..rings.len()).all(|ring| ring == hole || encloses(&rings[ring], rings[hole][0]) == (ring == 0))
    };
    rings.iter().all(|ring| ring.len() >= 3)
        && all.iter().all(|&first| !all.iter().any(|&second| parts(first, second) && parts(second, first)))
        && rings.iter().flatten().all(|&corner| all.iter().filter(|&&edge| holds(edge, corner)).count() == 2)
        && (1..rings.len()).all(is_placed)
}
