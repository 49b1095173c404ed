//! Checks that the parts hang together as one tree, whatever order they are typed in.

use super::Result;
use crate::document::{Document, printable};
use crate::ship::schema::Part;

/// Each part after the one that it hangs on, with that one's place in this same list. Parts that
/// are in such an order already stay in it.
pub fn sorted<'a>(
    parts: &'a [Part],
    document: &Document,
) -> Result<Vec<(&'a Part, Option<usize>)>> {
    let parents = parents(parts, document)?;
    let (mut order, mut places) = (Vec::new(), vec![None; parts.len()]);
    while let Some(first) = places.iter().position(Option::is_none) {
        let is_ready = |&part: &usize| {
            places[part].is_none() && parents[part].is_none_or(|parent| places[parent].is_some())
        };
        let Some(next) = (first..parts.len()).find(is_ready) else {
            // So many steps up from a part that is stuck must end within the ring.
            let ring = (0..parts.len()).fold(first, |part, _| parents[part].unwrap_or(part));
            let Part { name, hangs_on, .. } = &parts[ring];
            let problem = format!(
                "`{}` hangs on itself, or on a part that hangs on it; \
                 every chain must end at the one part that has no `hangs_on`",
                printable(name.get_ref())
            );
            return Err(document.error_at(hangs_on.as_ref().unwrap_or(name).span(), problem));
        };
        places[next] = Some(order.len());
        order.push((&parts[next], parents[next].and_then(|parent| places[parent])));
    }
    Ok(order)
}

/// Where in `parts` each one's parent is. At most one has none.
fn parents(parts: &[Part], document: &Document) -> Result<Vec<Option<usize>>> {
    if parts.is_empty() {
        return Err(document.error("it has no `[[parts]]`; a ship needs at least one"));
    }
    let names = || parts.iter().map(|part| part.name.get_ref());
    let mut parents = Vec::new();
    for (number, Part { name, hangs_on, .. }) in parts.iter().enumerate() {
        let (earlier, shown) = (&parts[..number], printable(name.get_ref()));
        if let Some(first) = earlier.iter().find(|it| it.name.get_ref() == name.get_ref()) {
            let line = document.line(first.name.span());
            let problem = format!("the part on line {line} is called `{shown}` too; rename one");
            return Err(document.error_at(name.span(), problem));
        }
        if let Some(root) = earlier.iter().find(|it| it.hangs_on.is_none() && hangs_on.is_none()) {
            let root = printable(root.name.get_ref());
            let problem = format!(
                "neither `{root}` nor `{shown}` hangs on anything; give all but one a `hangs_on`"
            );
            return Err(document.error_at(name.span(), problem));
        }
        let parent = hangs_on.as_ref().map(|parent| document.choose(parent, "part", names()));
        parents.push(parent.transpose()?);
    }
    Ok(parents)
}
