//! Cuts an outline into triangles as the sweep passes, by the monotone method.

use super::sweep::{Event, Rings};
use crate::Error;
use crate::d2::math::orientation;
use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

/// Counter-clockwise triangles of corners, none without area.
pub(crate) fn triangles(rings: &Rings) -> Result<Vec<[u32; 3]>, Error> {
    let (mut cutter, mut spans) = (Cutter { rings, triangles: Vec::new() }, Vec::new());
    rings.sweep(|event| cutter.pass(&event, &mut spans))?;
    Ok(cutter.triangles)
}

/// Corners behind the sweep that still lack triangles. All but the first are on one side, and bend away from the inside.
struct Funnel {
    corners: Vec<u32>,
    is_upper: bool,
}

/// The inside between two edges. After two spans have joined, it has a funnel for each until the next corner.
struct Span {
    funnel: Funnel,
    upper: Option<Funnel>,
}

struct Cutter<'a> {
    rings: &'a Rings,
    triangles: Vec<[u32; 3]>,
}

impl Cutter<'_> {
    #[expect(clippy::vec_box, reason = "spans are inserted in the middle, which moves all that follow")]
    fn pass(&mut self, &Event { corner, below, ending }: &Event, spans: &mut Vec<Box<Span>>) {
        let (index, is_inside) = (below / 2, below % 2 == 1);
        let span = |funnel| Box::new(Span { funnel, upper: None });
        match (ending, is_inside) {
            (0, false) => spans.insert(index, span(Funnel { corners: vec![corner], is_upper: false })),
            (0, true) => {
                let upper = self.split(&mut spans[index], corner);
                spans.insert(index + 1, span(upper));
            }
            (1, is_upper) => self.extend(&mut spans[index], corner, is_upper),
            (_, false) => {
                let Span { funnel, upper } = *spans.remove(index);
                upper.iter().chain([&funnel]).for_each(|funnel| self.fan(funnel, corner));
            }
            (_, true) => {
                let mut upper = spans.remove(index + 1);
                self.extend(&mut upper, corner, false);
                self.extend(&mut spans[index], corner, true);
                spans[index].upper = Some(upper.funnel);
            }
        }
    }

    /// Parts a span at a corner inside it, and returns the upper half.
    fn split(&mut self, span: &mut Span, corner: u32) -> Funnel {
        let mut upper = span.upper.take().unwrap_or_else(|| {
            let fresh = Funnel { corners: span.funnel.corners.last().into_iter().copied().collect(), is_upper: false };
            if span.funnel.is_upper { fresh } else { core::mem::replace(&mut span.funnel, fresh) }
        });
        self.add(&mut span.funnel, corner, true);
        self.add(&mut upper, corner, false);
        upper
    }

    /// Takes a corner on the upper or the lower edge of a span.
    fn extend(&mut self, span: &mut Span, corner: u32, is_upper: bool) {
        if let Some(upper) = span.upper.take() {
            let closed = if is_upper { upper } else { core::mem::replace(&mut span.funnel, upper) };
            self.fan(&closed, corner);
        }
        self.add(&mut span.funnel, corner, is_upper);
    }

    fn add(&mut self, funnel: &mut Funnel, corner: u32, is_upper: bool) {
        if funnel.is_upper != is_upper {
            self.fan(funnel, corner);
            funnel.corners.drain(..funnel.corners.len() - 1);
            funnel.is_upper = is_upper;
        }
        while let [.., a, b] = funnel.corners[..]
            && self.cut(a, b, corner, is_upper)
        {
            funnel.corners.pop();
        }
        funnel.corners.push(corner);
    }

    fn fan(&mut self, funnel: &Funnel, corner: u32) {
        funnel.corners.windows(2).for_each(|pair| _ = self.cut(pair[0], pair[1], corner, funnel.is_upper));
    }

    /// Cuts off the triangle of two corners of a funnel and a later one, if it is inside.
    fn cut(&mut self, a: u32, b: u32, c: u32, is_upper: bool) -> bool {
        let triangle = if is_upper { [b, a, c] } else { [a, b, c] };
        let [a, b, c] = triangle.map(|corner| self.rings.point(corner));
        let is_inside = orientation(a, b, c) > 0.0;
        self.triangles.extend(is_inside.then_some(triangle));
        is_inside
    }
}
