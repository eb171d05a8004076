//! What a block of declarations does to the visibility of text.

/// The ways of hiding, as bits. The cascade settles each one by itself.
pub(in crate::html) struct Means;

impl Means {
    pub const DISPLAY: u8 = 1;
    pub const VISIBILITY: u8 = 1 << 1;
    pub const OPACITY: u8 = 1 << 2;
    pub const FONT_SIZE: u8 = 1 << 3;
    pub const BOX_SIZE: u8 = 1 << 4;
    pub const POSITION: u8 = 1 << 5;
    pub const COLOR: u8 = 1 << 6;
    /// A descendant can undo these.
    pub const INHERITED: u8 = Self::VISIBILITY | Self::FONT_SIZE | Self::COLOR;
}

/// Each field but the last is a set of `Means`.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::html) struct Effect {
    pub hides: u8,
    pub shows: u8,
    pub important: u8,
    pub keeps_lines: bool,
}

/// Further than this many pixels, nothing is on any screen.
const FAR: f32 = 999.0;

/// Properties that hide only together with others.
#[derive(Default)]
struct Combined<'a> {
    flat: bool,
    thin: bool,
    clips: bool,
    padded: bool,
    displaced: bool,
    positioned: bool,
    animated: bool,
    painted_text: bool,
    color: &'a str,
    background: &'a str,
}

impl Effect {
    pub fn of(declarations: &str) -> Self {
        if declarations
            .bytes()
            .fold(false, |any, b| any | b.is_ascii_uppercase() | (b == b'*'))
        {
            Self::of_plain(&without_comments(declarations).to_ascii_lowercase())
        } else {
            Self::of_plain(declarations)
        }
    }

    fn of_plain(declarations: &str) -> Self {
        let mut effect = Self::default();
        let mut combined = Combined::default();
        let mut start = 0;
        for end in memchr::memchr_iter(b';', declarations.as_bytes()).chain([declarations.len()]) {
            let declaration = &declarations[start..end];
            start = end + 1;
            if let Some(colon) = declaration.bytes().position(|byte| byte == b':') {
                let name = declaration[..colon].trim_ascii();
                effect.declare(name, declaration[colon + 1..].trim_ascii(), &mut combined);
            }
        }
        effect.combine(&combined);
        effect
    }

    fn declare<'a>(&mut self, name: &str, value: &'a str, combined: &mut Combined<'a>) {
        let plain = value
            .strip_suffix("important")
            .and_then(|v| v.trim_end().strip_suffix('!'));
        let (value, important) = (plain.map_or(value, str::trim_end), plain.is_some());
        let mut set = |means, hides| self.set(means, hides, important);
        let is_far = |value| pixels(value).is_some_and(|length| length <= -FAR);
        match name {
            "display" => set(Means::DISPLAY, value == "none"),
            "content-visibility" if value == "hidden" => set(Means::DISPLAY, true),
            "visibility" if value != "inherit" => {
                set(Means::VISIBILITY, matches!(value, "hidden" | "collapse"));
            }
            "opacity" => set(
                Means::OPACITY,
                number(value).is_some_and(|(n, _)| n <= 0.02),
            ),
            "filter" if value.contains("opacity(0)") => set(Means::OPACITY, true),
            "font-size" | "font" => match number(value) {
                Some((size, unit)) if size == 0.0 || (size <= 1.0 && unit.starts_with('p')) => {
                    set(Means::FONT_SIZE, true);
                }
                // A multiple of nothing is nothing.
                Some((_, "em" | "%")) => {}
                _ => set(Means::FONT_SIZE, false),
            },
            "width" | "height" | "max-width" | "max-height" => {
                if pixels(value).is_some_and(|length| length <= 1.0) {
                    if name.ends_with("height") {
                        combined.flat = true;
                    } else {
                        combined.thin = true;
                    }
                } else if name.ends_with("height") {
                    set(Means::BOX_SIZE, false);
                }
            }
            "overflow" | "overflow-x" | "overflow-y" => {
                combined.clips |= matches!(value, "hidden" | "clip");
            }
            "padding" | "padding-top" | "padding-bottom" | "min-height" | "min-width" | "flex" => {
                combined.padded |= pixels(value) != Some(0.0);
            }
            "position" if value == "static" => set(Means::POSITION, false),
            "position" => combined.positioned = true,
            "left" | "top" | "right" | "bottom" | "inset" => {
                combined.displaced |= pixels(value).is_some_and(|length| {
                    length <= -FAR || (length >= 5.0 * FAR && matches!(name, "left" | "right"))
                });
            }
            "text-indent" | "margin-left" | "margin-top" if is_far(value) => {
                set(Means::POSITION, true);
            }
            "clip" => set(
                Means::POSITION,
                arguments(value, "rect").is_some_and(|mut sides| {
                    sides.all(|side| pixels(side).is_some_and(|length| length <= 1.0))
                }),
            ),
            "clip-path" if matches!(value, "inset(50%)" | "inset(100%)" | "circle(0)") => {
                set(Means::POSITION, true);
            }
            "scale" | "zoom" if value == "0" => set(Means::BOX_SIZE, true),
            "transform" => {
                if arguments(value, "scale")
                    .is_some_and(|mut by| by.any(|n| pixels(n) == Some(0.0)))
                {
                    set(Means::BOX_SIZE, true);
                } else if value.starts_with("matrix") || value.starts_with("scale") {
                    combined.animated = true;
                } else if let Some(mut by) = arguments(value, "translate") {
                    // Sliders move by a few screens; text that is put away goes further.
                    if by.any(|n| pixels(n).is_some_and(|length| length <= -9.0 * FAR)) {
                        set(Means::POSITION, true);
                    } else {
                        combined.animated = true;
                    }
                }
            }
            "animation" | "animation-name" | "transition" | "will-change" => {
                combined.animated |= value != "none";
            }
            "color" => combined.color = value,
            "background" | "background-color" => combined.background = value,
            "background-clip" | "-webkit-background-clip" | "-webkit-text-stroke" => {
                combined.painted_text = true;
            }
            "white-space" => self.keeps_lines = value.starts_with("pre"),
            _ => {}
        }
    }

    fn combine(&mut self, combined: &Combined) {
        let is_point = combined.flat && combined.thin;
        if (is_point || ((combined.flat || combined.thin) && combined.clips)) && !combined.padded {
            self.set(Means::BOX_SIZE, true, false);
        }
        if combined.displaced && combined.positioned {
            self.set(Means::POSITION, true, false);
        }
        if !matches!(combined.color, "" | "inherit") {
            let color = spelled_out(combined.color);
            let is_clear =
                color == "transparent" || color.ends_with(",0)") && color.starts_with("rgba");
            let blends_in =
                !combined.background.is_empty() && color == spelled_out(combined.background);
            self.set(
                Means::COLOR,
                (is_clear || blends_in) && !combined.painted_text,
                false,
            );
        }
        // The first frame of something that fades or slides in.
        if combined.animated {
            self.hides &= !(Means::OPACITY | Means::BOX_SIZE);
        }
    }

    fn set(&mut self, means: u8, hides: bool, important: bool) {
        if self.important & means != 0 && !important {
            return;
        }
        let (on, off) = if hides {
            (&mut self.hides, &mut self.shows)
        } else {
            (&mut self.shows, &mut self.hides)
        };
        *on |= means;
        *off &= !means;
        if important {
            self.important |= means;
        }
    }
}

pub(super) fn without_comments(css: &str) -> String {
    let mut out = String::with_capacity(css.len());
    let mut rest = css;
    while let Some(start) = memchr::memmem::find(rest.as_bytes(), b"/*") {
        out.push_str(&rest[..start]);
        rest = rest[start + 2..]
            .split_once("*/")
            .map_or("", |(_, after)| after);
    }
    out + rest
}

/// A number and what follows it.
fn number(value: &str) -> Option<(f32, &str)> {
    let digits = value
        .bytes()
        .take_while(|b| matches!(b, b'0'..=b'9' | b'.' | b'-'))
        .count();
    Some((value[..digits].parse().ok()?, &value[digits..]))
}

fn pixels(value: &str) -> Option<f32> {
    let (length, unit) = number(value)?;
    match unit {
        "" | "px" | "pt" => Some(length),
        "em" | "rem" => Some(length * 16.0),
        "vw" | "vh" => Some(length * 10.0),
        _ => (length == 0.0).then_some(0.0),
    }
}

/// The arguments of a function whose name starts with `function`.
fn arguments<'a>(value: &'a str, function: &str) -> Option<impl Iterator<Item = &'a str>> {
    let (_, inside) = value.strip_prefix(function)?.split_once('(')?;
    Some(
        inside
            .split(')')
            .next()?
            .split([',', ' '])
            .filter(|argument| !argument.is_empty()),
    )
}

/// One spelling for the colours that have several common ones.
fn spelled_out(color: &str) -> std::borrow::Cow<'_, str> {
    match color {
        "white" | "#ffffff" | "rgb(255,255,255)" | "rgb(255, 255, 255)" => "#fff".into(),
        "black" | "#000000" | "rgb(0,0,0)" | "rgb(0, 0, 0)" => "#000".into(),
        _ if color.contains(' ') => color.replace(' ', "").into(),
        _ => color.into(),
    }
}
