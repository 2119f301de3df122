use super::{Drawing, Line};
use crate::{Record, Space, World};
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::{self, Write};
use raak_narrow::Bounds;
use raak_narrow::internal::Aabb;

/// The longer side of the picture, and the border around it, in pixels.
const SIDE: f64 = 1200.0;
const BORDER: f64 = 24.0;

/// # Pictures
impl<D: Space> World<D> {
    /// The world as an SVG document, for a bug report. A 3D world is seen along z.
    pub fn to_svg(&self, drawing: Drawing) -> String {
        self.to_svg_with(drawing, |_| None::<&str>)
    }

    /// Like [`to_svg`](Self::to_svg), with a label on each body that the closure names. Labels stay text, whatever
    /// characters they hold.
    pub fn to_svg_with<T: AsRef<str>>(
        &self,
        drawing: Drawing,
        mut label: impl FnMut(Record<'_, D>) -> Option<T>,
    ) -> String {
        let mut lines = Vec::new();
        self.draw(drawing, |line| lines.push(line));
        let middle = |bounds: Bounds<D>| (D::Vector::from(bounds.min()) + bounds.max().into()) * 0.5;
        let labels: Vec<_> =
            self.records().filter_map(|record| Some((middle(record.bounds()), label(record)?))).collect();
        let points = lines.iter().flat_map(|line| line.ends).chain(labels.iter().map(|label| label.0));
        let bounds = points.map(|point| Aabb { min: point, max: point }).reduce(|all, next| all.union(&next));

        let mut svg = String::new();
        // Writing to a string cannot fail.
        let _ = write_svg(&mut svg, &Canvas::<D>::new(bounds.unwrap_or_default(), drawing.y_down), &lines, &labels);
        svg
    }
}

struct Canvas<D: Space> {
    bounds: Aabb<D::Vector>,
    scale: f64,
    y_down: bool,
}

impl<D: Space> Canvas<D> {
    fn new(bounds: Aabb<D::Vector>, y_down: bool) -> Self {
        let longest = f64::from(bounds.size()[0].max(bounds.size()[1]));
        Self { bounds, scale: if longest > 0.0 { SIDE / longest } else { 1.0 }, y_down }
    }

    fn place(&self, point: D::Vector) -> [f64; 2] {
        let y = if self.y_down { point[1] - self.bounds.min[1] } else { self.bounds.max[1] - point[1] };
        [point[0] - self.bounds.min[0], y].map(|offset| BORDER + f64::from(offset) * self.scale)
    }
}

fn write_svg<D: Space>(
    svg: &mut String,
    canvas: &Canvas<D>,
    lines: &[Line<D>],
    labels: &[(D::Vector, impl AsRef<str>)],
) -> fmt::Result {
    let [width, height] = [0, 1].map(|k| f64::from(canvas.bounds.size()[k]) * canvas.scale + 2.0 * BORDER);
    write!(svg, r#"<svg xmlns="http://www.w3.org/2000/svg" "#)?;
    writeln!(svg, r#"width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}">"#)?;
    writeln!(svg, r##"<rect width="100%" height="100%" fill="#14181d"/>"##)?;
    writeln!(svg, r#"<g fill="none" stroke-width="1.5" stroke-linecap="round" stroke-linejoin="round">"#)?;
    for path in lines.chunk_by(|a, b| (a.kind, a.body) == (b.kind, b.body)) {
        let [red, green, blue] = path[0].kind.rgb();
        let is_point = path.iter().all(|line| line.ends == [path[0].ends[0]; 2]);
        let width = if is_point { r#" stroke-width="5""# } else { "" };
        write!(svg, r##"<path stroke="#{red:02x}{green:02x}{blue:02x}"{width} d=""##)?;
        let mut pen = None;
        for line in path {
            let [[x0, y0], [x1, y1]] = line.ends.map(|end| canvas.place(end));
            if pen.replace(line.ends[1]) != Some(line.ends[0]) {
                write!(svg, "M{x0:.2} {y0:.2}")?;
            }
            write!(svg, "L{x1:.2} {y1:.2}")?;
        }
        match path[0].body {
            Some(body) => writeln!(svg, r#""><title>{body:?}</title></path>"#)?,
            None => writeln!(svg, r#""/>"#)?,
        }
    }
    writeln!(svg, r##"</g><g fill="#e6e9ee" font-family="sans-serif" font-size="11" text-anchor="middle">"##)?;
    for (at, text) in labels {
        let [x, y] = canvas.place(*at);
        write!(svg, r#"<text x="{x:.2}" y="{:.2}">"#, y - 4.0)?;
        text.as_ref().chars().for_each(|character| push_escaped(svg, character));
        writeln!(svg, "</text>")?;
    }
    writeln!(svg, "</g></svg>")
}

fn push_escaped(svg: &mut String, character: char) {
    match character {
        '&' => svg.push_str("&amp;"),
        '<' => svg.push_str("&lt;"),
        '>' => svg.push_str("&gt;"),
        '\t' | '\n' | '\r' => svg.push(character),
        // XML has no way to write these.
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => svg.push(char::REPLACEMENT_CHARACTER),
        _ => svg.push(character),
    }
}
