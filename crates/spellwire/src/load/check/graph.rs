//! Orders things after what they need, and finds those that need themselves.
//!
//! A chain may be as long as the ruleset, so nothing here recurses.

use std::collections::{BTreeMap, VecDeque};

/// Nodes are numbered from 0, and each edge carries the reason for it.
pub(super) struct Graph<Reason> {
    needs: Vec<Vec<(usize, Reason)>>,
}

const UNSEEN: usize = usize::MAX;

impl<Reason: Copy> Graph<Reason> {
    pub fn new(nodes: usize) -> Self {
        Self {
            needs: vec![Vec::new(); nodes],
        }
    }

    pub fn add(&mut self, node: usize, needed: usize, reason: Reason) {
        self.needs[node].push((needed, reason));
    }

    /// A rank for each node: above that of all it needs, and equal only among nodes that need
    /// one another. This is Tarjan's algorithm for strongly connected components.
    pub fn ranks(&self) -> Vec<usize> {
        let count = self.needs.len();
        let mut found = vec![UNSEEN; count];
        let mut lowest = vec![0; count];
        let mut ranks = vec![UNSEEN; count];
        let (mut next_found, mut next_rank) = (0, 0);
        let (mut unranked, mut path) = (Vec::new(), Vec::new());
        for root in 0..count {
            if found[root] == UNSEEN {
                path.push((root, 0));
            }
            while let Some((node, edge)) = path.pop() {
                if found[node] == UNSEEN {
                    found[node] = next_found;
                    lowest[node] = next_found;
                    next_found += 1;
                    unranked.push(node);
                }
                match self.needs[node].get(edge) {
                    Some(&(needed, _)) if found[needed] == UNSEEN => {
                        path.extend([(node, edge), (needed, 0)])
                    }
                    Some(&(needed, _)) => {
                        if ranks[needed] == UNSEEN {
                            lowest[node] = lowest[node].min(lowest[needed]);
                        }
                        path.push((node, edge + 1));
                    }
                    None if lowest[node] == found[node] => {
                        while let Some(member) =
                            unranked.pop_if(|member| found[*member] >= found[node])
                        {
                            ranks[member] = next_rank;
                        }
                        next_rank += 1;
                    }
                    None => {}
                }
            }
        }
        ranks
    }

    /// A shortest cycle in each knot that has an edge for which `matters` holds, from that edge
    /// on: each node, with its reason for needing the next.
    pub fn cycles(
        &self,
        ranks: &[usize],
        matters: impl Fn(usize, Reason) -> bool,
    ) -> Vec<Vec<(usize, Reason)>> {
        let mut cycles = BTreeMap::new();
        for (node, needs) in self.needs.iter().enumerate() {
            for &(needed, reason) in needs {
                if ranks[needed] == ranks[node] && matters(node, reason) {
                    cycles.entry(ranks[node]).or_insert_with(|| {
                        [(node, reason)]
                            .into_iter()
                            .chain(self.way(needed, node, ranks))
                            .collect()
                    });
                }
            }
        }
        cycles.into_values().collect()
    }

    /// A shortest way between two nodes of one rank.
    fn way(&self, from: usize, to: usize, ranks: &[usize]) -> Vec<(usize, Reason)> {
        let mut reached_by = BTreeMap::new();
        let mut queue = VecDeque::from([from]);
        while let Some(node) = queue.pop_front() {
            for &(needed, reason) in &self.needs[node] {
                if ranks[needed] == ranks[from]
                    && needed != from
                    && !reached_by.contains_key(&needed)
                {
                    reached_by.insert(needed, (node, reason));
                    queue.push_back(needed);
                }
            }
        }
        let back = std::iter::successors(reached_by.get(&to), |(node, _)| reached_by.get(node));
        let mut way: Vec<_> = back.copied().collect();
        way.reverse();
        way
    }
}
