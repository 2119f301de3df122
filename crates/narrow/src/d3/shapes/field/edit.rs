//! Reading and changing the heights and the holes of a field.

use super::tree::Square;
use super::{HOLE, HeightField, places, point, term};
use crate::check;
use crate::d3::Aabb;
use crate::d3::shapes::edit::check_place;
use crate::d3::shapes::parts::Source;
use crate::d3::shapes::shape::Shape;
use crate::error::{Error, ErrorKind, error};
use alloc::sync::Arc;
use glam::UVec2;

impl Shape {
    /// The height of a height field's point, by its column and row and before any scale or offset. `None` outside the
    /// field, and for other shapes.
    pub fn height(&self, point: [u32; 2]) -> Option<f32> {
        let (field, at) = (self.field()?, UVec2::from(point));
        at.cmple(field.cells).all().then(|| field.height(at))
    }

    /// Changes one [`height`](Self::height), in constant time. Clones of the shape do not change.
    pub fn set_height(&mut self, point: [u32; 2], height: f32) -> Result<(), Error> {
        self.set_heights(point, &[height], 1)
    }

    /// Changes a rectangle of heights that starts at the column and row `first`. `heights` holds its rows of `columns`
    /// values. The time follows their number, and not the size of the field. Clones of the shape do not change.
    pub fn set_heights(&mut self, first: [u32; 2], heights: &[f32], columns: usize) -> Result<(), Error> {
        let (field, count) = (self.field_or_error()?, heights.len());
        if count == 0 || !count.is_multiple_of(columns) {
            let message = format_args!("{count} heights in rows of {columns}; give 1 or more whole rows");
            return Err(error(ErrorKind::InvalidValue, message));
        }
        let size = [columns, count / columns].map(|count| u32::try_from(count).unwrap_or(u32::MAX));
        let range @ [low, high] = [UVec2::from(first), UVec2::from(first).saturating_add(UVec2::from(size) - 1)];
        check_place(if count == 1 { "point" } else { "the last point" }, high.into(), (field.cells + 1).into())?;
        let (stretch, mut hash) = (self.placement().1.frame(), field.hash);
        for (index, (at, &height)) in places(range).zip(heights).enumerate() {
            let point = check::point(format_args!("the point of height {index}"), point(field.cell, at, height))?;
            check::point(
                format_args!("height {index}, once scaled,"),
                (stretch.axes[1] * f64::from(height)).as_vec3(),
            )?;
            hash = hash.wrapping_sub(term(at, field.height(at).to_bits())).wrapping_add(term(at, point.y.to_bits()));
        }
        self.edit_field(range, &mut |field| {
            field.hash = hash;
            Arc::make_mut(&mut field.root).edit(Square::whole(field.cells), range, &mut |page, square| {
                for at in places([low.max(square.first), high.min(square.last)]) {
                    page.heights[square.index(at)] =
                        heights[(at - low).y as usize * columns + (at - low).x as usize] + 0.0;
                }
            });
        });
        Ok(())
    }

    /// Whether a height field's cell, by its column and row, is a hole. `None` outside the field, and for other shapes.
    pub fn is_hole(&self, cell: [u32; 2]) -> Option<bool> {
        let (field, at) = (self.field()?, UVec2::from(cell));
        at.cmplt(field.cells).all().then(|| field.is_hole(at))
    }

    /// Takes both triangles of a height field's cell away, or puts them back, in constant time. The other parts keep
    /// their numbers. Clones of the shape do not change.
    pub fn set_hole(&mut self, cell: [u32; 2], is_hole: bool) -> Result<(), Error> {
        let (field, at) = (self.field_or_error()?, UVec2::from(cell));
        check_place("cell", cell, field.cells.into())?;
        if field.is_hole(at) != is_hole {
            self.edit_field([at, at + 1], &mut |field| {
                let term = term(at, HOLE);
                field.hash = if is_hole { field.hash.wrapping_add(term) } else { field.hash.wrapping_sub(term) };
                Arc::make_mut(&mut field.root).edit(Square::whole(field.cells), [at; 2], &mut |page, square| {
                    if at.cmplt(square.last).all() {
                        page.toggle_hole(at);
                    }
                });
            });
        }
        Ok(())
    }

    /// The edit changes only the cells that have a point of a range.
    fn edit_field(&mut self, [low, high]: [UVec2; 2], edit: &mut dyn FnMut(&mut HeightField)) {
        let Some(field) = self.field() else { return };
        // A cell also decides which edges of its neighbours are inner ones.
        let (Aabb { min, max }, low) = (field.bounds(), low.saturating_sub(UVec2::splat(2)));
        let region = Aabb { min: point(field.cell, low, min.y), max: point(field.cell, high + 2, max.y) };
        self.edit_parts(region, &mut |source| {
            if let Source::Field(field) = source {
                edit(field);
            }
        });
    }

    fn field(&self) -> Option<&HeightField> {
        if let Source::Field(field) = self.source().parts()? { Some(field) } else { None }
    }

    fn field_or_error(&self) -> Result<&HeightField, Error> {
        self.field().ok_or_else(|| self.wrong("have its heights or holes set", "Shape::height_field"))
    }
}
