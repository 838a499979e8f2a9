//! Users' text inside XML.

/// Loses nothing, so a character that XML cannot hold leaves the document ill-formed.
pub fn xml_escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('\r', "&#13;")
}

/// What XML cannot hold becomes a space.
pub fn xml_text(text: &str) -> String {
    let is_illegal = |sign: char| sign < ' ' && !"\t\n\r".contains(sign) || matches!(sign, '\u{fffe}' | '\u{ffff}');
    xml_escaped(&text.replace(is_illegal, " "))
}

/// With its quotes.
pub fn xml_attribute(text: &str) -> String {
    format!("\"{}\"", xml_text(text).replace('"', "&quot;"))
}
