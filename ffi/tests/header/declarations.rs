//! Reads names and comments from the `record!` and `enumeration!` declarations in Rust source.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use syn::parse::ParseStream;
use syn::{Attribute, Expr, ExprLit, GenericArgument, Ident, Lit, Meta, Token, Visibility};
use walkdir::WalkDir;

/// A public record or enumeration.
pub(crate) struct Item {
    pub(crate) namespace: String,
    pub(crate) name: String,
    pub(crate) comment: Vec<String>,
    pub(crate) body: Body,
}

pub(crate) enum Body {
    Record { id: Option<String>, members: Vec<Member> },
    Enum { integer: String, variants: Vec<Variant> },
}

pub(crate) struct Member {
    pub(crate) name: String,
    pub(crate) comment: Vec<String>,
    pub(crate) shape: Shape,
    pub(crate) has_default: bool,
}

pub(crate) struct Variant {
    pub(crate) name: String,
    pub(crate) comment: Vec<String>,
    pub(crate) value: i64,
}

/// A field's type as it is written.
pub(crate) enum Shape {
    Named(String),
    Ref(String),
    Array(Box<Shape>),
}

/// Those of each namespace, in the order of their names, so that moving one changes nothing.
pub(crate) fn scan(modules: &Path) -> BTreeMap<String, Vec<Item>> {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for module in fs::read_dir(modules).unwrap().map(Result::unwrap) {
        // Games know the records of triggers by such names as `ss::rts::Victory`.
        let namespace = module.file_name().to_str().unwrap().replace("scenario", "rts");
        let items = found.entry(namespace.clone()).or_default();
        let files = WalkDir::new(module.path().join("src")).into_iter().flatten();
        for file in files.filter(|file| file.path().extension().is_some_and(|end| end == "rs")) {
            let source = fs::read_to_string(file.path()).unwrap();
            if source.contains("record!") || source.contains("enumeration!") {
                items.extend(parse(&source, &namespace));
            }
        }
        items.sort_by(|a, b| a.name.cmp(&b.name));
    }
    found.retain(|_, items| !items.is_empty());
    found
}

pub(crate) fn parse(source: &str, namespace: &str) -> Vec<Item> {
    let mut items = Vec::new();
    for item in syn::parse_file(source).unwrap().items {
        let syn::Item::Macro(syn::ItemMacro { mac, .. }) = item else { continue };
        let name = &mac.path.segments.last().unwrap().ident;
        if name == "record" || name == "enumeration" {
            let all = |input: ParseStream<'_>| {
                while !input.is_empty() {
                    items.extend(declaration(input, namespace)?);
                }
                Ok(())
            };
            mac.parse_body_with(all).unwrap();
        }
    }
    items
}

fn declaration(input: ParseStream<'_>, namespace: &str) -> syn::Result<Option<Item>> {
    let (comment, is_public) = preamble(input)?;
    input.parse::<Token![struct]>()?;
    let name = input.parse::<Ident>()?.to_string();
    let integer =
        input.parse::<Option<Token![:]>>()?.map(|_| input.parse::<Ident>()).transpose()?;
    let id =
        input.parse::<Option<Token![=]>>()?.map(|_| input.parse::<syn::LitStr>()).transpose()?;
    let inside;
    syn::braced!(inside in input);
    if !is_public {
        while !inside.is_empty() {
            inside.step(|cursor| Ok(((), cursor.token_tree().unwrap().1)))?;
        }
        return Ok(None);
    }
    let body = match integer {
        Some(integer) => Body::Enum {
            integer: integer.to_string(),
            variants: inside.parse_terminated(variant, Token![,])?.into_iter().collect(),
        },
        None => Body::Record {
            id: id.map(|id| id.value()),
            members: inside.parse_terminated(member, Token![,])?.into_iter().collect(),
        },
    };
    Ok(Some(Item { namespace: namespace.to_owned(), name, comment, body }))
}

/// The lines of the comment, and whether what follows is public and not hidden.
fn preamble(input: ParseStream<'_>) -> syn::Result<(Vec<String>, bool)> {
    let (mut lines, mut is_hidden) = (Vec::new(), false);
    for attribute in input.call(Attribute::parse_outer)? {
        match &attribute.meta {
            _ if !attribute.path().is_ident("doc") => {}
            Meta::NameValue(syn::MetaNameValue {
                value: Expr::Lit(ExprLit { lit: Lit::Str(line), .. }),
                ..
            }) => lines.push(plain(line.value().trim())),
            Meta::List(list) => is_hidden |= list.tokens.to_string() == "hidden",
            _ => {}
        }
    }
    Ok((lines, matches!(input.parse()?, Visibility::Public(_)) && !is_hidden))
}

/// Without Rust's links, and in ASCII, which a compiler reads in any code page.
fn plain(line: &str) -> String {
    let (mut text, mut rest) = (String::new(), line);
    while let Some((before, link)) = rest.split_once('[') {
        let Some((label, after)) = link.split_once(']') else { break };
        let target = after.strip_prefix('(').and_then(|target| target.split_once(')'));
        text += before;
        text += &if target.is_some() || label.starts_with('`') {
            label.to_owned()
        } else {
            format!("[{label}]")
        };
        rest = target.map_or(after, |(_, after)| after);
    }
    (text + rest).replace('×', "*").replace('…', "...").replace('−', "-")
}

fn member(input: ParseStream<'_>) -> syn::Result<Member> {
    let (comment, is_public) = preamble(input)?;
    let comment = if is_public { comment } else { vec!["The library's own.".to_owned()] };
    let name = input.parse::<Ident>()?.to_string();
    input.parse::<Token![:]>()?;
    let shape = shape(&input.parse()?);
    let default = input.parse::<Option<Token![=]>>()?.map(|_| input.parse::<Expr>()).transpose()?;
    Ok(Member { name, comment, shape, has_default: default.is_some() })
}

fn variant(input: ParseStream<'_>) -> syn::Result<Variant> {
    let (comment, _) = preamble(input)?;
    let name = input.parse::<Ident>()?.to_string().to_ascii_lowercase();
    input.parse::<Token![=]>()?;
    Ok(Variant { name, comment, value: input.parse::<syn::LitInt>()?.base10_parse()? })
}

fn shape(ty: &syn::Type) -> Shape {
    let last = match ty {
        syn::Type::Array(array) => return Shape::Array(Box::new(shape(&array.elem))),
        syn::Type::Path(path) => path.path.segments.last().unwrap(),
        _ => panic!("a field's type is a name or an array"),
    };
    let syn::PathArguments::AngleBracketed(arguments) = &last.arguments else {
        return Shape::Named(last.ident.to_string());
    };
    match &arguments.args[0] {
        GenericArgument::Type(syn::Type::Path(table)) if last.ident == "Ref" => {
            Shape::Ref(table.path.segments.last().unwrap().ident.to_string())
        }
        _ => panic!("only `Ref` takes a parameter"),
    }
}
