//! Where the parts of a statechart were drawn. Nothing here bears on its meaning, so what is unreadable is left out.

use foldhash::HashMap;
use roxmltree::Node;

/// In pixels, from the corner of the part around it. A part without a size is as large as its contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub x: i32,
    pub y: i32,
    pub width: Option<i32>,
    pub height: Option<i32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// Each point as x and y from the source's anchor, then x and y from the target's.
    pub points: Vec<[i32; 4]>,
    /// Those of the source and of the target, as shares of their widths and heights.
    pub anchors: [[f32; 2]; 2],
}

/// The views in the diagram, by the id of what each shows.
pub(crate) struct Diagram<'a>(HashMap<&'a str, Node<'a, 'a>>);

impl<'a> Diagram<'a> {
    pub fn of(root: Node<'a, 'a>) -> Self {
        let views =
            root.children().filter(|child| child.tag_name().name() == "Diagram").flat_map(|one| one.descendants());
        let mut by_element = HashMap::default();
        for (view, element) in views.filter_map(|view| Some((view, view.attribute("element")?))) {
            by_element.entry(element).or_insert(view);
        }
        Self(by_element)
    }

    fn part(&self, id: Option<&str>, tag: &str) -> Option<Node<'a, 'a>> {
        self.0.get(id?)?.children().find(|child| child.has_tag_name(tag))
    }

    pub fn bounds(&self, id: Option<&str>) -> Option<Bounds> {
        let constraint = self.part(id, "layoutConstraint")?;
        let [x, y, width, height] = ["x", "y", "width", "height"].map(|name| constraint.attribute(name)?.parse().ok());
        let [width, height] = [width, height].map(|size| size.filter(|&size| size >= 0));
        Some(Bounds { x: x.unwrap_or(0), y: y.unwrap_or(0), width, height })
    }

    pub fn route(&self, id: Option<&str>) -> Option<Route> {
        let point = |text: &str| {
            let numbers = text.trim_matches(['[', ']']).split(',').map(|number| number.trim().parse().ok());
            numbers.collect::<Option<Vec<i32>>>()?.try_into().ok()
        };
        let points = self.part(id, "bendpoints")?.attribute("points")?.split('$').filter_map(point).collect();
        Some(Route {
            points,
            anchors: ["sourceAnchor", "targetAnchor"].map(|tag| self.anchor(id, tag).unwrap_or([0.5; 2])),
        })
    }

    fn anchor(&self, id: Option<&str>, tag: &str) -> Option<[f32; 2]> {
        let (x, y) = self.part(id, tag)?.attribute("id")?.trim_matches(['(', ')']).split_once(',')?;
        let share = |text: &str| text.trim().parse().ok().filter(|share| (0.0..=1.0).contains(share));
        Some([share(x)?, share(y)?])
    }
}
