//! What a PDF says about itself.

use crate::fixtures::pdf::{Pdf, lines, stream};
use crate::read;

/// The title, author, date and language.
fn properties(info: &str, catalog: &str, packet: &str) -> [Option<String>; 4] {
    let mut pdf = Pdf::of(&[&lines(72, 700, &["Tide tables"])]);
    pdf.trailer = "/Info 4 0 R".into();
    pdf.catalog = format!("/Metadata 5 0 R {catalog}");
    pdf.objects = vec![format!("<<{info}>>"), stream("", packet)];
    let found = read(&pdf.bytes());
    [found.title, found.author, found.published, found.language]
}

#[test]
fn from_the_information_dictionary() {
    let info = "/Title(Mar\\351es)/Author(Harbour office)/CreationDate(D:20240309120000+01'00')";
    let expected = ["Marées", "Harbour office", "2024-03-09", "fr-FR"];
    assert_eq!(
        properties(info, "/Lang(fr-FR)", ""),
        expected.map(|text| Some(text.into()))
    );
}

#[test]
fn from_the_xmp_packet_where_the_dictionary_is_silent_or_less_exact() {
    let packet = r#"<rdf:Description prism:publicationDate="2023-11-02">
        <dc:title><rdf:Alt><rdf:li xml:lang="en">Wind &amp; tide</rdf:li><rdf:li>Vent</rdf:li></rdf:Alt></dc:title>
        <dc:creator><rdf:Seq><rdf:li>Pilots</rdf:li> <rdf:li>Harbour office</rdf:li></rdf:Seq></dc:creator>
        <dc:language><rdf:Bag><rdf:li>en</rdf:li></rdf:Bag></dc:language></rdf:Description>"#;
    let expected = ["Wind & tide", "Pilots, Harbour office", "2023-11-02", "en"];
    let found = properties("/Title(untitled)/CreationDate(D:20240309)", "", packet);
    assert_eq!(found, expected.map(|text| Some(text.into())));
}

#[test]
fn placeholders_are_no_answer() {
    let found = properties("/Title()/Author(\\(anonymous\\))", "/Lang(x-unknown)", "");
    assert_eq!(found, [None, None, None, None]);
}
