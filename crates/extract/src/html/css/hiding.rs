//! The declarations that hide text.

use cssparser::Token;

use super::effect::{Effect, Means};
use super::properties::Name;
use super::values::{Value, fraction, pixels};

/// Further than this many pixels, nothing is on any screen.
const FAR: f32 = 999.0;

type Color = Option<([u8; 3], f32)>;

/// The properties of one block that hide only together with others.
#[derive(Default)]
pub(super) struct Hiding {
    flat: bool,
    thin: bool,
    clips: bool,
    padded: bool,
    displaced: bool,
    positioned: bool,
    animated: bool,
    painted_text: bool,
    /// The inner `None` is a colour that we can't work out.
    color: Option<Color>,
    background: Color,
}

impl Hiding {
    pub fn declare(&mut self, effect: &mut Effect, name: Name, value: &Value) {
        let first = &value.tokens[0];
        let is_within = |limit: f32| value.pixels().is_some_and(|length| length <= limit);
        let is_zero = |token: &Token| pixels(token) == Some(0.0);
        let calls = |function, test: &dyn Fn(&Token) -> bool| {
            value
                .arguments(function)
                .is_some_and(|mut all| all.any(test))
        };
        match name {
            Name::Display => effect.set(Means::DISPLAY, value.names(&["none"])),
            Name::ContentVisibility if value.names(&["hidden"]) => effect.set(Means::DISPLAY, true),
            Name::Visibility if !value.names(&["inherit"]) => {
                effect.set(Means::VISIBILITY, value.names(&["hidden", "collapse"]));
            }
            Name::Opacity => effect.set(Means::OPACITY, fraction(first).is_some_and(|n| n <= 0.02)),
            Name::Filter if calls("opacity", &is_zero) => effect.set(Means::OPACITY, true),
            Name::FontSize | Name::Font => match first {
                _ if is_within(1.0) => effect.set(Means::FONT_SIZE, true),
                // A multiple of nothing is nothing.
                Token::Percentage { .. } => {}
                Token::Dimension { unit, .. } if unit.eq_ignore_ascii_case("em") => {}
                _ => effect.set(Means::FONT_SIZE, false),
            },
            Name::Width => self.thin |= is_within(1.0),
            Name::Height if is_within(1.0) => self.flat = true,
            Name::Height => effect.set(Means::BOX_SIZE, false),
            Name::Overflow => {
                self.clips |= value.tokens.len() == 1 && value.names(&["hidden", "clip"])
            }
            Name::Padding | Name::LeastSize => self.padded |= !value.tokens.iter().all(is_zero),
            Name::Position if value.names(&["static"]) => effect.set(Means::POSITION, false),
            Name::Position => self.positioned = true,
            Name::Left => self.displaced |= is_within(-FAR) || value.pixels() >= Some(5.0 * FAR),
            Name::Top | Name::Bottom | Name::Inset => self.displaced |= is_within(-FAR),
            Name::Indent | Name::MarginLeft if is_within(-FAR) => effect.set(Means::POSITION, true),
            Name::Clip => {
                let is_wide = |side: &Token| pixels(side).is_none_or(|length| length > 1.0);
                effect.set(
                    Means::POSITION,
                    value.arguments("rect").is_some() && !calls("rect", &is_wide),
                );
            }
            Name::ClipPath
                if value.tokens.len() == 2
                    && (calls("inset", &|by| fraction(by) >= Some(0.5))
                        || calls("circle", &is_zero)) =>
            {
                effect.set(Means::POSITION, true);
            }
            Name::Scale if is_zero(first) => effect.set(Means::BOX_SIZE, true),
            Name::Transform if calls("scale", &is_zero) => effect.set(Means::BOX_SIZE, true),
            // Sliders move by a few screens; text that is put away goes further.
            Name::Transform
                if calls("translate", &|by| {
                    pixels(by).is_some_and(|n| n <= -9.0 * FAR)
                }) =>
            {
                effect.set(Means::POSITION, true);
            }
            Name::Transform => {
                self.animated |= ["matrix", "scale", "translate"]
                    .iter()
                    .any(|f| value.arguments(f).is_some());
            }
            Name::Animation => self.animated |= !value.names(&["none"]),
            Name::Color => self.color = (!value.names(&["inherit"])).then(|| value.color()),
            Name::Background => self.background = value.color(),
            Name::PaintedText => self.painted_text = true,
            _ => {}
        }
    }

    pub fn combine(self, all: &mut Effect) {
        let mut effect = Effect::default();
        let is_point = self.flat && self.thin;
        if (is_point || ((self.flat || self.thin) && self.clips)) && !self.padded {
            effect.set(Means::BOX_SIZE, true);
        }
        if self.displaced && self.positioned {
            effect.set(Means::POSITION, true);
        }
        if let Some(color) = self.color {
            let is_unseen =
                color.is_some_and(|(_, alpha)| alpha == 0.0 || color == self.background);
            effect.set(Means::COLOR, is_unseen && !self.painted_text);
        }
        all.cascade(effect);
        // The first frame of something that fades or slides in.
        if self.animated {
            let fading = all.on & u64::from(Means::OPACITY | Means::BOX_SIZE);
            all.declared &= !fading;
            all.on &= !fading;
        }
    }
}
