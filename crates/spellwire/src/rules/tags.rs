//! The hierarchy of tags.

use std::collections::BTreeMap;
use std::iter;

use crate::TagId;

#[derive(Clone, Debug, Default)]
pub(crate) struct Tags {
    names: Vec<String>,
    parents: Vec<Option<TagId>>,
    /// By lower-case name, redirects included.
    ids: BTreeMap<String, TagId>,
}

impl Tags {
    /// The tag's id, adding it and its parents if need be. The first spelling is kept.
    pub fn intern(&mut self, name: &str) -> TagId {
        if let Some(id) = self.find(name) {
            return id;
        }
        // The loader bounds the number of parts, and so this recursion.
        let parent = name.rsplit_once('.').map(|(parent, _)| self.intern(parent));
        let id = TagId::from_index(self.names.len());
        self.names.push(name.to_owned());
        self.parents.push(parent);
        self.ids.insert(name.to_lowercase(), id);
        id
    }

    /// Makes `old` another name for `new`.
    pub fn redirect(&mut self, old: &str, new: TagId) {
        self.ids.insert(old.to_lowercase(), new);
    }

    pub fn find(&self, name: &str) -> Option<TagId> {
        self.ids.get(&name.to_lowercase()).copied()
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Every name that finds a tag, in lower case.
    pub fn spellings(&self) -> impl Iterator<Item = (&str, TagId)> {
        self.ids.iter().map(|(name, &id)| (name.as_str(), id))
    }

    /// The tag, then each of its parents.
    #[inline]
    pub fn lineage(&self, tag: TagId) -> impl Iterator<Item = TagId> {
        iter::successors(Some(tag), |tag| {
            self.parents.get(tag.index()).copied().flatten()
        })
    }

    /// Whether `tag` is `ancestor` or lies below it.
    #[inline]
    pub fn is_under(&self, tag: TagId, ancestor: TagId) -> bool {
        self.lineage(tag).any(|step| step == ancestor)
    }

    #[inline]
    pub fn any_under(&self, tags: &[TagId], ancestor: TagId) -> bool {
        tags.iter().any(|&tag| self.is_under(tag, ancestor))
    }

    pub fn any_under_any(&self, tags: &[TagId], ancestors: &[TagId]) -> bool {
        ancestors
            .iter()
            .any(|&ancestor| self.any_under(tags, ancestor))
    }
}
