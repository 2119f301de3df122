#![no_main]

use raak_fuzz::{Input, plane, space};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = &mut Input(bytes);
    if input.flag() { space::calls(input) } else { plane::calls(input) }
});
