//! RTF to HTML, by version 1.9.1 of its specification.

mod body;
mod equation;
mod header;
mod state;
mod tokens;

use std::mem::take;

use super::binary::decode;
use super::fault::Fault;
use super::fields;
use super::look::Look;
use super::markup::Markup;
use super::notes::NoteKind;
use crate::document::Properties;
use body::Body;
use header::Header;
use state::{Destination, Ending, State};
use tokens::{Token, Tokens};

const MAX_DEPTH: usize = 200;

pub(super) fn read(bytes: &[u8]) -> Result<(Markup, Properties), Fault> {
    let mut reader = Reader::default();
    reader.state.fallback = 1;
    let start = bytes.iter().position(|&byte| byte == b'{');
    for token in Tokens(&bytes[start.unwrap_or(0)..]) {
        let is_close = matches!(token, Token::Close);
        reader.read(token);
        if reader.outer.len() > MAX_DEPTH {
            return Err(Fault::Limit(format!(
                "nests groups more than {MAX_DEPTH} deep"
            )));
        } else if is_close && reader.outer.is_empty() {
            return Ok((reader.body.finish(), reader.header.into_properties()));
        }
    }
    Err(Fault::Damaged)
}

#[derive(Default)]
struct Reader {
    state: State,
    outer: Vec<State>,
    header: Header,
    body: Body,
    /// Text that is not yet decoded, since a character can take several tokens.
    bytes: Vec<u8>,
    units: Vec<u16>,
    /// How many characters of a `\u`'s fallback are still to come.
    fallback: usize,
    /// The last word was `\*`: the group is to be skipped unless the next is known.
    is_optional: bool,
    /// The text of a destination that is not the body.
    gathered: String,
    property_name: String,
    equation: equation::Equation,
    /// A form field's kind, result and default, and its entries.
    form: ([usize; 3], Vec<String>),
}

impl Reader {
    fn read(&mut self, token: Token<'_>) {
        let is_skipped = self.state.destination == Destination::Skipped;
        match token {
            Token::Open => {
                self.flush();
                self.outer.push(self.state);
                (self.state.ending, self.fallback) = (None, 0);
            }
            Token::Close => self.close(),
            _ if is_skipped => {}
            Token::Word(word, _)
                if self.state.destination == Destination::Equation
                    && equation::is_element(word) =>
            {
                self.flush();
                self.equation.open(word, self.outer.len());
                self.is_optional = false;
            }
            Token::Text(_) if self.state.destination == Destination::Wrapper => {}
            Token::Byte(byte) => self.add_bytes(&[byte]),
            Token::Text(bytes) => self.add_bytes(bytes),
            Token::Word("u", Some(unit)) => {
                if !self.bytes.is_empty() {
                    self.flush();
                }
                self.units.push(unit as u16);
                self.fallback = self.state.fallback;
            }
            Token::Word("uc", number) => self.state.format("uc", number),
            Token::Word(word, number) => {
                self.flush();
                self.fallback = 0;
                let is_optional = std::mem::replace(&mut self.is_optional, word == "*");
                if !self.open_destination(word) {
                    match is_optional {
                        true => self.state.destination = Destination::Skipped,
                        false => self.word(word, number),
                    }
                }
            }
        }
    }

    fn add_bytes(&mut self, bytes: &[u8]) {
        let skipped = self.fallback.min(bytes.len());
        self.fallback -= skipped;
        self.bytes.extend(&bytes[skipped..]);
    }

    /// The pending units always come before the pending bytes.
    fn flush(&mut self) {
        if !self.units.is_empty() || !self.bytes.is_empty() {
            let encoding = self.header.encoding(&self.state);
            let text = String::from_utf16_lossy(&take(&mut self.units))
                + &decode(&take(&mut self.bytes), encoding);
            self.text(&text);
        }
    }

    fn look(&self) -> Look {
        // RTF repeats a style's formatting in the text, where it is not emphasis.
        let (own, style) = (self.state.look, self.header.style(&self.state));
        let is_heading = style.heading.or(self.state.paragraph.outline).is_some();
        Look {
            bold: own.bold && !style.look.bold && !is_heading,
            italic: own.italic && !style.look.italic,
            font: self.header.symbols(&self.state),
            ..own
        }
    }

    fn text(&mut self, text: &str) {
        match self.state.destination {
            Destination::Text if !self.state.is_deleted => {
                self.body.flow.story.text(text, self.look())
            }
            Destination::Text | Destination::Wrapper | Destination::Skipped => {}
            Destination::Fonts | Destination::Styles => {
                for piece in text.split_inclusive(';') {
                    self.gathered.push_str(piece.trim_end_matches(';'));
                    if piece.ends_with(';') {
                        self.header.name(&take(&mut self.gathered), &self.state);
                    }
                }
            }
            Destination::Equation => self.equation.text(&self.look().shown(text)),
            Destination::ListLabel => self.gathered.push_str(&self.look().shown(text)),
            _ => self.gathered.push_str(text),
        }
    }

    /// Whether the word opens a destination that is known.
    fn open_destination(&mut self, word: &str) -> bool {
        let story = &mut self.body.flow.story;
        let (destination, ending) = match word {
            _ if self.state.ending.is_some() => return false,
            "field" => {
                story.fields.begin();
                (self.state.destination, Some(Ending::Field))
            }
            "fldrslt" => {
                story.fields.separate(&mut story.line);
                return true;
            }
            "fldinst" | "ud" | "result" => (Destination::Text, None),
            "upr" => (Destination::Wrapper, None),
            "footnote" => (Destination::Text, Some(Ending::Note(NoteKind::Footnote))),
            "annotation" => (Destination::Text, Some(Ending::Note(NoteKind::Comment))),
            "shptxt" | "dptxbxtext" => (Destination::Text, Some(Ending::TextBox)),
            "header" | "headerl" | "headerr" | "headerf" | "footer" | "footerl" | "footerr"
            | "footerf" => (Destination::Text, Some(Ending::Margin)),
            _ => match state::destination(word) {
                Some(Destination::Skipped) => (Destination::Skipped, None),
                Some(destination) => (destination, Some(Ending::Destination)),
                None => return false,
            },
        };
        match ending {
            Some(Ending::Note(_) | Ending::Margin | Ending::TextBox) => {
                self.body.open_story();
                (self.state.look, self.state.paragraph) = Default::default();
            }
            _ if word == "object" => self.body.flow.story.line.unread_object(self.state.look),
            _ if destination == Destination::Skipped => {}
            _ => self.gathered.clear(),
        }
        (self.state.destination, self.state.ending) = (destination, ending);
        true
    }

    fn word(&mut self, word: &str, number: Option<i32>) {
        let value = number.unwrap_or(0);
        self.state.format(word, number);
        self.header.word(word, value, &self.state);
        let form_words = ["fftype", "ffres", "ffdefres"];
        if let Some(index) = form_words.iter().position(|known| *known == word) {
            self.form.0[index] = value as usize;
        } else if let Some(character) = state::character(word) {
            self.text(character);
        } else if word == "chpgn" {
            self.body.flow.story.fields.counts_pages = true;
        } else if word == "ftnalt" && self.state.ending == Some(Ending::Note(NoteKind::Footnote)) {
            self.state.ending = Some(Ending::Note(NoteKind::Endnote));
        } else if matches!(
            self.state.destination,
            Destination::Text | Destination::Wrapper
        ) {
            self.body
                .flow
                .word(word, value, &self.state, self.header.style(&self.state));
        }
    }

    fn close(&mut self) {
        self.flush();
        (self.fallback, self.is_optional) = (0, false);
        self.equation.close(self.outer.len());
        let style = self.header.style(&self.state);
        let flow = &mut self.body.flow;
        match self.state.ending {
            Some(Ending::Field) => flow.story.fields.end(self.state.look, &mut flow.story.line),
            Some(Ending::Destination) => self.close_destination(),
            Some(ending) => {
                flow.end_paragraph(&self.state, style, 0);
                self.body.close_story(ending);
            }
            None if self.outer.len() == 1 => flow.end_paragraph(&self.state, style, 0),
            None => {}
        }
        self.state = self.outer.pop().unwrap_or_default();
    }

    fn close_destination(&mut self) {
        let text = take(&mut self.gathered);
        let flow = &mut self.body.flow;
        match self.state.destination {
            Destination::ListLabel => flow.label = Some(text),
            Destination::Equation => take(&mut self.equation).write(&mut flow.story.line),
            Destination::Title => self.header.properties.title = Some(text),
            Destination::Author => self.header.properties.author = Some(text),
            Destination::CommentAuthor => self.body.comment_author = text,
            Destination::FormEntry => self.form.1.push(text),
            Destination::FormField => {
                let ([kind, result, default], entries) = take(&mut self.form);
                flow.story
                    .fields
                    .choose(fields::choice(kind, result, default, &entries));
            }
            Destination::PropertyName => self.property_name = text,
            Destination::PropertyValue if self.property_name == "wzDescription" => {
                flow.story.line.picture(&text)
            }
            _ => {}
        }
    }
}
