//! Polygons and polylines as they were clicked, which may cross themselves or have no points at all.

use super::built::{Built, Skew, narrow};
use crate::error::{Result, refused};
use crate::limits::Budget;
use crate::note::Log;
use i_triangle::float::triangulatable::Triangulatable;
use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::solver::Solver;
use i_triangle::i_overlay::float::overlay::OverlayOptions;
use i_triangle::i_overlay::float::simplify::SimplifyShape;
use raak::{ErrorKind, Shape};
use std::cell::RefCell;

pub(crate) struct Path {
    pub points: Vec<[f64; 2]>,
    is_closed: bool,
    /// The last shape that was made of it, which the uses of a template share.
    built: RefCell<Option<(Skew, Result<Option<Built>>)>>,
}

impl Path {
    pub fn new(points: Vec<[f64; 2]>, is_closed: bool) -> Self {
        Self { points, is_closed, built: RefCell::default() }
    }

    /// `None` if it covers nothing.
    pub(super) fn shape(&self, skew: Skew, log: &Log) -> Result<Option<Built>> {
        let mut built = self.built.borrow_mut();
        built.take_if(|(earlier, _)| *earlier != skew);
        built.get_or_insert_with(|| (skew, self.build(skew, log))).1.clone()
    }

    fn build(&self, skew: Skew, log: &Log) -> Result<Option<Built>> {
        let points: Vec<_> = self.points.iter().map(|&point| narrow(skew.apply(point))).collect();
        let shape = match &points[..] {
            [] => {
                log.note("it has no points, so it collides with nothing");
                return Ok(None);
            }
            // A line that was begun and never drawn.
            [first, rest @ ..] if rest.iter().all(|point| point == first) => Shape::point().offset(*first),
            _ if self.is_closed => simple(&points),
            _ => Shape::chain(&points),
        };
        match shape {
            Err(error) if error.kind() == ErrorKind::SelfCrossing => even_odd(points, log),
            shape => Ok(Some(Built { shape: shape.map_err(refused)?, weight: points.len() as u64 })),
        }
    }
}

fn simple(points: &[[f32; 2]]) -> std::result::Result<Shape, raak::Error> {
    Shape::polygon(points).or_else(|_| Shape::outline(points))
}

/// What Tiled fills: the places that the edges go round an odd number of times.
fn even_odd(mut points: Vec<[f32; 2]>, log: &Log) -> Result<Option<Built>> {
    points.dedup();
    // The library sweeps along x, so that is made the axis which was paid for. Swapping twice is exact.
    let axis = pay_for_crossings(&points, &log.budget)?;
    let ring: Vec<_> = points.iter().map(|point| [point[axis], point[1 - axis]].map(f64::from)).collect();
    let back = |point: [f64; 2]| narrow([point[axis], point[1 - axis]]);
    let mut pieces = Vec::new();
    for region in ring.simplify_shape_custom(FillRule::EvenOdd, OverlayOptions::ogc(), Solver::TREE) {
        let rings: Vec<Vec<_>> = region.iter().map(|ring| ring.iter().copied().map(back).collect()).collect();
        let shape = match &rings[..] {
            [] => continue,
            [only] => simple(only),
            [outer, holes @ ..] => Shape::outline_with_holes(outer, holes),
        };
        match shape {
            Ok(shape) => pieces.push(Built { shape, weight: rings.iter().map(|ring| ring.len() as u64).sum() }),
            // A hole that touches the rim or another hole is no outline.
            Err(_) => {
                let mesh = region.triangulate().to_triangulation::<u32>();
                for corners in mesh.indices.as_chunks::<3>().0 {
                    let shape = Shape::hull(&corners.map(|corner| back(mesh.points[corner as usize])));
                    pieces.push(Built { shape: shape.map_err(refused)?, weight: 3 });
                }
            }
        }
    }
    log.note(match pieces.is_empty() {
        true => "its polygon doubles back on itself and fills nothing",
        false => "its polygon crosses or touches itself, and was filled as Tiled fills it",
    });
    Built::join(pieces)
}

/// The fill costs by the crossings, of which a thousand edges can have half a million. This counts them first, by sweep
/// and prune along the axis that leaves fewer pairs, and returns that axis.
fn pay_for_crossings(points: &[[f32; 2]], budget: &Budget) -> Result<usize> {
    let ends = |edge: usize| [points[edge], points[(edge + 1) % points.len()]];
    let span = |edge, k: usize| {
        let [a, b] = ends(edge).map(|end| end[k]);
        [a.min(b), a.max(b)]
    };
    let [along_x, along_y] = [0, 1].map(|k| {
        let mut order: Vec<_> = (0..points.len()).collect();
        order.sort_by(|&a, &b| span(a, k)[0].total_cmp(&span(b, k)[0]));
        let followers = |(at, &edge): (usize, &usize)| {
            order[at + 1..].partition_point(|&other| span(other, k)[0] <= span(edge, k)[1])
        };
        let counts: Vec<_> = order.iter().enumerate().map(followers).collect();
        (counts.iter().map(|&count| count as u64).sum::<u64>(), 1 - k, order, counts)
    });
    let (pairs, across, order, counts) = if along_x.0 <= along_y.0 { along_x } else { along_y };
    budget.edge_pairs.spend(pairs)?;
    for (at, (&edge, count)) in order.iter().zip(counts).enumerate() {
        let ([from, to], [low, high]) = (ends(edge), span(edge, across));
        let crosses = |&&other: &&usize| {
            let ([start, end], [other_low, other_high]) = (ends(other), span(other, across));
            let is_next = edge.abs_diff(other) == 1 || edge.abs_diff(other) == points.len() - 1;
            other_low <= high && low <= other_high && !is_next && raak::segment_crossing(from, to, start, end).is_some()
        };
        budget.crossings.spend(order[at + 1..][..count].iter().filter(crosses).count() as u64)?;
    }
    Ok(1 - across)
}
