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
}

/// The trees that a hub keeps for one owner, as one transaction sees them.
package protocol OwnedTrees {
  /// The tree of that name, or nil until its base is whole.
  func tree(named name: String) throws -> (any HubTree)?

  /// The trees whose base is whole, by name.
  func trees() throws -> [any HubTree]

  /// The trees whose base or first log is still arriving, oldest first.
  func uploads() throws -> [any HubTree]

  func beginUpload(named name: String, base: BaseManifest) throws -> any HubTree

  /// Makes an upload the tree of its name, and drops any other with that name.
  func complete(_ upload: any HubTree) throws

  func remove(_ tree: any HubTree) throws

  /// Removes users' marks on the ids that pass a test, each in a tree by the name that its user has for it. Returns
  /// the users who had any.
  func removeMarks(in trees: [(user: String, name: String)], where isForgotten: (NodeID) -> Bool)
    throws -> Set<ExactText>
}

/// A tree's base, log and members. A hub works out no nodes from them.
package protocol HubTree: LogTables {
  /// The number that tells it from the owner's other trees and uploads.
  var key: Int64 { get }
  var name: String { get }

  /// The members and their roles, by name and without the owner.
  func roles() throws -> [TreeMember]

  func role(of user: String) throws -> TreeRole?

  func set(_ role: TreeRole?, of user: String) throws
}

extension HubTree {
  package func role(of user: String, at address: TreeAddress) throws -> TreeRole? {
    try address.owner == ExactText(user) ? .owner : role(of: user)
  }
}
