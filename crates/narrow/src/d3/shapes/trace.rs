//! Wire frames, for a game's debug view.

use super::assembly::Assembly;
use super::parts::Source;
use super::primitive::{Convex, Core, Cuboid, Cylinder, Triangle};
use super::solid::Solid;
use super::tiles::cells::{Cube, Node, places};
use super::tiles::map::TileMap;
use crate::d3::frame::Frame;
use crate::d3::math::{perpendicular, unit};
use core::f64::consts::TAU;
use glam::{DVec3, UVec3};

/// The lines in a full circle.
const STEPS: u32 = 24;

type Line<'a> = &'a mut dyn FnMut(DVec3, DVec3);

pub fn solid(solid: &Solid, line: Line) {
    if let Solid::Many(whole) = solid
        && let Source::Tiles(map) = &whole.parts.source
    {
        return tiles(whole, map, &map.cells.root, Cube::whole(map.cells.counts), line);
    }
    solid.parts(|part| wire_frame(part, line));
}

/// A cube of full tiles that are alike is drawn as one box, and a tile with full ones on all sides not at all.
fn tiles<'a>(whole: &Assembly<'a>, map: &'a TileMap, node: &Node, cube: Cube, line: Line) {
    let (palette, range) = (&map.palette, cube.range());
    let is_block = |cell| palette.counts(cell, whole.select) && palette.shape(cell).is_none();
    match node {
        Node::Branch(branch) => {
            for (index, child) in branch.children.iter().enumerate() {
                tiles(whole, map, child, cube.child(index), line);
            }
        }
        &Node::Uniform(cell) if !palette.counts(cell, whole.select) => {}
        &Node::Uniform(cell) if is_block(cell) => {
            let [low, high] = [range[0], range[1] + 1].map(|at| at.as_dvec3() * palette.size.as_dvec3());
            let frame = Frame { origin: whole.frame.point((low + high) * 0.5), ..whole.frame };
            parallelepiped(&frame, (high - low) * 0.5, line);
        }
        _ => {
            let covers = |at: UVec3| at.cmplt(map.cells.counts).all() && is_block(map.cells.get(at));
            for at in places(range).filter(|&at| palette.counts(node.get(at), whole.select)) {
                if !UVec3::AXES.iter().all(|&step| covers(at + step) && covers(at.wrapping_sub(step))) {
                    solid(&whole.tile(map, at, node.get(at)), line);
                }
            }
        }
    }
}

fn parallelepiped(frame: &Frame, half: DVec3, line: Line) {
    for k in 0..3 {
        let [along, u, v] = [k, (k + 1) % 3, (k + 2) % 3].map(|axis| frame.axes[axis] * half[axis]);
        for middle in [u + v, u - v, v - u, -u - v].map(|side| frame.origin + side) {
            line(middle - along, middle + along);
        }
    }
}

fn wire_frame(convex: &Convex, line: Line) {
    match convex.core {
        Core::Point(centre) => capsule([centre; 2], convex.radius, line),
        Core::Segment(ends) => capsule(ends, convex.radius, line),
        Core::Triangle(Triangle { corners: [a, b, c], .. }) => {
            [(a, b), (b, c), (c, a)].into_iter().for_each(|(from, to)| line(from, to));
        }
        Core::Cuboid(Cuboid { frame, half }) => parallelepiped(&frame, half, line),
        Core::Cylinder(Cylinder { centre, axis, radius, half }) => {
            tube([centre - axis * half, centre + axis * half], axis, radius, line);
        }
        Core::Hull(it) => it.hull.edges(|from, to| line(it.corner(from), it.corner(to))),
        Core::Stretched(it) => it.hull.edges(|from, to| line(it.corner(from), it.corner(to))),
    }
}

fn capsule([start, end]: [DVec3; 2], radius: f64, line: Line) {
    if radius == 0.0 {
        return line(start, end);
    }
    let axis = unit(end - start).unwrap_or(DVec3::Y);
    for spoke in tube([start, end], axis, radius, line) {
        arc(start, [spoke, axis * -radius], STEPS / 2, line);
        arc(end, [spoke, axis * radius], STEPS / 2, line);
    }
}

/// Two rings and four lines between them. Gives two spokes at right angles.
fn tube([start, end]: [DVec3; 2], axis: DVec3, radius: f64, line: Line) -> [DVec3; 2] {
    let u = perpendicular(axis) * radius;
    let v = axis.cross(u);
    arc(start, [u, v], STEPS, line);
    if start != end {
        arc(end, [u, v], STEPS, line);
        [u, v, -u, -v].into_iter().for_each(|spoke| line(start + spoke, end + spoke));
    }
    [u, v]
}

fn arc(centre: DVec3, [from, toward]: [DVec3; 2], steps: u32, line: Line) {
    let point = |step: u32| {
        let (sine, cosine) = libm::sincos(TAU * f64::from(step) / f64::from(STEPS));
        centre + from * cosine + toward * sine
    };
    (0..steps).for_each(|step| line(point(step), point(step + 1)));
}
