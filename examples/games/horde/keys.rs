//! The controls of the horde.

use super::game::Input;
use macroquad::prelude::*;

pub const HELP: &str = "WASD or arrows: walk   Space: blast";

/// Reads the keys into `input`. A blast stays there until a tick takes it, as a fast display has frames with no tick.
pub fn read(input: &mut Input) {
    use KeyCode::{A, D, Down, Left, Right, S, Space, Up, W};
    let held = |keys: [KeyCode; 2]| f32::from(keys.into_iter().any(is_key_down));
    input.walk = vec2(held([D, Right]) - held([A, Left]), held([S, Down]) - held([W, Up]));
    input.blasts |= is_key_pressed(Space) || is_key_down(Space);
}
