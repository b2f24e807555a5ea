import EspalierBase
import EspalierReplication

/// Which tree on a hub a user means by a name.
package struct TreeAddress: Hashable, Sendable {
  package let owner: ExactText
  package let name: ExactText

  package init(owner: String, name: String) {
    self.owner = ExactText(owner)
    self.name = ExactText(name)
  }

  /// A name without a slash is the user's own. Any other is `OWNER/NAME`.
  package init(tree: String, user: String) {
    let parts = tree.utf8.split(
      separator: UInt8(ascii: "/"), maxSplits: 1, omittingEmptySubsequences: false
    )
    .map { ExactText(String(decoding: $0, as: UTF8.self)) }
    let namesOwner = parts.count == 2 && !parts[0].text.isEmpty
    owner = namesOwner ? parts[0] : ExactText(user)
    name = namesOwner ? parts[1] : ExactText(tree)
  }
}

/// The trees that a hub keeps for one owner, as one transaction sees them.
package protocol OwnedTrees {
  /// Nil until its base is whole.
  func tree(named name: String) throws -> (any HubTree)?

  /// The whole ones, by name.
  func trees() throws -> [any HubTree]

  /// Those whose base is still arriving, oldest first.
  func uploads() throws -> [any HubTree]

  func beginUpload(named name: String, base: BaseManifest) throws -> any HubTree

  /// Makes an upload the tree of its name, and drops any other with that name.
  func complete(_ upload: any HubTree) throws

  func remove(_ tree: any HubTree) throws
}

/// A tree's base, log and members. A hub works out no nodes from them.
package protocol HubTree: TreeLog {
  /// What tells it from the owner's others, whole or not.
  var key: Int64 { get }
  var name: String { get }
  /// The size that its manifest states, plus `TreeChange.bytes` for each entry of its log.
  var bytes: Int { get }

  /// Without the owner, by name.
  func roles() throws -> [TreeMember]

  func role(of user: String) throws -> TreeRole?

  func set(_ role: TreeRole?, of user: String) throws

  /// The first chunk that has yet to arrive.
  func missingChunk() throws -> Int?

  /// Refuses a chunk that the manifest does not list with that number, or that is past its size.
  func add(chunk text: String, number: Int) throws
}

extension HubTree {
  package func role(of user: String, at address: TreeAddress) throws -> TreeRole? {
    try address.owner == ExactText(user) ? .owner : role(of: user)
  }
}
