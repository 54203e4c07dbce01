//! Small elements as data. A table redraws hundreds of them at each key, and Leptos, with its types erased, would remove
//! and set every attribute of each. `DomNode` touches only what differs.

use std::borrow::Cow;

use js_sys::Reflect;
use leptos::attr::any_attribute::IntoAnyAttribute;
use leptos::attr::custom::custom_attribute;
use leptos::html;
use leptos::prelude::*;
use leptos::tachys::html::style::style;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{HtmlElement, Node};

/// A name that starts with `--` is a style's variable, since the Content-Security-Policy forbids a style attribute.
type Attribute = (&'static str, Cow<'static, str>);

#[derive(Clone, Debug, PartialEq)]
pub enum Markup {
    Text(String),
    Element { tag: &'static str, attributes: Vec<Attribute>, children: Vec<Markup> },
}

pub fn element(tag: &'static str) -> Markup {
    Markup::Element { tag, attributes: Vec::new(), children: Vec::new() }
}

pub fn span(class: impl Into<Cow<'static, str>>) -> Markup {
    element("span").with("class", class)
}

impl Markup {
    pub fn with(self, name: &'static str, value: impl Into<Cow<'static, str>>) -> Self {
        self.with_some(name, Some(value.into()))
    }

    pub fn with_some(mut self, name: &'static str, value: Option<impl Into<Cow<'static, str>>>) -> Self {
        if let Self::Element { attributes, .. } = &mut self {
            attributes.extend(value.map(|value| (name, value.into())));
        }
        self
    }

    pub fn around(mut self, inner: Vec<Self>) -> Self {
        if let Self::Element { children, .. } = &mut self {
            *children = inner;
        }
        self
    }

    pub fn saying(self, text: String) -> Self {
        self.around(vec![Self::Text(text)])
    }

    fn tag(&self) -> &'static str {
        if let Self::Element { tag, .. } = self { tag } else { "" }
    }

    pub fn view(self) -> AnyView {
        let attribute = |(name, value): Attribute| match name.starts_with("--") {
            true => style((name, value.into_owned())).into_any_attr(),
            false => custom_attribute(name, value.into_owned()).into_any_attr(),
        };
        match self {
            Self::Text(text) => text.into_any(),
            Self::Element { tag, attributes, children } => html::custom(tag)
                .add_any_attr(attributes.into_iter().map(attribute).collect::<Vec<_>>())
                .child(views(children))
                .into_any(),
        }
    }
}

pub fn views(markup: Vec<Markup>) -> AnyView {
    markup.into_iter().map(Markup::view).collect_view().into_any()
}

/// A node of the document, with what it shows.
pub struct DomNode {
    node: Node,
    /// Empty for text.
    tag: &'static str,
    text: String,
    attributes: Vec<Attribute>,
    children: Vec<DomNode>,
}

impl DomNode {
    pub fn new(markup: Markup) -> Result<Self, JsValue> {
        let tag = markup.tag();
        let node = if tag.is_empty() {
            document().create_text_node("").into()
        } else {
            document().create_element(tag)?.into()
        };
        let mut drawn = Self { node, tag, text: String::new(), attributes: Vec::new(), children: Vec::new() };
        drawn.show(markup).map(|()| drawn)
    }

    pub fn node(&self) -> &Node {
        &self.node
    }

    /// The markup must have this node's tag.
    pub fn show(&mut self, markup: Markup) -> Result<(), JsValue> {
        match markup {
            Markup::Text(text) if text == self.text => {}
            Markup::Text(text) => {
                self.node.set_node_value(Some(&text));
                self.text = text;
            }
            Markup::Element { attributes, children, .. } => {
                for (name, _) in self.attributes.iter().filter(|(old, _)| attributes.iter().all(|(new, _)| new != old))
                {
                    set(self.node.unchecked_ref(), name, None)?;
                }
                for (name, value) in attributes.iter().filter(|each| !self.attributes.contains(each)) {
                    set(self.node.unchecked_ref(), name, Some(value))?;
                }
                self.attributes = attributes;
                self.show_children(children)?;
            }
        }
        Ok(())
    }

    fn show_children(&mut self, children: Vec<Markup>) -> Result<(), JsValue> {
        for spare in self.children.drain(children.len().min(self.children.len())..) {
            self.node.remove_child(&spare.node)?;
        }
        for (at, wanted) in children.into_iter().enumerate() {
            match self.children.get_mut(at) {
                Some(child) if child.tag == wanted.tag() => child.show(wanted)?,
                Some(child) => {
                    let old = std::mem::replace(child, Self::new(wanted)?);
                    self.node.replace_child(&child.node, &old.node)?;
                }
                None => {
                    let child = Self::new(wanted)?;
                    self.node.append_child(&child.node)?;
                    self.children.push(child);
                }
            }
        }
        Ok(())
    }
}

fn set(element: &HtmlElement, name: &str, value: Option<&str>) -> Result<(), JsValue> {
    match value {
        _ if name.starts_with("--") => HtmlElement::style(element).set_property(name, value.unwrap_or_default()),
        // Once a box has been clicked, it no longer follows its attribute.
        _ if name == "checked" => Reflect::set(element, &name.into(), &value.is_some().into()).map(drop),
        Some(value) => element.set_attribute(name, value),
        None => element.remove_attribute(name),
    }
}
