//! The encodings of a tile layer's data.

use crate::document::{Field, Node};
use crate::error::{Quoted, Result, invalid, unsupported};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;
use std::borrow::Cow;
use std::io::{self, Read};

/// Bytes unpacked at a time, so that a layer is never held twice.
const BLOCK: u64 = 1 << 16;

#[derive(Clone, Copy)]
pub(super) enum Packing {
    Csv,
    Base64,
    Zlib,
    Gzip,
    Zstd,
}

impl Packing {
    pub fn of(layer: &Node) -> Result<Self> {
        match (layer.or_default("encoding")?, layer.or_default("compression")?) {
            ("" | "csv", _) => Ok(Self::Csv),
            ("base64", "") => Ok(Self::Base64),
            ("base64", "zlib") => Ok(Self::Zlib),
            ("base64", "gzip") => Ok(Self::Gzip),
            ("base64", "zstd") => Ok(Self::Zstd),
            ("base64", other) => {
                Err(unsupported(format_args!("its compression is {}; use zlib, gzip, zstd or none", Quoted(other))))
            }
            (other, _) => Err(unsupported(format_args!("its encoding is {}; use csv or base64", Quoted(other)))),
        }
    }

    /// The cells of a layer or a chunk. It never unpacks more than the `count` that there should be.
    pub fn unpack(self, part: &Node, count: usize) -> Result<Cow<'_, [u32]>> {
        match (part.get("data"), self) {
            (Some(Node::Text(text)), Self::Csv) => csv(text, count).map(Cow::Owned),
            (Some(Node::Text(text)), _) => self.binary(text, count).map(Cow::Owned),
            (Some(other), _) => other.cells("data").map(Cow::Borrowed),
            (None, _) => Err(invalid("its data is missing")),
        }
    }

    fn binary(self, text: &str, count: usize) -> Result<Vec<u32>> {
        let digits: Vec<_> = text.trim().trim_end_matches('=').bytes().filter(|c| !c.is_ascii_whitespace()).collect();
        let packed = STANDARD_NO_PAD.decode(digits);
        let packed = packed.map_err(|error| invalid(format_args!("its data is not base64: {error}")))?;
        let damaged = |error| invalid(format_args!("its compressed data is damaged: {error}"));
        let mut from = self.decoder(&packed).map_err(damaged)?.take(4 * count as u64 + 1);
        let (mut cells, mut block, mut length) = (Vec::new(), Vec::new(), 0);
        while from.by_ref().take(BLOCK).read_to_end(&mut block).map_err(damaged)? > 0 {
            cells.extend(block.as_chunks().0.iter().map(|&cell| u32::from_le_bytes(cell)));
            length += block.len();
            block.clear();
        }
        if length != 4 * count {
            let found = if length > 4 * count { "more than" } else { "less than" };
            return Err(invalid(format_args!("its data unpacks to {found} the {count} cells that its size calls for")));
        }
        Ok(cells)
    }

    fn decoder<'a>(self, packed: &'a [u8]) -> io::Result<Box<dyn Read + 'a>> {
        Ok(match self {
            Self::Csv | Self::Base64 => Box::new(packed),
            Self::Gzip => Box::new(GzDecoder::new(packed)),
            Self::Zlib => Box::new(ZlibDecoder::new(packed)),
            Self::Zstd => Box::new(StreamingDecoder::new(packed).map_err(io::Error::other)?),
        })
    }
}

fn csv(text: &str, count: usize) -> Result<Vec<u32>> {
    let words = text.trim().split_terminator(',');
    let given = words.clone().count();
    if given > count {
        return Err(invalid(format_args!("it has {given} cells where it should have {count}")));
    }
    let cell = |(index, word): (usize, &str)| {
        let fault = |_| invalid(format_args!("cell {index} is {}; it must be {}", Quoted(word.trim()), u32::EXPECTED));
        word.trim().parse().map_err(fault)
    };
    words.enumerate().map(cell).collect()
}
