import EspalierBase

/// Which tree on a hub a user means by a name.
package struct TreeAddress: Hashable, Sendable, CustomStringConvertible {
  package let owner: ExactText
  package let name: ExactText

  package init(owner: String, name: String) {
    self.owner = ExactText(owner)
    self.name = ExactText(name)
  }

  /// Reads a tree's name as a user means it: `OWNER/NAME`, or without a slash one of their own.
  package init(tree: String, user: String) {
    let parts = tree.utf8.split(
      separator: UInt8(ascii: "/"), maxSplits: 1, omittingEmptySubsequences: false
    )
    .map { ExactText(String(decoding: $0, as: UTF8.self)) }
    let namesOwner = parts.count == 2 && !parts[0].text.isEmpty
    owner = namesOwner ? parts[0] : ExactText(user)
    name = namesOwner ? parts[1] : ExactText(tree)
  }

  /// The name that the tree has for all but the user who brought it to the hub.
  package var description: String { "\(owner)/\(name)" }

  /// The one name that the tree has for a user.
  package func name(for user: String) -> String {
    owner == ExactText(user) ? name.text : description
  }
}
