//! Bytes to text.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use quick_xml::events::Event;
use std::borrow::Cow;

/// The text, the encoding that it was read in, and whether any of it was damaged. A byte-order mark comes first.
pub(super) fn decode(bytes: &[u8]) -> (Cow<'_, str>, &'static Encoding, bool) {
    let stated = match bytes {
        [b'<' | b'{', 0, ..] => UTF_16LE,
        [0, b'<' | b'{', ..] => UTF_16BE,
        [b'<', b'?', ..] => declared(bytes).unwrap_or(UTF_8),
        _ => UTF_8,
    };
    stated.decode(bytes)
}

/// A declaration that can be read bytewise is not in UTF-16, whatever it says.
fn declared(xml: &[u8]) -> Option<&'static Encoding> {
    let Event::Decl(declaration) = quick_xml::Reader::from_reader(xml).read_event().ok()? else { return None };
    Encoding::for_label(declaration.encoding()?.ok()?.as_bytes()).map(Encoding::output_encoding)
}

/// The line, from 1, that a byte is on.
pub(super) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
