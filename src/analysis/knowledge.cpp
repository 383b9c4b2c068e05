#include "analysis/knowledge.hpp"

#include <algorithm>
#include <utility>

namespace warpbook::analysis {

/// A treap whose priorities are a hash of the keys, so that equal sets of keys have equal shapes.
struct Knowledge::Node {
  using Tree = std::shared_ptr<const Node>;

  std::uint64_t key;
  std::uint64_t time;
  Tree below;
  Tree above;

  [[nodiscard]] std::uint64_t priority() const {
    std::uint64_t mixed = key * 0x9e3779b97f4a7c15ULL;
    mixed = (mixed ^ mixed >> 32U) * 0xd6e8feb86659fd93ULL;
    return mixed ^ mixed >> 32U;
  }

  [[nodiscard]] bool is(const Node& other) const {
    return key == other.key && time == other.time && below == other.below && above == other.above;
  }

  static Tree reuse_or_make(Node node, const Tree& first, const Tree& second = {}) {
    if (first->is(node)) return first;
    return second && second->is(node) ? second : std::make_shared<const Node>(std::move(node));
  }

  /// The tree as the children of a node with this key, which gets the key's time, or 0.
  static Node split(const Tree& tree, std::uint64_t key) {
    if (!tree) return {key, 0, {}, {}};
    if (tree->key == key) return *tree;
    Node parts = split(key < tree->key ? tree->below : tree->above, key);
    if (key < tree->key) {
      parts.above = reuse_or_make({tree->key, tree->time, parts.above, tree->above}, tree);
    } else {
      parts.below = reuse_or_make({tree->key, tree->time, tree->below, parts.below}, tree);
    }
    return parts;
  }

  static Tree unite(const Tree& a, const Tree& b) {
    if (!a || !b || a == b) return a ? a : b;
    const bool a_is_root = a->priority() >= b->priority();
    const Tree& root = a_is_root ? a : b;
    const Tree& other = a_is_root ? b : a;
    const Node parts = split(other, root->key);
    return reuse_or_make(
        {root->key, std::max(root->time, parts.time), unite(root->below, parts.below), unite(root->above, parts.above)},
        root, other);
  }
};

std::uint64_t Knowledge::time_of(std::uint64_t key) const {
  const Node* node = root_.get();
  while (node != nullptr && node->key != key) node = (key < node->key ? node->below : node->above).get();
  return node != nullptr ? node->time : 0;
}

void Knowledge::learn(std::uint64_t key, std::uint64_t time) {
  if (time > time_of(key)) root_ = Node::unite(root_, std::make_shared<const Node>(Node{key, time, {}, {}}));
}

void Knowledge::join(const Knowledge& other) {
  if (root_ != other.root_) root_ = Node::unite(root_, other.root_);
}

}  // namespace warpbook::analysis
