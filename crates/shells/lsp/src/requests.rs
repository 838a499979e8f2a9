//! The questions that an editor can ask.

use fusee::service::{self, Class, Role, Subject};
use lsp_server::{ErrorCode, Request, Response};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::buffers::{Buffers, path_of};
use crate::positions::{Lines, Position};

const CLASSES: [Class; 6] =
    [Class::Keyword, Class::Type, Class::Function, Class::Number, Class::String, Class::Comment];
const WHOLE_TEXTS: u8 = 1;

pub fn capabilities() -> Value {
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": {"openClose": true, "change": WHOLE_TEXTS, "save": true},
        "completionProvider": {"triggerCharacters": ["."]},
        "hoverProvider": true,
        "definitionProvider": true,
        "semanticTokensProvider": {"legend": {"tokenTypes": CLASSES, "tokenModifiers": []}, "full": true},
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    text_document: Document,
    #[serde(default)]
    position: Position,
}

#[derive(Deserialize)]
struct Document {
    uri: String,
}

struct Asked<'a> {
    subject: Subject,
    offset: usize,
    lines: Lines,
    buffers: &'a Buffers,
}

pub fn answer(Request { id, method, params }: Request, buffers: &Buffers) -> Response {
    let question = match method.as_str() {
        "textDocument/completion" => completion,
        "textDocument/hover" => hover,
        "textDocument/definition" => definition,
        "textDocument/semanticTokens/full" => tokens,
        _ => return Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("there is no method {method}")),
    };
    let Params { text_document, position } = match serde_json::from_value(params) {
        Ok(params) => params,
        Err(error) => return Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()),
    };
    let answered = fusee::contain_panic(|| {
        let path = path_of(&text_document.uri)?;
        let lines = Lines::of(&buffers.text(&path)?);
        let subject = Subject { path, ..Subject::default() };
        question(&Asked { subject, offset: lines.offset(position), lines, buffers })
    });
    match answered {
        Ok(result) => Response::new_ok(id, result),
        Err(reason) => Response::new_err(id, ErrorCode::InternalError as i32, reason),
    }
}

fn completion(Asked { subject, offset, lines, buffers }: &Asked) -> Option<Value> {
    let found = service::complete(subject, *offset, *buffers);
    let range = lines.range(found.from, *offset);
    let items = found.items.iter().enumerate().map(|(rank, item)| {
        json!({
            "label": item.label,
            "kind": completion_kind(item.role),
            "detail": item.signature.as_deref().unwrap_or(item.kind),
            "sortText": format!("{rank:04}"),
            "textEdit": {"range": range, "newText": item.label},
        })
    });
    Some(json!({"isIncomplete": true, "items": items.collect::<Vec<_>>()}))
}

/// The protocol's numbers.
fn completion_kind(role: Role) -> u8 {
    match role {
        Role::Function => 3,
        Role::Variable => 6,
        Role::Type => 7,
        Role::Module => 9,
        Role::Keyword => 14,
        Role::State => 20,
        Role::Constant => 21,
        Role::Event => 23,
    }
}

fn hover(Asked { subject, offset, lines, buffers }: &Asked) -> Option<Value> {
    let found = service::declaration(subject, *offset, *buffers)?;
    let comment = found.comment.map(|comment| format!("\n\n{comment}")).unwrap_or_default();
    let value = format!("({}) {}{comment}", found.kind, found.signature);
    Some(json!({"contents": {"kind": "plaintext", "value": value}, "range": lines.range(found.from, found.to)}))
}

fn definition(Asked { subject, offset, buffers, .. }: &Asked) -> Option<Value> {
    let place = service::declaration(subject, *offset, *buffers)?.place;
    let path = place.path?;
    Some(json!({"uri": buffers.uri(&path), "range": Lines::of(&buffers.text(&path)?).range(place.from, place.to)}))
}

fn tokens(Asked { subject, lines, buffers, .. }: &Asked) -> Option<Value> {
    let (mut data, mut last) = (Vec::new(), Position::default());
    for colour in service::highlight(subject, 0..usize::MAX, *buffers) {
        let class = CLASSES.iter().position(|&class| class == colour.class)?;
        for (start, length) in lines.parts(colour.from, colour.to) {
            let column = start.character - if start.line == last.line { last.character } else { 0 };
            data.extend([start.line - last.line, column, length, class, 0]);
            last = start;
        }
    }
    Some(json!({"data": data}))
}
