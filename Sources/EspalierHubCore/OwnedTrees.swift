import EspalierBase
import EspalierReplication

/// The trees that a hub keeps for one owner, as one transaction sees them.
package protocol OwnedTrees {
  /// The tree of that name, or nil until its base is whole.
  func tree(named name: String) throws -> (any HubTree)?

  /// The trees whose base is whole, by name.
  func trees() throws -> [any HubTree]

  /// How many of those there are and what they take up, without the one that has a key.
  func usage(beside key: Int64?) throws -> (count: Int, size: LogSize)

  /// The trees whose base or first log is still arriving, oldest first.
  func uploads() throws -> [any HubTree]

  func beginUpload(named name: String, base: BaseManifest, instance: String) throws -> any HubTree

  /// Makes an upload the tree of its name, and drops any other with that name.
  func complete(_ upload: any HubTree) throws

  func remove(_ tree: any HubTree) throws

  /// Removes users' marks on the ids that pass a test, each in a tree by the name that its user has for it. Returns
  /// the users who had any.
  func removeMarks(in trees: [(user: String, name: String)], where isForgotten: (NodeID) -> Bool)
    throws -> Set<ExactText>

  /// Whether a user has a token, marks, trees or a role.
  func knows(user: String) throws -> Bool

  func hasEnding(_ id: String, of user: String) throws -> Bool

  func removeEnding(_ id: String, of user: String) throws
}

/// A tree's base, log and members. A hub works out no nodes from them.
package protocol HubTree: LogTables {
  /// The number that tells it from the owner's other trees and uploads.
  var key: Int64 { get }
  var name: String { get }

  /// What tells it from the trees that have had its name before.
  var instance: String { get }

  /// The revision at which its roles last changed.
  var rolesRevision: Int64 { get }

  /// Moves its revision on for a change of the roles, and returns that.
  func reviseRoles() throws -> Int64

  /// The members and their roles, by name and without the owner whose name it has.
  func roles() throws -> [TreeMember]

  func grant(of user: String) throws -> Grant?

  func set(_ grant: Grant?, of user: String) throws

  func invitations() throws -> [Invitation]

  /// Adds an invitation, or replaces the one with its hash.
  func save(_ invitation: Invitation) throws

  func removeInvitation(hash: String) throws
}

/// A member's role, with the revision of the tree at which it was given.
package struct Grant {
  package let role: TreeRole
  package let revision: Int64

  package init(_ role: TreeRole, revision: Int64) {
    self.role = role
    self.revision = revision
  }
}

extension HubTree {
  package func role(of user: String, at address: TreeAddress) throws -> TreeRole? {
    try address.owner == ExactText(user) ? .owner : grant(of: user)?.role
  }

  /// Everybody who has a role, with the owner whose name it has first.
  func members(at address: TreeAddress) throws -> [TreeMember] {
    try [TreeMember(user: address.owner.text, role: .owner)] + roles()
  }
}
