/// What a user may do with a tree on a hub. Later versions may add roles.
public struct TreeRole: RawRepresentable, Codable, Hashable, Sendable {
  /// The role that sends and receives changes, gives others their roles, and may delete the tree.
  public static let owner: TreeRole = TreeRole(rawValue: "owner")
  /// The role that sends and receives changes.
  public static let writer: TreeRole = TreeRole(rawValue: "writer")
  /// The role that only receives changes.
  public static let reader: TreeRole = TreeRole(rawValue: "reader")

  /// The role's name.
  public let rawValue: String

  /// The role with this name.
  public init(rawValue: String) {
    self.rawValue = rawValue
  }

  /// The roles that this version knows, from the least to the most rights.
  package static let known: [TreeRole] = [.reader, .writer, .owner]

  /// Whether it has rights that another role lacks. Nil is no role.
  package func exceeds(_ other: TreeRole?) -> Bool {
    Self.known.firstIndex(of: self) ?? 0 > other.flatMap(Self.known.firstIndex) ?? -1
  }
}

/// A user who has a role in a tree on a hub.
public struct TreeMember: Codable, Hashable, Sendable {
  /// The user's name.
  public let user: String
  /// What the user may do.
  public let role: TreeRole

  /// Makes a member with these parts, for a preview or a test.
  public init(user: String, role: TreeRole) {
    self.user = user
    self.role = role
  }
}

/// The most that an owner has allowed a member, as of a revision of the tree.
package struct RoleLimit: Codable, Hashable, Sendable {
  /// The user of the limit which says that all earlier invitations are cancelled.
  package static let invitations: String = ""

  package let user: String
  package let role: TreeRole?
  package let revision: Int64

  package init(user: String, role: TreeRole?, revision: Int64) {
    self.user = user
    self.role = role
    self.revision = revision
  }
}
